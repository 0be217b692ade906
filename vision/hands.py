"""Finds each player's arms, and the cards they leave showing, in a small picture of the table."""

from dataclasses import dataclass

import cv2
import numpy as np

from spitref.referee.seats import Seat
from spitref.vision.observations import MASK_CLASSES, Surface
from spitref.vision.runtime import open_model

PX_PER_CARD = 24
"""The length of a card in the pictures that the network reads best; it learnt from 16 to 34."""
STRIDE = 2

Peak = tuple[float, float, float]
"""x and y in the given picture's pixels, and a score from 0 to 1."""

_SIDE_MULTIPLE = 16
_LEAST_SCORE = 0.15
"""Low, because a hand that lies under another gives only a faint peak."""
_WHITE, _MOST_GAIN = 200, 4
_HANDS_EACH = 2
_PEAK_RADIUS_CELLS = 3


@dataclass(frozen=True)
class HandView:
    """`classes` is [7, h/2, w/2]: the probability of each `Surface`, none being out of view.

    Each seat has at most two palms and two leading fingertips, the surest first.
    """

    classes: np.ndarray
    palms: dict[Seat, list[Peak]]
    fingertips: dict[Seat, list[Peak]]


class HandFinder:
    def __init__(self, threads: int = 1) -> None:
        self._session = open_model("hands", threads)

    def find(self, image_bgr: np.ndarray) -> HandView:
        """Look at a picture of any size, turned so that the players sit at its top and bottom."""
        height, width = image_bgr.shape[:2]
        below, beside = -height % _SIDE_MULTIPLE, -width % _SIDE_MULTIPLE
        padded = cv2.copyMakeBorder(brightened(image_bgr), 0, below, 0, beside, cv2.BORDER_CONSTANT)
        pixels = np.ascontiguousarray(padded.transpose(2, 0, 1)[None], np.float32)
        channels, peaks = (
            output[0, :, : height // STRIDE, : width // STRIDE]
            for output in self._session.run(None, {"bgr": pixels})
        )
        classes = np.zeros((len(Surface), *channels.shape[1:]), np.float32)
        classes[list(MASK_CLASSES)] = channels
        return HandView(
            classes,
            {seat: _peaks(heat) for seat, heat in zip(Seat, peaks[:2], strict=True)},
            {seat: _peaks(heat) for seat, heat in zip(Seat, peaks[2:], strict=True)},
        )


def brightened(bgr: np.ndarray) -> np.ndarray:
    """Lifts each colour whose brightest parts are dim, which undoes most of a cast or poor light.

    A picture with well-lit cards in it is left as it is.
    """
    # A stable sort of bytes is a radix sort, and much the fastest.
    levels = np.sort(bgr[::4, ::4].reshape(-1, 3), axis=0, kind="stable")
    gains = np.clip(_WHITE / np.maximum(levels[int(0.99 * len(levels))], 1), 1, _MOST_GAIN)
    return cv2.transform(bgr, np.diag(gains)) if gains.max() > 1 else bgr


def _peaks(heat: np.ndarray) -> list[Peak]:
    heat, found = heat.copy(), []
    for _ in range(_HANDS_EACH):
        _, score, _, (x, y) = cv2.minMaxLoc(heat)
        if score < _LEAST_SCORE:
            break
        left, top = max(x - _PEAK_RADIUS_CELLS, 0), max(y - _PEAK_RADIUS_CELLS, 0)
        near = heat[top : y + _PEAK_RADIUS_CELLS + 1, left : x + _PEAK_RADIUS_CELLS + 1]
        mass = cv2.moments(np.maximum(near - 0.4 * score, 0))
        cell_x, cell_y = left + mass["m10"] / mass["m00"], top + mass["m01"] / mass["m00"]
        found.append((cell_x * STRIDE + 0.5, cell_y * STRIDE + 0.5, score))
        cv2.circle(heat, (x, y), 2 * _PEAK_RADIUS_CELLS, 0, -1)
    return found
