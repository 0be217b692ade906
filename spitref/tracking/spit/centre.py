"""Learns where the centre piles and the reserves lie."""

import math

import numpy as np

from spitref.referee.seats import Pile
from spitref.tracking.spit.rests import Rest
from spitref.vision.observations import Look, Point, Surface

PILE_REACH = 0.62
"""Card lengths from a pile's middle within which a card's centre is on that pile."""
SQUARELY = 0.22
"""Cards are laid this near to a pile's middle, and seldom hover there."""
ASIDE = 0.42
"""Cards hover this far out, and are seldom laid there."""
_USUAL_OFFSET = 0.75
"""Card lengths from the table's middle to a pile's, until a card has landed there."""
_FARTHEST_FROM_MIDDLE = 2.0
_LAIN_S = 0.5
_RESERVE_AREA = 0.4
"""Square card lengths of backs; a whole one is 0.7."""


class Centre:
    """The band between the two layouts, whose rows lie at y = ±`row_y`."""

    def __init__(self, row_y: float) -> None:
        self.half_height = row_y / 2
        self.middle_x = 0.0
        self.piles: dict[Pile, Point] = {}
        """Those on which a card has landed."""
        self.reserves: dict[Pile, Point] = {}
        """Face-down piles, by the side of the table that they are on."""
        self.reserve_seen_t: dict[Pile, float] = {}
        self._spots = [self._guess(pile) for pile in Pile]

    def holds(self, xy: Point) -> bool:
        return abs(xy[1]) < self.half_height

    def spot(self, pile: Pile) -> Point:
        """Where the pile is, or where it would be."""
        return self._spots[pile is Pile.RIGHT]

    def _guess(self, pile: Pile) -> Point:
        if pile in self.piles:
            return self.piles[pile]
        side = -1 if pile is Pile.LEFT else 1
        if pile.other not in self.piles:
            return self.middle_x + side * _USUAL_OFFSET, 0.0
        x, y = self.piles[pile.other]
        return x + side * min(max(2 * abs(x - self.middle_x), 1.2), 2.0), y

    def nearest(self, xy: Point) -> tuple[Pile, float]:
        left, right = (math.dist(xy, spot) for spot in self._spots)
        return (Pile.LEFT, left) if left <= right else (Pile.RIGHT, right)

    def pile_at(self, xy: Point) -> Pile:
        return self.nearest(xy)[0]

    def distance(self, xy: Point) -> float:
        """From the middle of the nearer pile."""
        return self.nearest(xy)[1]

    def place_piles(self, rests: list[Rest]) -> None:
        """A pile is where its last few cards lie, so it may creep or be pushed."""
        heaps: list[list[Rest]] = []
        for rest in filter(self._may_mark_a_pile, rests):
            near = (heap for heap in heaps if math.dist(_middle(heap), rest.centre) < 0.7)
            if (heap := next(near, None)) is None:
                heaps.append([rest])
            else:
                heap.append(rest)
        heaps = sorted(heaps, key=lambda h: (sum(r.two_corners for r in h), len(h)), reverse=True)[
            :2
        ]
        if len(heaps) == 2 and not self._is_second_pile(*heaps):
            heaps.pop()
        middles = sorted(map(_middle, heaps))
        if len(middles) == 1:
            self.piles = {Pile.LEFT if middles[0][0] < self.middle_x else Pile.RIGHT: middles[0]}
        else:
            self.piles = dict(zip(Pile, middles, strict=False))
        self._spots = [self._guess(pile) for pile in Pile]

    def _may_mark_a_pile(self, rest: Rest) -> bool:
        near = abs(rest.centre[0] - self.middle_x) < _FARTHEST_FROM_MIDDLE
        return rest.released and near and self.holds(rest.centre) and rest.clear

    def _is_second_pile(self, first: list[Rest], second: list[Rest]) -> bool:
        """One on the same side as the first would rename it, so that needs a card seen whole."""
        one, other = (_middle(heap)[0] - self.middle_x for heap in (first, second))
        lain = any(rest.whole_t - rest.first_t > _LAIN_S for rest in second)
        return lain or one * other < 0

    def place_reserves(self, look: Look) -> None:
        backs = look.occlusion.points(Surface.BACK)
        backs = backs[np.abs(backs[:, 1]) < self.half_height + 0.1]
        for side, sign in zip(Pile, (-1, 1), strict=True):
            cells = backs[sign * (backs[:, 0] - self.middle_x) > 0]
            if len(cells) >= _RESERVE_AREA * look.occlusion.cells_per_card**2:
                x, y = np.median(cells, axis=0)
                if not look.occlusion.hidden((x, y), 0.6):
                    self.reserves[side], self.reserve_seen_t[side] = (float(x), float(y)), look.t
            elif side in self.reserves and not look.occlusion.hidden(self.reserves[side], 0.5):
                del self.reserves[side]

    def is_bare(self, look: Look) -> bool:
        """Whether every pile's place is in view with no face-up card on it."""
        for xy in self.piles.values():
            shares = look.occlusion.shares(xy, 0.3)
            if shares[Surface.TABLE] + shares[Surface.BACK] < 0.7:
                return False
        return not any(
            s.presence > 0.5 and self.distance(s.centre) < PILE_REACH for s in look.detections
        )


def _middle(heap: list[Rest]) -> Point:
    xs, ys = zip(*(rest.centre for rest in heap[-8:]), strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)
