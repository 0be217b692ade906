"""What lay in each column of a layout's row, whenever no arm hid it."""

from bisect import bisect_left, bisect_right

import numpy as np

from spitref.vision.observations import CARD_WIDTH

HIDDEN, BARE, PILE = -1, 0, 1
NARROWEST_PILE = 0.45
_PILE_PITCH = CARD_WIDTH + 0.1
_MIDDLE = 0.15
"""Card lengths either side of a place's middle that tell what lies there."""
_BLINK_S = 0.15
_REACH_S = 4.0
"""Whatever was seen longer before or after a moment says little about it."""


class Places:
    """Keeps a line for each change, so that a still table takes no room."""

    def __init__(self) -> None:
        self._times: list[float] = []
        self._lines = np.empty((0, 0), np.int8)
        self._per_card = 1.0

    def note(self, t: float, columns: np.ndarray, per_card: float) -> None:
        count = len(self._times)
        if count and np.array_equal(columns, self._lines[count - 1]):
            return
        if count == len(self._lines):
            self._lines = np.resize(self._lines, (2 * count + 64, len(columns)))
        self._lines[count], self._per_card = columns, per_card
        self._times.append(t)

    def was_bare(self, x: float, start_t: float, end_t: float) -> bool:
        lines = self._between(start_t, end_t)[:, self._columns(x, _MIDDLE)]
        return bool(lines.size and (lines == BARE).all(axis=1).any())

    def next_seen(self, x: float, t: float) -> int:
        """What lay at `x` when it first showed after `t`."""
        seen = _first_seen(self._between(t, t + _REACH_S))[self._columns(x, _MIDDLE)]
        return int(np.median(seen)) if seen.size else HIDDEN

    def piles_at(self, t: float, known_xs: list[float]) -> tuple[int, int]:
        """The fewest and the most that lay there at `t`, given some that certainly did."""
        before = _first_seen(self._without_blinks(t - _REACH_S, t)[::-1])
        after = _first_seen(self._without_blinks(t, t + _REACH_S))
        surely, maybe = (before == PILE) & (after == PILE), (before != BARE) & (after != BARE)
        maybe &= (before == PILE) | (after == PILE)
        for x in known_xs:
            columns = self._columns(x, CARD_WIDTH / 2 - 0.05)
            surely[columns] = maybe[columns] = True
        return piles_in(surely, self._per_card), piles_in(maybe, self._per_card)

    def _span(self, start_t: float, end_t: float) -> slice:
        start = max(bisect_right(self._times, start_t) - 1, 0)
        return slice(start, max(bisect_left(self._times, end_t), start + 1))

    def _between(self, start_t: float, end_t: float) -> np.ndarray:
        return self._lines[self._span(start_t, end_t)]

    def _without_blinks(self, start_t: float, end_t: float) -> np.ndarray:
        """Bare table that shows only for a moment may be under a card that is being turned."""
        span = self._span(start_t, end_t)
        lines, times = self._lines[span].copy(), self._times[span]
        if not times:
            return lines
        first = np.array([max(bisect_left(self._times, t - _BLINK_S) - 1, 0) for t in times])
        last = np.array([bisect_left(self._times, t + _BLINK_S) for t in times])
        # A running count, which stands still for as long as a column stays bare.
        covered = np.zeros((last[-1] - first[0] + 1, lines.shape[1]), np.int32)
        np.cumsum(self._lines[first[0] : last[-1]] != BARE, axis=0, out=covered[1:])
        now = covered[span.start - first[0] : span.stop - first[0]]
        brief = (covered[first - first[0]] < now) & (now < covered[last - first[0]])
        lines[(lines == BARE) & brief] = HIDDEN
        return lines

    def _columns(self, x: float, reach: float) -> slice:
        middle = x * self._per_card + self._lines.shape[1] / 2
        reach *= self._per_card
        return slice(max(round(middle - reach), 0), max(round(middle + reach), 0))


def _first_seen(lines: np.ndarray) -> np.ndarray:
    if not len(lines):
        return np.full(lines.shape[1], HIDDEN)
    return np.asarray(lines[(lines != HIDDEN).argmax(axis=0), np.arange(lines.shape[1])])


def runs(columns: np.ndarray) -> list[list[int]]:
    edges = np.flatnonzero(np.diff(np.concatenate(([False], columns, [False]))))
    return list(edges.reshape(-1, 2).tolist())


def piles_in(columns: np.ndarray, per_card: float) -> int:
    widths = ((end - start) / per_card for start, end in runs(columns))
    return sum(max(1, int(w / _PILE_PITCH + 0.3)) for w in widths if w >= NARROWEST_PILE)
