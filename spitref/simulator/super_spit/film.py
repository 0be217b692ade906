"""A film of Super Spit from above, drawn frame by frame as it is watched."""

import threading
import time
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from spitref.media.frames.frame import Frame
from spitref.simulator.art.cards import STANDARD, DeckStyle, draw_back, draw_face
from spitref.simulator.art.hands import Look, Pose, draw_arm
from spitref.simulator.art.tables import Surface, draw_table
from spitref.simulator.filming.canvas import Shadow, paste, placement
from spitref.simulator.super_spit.play import Deed
from spitref.simulator.super_spit.staging import FLIGHT_S, Piece, Reach, stage

_REACH_S = 0.45
_CHIP_RADIUS = 0.21
_CHIP_COLOURS = ((40, 40, 190), (160, 80, 30), (35, 35, 35), (225, 228, 230))
_NOISE = 3.0
"""The camera's grain, in grey levels."""
_GRAINS = 5


class Film:
    """A `Source`. With `paced` it takes as long as the hands do."""

    name = "Simulated Super Spit"
    warning: str | None = None

    def __init__(
        self,
        hands: Sequence[Sequence[Deed]],
        players: int,
        *,
        seed: int = 0,
        size_wh: tuple[int, int] = (1920, 1080),
        card_px: float = 110,
        fps: float = 5,
        surface: Surface = Surface.FELT,
        style: DeckStyle = STANDARD,
        paced: bool = False,
    ) -> None:
        self.size_wh, self._card_px, self._fps = size_wh, card_px, fps
        self._style, self._paced = style, paced
        self.staging = stage(hands, players, (size_wh[0] / card_px, size_wh[1] / card_px), seed)
        self.duration_s: float | None = self.staging.duration_s
        rng = np.random.default_rng(seed)
        self._table = draw_table(size_wh, surface, seed)
        self._arms = [draw_arm(Look.random(rng), Pose.RELAXED, card_px) for _ in range(players)]
        grain = rng.standard_normal((size_wh[1] + _GRAINS, size_wh[0], 1), np.float32) * _NOISE
        # Unsigned, as OpenCV adds those several times faster; the picture is a little lighter.
        self._grain = np.repeat(np.clip(grain + 2 * _NOISE, 0, None).astype(np.uint8), 3, axis=2)
        self._still: tuple[object, np.ndarray] = (None, self._table)
        self._closed = threading.Event()

    def __iter__(self) -> Iterator[Frame]:
        began = time.monotonic()
        for number in range(int(self.staging.duration_s * self._fps)):
            t = number / self._fps
            if self._closed.wait(max(0.0, began + t - time.monotonic()) if self._paced else 0):
                return
            yield _Shot(self, number, t)

    def close(self) -> None:
        self._closed.set()

    def picture(self, t: float) -> np.ndarray:
        canvas = self._at_rest(t).copy()
        for piece in self.staging.pieces:
            if piece.t - FLIGHT_S <= t < piece.t:
                self._draw_card(canvas, piece, 1 - ((piece.t - t) / FLIGHT_S) ** 2)
        reaching: dict[int, tuple[float, Reach]] = {}
        for reach in self.staging.reaches:
            extent = 1 - max(reach.t - t, t - reach.t - reach.hold_s, 0) / _REACH_S
            if extent > reaching.get(reach.player, (0.0,))[0]:
                reaching[reach.player] = extent, reach
        for extent, reach in reaching.values():
            self._draw_arm(canvas, reach, extent)
        shift = round(t * self._fps) % _GRAINS
        return cv2.add(canvas, self._grain[shift : shift + self.size_wh[1]], dst=canvas)

    def _at_rest(self, t: float) -> np.ndarray:
        lying = [piece for piece in self.staging.pieces if piece.t <= t < piece.until]
        chips = [xy for since, until, xy in self.staging.chips if since <= t < until]
        key, canvas = self._still
        if key != (lying, chips):
            canvas = self._table.copy()
            for number, xy in enumerate(chips):
                x, y = np.multiply(xy, self._card_px).astype(int).tolist()
                radius = round(_CHIP_RADIUS * self._card_px)
                cv2.circle(canvas, (x, y), radius, _CHIP_COLOURS[number % 4], -1, cv2.LINE_AA)
                cv2.circle(canvas, (x, y), radius * 2 // 3, (200, 200, 200), 2, cv2.LINE_AA)
            for piece in sorted(lying, key=lambda piece: piece.layer):
                self._draw_card(canvas, piece, 1.0)
            canvas = cv2.GaussianBlur(canvas, (3, 3), 0.6)
            self._still = (lying, chips), canvas
        return canvas

    def _draw_card(self, canvas: np.ndarray, piece: Piece, progress: float) -> None:
        art = draw_face(piece.card, self._style).image if piece.card else draw_back(self._style)
        x, y = np.add(piece.origin, progress * np.subtract(piece.spot.xy, piece.origin))
        xy = x * self._card_px, y * self._card_px
        paste(canvas, art, placement(art, xy, self._card_px, piece.spot.angle_deg), Shadow())

    def _draw_arm(self, canvas: np.ndarray, reach: Reach, extent: float) -> None:
        along = 0.4 + 0.6 * extent * (2 - extent)
        x, y = np.add(reach.shoulder, along * np.subtract(reach.xy, reach.shoulder))
        arm = self._arms[reach.player]
        matrix = arm.placement((x, y), reach.shoulder, by_fingertip=True)[:2] * self._card_px
        paste(canvas, arm.bgra, matrix, Shadow((8, 10), 6, 0.3))


class _Shot(Frame):
    """Drawn only if somebody looks at it."""

    def __init__(self, film: Film, number: int, t: float) -> None:
        self.number, self.t, self.size_wh = number, t, film.size_wh
        self._film = film
        self._image: np.ndarray | None = None

    def bgr(self) -> np.ndarray:
        if self._image is None:
            self._image = self._film.picture(self.t)
        return self._image
