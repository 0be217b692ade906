"""What vision reports of a table.

Positions are in card lengths from the table's centre; the top seat is at negative y.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from spitref.referee.cards import DECK, SUITS, Card
from spitref.referee.seats import Pile, Seat

Point = tuple[float, float]

CARD_WIDTH = 0.7
"""Between bridge size, 0.64, and poker size, 0.71."""


class Surface(IntEnum):
    """What shows at a place. Stored observations hold these numbers."""

    TABLE = 0
    FACE = 1
    BACK = 2
    TOP_ARM = 3
    BOTTOM_ARM = 4
    OUT_OF_VIEW = 5
    OTHER = 6
    """Hides the table and is nobody's arm: a head, a shoulder, a mug."""


ARM = {Seat.TOP: Surface.TOP_ARM, Seat.BOTTOM: Surface.BOTTOM_ARM}
IN_THE_WAY = (*ARM.values(), Surface.OTHER)
MASK_CLASSES = tuple(surface for surface in Surface if surface is not Surface.OUT_OF_VIEW)
"""What the hand mask's network tells apart, in the order of its channels."""
# Arrays are several times slower to compare with an enum than with its value.
_BACK, _SURFACES = Surface.BACK.value, len(Surface)


def likeliest(rank_p: np.ndarray, suit_p: np.ndarray) -> Card:
    return DECK[len(SUITS) * rank_p.argmax() + suit_p.argmax()]


@dataclass(frozen=True, eq=False)
class Detection:
    """One reading of a corner index. Later looks repeat the same object until it is read again."""

    xy: Point
    """The rank's glyph."""
    heading: float
    """The way to the top of the card as the index is read, in radians."""
    centre: Point
    """Of the whole card."""
    rank_p: np.ndarray
    suit_p: np.ndarray
    presence: float
    """The probability that this is a readable index at all."""
    on_top: float = 0.5
    """The probability, from the corner's surroundings, that no other card overlaps this one."""


@dataclass(frozen=True, eq=False)
class OcclusionMap:
    """The `Surface` that shows in each cell of a coarse grid centred on the table."""

    cells: np.ndarray
    cells_per_card: float

    def window(self, xy: Point, half_width: float, half_height: float) -> np.ndarray:
        rows, columns = self.cells.shape
        x, y = xy[0] * self.cells_per_card + columns / 2, xy[1] * self.cells_per_card + rows / 2
        dx, dy = half_width * self.cells_per_card, half_height * self.cells_per_card
        return self.cells[
            max(int(y - dy), 0) : max(int(y + dy) + 1, 0),
            max(int(x - dx), 0) : max(int(x + dx) + 1, 0),
        ]

    def shares(self, xy: Point, reach: float) -> np.ndarray:
        """How much of the square round `xy` each surface takes."""
        window = self.window(xy, reach, reach)
        if not window.size:
            return np.bincount([Surface.OUT_OF_VIEW], minlength=_SURFACES).astype(float)
        return np.bincount(window.ravel(), minlength=_SURFACES) / window.size

    def hidden(self, xy: Point, reach: float) -> float:
        """The share of that square that lies under an arm or a thing, or outside the picture."""
        window = self.window(xy, reach, reach)
        return np.count_nonzero(window > _BACK) / window.size if window.size else 1.0

    def points(self, surface: Surface) -> np.ndarray:
        """The middle of every cell that shows `surface`, as [n, 2]."""
        cells = np.argwhere(self.cells == surface.value) + 0.5 - np.array(self.cells.shape) / 2
        return np.asarray(cells[:, ::-1] / self.cells_per_card)


@dataclass(frozen=True, kw_only=True)
class Look:
    """The table at one moment."""

    t: float
    detections: Sequence[Detection]
    occlusion: OcclusionMap
    palms: Mapping[Seat, Sequence[Point]]


@dataclass(frozen=True)
class TableFound:
    """From `t` on, positions are on this table."""

    t: float
    row_y: float
    """Each player's own cards lie about this far from the middle line."""
    spots: Mapping[Pile, Point] = field(default_factory=dict)
    """The middles of the centre piles, if the table was found from them."""


@dataclass(frozen=True)
class TableLost:
    t: float


@dataclass(frozen=True)
class Rereading:
    """Buffered frames read again, each detection with its time. Only older saved games have any."""

    t: float
    readings: Sequence[tuple[float, Detection]]


Observation = TableFound | Look | Rereading | TableLost
"""All that a tracker is ever told of the picture."""
