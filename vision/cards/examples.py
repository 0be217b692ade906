"""Cuts an index out of a photo: for a deck profile to keep, and for a person to check."""

import cv2
import numpy as np

from spitref.vision.cards.colour import greyed, is_colourless
from spitref.vision.cards.crops import cut_crops, frames_of
from spitref.vision.cards.indices import Index, keypoints_of

# As sharp as photos are read, and as coarse as cards are in play.
_EXAMPLE_SPANS_PX = (22.0, 13.0)
_PORTRAIT_WH = (108, 144)
_PORTRAIT_SPAN_PX = 48.0
# All that a crop can reach, in spans from the index.
_SURROUNDINGS = 4.5


def example_crops(image_bgr: np.ndarray, index: Index) -> np.ndarray:
    """The reader's views of `index`, one at each size that it will be met at."""
    crops = np.concatenate([cut_crops(*_reduced(image_bgr, index, s)) for s in _EXAMPLE_SPANS_PX])
    return greyed(crops) if is_colourless(image_bgr) else crops


def portrait_jpeg(image_bgr: np.ndarray, index: Index) -> bytes:
    """The index, upright."""
    patch, frames = _reduced(image_bgr, index, _PORTRAIT_SPAN_PX)
    axes = frames[0, :2] / _PORTRAIT_SPAN_PX
    if index.suit_beside:
        axes = np.array([axes[1], -axes[0]])
    matrix = np.vstack([axes, frames[0, 2] - np.divide(_PORTRAIT_WH, 2) @ axes]).T
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.imencode(".jpg", cv2.warpAffine(patch, matrix, _PORTRAIT_WH, flags=flags))[
        1
    ].tobytes()


def _reduced(image: np.ndarray, index: Index, span_px: float) -> tuple[np.ndarray, np.ndarray]:
    """The surroundings, shrunk until the span is `span_px` at most, and the index's frame there."""
    keypoints = keypoints_of([index])
    middle = np.clip(keypoints[0].mean(axis=0), 0, np.subtract(image.shape[1::-1], 1))
    reach = _SURROUNDINGS * index.span_px + 1
    left, top = np.maximum(middle - reach, 0).astype(int)
    right, bottom = (middle + reach).astype(int)
    scale = min(span_px / index.span_px, 1)
    patch = image[top:bottom, left:right]
    patch = cv2.resize(patch, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return patch, frames_of((keypoints - (left, top) + 0.5) * scale - 0.5)
