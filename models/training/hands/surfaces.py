"""Table tops, and what light and a cheap camera do to a picture."""

import cv2
import numpy as np

from spitref.models.training.hands.material import Material
from spitref.simulator.art.hands import Colour


def random_surface(
    material: Material, skin: Colour, size_wh: tuple[int, int], rng: np.random.Generator
) -> np.ndarray:
    """A table, at times the colour of `skin`, and at times with the room showing past its edge."""
    kind = rng.random()
    if kind < 0.14:
        surface = _tartan(size_wh, rng)
    elif kind < 0.2:
        surface = _patch(material.photos, size_wh, rng)
    else:
        surface = _patch(material.tables, size_wh, rng)
    if kind > 0.55:
        colour = (
            np.multiply(skin, rng.uniform(0.8, 1.2)),
            rng.uniform(190, 250) + rng.normal(0, 4, 3),
            rng.uniform(10, 200, 3),
        )[rng.integers(3)]
        contrast = rng.uniform(0.1, 1.2)
        offset = colour - contrast * np.array(cv2.mean(surface)[:3])
        surface = cv2.transform(surface, np.column_stack([np.eye(3) * contrast, offset]))
    if rng.random() < 0.2:
        edge = rng.integers(5, 28)
        side = (np.s_[:edge], np.s_[-edge:], np.s_[:, :edge], np.s_[:, -edge:])[rng.integers(4)]
        surface[side] = _patch(material.photos, size_wh, rng)[side]
    return surface


def spoil(bgr: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Uneven, coloured light; softness or sharpening; noise; compression."""
    height, width = bgr.shape[:2]
    light = rng.normal(1, rng.uniform(0, 0.16), (3, 4, 1)) * rng.normal(1, 0.06, 3)
    light *= rng.uniform(0.75, 1.15) if rng.random() < 0.8 else rng.uniform(0.35, 0.8)
    picture = bgr * cv2.resize(light.astype(np.float32), (width, height))
    softness = rng.uniform(-0.9, 0.6)
    picture = cv2.addWeighted(picture, 1 - softness, cv2.blur(picture, (3, 3)), softness, 0)
    picture += (rng.random((height, width, 1), np.float32) - 0.5) * rng.uniform(0, 3.5) ** 2
    bgr = np.clip(picture, 0, 255).astype(np.uint8)
    if rng.random() < 0.2:
        _, jpeg = cv2.imencode(".jpg", bgr, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))))
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return np.asarray(bgr)


def _patch(
    pictures: list[np.ndarray], size_wh: tuple[int, int], rng: np.random.Generator
) -> np.ndarray:
    picture = pictures[rng.integers(len(pictures))]
    angle = rng.uniform(0, 360) if rng.random() < 0.4 else 90 * rng.integers(4) + rng.normal(0, 4)
    turn = cv2.getRotationMatrix2D(rng.uniform(0, 200, 2).tolist(), angle, rng.uniform(0.45, 1.5))
    return cv2.warpAffine(picture, turn, size_wh, borderMode=cv2.BORDER_REFLECT)


def _tartan(size_wh: tuple[int, int], rng: np.random.Generator) -> np.ndarray:
    threads = rng.uniform(0, 255, (rng.integers(2, 5), 3)) * rng.uniform(0.5, 1)
    if rng.random() < 0.5:
        threads[0] = 240
    widths = rng.integers(1, rng.integers(4, 26), len(threads))
    sett = np.resize(np.repeat(threads, widths, axis=0), (256, 3)).astype(np.uint8) // 2
    return _patch([sett[:, None] + sett[None]], size_wh, rng)
