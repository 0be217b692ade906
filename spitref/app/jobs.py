"""Videos refereed in the background, one at a time, each with progress and a way to cancel."""

import logging
import secrets
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any

from spitref.app import footage
from spitref.app.analysis import Analysis, Outcome
from spitref.app.games.watcher import View
from spitref.app.games.watcher_factory import WatcherFactory
from spitref.app.live.preview import Picture
from spitref.app.settings import Settings
from spitref.errors import SpitrefError
from spitref.library.library import Library
from spitref.referee.log import Header

MAX_UNFINISHED = 20
_FINISHED_KEPT = 20

_log = logging.getLogger(__name__)


class JobError(SpitrefError):
    """There are too many jobs to take another."""


class NoSuchJobError(JobError):
    """No job has this id."""


class _CancelledError(Exception):
    pass


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True, kw_only=True)
class JobStatus:
    id: str
    name: str
    state: JobState
    progress: float
    """From 0 to 1."""
    message: str
    """Why it failed or, once done, any warnings."""
    game_ids: tuple[str, ...]
    """The games that were saved, once it is done."""
    record: Mapping[str, Any]
    table: Mapping[str, Any]
    view: View

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"view": asdict(self.view)}


class Job:
    def __init__(self, name: str, analysis: Analysis, clean_up: Callable[[], None]) -> None:
        self.id, self.name = secrets.token_hex(6), name
        self.ended = threading.Event()
        self._analysis, self._clean_up = analysis, clean_up
        self._cancelled = threading.Event()
        self._state, self._progress, self._outcome = JobState.WAITING, 0.0, Outcome()

    def status(self) -> JobStatus:
        state, ruling = self._state, self._analysis.sequence.shown.ruling
        if state is JobState.WAITING and self._cancelled.is_set():
            state = JobState.CANCELLED
        return JobStatus(
            id=self.id,
            name=self.name,
            state=state,
            progress=round(self._progress, 3),
            message="; ".join(self._outcome.warnings),
            game_ids=tuple(self._outcome.game_ids),
            record=ruling.record,
            table=ruling.table,
            view=self._analysis.view,
        )

    def preview(self, after: int | None = None, timeout_s: float = 0) -> Picture | None:
        return self._analysis.preview.picture(after, timeout_s)

    def cancel(self) -> None:
        """Nothing of a cancelled job stays in the library."""
        self._cancelled.set()
        if self._state is JobState.WAITING:
            self._clean_up()

    def run(self, keep_video: bool) -> None:
        state = JobState.FAILED
        try:
            self._advance(0)
            self._state = JobState.RUNNING
            self._advance(0)  # If it was cancelled just then, its video is gone.
            self._outcome = self._analysis.run(self._advance, keep_video)
            state = JobState.DONE
        except _CancelledError:
            state = JobState.CANCELLED
        except SpitrefError as error:
            self._outcome = Outcome(warnings=[str(error)])
        except Exception as error:
            _log.exception("Refereeing %s failed", self.name)
            self._outcome = Outcome(warnings=[f"The referee failed: {error!r}"])
        finally:
            self._clean_up()
            self._state = state
            self.ended.set()

    def _advance(self, share: float) -> None:
        if self._cancelled.is_set():
            raise _CancelledError
        self._progress = share


class Jobs:
    def __init__(
        self, library: Library, watcher_factory: WatcherFactory, settings: Callable[[], Settings]
    ) -> None:
        self._library, self._watcher_factory, self._settings = library, watcher_factory, settings
        self._lock = threading.Lock()
        self._jobs: dict[str, Job] = {}
        self._worker = ThreadPoolExecutor(1, "job")

    def analyze(
        self,
        path: Path,
        *,
        game: str | None = None,
        players: Mapping[str, str] | None = None,
        rules: Mapping[str, Any] | None = None,
        setup: Mapping[str, Any] | None = None,
        name: str | None = None,
        delete_after: bool = False,
    ) -> Job:
        """Referee a video file. One that cannot be read is refused at once.

        With `delete_after` the file is removed however things turn out.
        """

        def clean_up() -> None:
            if delete_after:
                with suppress(OSError):
                    path.unlink()

        try:
            header = self._settings().header(game, players or {}, rules, setup)
            video = footage.of_file(self._library, path, name)
            return self._add(video, header, clean_up, self._settings().record_video)
        except SpitrefError as error:
            clean_up()
            # People know an upload by its own name, not by where it was put.
            error.args = (str(error).replace(str(path), name or str(path)),)
            raise

    def referee_again(self, game_id: str) -> Job:
        """Referee a saved game's video into a new game. The earlier one stays as it is."""
        header = replace(self._library.header(game_id), id=Library.new_id())
        video = footage.of_game(self._library, game_id)
        try:
            # Whatever the setting: it takes no more room, and may by then be the only copy.
            return self._add(video, header, video.release, keep_video=True)
        except SpitrefError:
            video.release()
            raise

    def get(self, job_id: str) -> Job:
        if (job := self._jobs.get(job_id)) is None:
            raise NoSuchJobError("there is no such job: a finished one's game is in the library")
        return job

    def all(self) -> list[Job]:
        """Oldest first."""
        with self._lock:
            return list(self._jobs.values())

    def close(self) -> None:
        for job in self.all():
            job.cancel()
        self._worker.shutdown()

    def _add(
        self, video: footage.Footage, header: Header, clean_up: Callable[[], None], keep_video: bool
    ) -> Job:
        observer = partial(self._watcher_factory.watcher, deck=self._settings().deck)
        job = Job(video.source.name, Analysis(self._library, video, header, observer), clean_up)
        with self._lock:
            ended = [old for old in self._jobs.values() if old.ended.is_set()]
            if len(self._jobs) - len(ended) >= MAX_UNFINISHED:
                raise JobError(f"{MAX_UNFINISHED} videos are waiting already: try again later")
            for old in ended[:-_FINISHED_KEPT]:
                del self._jobs[old.id]
            self._jobs[job.id] = job
        self._worker.submit(job.run, keep_video)
        return job
