"""One video being refereed, with its progress and a way to cancel."""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from spitref.app import footage
from spitref.app.analysis import Analysis
from spitref.app.games.watcher import Recall, View, Watcher
from spitref.app.games.watcher_factory import WatcherFactory
from spitref.app.jobs.again import NewVersion
from spitref.app.jobs.store import JobState, JobStore, Ticket
from spitref.app.live.preview import Picture
from spitref.app.open_game import OpenGame
from spitref.errors import SpitrefError
from spitref.library.errors import LibraryError, NoSuchGameError
from spitref.library.library import Library
from spitref.referee.log import Header

_log = logging.getLogger(__name__)


class _HaltedError(Exception):
    pass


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
    record: Mapping[str, Any] = field(default_factory=dict)
    """Empty, like `table`, for a job that ended before spitref was last started."""
    table: Mapping[str, Any] = field(default_factory=dict)
    view: View = field(default_factory=View)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"view": asdict(self.view)}


class Job:
    def __init__(
        self, ticket: Ticket, store: JobStore, library: Library, watcher_factory: WatcherFactory
    ) -> None:
        self.id, self.ended = ticket.id, threading.Event()
        self._ticket, self._store = ticket, store
        self._library, self._watcher_factory = library, watcher_factory
        self._lock = threading.RLock()
        self._footage: footage.Footage | None = None
        self._analysis: Analysis | None = None
        self._version: NewVersion | None = None
        self._halt: JobState | None = None
        """The state that it has been asked to stop in."""
        self._progress = float(ticket.state is JobState.DONE)
        self._notes: set[str] = set()
        if ticket.ended:
            self.ended.set()

    def prepare(self) -> None:
        """Open the video, or raise. What an earlier try left in the library is removed."""
        ticket, library = self._ticket, self._library
        if ticket.again:
            self._version = NewVersion(library, ticket.again)
            self._footage = footage.of_game(library, ticket.again)
        else:
            path = self._store.video(ticket)
            try:
                self._footage = footage.of_file(library, path, ticket.name)
            except SpitrefError as error:
                # People know an upload by its own name, not by where it was put.
                error.args = (str(error).replace(str(path), ticket.name),)
                raise
        library.scratch.sweep()
        for game_id in ticket.game_ids:
            with suppress(NoSuchGameError):
                library.resume(game_id)
                library.discard(game_id)
        ticket.state, ticket.game_ids = JobState.WAITING, []
        header = replace(ticket.header, id=Library.new_id())
        self._analysis = Analysis(library, self._footage, header, self._watcher, self._attend)

    def status(self) -> JobStatus:
        ticket = self._ticket
        state = ticket.state  # Once: the job's thread may change it.
        status = JobStatus(
            id=self.id,
            name=ticket.name,
            state=state,
            progress=round(self._progress, 3),
            message=ticket.message,
            game_ids=tuple(ticket.game_ids) if state is JobState.DONE else (),
        )
        if (analysis := self._analysis) is None:
            return status
        ruling = analysis.sequence.shown.ruling
        return replace(status, record=ruling.record, table=ruling.table, view=analysis.view)

    def preview(self, after: int | None = None, timeout_s: float = 0) -> Picture | None:
        return self._analysis.preview.picture(after, timeout_s) if self._analysis else None

    def cancel(self) -> None:
        """Nothing of a cancelled job stays in the library."""
        self._stop(JobState.CANCELLED)

    def postpone(self) -> None:
        """Stop, and leave it to begin again when spitref next starts."""
        self._stop(JobState.WAITING)

    def end(self, state: JobState, message: str = "") -> None:
        with self._lock:
            if self._footage:
                self._footage.release()
            self._ticket.message, self._ticket.state = message, state
            try:
                self._store.save(self._ticket)
            except LibraryError:
                if self._ticket.ended:  # Or it would be done again after a restart.
                    self._store.remove(self.id)
            self.ended.set()

    def run(self) -> None:
        with self._lock:
            if self.ended.is_set() or (analysis := self._analysis) is None:
                return
            self._ticket.state = JobState.RUNNING
        try:
            outcome = analysis.run(self._advance, self._ticket.keep_video)
            told = self._version.settle(outcome.game_ids[0]) if self._version else []
            self._ticket.game_ids = outcome.game_ids
            self.end(JobState.DONE, "; ".join([*outcome.warnings, *self._notes, *told]))
        except _HaltedError:
            self.end(self._halt or JobState.CANCELLED)
        except SpitrefError as error:
            self.end(JobState.FAILED, str(error))
        except Exception as error:
            _log.exception("Refereeing %s failed", self._ticket.name)
            self.end(JobState.FAILED, f"The referee failed: {error!r}")

    def _stop(self, state: JobState) -> None:
        with self._lock:
            self._halt = self._halt or state
            if self._ticket.state is JobState.WAITING and not self.ended.is_set():
                self.end(state)

    def _advance(self, share: float) -> None:
        if self._halt:
            raise _HaltedError
        self._progress = share

    def _attend(self, log: OpenGame, t: float) -> None:
        if log.id not in self._ticket.game_ids:
            self._ticket.game_ids.append(log.id)
            with suppress(LibraryError):
                self._store.save(self._ticket)
        if self._version:
            self._version.attend(log, t)

    def _watcher(self, header: Header, recall: Recall) -> Watcher:
        deck = self._ticket.deck
        if deck is not None and deck not in self._library.decks.names():
            self._notes.add(f"the deck “{deck}” has been forgotten, so any ordinary deck was read")
            deck = None
        return self._watcher_factory.watcher(header, recall, deck)
