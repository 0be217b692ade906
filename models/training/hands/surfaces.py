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
    if 0.44 < kind <= 0.55:
        # Black cloth, which must not be taken for hair.
        dark = rng.uniform(8, 45) / max(cv2.mean(surface)[1], 40)
        grey = np.full((3, 3), dark / 3) + np.diag(rng.uniform(0, 0.15 * dark, 3))
        surface = cv2.transform(surface, grey)
    elif kind > 0.55:
        colour = (
            np.multiply(skin, rng.uniform(0.8, 1.2)),
            rng.uniform(190, 250) + rng.normal(0, 4, 3),
            rng.uniform(10, 200, 3),
        )[rng.integers(3)]
        contrast = rng.uniform(0.1, 1.2)
        offset = colour - contrast * np.array(cv2.mean(surface)[:3])
        surface = cv2.transform(surface, np.column_stack([np.eye(3) * contrast, offset]))
    if rng.random() < 0.16:
        (_letter if rng.random() < 0.5 else _print)(surface, material, rng)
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
    if rng.random() < 0.3:
        warmth, green = rng.uniform(-0.5, 0.75), rng.normal(0, 0.1)
        cast = np.exp([-warmth, green, 0.7 * warmth])
        light *= cast / cast.max() * rng.uniform(0.9, 1.25)
    if rng.random() < 0.06:
        light *= rng.uniform(0.25, 0.6)
    picture = bgr * cv2.resize(light.astype(np.float32), (width, height))
    if rng.random() < 0.3:
        grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        saturation = 0 if rng.random() < 0.15 else rng.uniform(0.5, 1.5)
        picture = cv2.addWeighted(picture, saturation, grey, 1 - saturation, 0)
    softness = rng.uniform(-0.9, 0.6)
    picture = cv2.addWeighted(picture, 1 - softness, cv2.blur(picture, (3, 3)), softness, 0)
    picture += (rng.random((height, width, 1), np.float32) - 0.5) * rng.uniform(0, 3.5) ** 2
    bgr = np.clip(picture, 0, 255).astype(np.uint8)
    if rng.random() < 0.3:
        curve = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.25))
        bgr = cv2.LUT(bgr, curve.astype(np.uint8))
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


def _letter(surface: np.ndarray, _: Material, rng: np.random.Generator) -> None:
    """Words and lines, as on a gaming mat."""
    ink = rng.uniform(0, 255, 3) if rng.random() < 0.4 else rng.uniform(190, 255) + np.zeros(3)
    colour = ink.tolist()
    for _word in range(rng.integers(2, 8)):
        word = "".join(map(chr, rng.integers(65, 91, rng.integers(1, 9))))
        at = rng.integers((-20, 0), surface.shape[1::-1]).tolist()
        font, size, weight = int(rng.integers(5)), rng.uniform(0.25, 0.9), int(rng.integers(1, 4))
        cv2.putText(surface, word, at, font, size, colour, weight, cv2.LINE_AA)
    for _line in range(rng.integers(3)):
        at = rng.integers(surface.shape[1::-1]).tolist()
        cv2.circle(surface, at, int(rng.integers(10, 200)), colour, 1, cv2.LINE_AA)


def _print(surface: np.ndarray, material: Material, rng: np.random.Generator) -> None:
    """A motif that repeats, as on an oilcloth: spots, flowers or small pictures."""
    side = int(rng.integers(10, 44))
    tile = np.zeros((side, side, 4), np.uint8)
    if rng.random() < 0.4:
        stamp = material.stamps[rng.integers(len(material.stamps))]
        tile[2:-2, 2:-2] = cv2.resize(stamp, (side - 4, side - 4), interpolation=cv2.INTER_AREA)
    else:
        colour = [*np.minimum(rng.uniform(0, 400, 3), 245).tolist(), 255]
        petals, radius = rng.choice([0, 5, 6]), max(1, round(side * rng.uniform(0.08, 0.2)))
        for turn in np.arange(petals) * 6.28 / max(petals, 1):
            at = side / 2 + side / 4 * np.array([np.cos(turn), np.sin(turn)])
            cv2.circle(tile, at.astype(int).tolist(), radius, colour, -1)
        middle = [*np.minimum(rng.uniform(0, 500, 3), 245).tolist(), 255]
        cv2.circle(tile, (side // 2, side // 2), radius, middle, -1)
    turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1)
    layer = cv2.warpAffine(tile, turn, surface.shape[1::-1], borderMode=cv2.BORDER_WRAP)
    inked = layer[..., 3] > 160
    surface[inked] = layer[inked][:, :3]


def _tartan(size_wh: tuple[int, int], rng: np.random.Generator) -> np.ndarray:
    threads = rng.uniform(0, 255, (rng.integers(2, 5), 3)) * rng.uniform(0.5, 1)
    if rng.random() < 0.5:
        threads[0] = 240
    widths = rng.integers(1, rng.integers(4, 26), len(threads))
    sett = np.resize(np.repeat(threads, widths, axis=0), (256, 3)).astype(np.uint8) // 2
    return _patch([sett[:, None] + sett[None]], size_wh, rng)
