"""Draws pictures in perspective, in 8-bit arithmetic, fast enough to film live."""

from dataclasses import dataclass

import cv2
import numpy as np

from spitref.media.frames.frame import Box
from spitref.simulator.filming.camera import project

_SHADOW_SHRINK = 4
"""Shadows are soft, so they are worked out at this fraction of the size."""


@dataclass(frozen=True)
class Shade:
    offset_px: tuple[float, float]
    blur_px: float
    depth: float


def prepared(bgra: np.ndarray) -> np.ndarray:
    """With its alpha multiplied in, as `draw` needs."""
    return cv2.cvtColor(bgra, cv2.COLOR_RGBA2mRGBA)


def bounds(sprite: np.ndarray, matrix: np.ndarray, margin_px: float = 1) -> Box:
    height, width = sprite.shape[:2]
    corners = project(matrix, np.array([(0, 0), (width, 0), (width, height), (0, height)]))
    (left, top), (right, bottom) = corners.min(axis=0) - margin_px, corners.max(axis=0) + margin_px
    return int(left), int(top), int(right) + 1, int(bottom) + 1


def overlap(a: Box, b: Box) -> Box | None:
    box = max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
    return box if box[0] < box[2] and box[1] < box[3] else None


def around(a: Box, b: Box) -> Box:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def draw(
    canvas: np.ndarray,
    sprite: np.ndarray,
    matrix: np.ndarray,
    *,
    within: Box | None = None,
    shade: Shade | None = None,
    smear_px: tuple[int, int] = (1, 1),
) -> None:
    """`matrix` is 3×3, from the sprite's pixels to the canvas's."""
    margin = max(smear_px) + (max(map(abs, shade.offset_px)) + shade.blur_px if shade else 0)
    whole = (0, 0, canvas.shape[1], canvas.shape[0])
    if (box := overlap(bounds(sprite, matrix, margin), within or whole)) is None:
        return
    left, top, right, bottom = box
    size = (right - left, bottom - top)
    local = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ matrix
    area = canvas[top:bottom, left:right]
    warped = _warp(sprite, local, size)
    if smear_px != (1, 1):
        warped = cv2.blur(warped, smear_px)
    clear = cv2.bitwise_not(cv2.extractChannel(warped, 3))
    if shade:
        clear = cv2.multiply(clear, _light(sprite, local, size, shade), scale=1 / 255)
    under = cv2.multiply(area, cv2.cvtColor(clear, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    cv2.add(under, cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), dst=area)


def _warp(sprite: np.ndarray, matrix: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    if matrix[2, 0] == matrix[2, 1] == 0:
        return cv2.warpAffine(sprite, matrix[:2] / matrix[2, 2], size)
    return cv2.warpPerspective(sprite, matrix, size)


def _light(
    sprite: np.ndarray, local: np.ndarray, size: tuple[int, int], shade: Shade
) -> np.ndarray:
    small = (max(1, size[0] // _SHADOW_SHRINK), max(1, size[1] // _SHADOW_SHRINK))
    shift = np.array([[1, 0, shade.offset_px[0]], [0, 1, shade.offset_px[1]], [0, 0, 1]])
    shrink = np.diag([small[0] / size[0], small[1] / size[1], 1])
    occlusion = cv2.extractChannel(_warp(sprite, shrink @ shift @ local, small), 3)
    spread = 2 * round(shade.blur_px / _SHADOW_SHRINK / 2) + 1
    light = cv2.convertScaleAbs(cv2.blur(occlusion, (spread, spread)), alpha=-shade.depth, beta=255)
    return cv2.resize(light, size)
