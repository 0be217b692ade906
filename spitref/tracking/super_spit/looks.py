"""What the camera reports of the table. Places and distances are in card lengths."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from spitref.referee.cards import Card

Point = tuple[float, float]

_SAME_PLACE = 0.8
"""A card's two corners can put its centre this far apart, on a deck with four indices."""
_STEADY_S = 0.5
"""A card counts once it has lain this long, by when it has been read twice."""


def _no_points() -> np.ndarray:
    return np.empty((0, 2))


@dataclass(frozen=True)
class Seen:
    """A face-up card, by its centre."""

    card: Card
    xy: Point
    sure: bool = True


@dataclass(frozen=True, kw_only=True)
class Look:
    t: float
    size_wh: Point
    cards: Sequence[Seen] = ()
    backs: np.ndarray = field(default_factory=_no_points)
    """Points on face-down cards, each of which stands for `point_area`."""
    point_area: float = 0.0
    hidden: np.ndarray = field(default_factory=_no_points)
    """Points that are under an arm, or have not yet come to rest and been read."""

    def is_hidden(self, xy: Point, radius: float = 0.6) -> bool:
        return bool(within(self.hidden, [xy], radius).any())

    def back_area(self, around: Sequence[Point], radius: float) -> float:
        return float(within(self.backs, around, radius).sum()) * self.point_area


@dataclass
class Resting:
    """A card that has lain in one place `since` that time."""

    seen: Seen
    since: float


class Arrivals:
    """Remembers when each card came to lie where it is, also while an arm passes over it."""

    def __init__(self) -> None:
        self._resting: list[Resting] = []

    def rescale(self, factor: float) -> None:
        for resting in self._resting:
            x, y = resting.seen.xy
            resting.seen = replace(resting.seen, xy=(x * factor, y * factor))

    def steady(self, look: Look) -> list[Resting]:
        """The cards that show now and have done for long enough, the oldest first."""
        absent, present = self._resting, []
        for seen in look.cards:
            same = (r for r in absent if r.seen.card == seen.card)
            resting = next((r for r in same if math.dist(r.seen.xy, seen.xy) < _SAME_PLACE), None)
            absent = [r for r in absent if r is not resting]
            present.append(Resting(seen, resting.since if resting else look.t))
        self._resting = present + [r for r in absent if look.is_hidden(r.seen.xy)]
        return sorted((r for r in present if look.t - r.since >= _STEADY_S), key=lambda r: r.since)


def within(points: np.ndarray, around: Sequence[Point], radius: float) -> np.ndarray:
    """For each of `points`, whether it is within `radius` of any point of `around`."""
    gaps = points[:, None] - np.reshape(around, (1, -1, 2))
    near: np.ndarray = ((gaps**2).sum(axis=2) < radius**2).any(axis=1)
    return near


def centre(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
