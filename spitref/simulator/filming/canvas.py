"""Lays BGRA pictures on a BGR canvas."""

from dataclasses import dataclass

import cv2
import numpy as np

# Below this scale, sampling without first halving the picture drops thin strokes.
_HALVE_BELOW = 0.6


@dataclass(frozen=True, slots=True)
class Shadow:
    """In pixels of the canvas; `depth` is the share of the light that is lost."""

    offset_xy: tuple[float, float] = (1.0, 1.5)
    blur: float = 1.5
    depth: float = 0.35


@dataclass(frozen=True, slots=True)
class Footprint:
    """Where a picture landed: `canvas[area]`, with its coverage there from 0 to 1."""

    area: tuple[slice, slice]
    occlusion: np.ndarray


def placement(
    picture: np.ndarray, centre_xy: tuple[float, float], length_px: float, angle_deg: float = 0
) -> np.ndarray:
    """The 2×3 matrix that centres `picture` there, that long, turned clockwise."""
    height, width = picture.shape[:2]
    middle = ((width - 1) / 2, (height - 1) / 2)
    matrix = cv2.getRotationMatrix2D(middle, -angle_deg, length_px / height)
    matrix[:, 2] += np.subtract(centre_xy, middle)
    return matrix


def paste(
    canvas: np.ndarray, picture: np.ndarray, matrix: np.ndarray, shadow: Shadow | None = None
) -> Footprint | None:
    """Draw `picture` through the 2×3 `matrix`. None if it falls outside the canvas."""
    height, width = picture.shape[:2]
    outline = np.array([(0, 0, 1), (width, 0, 1), (width, height, 1), (0, height, 1)]) @ matrix.T
    reach = 2 + (2 * shadow.blur + max(map(abs, shadow.offset_xy)) if shadow else 0)
    left, top = np.maximum(outline.min(axis=0) - reach, 0).astype(int)
    right, bottom = np.minimum(outline.max(axis=0) + reach, canvas.shape[1::-1]).astype(int)
    if right <= left or bottom <= top:
        return None
    local = matrix.astype(float)
    local[:, 2] -= (left, top)
    while abs(np.linalg.det(local[:, :2])) < _HALVE_BELOW**2 and min(picture.shape[:2]) > 3:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        local = local @ np.array([(2, 0, 0.5), (0, 2, 0.5), (0, 0, 1)])
    size = (int(right - left), int(bottom - top))
    # The fade to black at the picture's border doubles as the cut edge of a card.
    warped = cv2.warpAffine(picture, local, size)
    occlusion = cv2.extractChannel(warped, 3) * np.float32(1 / 255)
    area = (slice(top, bottom), slice(left, right))
    under = canvas[area]
    if shadow:
        shift = np.array([(1, 0, shadow.offset_xy[0]), (0, 1, shadow.offset_xy[1])], float)
        spread = 2 * round(shadow.blur * 1.5) + 1
        light = 1 - shadow.depth * cv2.blur(
            cv2.warpAffine(occlusion, shift, size), (spread, spread)
        )
        under = cv2.blendLinear(under, np.zeros_like(under), light, 1 - light)
    colour = cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR)
    canvas[area] = cv2.blendLinear(colour, under, occlusion, 1 - occlusion)
    return Footprint(area, occlusion)
