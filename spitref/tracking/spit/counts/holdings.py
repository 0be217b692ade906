"""How many cards lie where, as a distribution that everything seen narrows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import product

import numpy as np

from spitref.referee.centre.counts import Count
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules
from spitref.referee.spit.table import Round

_MOST_WAYS = 3000
_WORTH_KEEPING = 1e-7
_TAIL = 0.1
"""A range leaves out this much of the probability at each end."""


class Column(IntEnum):
    TOP_HELD = 0
    BOTTOM_HELD = 1
    TOP_RESERVE = 2
    BOTTOM_RESERVE = 3
    LEFT_PILE = 4
    RIGHT_PILE = 5


HELD = {Seat.TOP: Column.TOP_HELD, Seat.BOTTOM: Column.BOTTOM_HELD}
RESERVE = {Seat.TOP: Column.TOP_RESERVE, Seat.BOTTOM: Column.BOTTOM_RESERVE}
PILE = {Pile.LEFT: Column.LEFT_PILE, Pile.RIGHT: Column.RIGHT_PILE}


@dataclass(frozen=True, eq=False)
class Holdings:
    """Each way that the cards may lie is a row of `now`, with its probability in `p`."""

    now: np.ndarray
    p: np.ndarray
    first: np.ndarray
    """The same rows as they were at the start."""
    changes: tuple[np.ndarray, ...] = ()
    """What each stretch that was not seen added to them."""

    @classmethod
    def dealt(cls, top_p: np.ndarray, rules: Rules) -> "Holdings":
        """`top_p[n]` is the probability that the top player has n cards."""
        cards = np.arange(1, rules.deck_size)
        both = np.column_stack([cards, rules.deck_size - cards])
        held = np.minimum(both, rules.layout_size)
        rows = np.hstack([held, both - held, np.zeros_like(both)])
        return cls(rows, top_p[cards] / top_p[cards].sum(), rows)

    @classmethod
    def of_round(cls, round_: Round) -> "Holdings":
        """Within the log's ranges, and most likely where it says."""
        sides = [round_.sides[seat] for seat in Seat]
        counts = [*(s.left for s in sides), *(s.reserve for s in sides)]
        counts += [round_.piles[pile].size for pile in Pile]
        rows = np.array([[count.best for count in counts]])
        ways = cls(rows, np.ones(1), rows)
        for one, other in product(Column, repeat=2):
            # A card that is missing from one place lies in another.
            fewer = counts[one].best - counts[one].low
            if one != other and (most := min(fewer, counts[other].high - counts[other].best)):
                moved = np.zeros((most + 1, len(Column)), int)
                moved[:, other], moved[:, one] = np.arange(most + 1), -np.arange(most + 1)
                ways = ways.changed(moved, (most / (most + 4.0)) ** np.arange(most + 1))._merged()
        return ways

    def moved(self, source: Column, target: Column, cards: int = 1) -> "Holdings":
        now = self.now.copy()
        now[:, source] -= cards
        now[:, target] += cards
        return replace(self, now=now)

    def given(self, holds: np.ndarray, otherwise: float) -> "Holdings":
        """Something was seen that is `otherwise` times as likely in the rows where not `holds`."""
        p = self.p * np.where(holds, 1.0, otherwise)
        return replace(self, p=p / p.sum())

    def changed(self, changes: np.ndarray, p: np.ndarray) -> "Holdings":
        """Any one of these rows was added, unseen."""
        joint = np.outer(self.p, p).ravel()
        kept = np.flatnonzero(joint > _WORTH_KEEPING * joint.max())
        if len(kept) > _MOST_WAYS:
            kept = kept[np.argpartition(-joint[kept], _MOST_WAYS)[:_MOST_WAYS]]
        row, change = np.divmod(kept, len(p))
        return Holdings(
            self.now[row] + changes[change],
            joint[kept] / joint[kept].sum(),
            self.first[row],
            (*(each[row] for each in self.changes), changes[change]),
        )

    def cards_of(self, seat: Seat, taken: Pile) -> np.ndarray:
        return np.asarray(self.now[:, [HELD[seat], RESERVE[seat], PILE[taken]]].sum(axis=1))

    def count(self, values: np.ndarray) -> Count:
        """One value for each row, as their median and range."""
        levels = (0.5, _TAIL, 1 - _TAIL)
        found = np.quantile(values, levels, weights=self.p, method="inverted_cdf")
        return Count(*map(int, found))

    def counts(self, rows: np.ndarray) -> Mapping[Column, Count]:
        """The best figures are those of one row, so that they add up."""
        typical = rows[self._typical()].tolist()
        ranges = (self.count(rows[:, column]) for column in Column)
        return {
            column: Count(best, min(each.low, best), max(each.high, best))
            for column, best, each in zip(Column, typical, ranges, strict=True)
        }

    def _typical(self) -> int:
        every: Sequence[np.ndarray] = (self.first, self.now, *self.changes)
        rows = np.hstack(every)
        return int((np.abs(rows - self.p @ rows).sum(axis=1) - 0.1 * np.log(self.p)).argmin())

    def _merged(self) -> "Holdings":
        rows, which = np.unique(self.now, axis=0, return_inverse=True)
        possible = (rows >= 0).all(axis=1)
        p = np.bincount(which.ravel(), self.p)[possible]
        return Holdings(rows[possible], p / p.sum(), rows[possible])
