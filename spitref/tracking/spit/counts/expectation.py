"""How likely it is that a player is out, or has no reserve, when a position's count may be off."""

import math
from typing import NamedTuple

import numpy as np

from spitref.referee.seats import Seat
from spitref.referee.spit.position import Position
from spitref.tracking.spit.counts.holdings import HELD, RESERVE, Holdings

_REACH = 60
"""No count is further off than this."""
_MISCOUNT = np.array([0.001, 0.004, 0.025, 0.94, 0.025, 0.004, 0.001])
"""From three cards fewer than counted to three more."""
_FLIP_MISCOUNT = np.array([0.002, 0.996, 0.002])
_PLAYS_IN_A_BREAK, _FLIPS_IN_A_BREAK = 0.8, 0.4
"""How much less likely each further one is."""
_LEAST = 1e-4


class _Question(NamedTuple):
    """Whether a player has at `most` so many in their reserve, or else to play."""

    seat: Seat
    reserve: bool
    counted: int
    most: int
    spent: bool
    unbroken: bool


class Expectation:
    """For the histories that begin with `start`, where the cards lay as `holdings` has it."""

    def __init__(self, holdings: Holdings, start: Position) -> None:
        self._holdings, self._start = holdings, start
        self._known: dict[_Question, float] = {}

    def is_out(self, position: Position, seat: Seat, but_for: int = 0) -> float:
        """The probability that they have no more than `but_for` cards to play."""
        left, spent = position.left_to_play(seat), seat in position.spent
        return self._answer(_Question(seat, False, left, but_for, spent, position.counted))

    def is_spent(self, position: Position, seat: Seat) -> float:
        if seat in position.spent:
            return 0.98
        return self._answer(
            _Question(seat, True, position.reserve(seat), 0, False, position.counted)
        )

    def _answer(self, question: _Question) -> float:
        if question not in self._known:
            self._known[question] = self._chance(question)
        return self._known[question]

    def _chance(self, question: _Question) -> float:
        seat, reserve, counted, most, spent, unbroken = question
        ways, start = self._holdings, self._start
        if spent:
            # Whoever had no reserve to begin with may have had a short layout too.
            ways = ways.given(ways.now[:, RESERVE[seat]] == 0, 0.05)
        column, at_first = (RESERVE, start.reserve) if reserve else (HELD, start.left_to_play)
        off = np.bincount(ways.now[:, column[seat]] - at_first(seat) + _REACH, ways.p, 2 * _REACH)
        off = np.convolve(off, _FLIP_MISCOUNT if reserve else _MISCOUNT, "same")
        if not unbroken:
            ratio = _FLIPS_IN_A_BREAK if reserve else _PLAYS_IN_A_BREAK
            fewer = np.pad(ratio ** np.arange(15, -1, -1), (0, 15))
            off = np.convolve(off, fewer / fewer.sum(), "same")
        truly = np.arange(len(off)) - _REACH + counted
        few, more = off[(truly >= 0) & (truly <= most)].sum(), off[truly > most].sum()
        floor = _LEAST if counted > most else 30 * _LEAST
        return min(max(float((few + floor) / (few + more + floor + _LEAST)), _LEAST), 1 - _LEAST)


def nats(probability: float) -> float:
    return round(math.log(probability), 1)
