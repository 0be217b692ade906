"""Follows a hand-held camera over a table on which there may be little to see."""

import cv2
import numpy as np

_CORNERS = 200
_FAINTEST = 0.00005
"""Of the strongest corner. Low, so that the grain of the table outvotes a card that slides."""
_FEWEST_AGREEING = 6
_STILL_PX = 0.25
_AGREEING_PX = 0.5
_WIDER_THAN_A_PILE, _WIDER_THAN_A_HAND = 0.5, 0.9
"""The deviation of corners' places, in card lengths."""
_DRIFT_CARDS = 0.07
"""A larger step may be that of a hand with a card in it, so it takes more proof."""
_MOST_ZOOM = 1.15
"""From one key picture to the next."""


class CameraMotion:
    """Measures against a key picture, so that a still camera never drifts."""

    def __init__(self, px_per_card: float) -> None:
        self._px_per_card = px_per_card
        self._key: np.ndarray | None = None
        self._corners: np.ndarray = np.empty((0, 1, 2), np.float32)

    def renew(self, grey: np.ndarray, usable: np.ndarray) -> None:
        """Take a new key picture, with corners only where `usable` is not zero."""
        apart = max(self._px_per_card / 5, np.sqrt(grey.size / _CORNERS) / 3)
        corners = cv2.goodFeaturesToTrack(grey, _CORNERS, _FAINTEST, apart, mask=usable)
        self._key = grey
        self._corners = np.empty((0, 1, 2), np.float32) if corners is None else corners

    def since_key(self, grey: np.ndarray) -> np.ndarray | None:
        """The 3×3 map from the key picture to this one. None if still, or if unknown."""
        if self._key is None or len(self._corners) < _FEWEST_AGREEING:
            return None
        there = _followed(self._key, grey, self._corners)
        back = _followed(grey, self._key, there)
        sound = np.linalg.norm(back - self._corners, axis=2)[:, 0] < _AGREEING_PX
        before, after = self._corners[sound, 0], there[sound, 0]
        moving = np.linalg.norm(after - before, axis=1) >= _STILL_PX
        still = int(np.count_nonzero(~moving))
        if len(before) < _FEWEST_AGREEING or still > len(before) / 2:
            return None
        affine, agree = cv2.estimateAffinePartial2D(
            before, after, ransacReprojThreshold=_AGREEING_PX
        )
        if affine is None:
            return None
        agreeing = (agree[:, 0] == 1) & moving
        if agreeing.sum() < max(_FEWEST_AGREEING, 2 * still):
            return None
        shift = (after - before)[agreeing].mean(axis=0)
        spread = np.linalg.norm(after[agreeing].std(axis=0)) / self._px_per_card
        if np.linalg.norm(shift) > _DRIFT_CARDS * self._px_per_card and (
            spread < _WIDER_THAN_A_HAND or agreeing.mean() < 0.5
        ):
            return None
        if spread < _WIDER_THAN_A_PILE:
            # So small a patch tells no turn or zoom.
            return np.array([[1, 0, shift[0]], [0, 1, shift[1]], [0, 0, 1]])
        likely = 1 / _MOST_ZOOM < np.hypot(*affine[0, :2]) < _MOST_ZOOM
        return np.vstack([affine, (0, 0, 1)]) if likely else None


def _followed(start: np.ndarray, end: np.ndarray, points: np.ndarray) -> np.ndarray:
    moved, found, _ = cv2.calcOpticalFlowPyrLK(start, end, points, points.copy(), winSize=(11, 11))
    # A point that is lost must not come back to where it began.
    return np.where(found[..., None] == 1, moved, np.float32(-100))
