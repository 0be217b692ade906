"""What hides what: the table from above, as a grid of the things that show."""

import cmath
import math
from collections.abc import Iterable

import cv2
import numpy as np

from spitref.simulator.arms import Flight, Reach
from spitref.simulator.heads import HEAD_LENGTH, Head
from spitref.simulator.lies import Lie, turned
from spitref.vision.observations import CARD_WIDTH

COVER_WH, CELLS_PER_CARD, FINE = (96, 72), 12, 3
"""Hiding is worked out on a grid `FINE` times finer than the cover."""
_PX = CELLS_PER_CARD * FINE
_WIDTH, _HEIGHT = (side * FINE for side in COVER_WH)
_MIDDLE = complex(_WIDTH, _HEIGHT) / 2
_OUTLINE = [(x * CARD_WIDTH / 2, y * 0.5) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
_PALM_TO_CARD = 0.85
# Along the arm from the palm, for a hand of the usual size: start, end and width.
_FINGERS, _PALM, _FOREARM = (-0.55, 0, 0.45), (-0.1, 0.1, 0.85), (0, 5, 0.62)


def blank() -> np.ndarray:
    """A grid in which each cell will hold the number of what shows there; 0 is the table."""
    return np.zeros((_HEIGHT, _WIDTH), np.uint8)


def coarse(owners: np.ndarray) -> np.ndarray:
    return owners[1::FINE, 1::FINE]


def placed(card: Lie | Flight, point: complex) -> complex:
    """Where a point of a card's face is on the table."""
    return card.xy + point * card.scale * turned(card.angle_deg)


def cells_of(points: Iterable[complex]) -> list[int]:
    """Where these points are in the flattened grid."""
    return [
        min(max(y, 0), _HEIGHT - 1) * _WIDTH + min(max(x, 0), _WIDTH - 1)
        for x, y in map(_pixel, points)
    ]


def outline_of(card: Lie | Flight) -> np.ndarray:
    turn = card.scale * turned(card.angle_deg)
    width = card.width if isinstance(card, Flight) else 1.0
    return np.array([_pixel(card.xy + complex(x * width, y) * turn) for x, y in _OUTLINE], np.int32)


def fill(owners: np.ndarray, outline: np.ndarray, number: int) -> None:
    cv2.fillConvexPoly(owners, outline, (number,))


def draw_arm(owners: np.ndarray, reach: Reach, size: float, number: int) -> complex:
    """The fingers as `number`, the hand as the next and the forearm after; returns the palm."""
    back = reach.back * size
    palm = reach.key.xy + back * _PALM_TO_CARD * (1 - reach.key.palm)
    for part, (start, end, width) in ((0, _FINGERS), (2, _FOREARM), (1, _PALM)):
        ends = _pixel(palm + start * back), _pixel(palm + end * back)
        cv2.line(owners, *ends, (number + part,), round(width * size * _PX))
    return palm


def draw_head(owners: np.ndarray, head: Head, number: int) -> None:
    """With the shoulders behind it."""
    behind = head.xy + cmath.rect(1.9 * head.radius, math.copysign(math.pi / 2, head.xy.imag))
    for xy, (across, along) in ((head.xy, (1, HEAD_LENGTH)), (behind, (2, 1.2))):
        axes = round(across * head.radius * _PX), round(along * head.radius * _PX)
        cv2.ellipse(owners, _pixel(xy), axes, 0, 0, 360, (number,), -1)


def _pixel(xy: complex) -> tuple[int, int]:
    px = xy * _PX + _MIDDLE
    return int(px.real), int(px.imag)
