"""Measures how the whole picture has moved, so that a bumped camera keeps its zones."""

import cv2
import numpy as np

_CORNERS = 80
_FEWEST_AGREEING = 12
_AGREEING_SHARE = 0.55
_LEAST_SHIFT_PX = 0.35
"""Of the thumbnail; anything smaller is noise."""
_STILL_PERCENT = 30
"""Of the corners. If this many have not moved, nor has the camera."""
_SAME_GREY = 4.0
"""The mean difference between two views of one corner, in grey levels, that noise may make."""
_WINDOW_WH = (15, 15)
_WIDELY_SPREAD = 0.12
"""Of the picture's diagonal: corners that move together in a small patch are a hand or a pile."""
_RENEW_S = 1.0


class Steadier:
    """Follows corners of the table and its cards from a recent key picture."""

    def __init__(self) -> None:
        self._key: np.ndarray | None = None
        self._key_t = 0.0
        self._corners: np.ndarray = np.empty((0, 1, 2), np.float32)

    def motion(self, grey: np.ndarray) -> np.ndarray | None:
        """The homography, in `grey`'s pixels, since the last one given; None if all is still."""
        if self._key is None or len(self._corners) < _FEWEST_AGREEING:
            return None
        # Matching the key's brightness lets the flow survive a lamp being switched on.
        gain = cv2.mean(self._key)[0] / max(cv2.mean(grey)[0], 1)
        level = cv2.convertScaleAbs(grey, alpha=gain) if abs(gain - 1) > 0.08 else grey
        if self._in_place(self._key, level):
            return None
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            self._key, level, self._corners, self._corners.copy(), winSize=_WINDOW_WH, maxLevel=3
        )
        before, after = self._corners[found[:, 0] == 1], moved[found[:, 0] == 1]
        if len(before) < _FEWEST_AGREEING:
            return None
        if np.percentile(np.linalg.norm(after - before, axis=2), _STILL_PERCENT) < _LEAST_SHIFT_PX:
            return None
        affine, agree = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=1.0)
        if affine is None:
            return None
        agreeing = after[agree[:, 0] == 1]
        if len(agreeing) < max(_FEWEST_AGREEING, _AGREEING_SHARE * len(before)) or np.linalg.norm(
            agreeing.std(axis=0)
        ) < _WIDELY_SPREAD * np.hypot(*grey.shape):
            return None
        self._key, self._corners = grey, agreeing
        return np.vstack([affine, (0, 0, 1)])

    def due(self, t: float) -> bool:
        return self._key is None or t - self._key_t >= _RENEW_S

    def renew(self, grey: np.ndarray, t: float, off_hands: np.ndarray) -> None:
        """Take a new key picture; `off_hands` is non-zero where no arm is."""
        corners = cv2.goodFeaturesToTrack(grey, _CORNERS, 0.02, 9, mask=off_hands)
        self._key, self._key_t = grey, t
        self._corners = np.empty((0, 1, 2), np.float32) if corners is None else corners

    def _in_place(self, key: np.ndarray, grey: np.ndarray) -> bool:
        """The usual answer, at a quarter of the cost of following the corners far."""
        moved, found, error = cv2.calcOpticalFlowPyrLK(
            key, grey, self._corners, self._corners.copy(), winSize=_WINDOW_WH, maxLevel=0
        )
        shift_px = np.linalg.norm(moved - self._corners, axis=2)
        same = (found == 1) & (error < _SAME_GREY) & (shift_px < _LEAST_SHIFT_PX)
        return bool(100 * same.mean() > _STILL_PERCENT)
