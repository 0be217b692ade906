"""One game after another: which is on show, and which the camera's moves go to."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from spitref.app.open_game import OpenGame
from spitref.library.library import Library
from spitref.referee.games import Json
from spitref.referee.log import Header


class GameSequence:
    """A game that has been won stays on show, and can be overruled, until the next one opens."""

    def __init__(
        self,
        library: Library,
        header: Header,
        title: str = "",
        on_change: Callable[[OpenGame, Sequence[Json]], None] = lambda _log, _calls: None,
    ) -> None:
        self._library, self._title, self._on_change = library, title, on_change
        self._lock = threading.RLock()
        self._won: OpenGame | None = None
        self.watched = self._adopt(OpenGame(library, header, title))

    @property
    def shown(self) -> OpenGame:
        won, watched = self._won, self.watched
        return won if won and not watched.saved else watched

    def log(self, game_id: str) -> OpenGame:
        """Any game's one log, be it live or saved."""
        for log in (self.watched, self.shown):
            if log.id == game_id:
                return log
        return OpenGame.of_saved(self._library, game_id)

    def begin(self, header: Header) -> None:
        self._switch(OpenGame(self._library, header, self._title))

    def resume(self, game_id: str) -> None:
        with self._lock:
            log = self.log(game_id)
            if log.saved:
                log.reopen()
                self._switch(log)

    def advance(self, won: OpenGame) -> None:
        """Close a game that has been won, and wait for the next deal."""
        with self._lock:
            if won is self.watched:
                won.close()
                following = OpenGame(self._library, successor(won, keep_setup=False), self._title)
                self._won, self.watched = won, self._adopt(following)

    def reconsider(self) -> None:
        """If a correction has undone the win, and no new game has opened, the game goes on."""
        with self._lock:
            won = self._won
            if won and not won.ruling.over and self.watched.open and not self.watched.saved:
                self.resume(won.id)

    def close(self, finished: bool = False) -> None:
        with self._lock:
            self.watched.close(finished)

    def _switch(self, log: OpenGame) -> None:
        with self._lock:
            if log is not self.watched:
                self.watched.close()
            self.watched, self._won = self._adopt(log), None

    def _adopt(self, log: OpenGame) -> OpenGame:
        log.on_change = self._on_change
        return log


def successor(log: OpenGame, *, keep_setup: bool) -> Header:
    """The next game between the same players, by the rules as they stood at the end."""
    header = log.header
    return replace(
        header,
        id=Library.new_id(),
        rules=log.rules,
        setup=header.setup if keep_setup else {},
    )
