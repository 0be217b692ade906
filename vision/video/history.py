"""Earlier pictures of the table, to tell a card that has just come from one that was just read."""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from spitref.media.frames.frame import Frame
from spitref.vision.observations import Detection, OcclusionMap, Point

_PX_PER_CARD = 56
_EVERY_S = 0.3
_RECENT = 16
_FIRST_VIEWS = 12
"""One is kept for each new part of the table that the camera turns to."""
_NEW_PART = 0.25
"""Of the picture's shorter side."""
_PATCH_CARDS, _SEARCH_CARDS = 0.34, 0.1
_ALIKE = 0.85
"""The least correlation between two pictures of one index."""


@dataclass(frozen=True)
class _View:
    t: float
    grey: np.ndarray
    from_table: np.ndarray
    occlusion: OcclusionMap

    def patch(self, xy: Point, side_cards: float) -> np.ndarray:
        side_px = round(side_cards * _PX_PER_CARD)
        to_table = np.diag([1 / _PX_PER_CARD, 1 / _PX_PER_CARD, 1])
        to_table[:2, 2] = np.subtract(xy, side_cards / 2)
        patch = cv2.warpAffine(
            self.grey,
            (self.from_table @ to_table)[:2],
            (side_px, side_px),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return cv2.GaussianBlur(patch, (0, 0), 0.8)

    @property
    def middle(self) -> np.ndarray:
        height, width = self.grey.shape
        return np.asarray(np.linalg.solve(self.from_table, (width / 2, height / 2, 1))[:2])


class History:
    def __init__(self, card_px: float) -> None:
        self._scale = _PX_PER_CARD / card_px
        self._first: list[_View] = []
        self._recent: deque[_View] = deque(maxlen=_RECENT)
        self._now: tuple[Frame, np.ndarray, OcclusionMap] | None = None
        self._latest: _View | None = None

    def add(self, frame: Frame, to_frame: np.ndarray, occlusion: OcclusionMap) -> None:
        """`to_frame` maps the table to this frame's pixels."""
        self._now, self._latest = (frame, to_frame, occlusion), None
        if self._recent and frame.t - self._recent[-1].t < _EVERY_S:
            return
        self._recent.append(view := self._view())
        new_part = _NEW_PART * min(view.grey.shape) / _PX_PER_CARD
        if all(math.dist(view.middle, first.middle) > new_part for first in self._first):
            self._first = [*self._first, view][-_FIRST_VIEWS:]

    def shown_since(self, corner: Detection, not_before_t: float) -> float:
        """When a corner of the latest frame first looked as it does now.

        Minus infinity if its place was never seen to hold anything else. Another card is known to
        have lain there at `not_before_t`, unless that is minus infinity too.
        """
        now = self._view()
        # Towards the card's middle, which takes in the suit and leaves out most of the table.
        x, y = np.add(corner.xy, 0.2 * np.subtract(corner.centre, corner.xy))
        patch, differed = now.patch((x, y), _PATCH_CARDS), not_before_t > -math.inf
        for view in sorted((*self._first, *self._recent), key=lambda view: view.t):
            if not_before_t < view.t < now.t and view.occlusion.hidden((x, y), 0.1) < 0.3:
                around = view.patch((x, y), _PATCH_CARDS + 2 * _SEARCH_CARDS)
                if cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED).max() > _ALIKE:
                    return view.t if differed else -math.inf
                differed = True
        return now.t if differed else -math.inf

    def _view(self) -> _View:
        if self._latest is None:
            assert self._now
            frame, to_frame, occlusion = self._now
            picture = frame.thumbnail(max(1, round(frame.size_wh[0] * self._scale)))
            shrink = np.diag([*np.divide(picture.shape[1::-1], frame.size_wh), 1])
            grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
            self._latest = _View(frame.t, grey, shrink @ to_frame, occlusion)
        return self._latest
