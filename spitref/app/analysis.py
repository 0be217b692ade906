"""Referees a video as fast as it can be decoded, and keeps it with the games found in it."""

import math
import threading
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from spitref.app.footage import Footage
from spitref.app.game_sequence import GameSequence
from spitref.app.games.watcher import View
from spitref.app.live.game_runner import GameRunner, WatcherFor
from spitref.app.live.preview import Preview
from spitref.app.open_game import OpenGame
from spitref.errors import SpitrefError
from spitref.library.library import Library
from spitref.media.frames.buffer import FrameBuffer
from spitref.media.frames.frame import Frame, Gap, Sound, Source
from spitref.referee.games import GAMES
from spitref.referee.log import Header, standing

_FRAMES_AHEAD = 4
"""Evens out the two threads' work; more would crowd the frames kept for a second look."""
_REPORT_S = 0.25
"""Of the video."""
_SAVING_SHARE = 0.1
"""Of the progress bar."""


class NoGameError(SpitrefError):
    """A video in which nothing was played."""


Progress = Callable[[float], None]
"""Told the share that is done, from 0 to 1. It may raise to cancel."""


@dataclass
class Outcome:
    game_ids: list[str] = field(default_factory=list)
    """In the order they were played."""
    warnings: list[str] = field(default_factory=list)


class Analysis:
    """One thread calls `run`; any other may look at `sequence`, `view` and `preview` meanwhile."""

    def __init__(
        self,
        library: Library,
        footage: Footage,
        header: Header,
        make_watcher: WatcherFor,
        attend: Callable[[OpenGame, float], None] = lambda _log, _t: None,
    ) -> None:
        """`attend` is told how far each game has been watched; at the end, up to infinity."""
        self._attend = attend
        self.sequence = GameSequence(library, header, footage.title)
        self.view = View()
        self.preview = Preview()
        self._library, self._footage, self._make_watcher = library, footage, make_watcher
        self._games: dict[OpenGame, float] = {}
        """When in the video each began to be watched."""
        self._cards_seen = False
        self._other_game: str | None = None
        self._incomplete = ExitStack()

    def run(self, progress: Progress, keep_video: bool = True) -> Outcome:
        """If it is cancelled, fails or is killed, the library is left as it was."""
        try:
            self._referee(lambda share: progress(share * (1 - _SAVING_SHARE)))
            outcome = self._save(
                lambda share: progress(1 - (1 - share) * _SAVING_SHARE), keep_video
            )
        except BaseException:
            for log in (*self._games, self.sequence.watched):
                log.discard()
            raise
        finally:
            self._incomplete.close()
            self.preview.show(None)
        if outcome.game_ids:
            return outcome
        source = self._footage.source
        cause = (
            f"cards were seen in {source.name}, but no game: the whole table must be in view"
            if self._cards_seen
            else f"no cards were seen in {source.name}"
        )
        raise NoGameError("; ".join([cause, *outcome.warnings]))

    def _referee(self, progress: Progress) -> None:
        source, buffer = self._footage.source, FrameBuffer()
        runner = GameRunner(self.sequence, self._make_watcher, buffer.recall, own_clocks=False)
        reported_t = -math.inf
        with closing(_read_ahead(source, buffer)) as items:
            for item in items:
                if (log := self.sequence.watched) not in self._games:
                    self._incomplete.enter_context(self._library.scratch.incomplete_game(log.id))
                    self._games[log] = item.t if self._games else 0.0
                runner.see(item)
                self._attend(log, item.t)
                if isinstance(item, Frame) and item.t - reported_t >= _REPORT_S:
                    reported_t = item.t
                    self._look(runner)
                    self.preview.show(item)
                    progress(min(item.t / (source.duration_s or math.inf), 1))
        self._look(runner)
        runner.finish()
        self._attend(self.sequence.watched, math.inf)
        progress(1)

    def _look(self, runner: GameRunner) -> None:
        self.view = runner.view()
        self._cards_seen |= self.view.cards_seen
        self._other_game = self.view.other_game or self._other_game

    def _save(self, progress: Progress, keep_video: bool) -> Outcome:
        outcome = Outcome()
        if warning := self._footage.source.warning:
            outcome.warnings.append(warning)
        if self._other_game:
            seen, chosen = GAMES[self._other_game], GAMES[self.sequence.watched.header.game]
            outcome.warnings.append(
                f"the table looks like {seen.title}, not {chosen.title}: "
                f"referee it as {seen.title} (--game {seen.name})"
            )
        for log in self._games:
            if not standing(log.read()[1]):
                log.discard()
        played = [log for log in self._games if log.saved]
        ends = [*(self._games[log] for log in played[1:]), math.inf]
        for number, (log, end) in enumerate(zip(played, ends, strict=False)):

            def of_all(share: float, done: int = number) -> None:
                progress((done + share) / len(played))

            try:
                if keep_video:
                    self._footage.keep(log.id, of_all, self._games[log], end)
            except (SpitrefError, OSError) as error:
                outcome.warnings.append(f"the game is saved without its video: {error}")
            log.close(finished=True)
            outcome.game_ids.append(log.id)
        progress(1)
        if self._library.warning:
            outcome.warnings.append(self._library.warning)
        return outcome


def _read_ahead(source: Source, buffer: FrameBuffer) -> Generator[Frame | Sound | Gap, None, None]:
    """The source's items, by way of `buffer`, decoded in a thread that keeps just ahead."""
    room, abandoned = threading.Semaphore(_FRAMES_AHEAD), threading.Event()

    def decode() -> None:
        try:
            for item in source:
                if isinstance(item, Frame):
                    room.acquire()
                if abandoned.is_set():
                    return
                buffer.put(item)
        finally:
            buffer.end()

    with ThreadPoolExecutor(1, "decode") as pool:
        decoding = pool.submit(decode)
        try:
            for item in buffer:
                if isinstance(item, Frame):
                    room.release()
                yield item
        finally:
            abandoned.set()
            room.release()
        decoding.result()
