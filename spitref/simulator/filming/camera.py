"""The simulated camera: where it stands, and what it does to the picture."""

import math
from dataclasses import dataclass, replace

import numpy as np

from spitref.simulator.art.cards import FOUR_CORNER, JUMBO, STANDARD, DeckStyle
from spitref.simulator.art.tables import Surface
from spitref.simulator.luck import Luck

_DISTANCE = 11.0
"""From the lens to the middle of the table, in card lengths: about a metre."""
_IN_VIEW_XY = (3.9, 2.77)
"""Half the table that must be in the picture, in card lengths."""
# A little off square, so that the smallest turn which levels the rows is never a tie.
_ROLL_DEG = (0, 93, 180, -87)
_BUMP_DEG, _BUMP_XY = 4, (0.45, 0.12)
_BETWEEN_BARS = (6.8, 8.5)
"""How much of the table's width, in card lengths, a drawn camera leaves between its bars."""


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
    roll_deg: float = 0
    """On top of the quarter turns."""
    aim_xy: tuple[float, float] = (0, 0)
    """How far from the middle of the table it is aimed, in card lengths."""
    mirror: bool = False
    surface: Surface = Surface.FELT
    deck: DeckStyle = STANDARD
    clutter: bool = False
    shadows: bool = True
    exposure_s: float = 0.0
    """For motion blur; a webcam indoors has about 0.015."""
    softness_px: float = 0.0
    """How far out of focus it is."""
    noise: float = 0.0
    """In grey levels."""
    bars: float = 0.0
    """The share of the picture's length that is black, as in a screen capture."""
    lamp_at: float | None = None
    bump_at: float | None = None
    lost_frames: float = 0.0
    """The share that never arrive."""
    blackout: tuple[float, float] | None = None
    """From when until when nothing arrives."""
    sound: bool = False

    @classmethod
    def drawn(cls, seed: int) -> "Camera":
        """A 720p camera, set up as a family might."""
        luck = Luck(seed, "camera")
        camera = cls(
            tilt_deg=luck.triangular(-25, 45, 5),
            quarter_turns=luck.choice((0, 0, 0, 1, 2, 3)),
            roll_deg=luck.gauss(0, 4),
            aim_xy=(luck.uniform(-0.4, 0.4), luck.uniform(-0.25, 0.25)),
            mirror=luck.happens(0.15),
            surface=luck.choice(list(Surface)),
            deck=luck.choice((STANDARD, STANDARD, JUMBO, FOUR_CORNER)),
            clutter=luck.happens(0.3),
            shadows=luck.happens(0.85),
            exposure_s=luck.uniform(0.003, 0.025),
            softness_px=max(0.0, luck.uniform(-0.5, 1.0)),
            noise=luck.uniform(0.5, 5),
            lost_frames=max(0.0, luck.uniform(-0.1, 0.04)),
        )
        # A quarter turn is three degrees off square already, and must stay on that side of it.
        roll_deg = abs(camera.roll_deg) if camera.quarter_turns % 2 else camera.roll_deg
        card_px = luck.uniform(85, 150)
        bars = 1 - luck.uniform(*_BETWEEN_BARS) * card_px / camera.size_wh[0]
        bars = max(0.0, bars) if luck.happens(0.3) else 0.0
        return replace(camera, zoom=card_px / camera.card_px, roll_deg=roll_deg, bars=bars)

    @property
    def card_px(self) -> float:
        """The length of a card that lies across the middle of the table."""
        return math.dist(*project(self.view(0), np.array([(-0.5, 0), (0.5, 0)])))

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
            moved(np.divide(self.frame_wh, 2), _ROLL_DEG[turns] + self.roll_deg, scale)
            @ moved(-(low + high) / 2 - self.aim_xy)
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
