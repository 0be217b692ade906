"""The simulated camera: where it stands, and what it does to the picture."""

import math
from dataclasses import dataclass

import numpy as np

from spitref.simulator.card_art import STANDARD, DeckStyle
from spitref.simulator.table_art import Surface

_DISTANCE = 11.0
"""From the lens to the middle of the table, in card lengths: about a metre."""
_IN_VIEW_XY = (3.9, 2.77)
"""Half the table that must be in the picture, in card lengths."""
# A little off square, so that the smallest turn which levels the rows is never a tie.
_ROLL_DEG = (0, 93, 180, -87)
_BUMP_DEG, _BUMP_XY = 4, (0.45, 0.12)


@dataclass(frozen=True, kw_only=True)
class Camera:
    size_wh: tuple[int, int] = (1280, 720)
    """Before any quarter turn."""
    fps: float = 30
    zoom: float = 1.0
    """At 1, a card is 130 px long in a level 720p picture."""
    tilt_deg: float = 0
    quarter_turns: int = 0
    """Clockwise. Seats and piles keep the names that the referee would give them."""
    mirror: bool = False
    surface: Surface = Surface.FELT
    deck: DeckStyle = STANDARD
    clutter: bool = False
    shadows: bool = True
    exposure_s: float = 0.0
    """For motion blur; a webcam indoors has about 0.015."""
    noise: float = 0.0
    """In grey levels."""
    lamp_at: float | None = None
    bump_at: float | None = None
    lost_frames: float = 0.0
    """The share that never arrive."""
    blackout: tuple[float, float] | None = None
    """From when until when nothing arrives."""
    sound: bool = False

    @property
    def frame_wh(self) -> tuple[int, int]:
        width, height = self.size_wh
        return (height, width) if self.quarter_turns % 2 else (width, height)

    def bumped(self, t: float) -> bool:
        return self.bump_at is not None and t >= self.bump_at

    def view(self, t: float) -> np.ndarray:
        """The 3×3 map from the table, in card lengths from its middle, to pixels."""
        tilt, turns = math.radians(self.tilt_deg), self.quarter_turns % 4
        lens = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / _DISTANCE, 1]])
        half_x, half_y = _IN_VIEW_XY
        corners = project(
            lens, np.array([(x, y) for x in (-half_x, half_x) for y in (-half_y, half_y)])
        )
        low, high = corners.min(axis=0), corners.max(axis=0)
        scale = self.zoom * float(min(np.divide(self.size_wh, high - low)))
        view = (
            moved(np.divide(self.frame_wh, 2), _ROLL_DEG[turns], scale)
            @ moved(-(low + high) / 2)
            @ lens
        )
        if self.bumped(t):
            view = view @ moved(np.array(_BUMP_XY), _BUMP_DEG)
        view = view @ moved(np.zeros(2), 180 if turns in (1, 2) else 0)
        return np.asarray(view @ np.diag([-1 if self.mirror else 1, 1, 1]))


def moved(xy: np.ndarray, angle_deg: float = 0, scale: float = 1) -> np.ndarray:
    """Scale, turn clockwise, then shift."""
    cos, sin = (scale * f(math.radians(angle_deg)) for f in (math.cos, math.sin))
    return np.array([[cos, -sin, xy[0]], [sin, cos, xy[1]], [0, 0, 1]])


def project(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[:, :2] / mapped[:, 2:])
