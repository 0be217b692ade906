"""The upright view of an index that the reading network is given.

Lengths here are in spans: a span is the distance from the rank glyph to the suit glyph. The
view is sharp at the index and squeezed towards its edges, so that it also takes in the card's
corner and its nearest large pips.
"""

import cv2
import numpy as np

CROP_WH = (48, 56)
# What the network's glyph head can say: the thirteen ranks, other countries' letters, nothing.
GLYPHS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", *"BDVHR1", "none")
NO_GLYPH = len(GLYPHS) - 1

_PX_PER_SPAN = 22
_ROWS_ABOVE_MIDDLE = 25
_SQUEEZE_XY = (0.0023, 0.0012)
# OpenCV's remap takes fewer than 32,767 rows.
_CROPS_AT_ONCE = 512


def _grid() -> np.ndarray:
    width, height = CROP_WH
    x, y = np.meshgrid(np.arange(width) - (width - 1) / 2, np.arange(height) - _ROWS_ABOVE_MIDDLE)
    x, y = x * (1 + _SQUEEZE_XY[0] * x**2), y * (1 + _SQUEEZE_XY[1] * y**2)
    return np.stack([x / _PX_PER_SPAN, y / _PX_PER_SPAN, np.ones_like(x)]).reshape(3, -1)


# Each pixel's x and y in spans, and a 1.
GRID = _grid().astype(np.float32)


def frames_of(keypoints: np.ndarray) -> np.ndarray:
    """For N×2×2 rank and suit points, the N×3×2 rows: one span right, one span down, origin."""
    down = keypoints[:, 1] - keypoints[:, 0]
    right = np.stack([down[:, 1], -down[:, 0]], axis=1)
    return np.stack([right, down, keypoints.mean(axis=1)], axis=1).astype(np.float32)


def cut_crops(image_bgr: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """One N×56×48×3 view for each of at least one frame."""
    width, height = CROP_WH
    crops = []
    for start in range(0, len(frames), _CROPS_AT_ONCE):
        some = frames[start : start + _CROPS_AT_ONCE]
        x, y = ((some[..., axis] @ GRID).reshape(-1, width) for axis in (0, 1))
        strip = cv2.remap(image_bgr, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        crops.append(strip.reshape(-1, height, width, 3))
    return np.concatenate(crops)
