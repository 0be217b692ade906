"""A card's corner index: where one may be, and what it says."""

import math
from dataclasses import dataclass, replace

import numpy as np

from spitref.referee.cards import Card
from spitref.vision.observations import Point, likeliest

# Times a half-width and a half-length, the corners of a card in the order used throughout.
CORNER_SIGNS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


@dataclass(frozen=True, slots=True)
class Spot:
    """A place that may hold an index, in pixels. `score` only ranks spots against each other."""

    rank_xy: Point
    suit_xy: Point
    score: float = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Index:
    """One reading. Places are in pixels of the picture that was read.

    `presence` is the probability that this is a readable index at all. Given that it is, `rank_p`
    (ace first) and `suit_p` (clubs, diamonds, hearts, spades) each sum to 1. `corners` is the
    estimated 4×2 outline of its card, clockwise from the top left as the index is read, and
    `on_top` the probability, from the surroundings alone, that no other card overlaps that one.
    `letter` is what is printed, whatever the deck setting; it is empty unless that is plain.
    """

    rank_xy: Point
    suit_xy: Point
    rank_p: np.ndarray
    suit_p: np.ndarray
    presence: float
    centre_xy: Point
    corners: np.ndarray
    on_top: float = 0.5
    letter: str = ""

    @property
    def card(self) -> Card:
        return likeliest(self.rank_p, self.suit_p)

    @property
    def confidence(self) -> float:
        """The probability that this is an index and says `card`."""
        return self.presence * float(self.rank_p.max() * self.suit_p.max())

    @property
    def span_px(self) -> float:
        """From the rank glyph to the suit glyph: mostly about an eighth of a card's length."""
        return float(np.hypot(*np.subtract(self.suit_xy, self.rank_xy)))

    @property
    def suit_beside(self) -> bool:
        """Whether the suit stands to the right of the rank, up to half a card's length away."""
        (x, y), (right_x, right_y), _, (down_x, down_y) = self.corners.tolist()
        dx, dy = self.suit_xy[0] - self.rank_xy[0], self.suit_xy[1] - self.rank_xy[1]
        right_x, right_y, down_x, down_y = right_x - x, right_y - y, down_x - x, down_y - y
        across = (dx * right_x + dy * right_y) * math.hypot(down_x, down_y)
        return bool(across > abs(dx * down_x + dy * down_y) * math.hypot(right_x, right_y))

    @property
    def heading(self) -> float:
        """The way to the top of the card as this index is read, in radians."""
        dx, dy = self.suit_xy[0] - self.rank_xy[0], self.suit_xy[1] - self.rank_xy[1]
        if not self.suit_beside:
            return math.atan2(-dy, -dx)
        # The outline is only roughly aimed, so it just picks the side.
        side = math.copysign(1, (self.corners[0] - self.corners[3]) @ (dy, -dx))
        return math.atan2(-dx * side, dy * side)

    def mapped(self, scale: float | Point, shift_xy: Point) -> "Index":
        """The same reading, with every place multiplied by `scale` and then shifted."""
        points = np.array([self.rank_xy, self.suit_xy, self.centre_xy])
        rank, suit, centre = points * scale + shift_xy
        return replace(
            self,
            rank_xy=as_point(rank),
            suit_xy=as_point(suit),
            centre_xy=as_point(centre),
            corners=self.corners * scale + shift_xy,
        )


def as_point(xy: np.ndarray) -> Point:
    return float(xy[0]), float(xy[1])


def keypoints_of(places: "list[Spot] | list[Index]") -> np.ndarray:
    """N×2×2: the rank point and the suit point of each."""
    points = [(place.rank_xy, place.suit_xy) for place in places]
    return np.array(points, np.float32).reshape(-1, 2, 2)
