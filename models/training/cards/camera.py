"""What a kitchen lamp and a cheap camera do to a picture."""

import cv2
import numpy as np


def photograph(
    scene: np.ndarray, rng: np.random.Generator, card_px: float, coarse_px: float | None = None
) -> np.ndarray:
    """Light, blur, noise and compression. Large cards get more blur, as they can bear more.

    With `coarse_px` the camera sees a card that long, and its picture is enlarged again.
    """
    if coarse_px:
        side = round(len(scene) * coarse_px / card_px)
        small = cv2.resize(scene, (side, side), interpolation=cv2.INTER_AREA)
        return cv2.resize(photograph(small, rng, coarse_px), scene.shape[1::-1])
    image = _light(scene.astype(np.float32) / 255, rng)
    image = _blur(image, rng, card_px / 120)
    if rng.random() < 0.7:
        side = int(len(image) / rng.choice([1, 1, 1.5, 2]))
        grain = rng.standard_normal((side, side, 3 if rng.random() < 0.4 else 1), np.float32)
        strength = rng.uniform(0.003, 0.045) * min(float(image.mean()) + 0.35, 1)
        image += cv2.resize(grain, image.shape[1::-1]).reshape(*image.shape[:2], -1) * strength
    picture = cv2.convertScaleAbs(np.maximum(image, 0), alpha=255)
    if rng.random() < 0.25:
        picture = cv2.addWeighted(picture, 1.8, cv2.GaussianBlur(picture, (0, 0), 1.3), -0.8, 0)
    if rng.random() < 0.8:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 95))]
        encoded = cv2.imencode(".jpg", picture, quality)[1]
        return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return np.asarray(picture)


def _light(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    size = image.shape[1::-1]

    def field(cells: int) -> np.ndarray:
        coarse = rng.random((cells, cells), np.float32)
        return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)

    light = 1 - rng.uniform(0, 0.4) * field(3)
    if rng.random() < 0.3:
        edge = np.clip((field(4) - 0.5) * rng.uniform(4, 40), 0, 1)
        light *= 1 - rng.uniform(0.2, 0.6) * edge
    exposure = rng.uniform(0.25, 0.7) if rng.random() < 0.25 else rng.uniform(0.75, 1.4)
    warmth = rng.normal(0.02, 0.3 if rng.random() < 0.12 else 0.11)
    cast = np.exp(np.array([-warmth, 0, warmth * 0.7]) + rng.normal(0, 0.03, 3)) * exposure
    image *= cv2.merge([light * float(gain) for gain in cast])
    if rng.random() < 0.25:
        glare = np.clip((field(5) - 0.55) * 2.5, 0, 1) * rng.uniform(0.3, 0.75)
        image += cv2.merge([glare] * 3) * (min(exposure * 1.1, 1.1) - image)
    if rng.random() < 0.4:
        grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        saturation = rng.uniform(0.45, 1.3)
        image = cv2.addWeighted(image, saturation, grey, 1 - saturation, 0)
    haze = rng.uniform(0, 0.25) * rng.random()
    return np.asarray(image * (1 - haze) + haze * exposure * 0.8)


def _blur(image: np.ndarray, rng: np.random.Generator, scale: float) -> np.ndarray:
    if rng.random() < 0.1:
        # A lens out of focus spreads each point over a disc.
        radius = rng.uniform(1, 3) * scale
        y, x = np.ogrid[-int(radius) - 1 : int(radius) + 2, -int(radius) - 1 : int(radius) + 2]
        disc = np.clip(radius + 0.5 - np.hypot(x, y), 0, 1)
        image = cv2.filter2D(image, -1, disc / disc.sum())
    elif rng.random() < 0.65:
        image = cv2.GaussianBlur(image, (0, 0), 0.3 + rng.random() ** 2 * 0.75 * scale)
    if rng.random() < 0.12:
        reach, angle = rng.uniform(0.7, 2.4) * scale, rng.uniform(0, np.pi)
        middle = int(reach) + 1
        steps = np.linspace(-reach, reach, 25)[:, None] * (np.cos(angle), np.sin(angle))
        streak = np.zeros((2 * middle + 1,) * 2, np.float32)
        np.add.at(streak, tuple(np.rint(steps + middle).astype(int).T), 1 / len(steps))
        image = cv2.filter2D(image, -1, streak)
    return image
