"""Where the centre piles lie, and the face-down piles beyond them. Both drift as play goes on."""

import math
from collections.abc import Mapping

import numpy as np

from spitref.referee.seats import Pile
from spitref.vision.observations import OcclusionMap, Point, Surface

REACH = 0.9
"""Card lengths from a pile's middle within which a card is on it, or over it."""
_USUAL_SCATTER, _NEATEST, _FAR_OFF = 0.12, 0.06, 4.0
"""Card lengths, card lengths, and a multiple of their sum."""
_DRIFT = 0.25
"""How far a pile's middle goes towards each card that is left lying on it."""
_SIDE_STRIP = (0.65, 2.4, 0.8)
"""A side pile is looked for from this far beyond its centre pile to this far, and this deep."""
_HALF_A_CARD = 0.35
"""In square card lengths."""


class Places:
    def __init__(self) -> None:
        self.spots: dict[Pile, Point] = {}
        self._scatter = _USUAL_SCATTER
        self.sides: dict[Pile, Point] = {}
        """Beyond each centre pile, once a face-down pile has shown there."""

    def move_to(self, spots: Mapping[Pile, Point]) -> None:
        self.spots, self.sides = dict(spots), {}

    def pile_at(self, xy: Point) -> Pile | None:
        distance, pile = min((math.dist(xy, spot), pile) for pile, spot in self.spots.items())
        return pile if distance < REACH else None

    def stray(self, pile: Pile, xy: Point) -> float:
        """From 0 to 1: how far off the pile this is, against how far its cards usually are."""
        usual = self._scatter + _NEATEST
        return min(1.0, math.dist(xy, self.spots[pile]) / usual / _FAR_OFF)

    def note_top(self, pile: Pile, xy: Point) -> None:
        x, y = self.spots[pile]
        self._scatter += _DRIFT * (math.dist(xy, (x, y)) - self._scatter) / 2
        self.spots[pile] = x + _DRIFT * (xy[0] - x), y + _DRIFT * (xy[1] - y)

    def find_sides(self, occlusion: OcclusionMap) -> None:
        backs, (near, far, depth) = occlusion.points(Surface.BACK), _SIDE_STRIP
        for pile, (x, y) in self.spots.items():
            beyond = (backs[:, 0] - x) * (1 if pile is Pile.RIGHT else -1)
            found = backs[(near < beyond) & (beyond < far) & (np.abs(backs[:, 1] - y) < depth)]
            if len(found) > _HALF_A_CARD * occlusion.cells_per_card**2:
                side_x, side_y = np.median(found, axis=0).tolist()
                self.sides[pile] = side_x, side_y
