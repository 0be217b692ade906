"""Decides whether anybody is playing, so that a deserted table is not filmed."""

import math
from collections.abc import Iterable

from spitref.app.games.watcher import Outline
from spitref.app.live.motion import Motion
from spitref.app.open_game import OpenGame
from spitref.media.frames.frame import Frame
from spitref.referee.log import CALL, GAP, RETRACT, Author

IDLE_S = 60.0
_HANDLING_S = 240.0
"""For this long after a move, movement on the table counts as play: shuffling, thinking over a
bet, or moves that the camera misses. Any later it is a meal, or the cat."""
_STIRRED_S = 15.0
"""A move in a picture that has been still for longer is a misreading."""
_NO_MOVES = (CALL, GAP, RETRACT)


class Activity:
    """Use it from one thread. Times are the source's, unless they are said to be the game's."""

    def __init__(self) -> None:
        self.idle = False
        self.first_move_t = math.inf
        """The game's time of the earliest move that was logged with the latest frame."""
        self._motion = Motion()
        self._log: OpenGame | None = None
        self._seq = 0
        self._known: set[str] = set()
        self._moved_t = self._played_t = -math.inf
        self._woken = False

    def wake(self) -> None:
        """Somebody has shown that they mean to play. May be called from any thread."""
        self._woken = True

    def see(self, frame: Frame, log: OpenGame, zones: Iterable[Outline]) -> None:
        """Call once the watcher has seen `frame`."""
        self._motion.see(frame, zones)
        if log is not self._log:
            self._log, self._seq, self._known, self._woken = log, 0, set(), True
        woken, self._woken = self._woken, False
        if self._new_moves(log, frame.t - self._motion.last_t <= _STIRRED_S) or woken:
            self._moved_t = self._played_t = frame.t
        if self._motion.last_t - self._moved_t <= _HANDLING_S:
            self._played_t = max(self._played_t, self._motion.last_t)
        self.idle = frame.t - self._played_t > IDLE_S

    def _new_moves(self, log: OpenGame, stirred: bool) -> bool:
        """The camera's second thoughts about a move are not play; whatever a person enters is."""
        self.first_move_t, played = math.inf, False
        for entry in log.entries_after(self._seq):
            self._seq = entry.seq
            if entry.author is Author.PERSON:
                played = True
            elif stirred and entry.type not in _NO_MOVES and entry.move_id not in self._known:
                played, self.first_move_t = True, min(self.first_move_t, entry.t)
            self._known.add(entry.move_id)
        return played
