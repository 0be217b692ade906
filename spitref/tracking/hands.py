"""Hand visits: whose arm came to a place, when, and how far over it. Knows no game."""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spitref.referee.seats import Seat
from spitref.tracking.sightings import ARM, Cover, Point

_SPECK = 0.05
"""Square card lengths. The nearest part of an arm is taken past this much, which may be noise."""
_FAR = 1.2
"""Card lengths at which an arm has nothing to do with a place."""
_OVER = 0.5
"""The radius of a place."""
_TURN = 0.2
"""A hand that draws back this much and comes again has paid two visits."""
_KEPT_S = 8.0


class Reach(NamedTuple):
    """An arm against a place. Both run from 0 to 1."""

    nearness: float
    share: float
    """Of the place that it hides."""

    @property
    def depth(self) -> float:
        return (self.nearness + self.share) / 2


AWAY = Reach(0.0, 0.0)


class Arms:
    """Both players' arms in one look."""

    def __init__(self, cover: Cover) -> None:
        self.cover = cover
        self._points = {seat: cover.points(ARM[seat]) for seat in Seat}

    def reach(self, seat: Seat, xy: Point) -> Reach:
        points, cell_area = self._points[seat], self.cover.cells_per_card**-2
        speck = int(_SPECK / cell_area)
        if len(points) <= speck:
            return AWAY
        distances = np.hypot(points[:, 0] - xy[0], points[:, 1] - xy[1])
        nearest = float(np.partition(distances, speck)[speck])
        share = np.count_nonzero(distances < _OVER) * cell_area / (math.pi * _OVER**2)
        return Reach(max(0.0, 1 - nearest / _FAR), min(1.0, float(share)))


@dataclass
class Visit:
    start_t: float
    deepest_t: float
    end_t: float
    depth: float


class HandVisits:
    """One player's comings and goings at one place, over the last few seconds."""

    def __init__(self) -> None:
        self._reaches: deque[tuple[float, Reach]] = deque()
        self._visits: deque[Visit] = deque(maxlen=16)
        self._there = False
        self._least = 0.0

    def see(self, t: float, reach: Reach) -> None:
        self._reaches.append((t, reach))
        while self._reaches[0][0] < t - _KEPT_S:
            self._reaches.popleft()
        depth = reach.depth
        if not self._there:
            self._least = min(self._least, depth)
            if depth > self._least + _TURN:
                self._visits.append(Visit(t, t, t, depth))
                self._there = True
        elif depth < (visit := self._visits[-1]).depth - _TURN:
            self._there, self._least = False, depth
        else:
            visit.end_t = t
            if depth > visit.depth:
                visit.deepest_t, visit.depth = t, depth

    def reaches(self, start_t: float, end_t: float) -> list[Reach]:
        """One for each look between the two times."""
        found = []
        for t, reach in reversed(self._reaches):
            if t < start_t:
                break
            if t <= end_t:
                found.append(reach)
        return found

    def visits(self, start_t: float, end_t: float) -> list[Visit]:
        """Those under way at some moment between the two times, in order."""
        return [each for each in self._visits if each.end_t >= start_t and each.start_t <= end_t]
