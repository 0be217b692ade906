"""The middle of the table seen from straight above, frame by frame, with the hands found in it."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from spitref.media.frames.frame import Frame
from spitref.referee.seats import Pile, Seat
from spitref.vision.hands import PX_PER_CARD, STRIDE, HandFinder, HandView
from spitref.vision.observations import ARM, Look, OcclusionMap, Point
from spitref.vision.slaps.verdict import Outline

Spots = Mapping[Pile, tuple[float, float]]

INWARDS = {Seat.TOP: 1, Seat.BOTTOM: -1}
"""The sign of y from each seat towards the piles."""
SHARP_PX_PER_CARD = 2 * PX_PER_CARD
_SIDE_CARDS = 6
_SIDE_PX = _SIDE_CARDS * SHARP_PX_PER_CARD
SHORTEST_STEP_S = 1 / 270
"""Frames closer together than this cost more time than they add precision."""
_MOST_PICTURES = 100
_PALM_SCORE = 0.25
_OUTLINE_RADIUS_CARDS = 1.7
_ZOOM_MARGIN_CARDS = 1.6
_RING_CARDS = 0.8 * np.exp(2j * np.pi * np.arange(24) / 24)


class CloseUp:
    """Frames are looked at only when asked for, by index, and then remembered.

    Positions are in card lengths from the close-up's top left corner.
    """

    def __init__(
        self, frames: Sequence[Frame], to_table: np.ndarray, spots: Spots, finder: HandFinder
    ) -> None:
        self.frames = [frames[i] for i in spaced([frame.t for frame in frames], SHORTEST_STEP_S)]
        self.times = np.array([frame.t for frame in self.frames])
        self.finder = finder
        corner = np.mean(list(spots.values()), axis=0) - _SIDE_CARDS / 2
        self.spots = {pile: spot - corner for pile, spot in spots.items()}
        shift = np.array([[1, 0, corner[0]], [0, 1, corner[1]], [0, 0, 1]])
        self._to_frame = np.linalg.inv(to_table) @ shift
        self._pictures: dict[int, np.ndarray] = {}
        self._views: dict[int, HandView] = {}

    def picture(self, index: int) -> np.ndarray:
        """BGR, with a card SHARP_PX_PER_CARD long."""
        if index not in self._pictures:
            frame = self.frames[index]
            ends = self._in_frame(np.array([(0, -0.5), (0, 0.5)]) + _SIDE_CARDS / 2)
            spare = np.linalg.norm(ends[1] - ends[0]) / (0.9 * SHARP_PX_PER_CARD)
            small = frame.thumbnail(frame.size_wh[0] >> max(0, int(np.log2(spare))))
            shrink = np.diag([*np.divide(small.shape[1::-1], frame.size_wh), 1])
            from_pixels = np.diag([1 / SHARP_PX_PER_CARD, 1 / SHARP_PX_PER_CARD, 1])
            self._pictures[index] = cv2.warpPerspective(
                small,
                shrink @ self._to_frame @ from_pixels,
                (_SIDE_PX, _SIDE_PX),
                flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            )
        return self._pictures[index]

    def view(self, index: int) -> HandView:
        if index not in self._views:
            held = index in self._pictures
            size = (_SIDE_PX // 2, _SIDE_PX // 2)
            small = cv2.resize(self.picture(index), size, interpolation=cv2.INTER_AREA)
            self._views[index] = self.finder.find(small)
            # A whole clip is skimmed through here, and its pictures are not wanted again.
            if not held and len(self._pictures) > _MOST_PICTURES:
                del self._pictures[index]
        return self._views[index]

    def look(self, index: int, t: float) -> tuple[Look, dict[Pile, Point]]:
        """As a tracker would be told it, with no cards read; and the piles' spots in it."""
        view, middle = self.view(index), _SIDE_CARDS / 2
        palms = {
            seat: [
                (x / PX_PER_CARD - middle, y / PX_PER_CARD - middle)
                for x, y, score in peaks
                if score >= _PALM_SCORE
            ]
            for seat, peaks in view.palms.items()
        }
        cells = OcclusionMap(view.classes.argmax(axis=0).astype(np.uint8), PX_PER_CARD / STRIDE)
        spots = {pile: (x - middle, y - middle) for pile, (x, y) in self.spots.items()}
        return Look(t=t, detections=[], occlusion=cells, palms=palms), spots

    def arm(self, index: int, seat: Seat) -> np.ndarray:
        """How likely each pixel of the picture is to be this player's arm."""
        return np.asarray(cv2.resize(self.view(index).classes[ARM[seat]], (_SIDE_PX, _SIDE_PX)))

    def index_at(self, t: float) -> int:
        """The first frame from `t` on, or the last."""
        return min(int(np.searchsorted(self.times, t - 1e-6)), len(self.times) - 1)

    def outline(self, index: int, seat: Seat, near: np.ndarray) -> Outline:
        """What shows of the hand and wrist at `near`."""
        mask = self.arm(index, seat) > 0.5
        mask &= disc(
            mask.shape, near * SHARP_PX_PER_CARD, _OUTLINE_RADIUS_CARDS * SHARP_PX_PER_CARD
        )
        shapes, _ = cv2.findContours(
            mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        if not shapes:
            return ()
        corners = cv2.approxPolyDP(max(shapes, key=cv2.contourArea), STRIDE / 2, closed=True)
        return tuple((x, y) for x, y in self._fractions(corners[:, 0] / SHARP_PX_PER_CARD).tolist())

    def ring(self, pile: Pile) -> Outline:
        """Round the pile, to point at it."""
        around = self.spots[pile] + np.column_stack([_RING_CARDS.real, _RING_CARDS.imag])
        return tuple((x, y) for x, y in self._fractions(around).tolist())

    def zoom(self, piles: Sequence[Pile]) -> tuple[float, float, float, float]:
        around = _ZOOM_MARGIN_CARDS * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        corners = self._fractions(np.vstack([self.spots[pile] + around for pile in piles]))
        (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        return left, top, right, bottom

    def _in_frame(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(cv2.perspectiveTransform(points[None].astype(float), self._to_frame)[0])

    def _fractions(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(np.clip(self._in_frame(points) / self.frames[0].size_wh, 0, 1))


def spaced(times: Sequence[float] | np.ndarray, step_s: float) -> list[int]:
    """The indices of as many times as are at least `step_s` apart."""
    kept: list[int] = []
    for index, t in enumerate(times):
        if not kept or t - times[kept[-1]] >= step_s:
            kept.append(index)
    return kept


def disc(shape: tuple[int, ...], centre_xy: np.ndarray, radius: float) -> np.ndarray:
    y, x = np.ogrid[: shape[0], : shape[1]]
    return np.asarray((x - centre_xy[0]) ** 2 + (y - centre_xy[1]) ** 2 <= radius**2)
