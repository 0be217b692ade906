"""Jobs on the disk. Each has a folder `jobs/ID`, with its ticket and any uploaded video."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from spitref.atomic_files import publish, sync
from spitref.library.errors import LibraryError
from spitref.library.storage import files
from spitref.library.storage.locks import GameLocks
from spitref.referee.log import Header

_TICKET, _VIDEO = "ticket.json", "video"


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Ticket(BaseModel):
    """What was asked for, and what has come of it."""

    id: str = Field(default_factory=lambda: secrets.token_hex(6))
    asked_at: float = Field(default_factory=time.time)
    name: str
    header: Header
    deck: str | None
    keep_video: bool
    path: str | None = None
    """Of a video that is not the job's own."""
    again: str | None = None
    """The saved game whose video it is."""
    state: JobState = JobState.WAITING
    crashes: int = 0
    """How often spitref died while this was running."""
    message: str = ""
    game_ids: list[str] = []
    """Until it is done, those that it may have begun to save."""

    @property
    def ended(self) -> bool:
        return self.state not in (JobState.WAITING, JobState.RUNNING)


class JobStore:
    """A job is locked by the process that has it, so two on one library never share one."""

    def __init__(self, library: Path) -> None:
        self._folder = library.absolute() / files.JOBS
        self._locks = GameLocks(library / files.LOCKS)

    def unclaimed(self) -> list[Ticket]:
        """Take the jobs that no process has, oldest first."""
        tickets = []
        for folder in self._folder.glob("[0-9a-f]" * 12):
            if self._locks.held(_lock(folder.name)):
                continue
            with suppress(LibraryError, OSError):
                self._locks.take(_lock(folder.name))
                try:
                    ticket = Ticket.model_validate_json((folder / _TICKET).read_bytes())
                    tickets.append(ticket.model_copy(update={"id": folder.name}))
                except (FileNotFoundError, NotADirectoryError, ValidationError):
                    self.remove(folder.name)  # It was cut off before it had been accepted.
        return sorted(tickets, key=lambda ticket: ticket.asked_at)

    def add(self, ticket: Ticket, upload: Path | None = None) -> None:
        """The `upload` is moved in."""
        self._locks.take(_lock(ticket.id))
        with self._writing():
            (self._folder / ticket.id).mkdir(parents=True)
            if upload:
                with Path(shutil.move(upload, self.video(ticket))).open("r+b") as file:
                    sync(file)
        self.save(ticket)

    def video(self, ticket: Ticket) -> Path:
        return Path(ticket.path) if ticket.path else self._folder / ticket.id / _VIDEO

    def save(self, ticket: Ticket) -> None:
        """One that has ended loses its upload."""
        folder = self._folder / ticket.id
        with self._writing():
            draft = folder / f"{_TICKET}.part"
            draft.write_text(ticket.model_dump_json(), "utf-8")
            publish(draft, folder / _TICKET)
            if ticket.ended:
                (folder / _VIDEO).unlink(missing_ok=True)

    def remove(self, job_id: str) -> None:
        with suppress(OSError):
            (self._folder / job_id / _TICKET).unlink()
        shutil.rmtree(self._folder / job_id, ignore_errors=True)
        self._locks.drop(_lock(job_id), for_good=True)

    def close(self) -> None:
        self._locks.drop_all()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise LibraryError(f"{self._folder} cannot be written: {error.strerror}") from error


def _lock(job_id: str) -> str:
    """With a dot, which no game's id has: the locks share a folder."""
    return f"job.{job_id}"
