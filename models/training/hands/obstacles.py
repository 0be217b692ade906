"""What hides the table and is nobody's arm: heads with their shoulders, mugs and phones."""

import cv2
import numpy as np

from spitref.models.training.hands.people import blotches
from spitref.simulator.art.hands import Look

HEAD_RADIUS_PX = 32
_HAIRS_BGR = np.array(
    [(14, 14, 16), (24, 28, 36), (30, 42, 70), (40, 75, 140), (110, 165, 200), (185, 185, 190)]
)


def draw_leaner(look: Look, rng: np.random.Generator) -> np.ndarray:
    """Someone from above, facing up, as BGRA. The picture's middle is the middle of the head."""
    y, x = np.indices((8 * HEAD_RADIUS_PX, 5 * HEAD_RADIUS_PX), np.float32) / HEAD_RADIUS_PX
    x, y = x - 2.5, y - 4
    picture = np.zeros((*x.shape, 4), np.float32)

    def oval(at: tuple[float, float], half: tuple[float, float]) -> np.ndarray:
        return np.asarray(np.hypot((x - at[0]) / half[0], (y - at[1]) / half[1]))

    def paint(out: np.ndarray, colour: np.ndarray) -> None:
        shaded = colour * (1.1 - rng.uniform(0.05, 0.5) * out**2)[..., None]
        picture[out < 1] = np.dstack([shaded, np.full_like(x, 255)])[out < 1]

    skin = np.array(look.skin)
    if rng.random() < 0.85:
        folds = 1 + rng.uniform(0, 0.15) * blotches(x.shape, rng.uniform(5, 25), rng)
        stripes = (y * rng.uniform(1.5, 6) % 1 < 0.4) * (rng.random() < 0.25)
        cloth = look.sleeve + stripes[..., None] * (rng.uniform(0, 255, 3) - look.sleeve)
        back = oval((0, rng.uniform(2.2, 2.9)), (rng.uniform(1.4, 2.4), rng.uniform(1.4, 2.2)))
        paint(back, cloth * folds[..., None])
        paint(oval((0, 1), (0.5, rng.uniform(0.1, 0.6))), 0.8 * skin)
    length = rng.uniform(1.05, 1.3)
    if rng.random() < 0.6:
        paint(oval((0, -length), (0.15, 0.22)), skin)
        paint(oval((0, -0.1), (1.1, 0.22)), skin)
        paint(oval((0, -rng.uniform(0, 0.3)), (0.88, length)), skin)
    ragged = 1 + rng.uniform(0, 0.06) * blotches(x.shape, rng.uniform(3, 14), rng)
    hair = _hair(x, y, skin, rng)
    if rng.random() < 0.3:
        paint(oval((rng.normal(0, 0.15), 0.9), (rng.uniform(0.3, 1.2), 1.3)) * ragged, hair)
    paint(oval((0, 0), (1, length)) * ragged, hair)
    return np.clip(picture, 0, 255).astype(np.uint8)


def draw_thing(rng: np.random.Generator) -> np.ndarray:
    """A mug, a bowl or a phone, as BGRA."""
    picture = np.zeros((64, 64, 4), np.uint8)
    glaze = rng.uniform(20, 255, 3) if rng.random() < 0.6 else np.full(3, rng.uniform(20, 250))

    def ink(colour: np.ndarray) -> list[float]:
        return [*colour.tolist(), 255]

    if rng.random() < 0.25:
        cv2.rectangle(picture, (17, 1), (47, 62), ink(glaze * 0.6), -1)
        cv2.rectangle(picture, (18, 3), (46, 60), ink(rng.uniform(10, 40) + rng.random(3) * 8), -1)
        return picture
    lean = int(rng.integers(0, 9))
    if rng.random() < 0.7:
        cv2.line(picture, (32, 32), (60, 32), ink(glaze * 0.9), 7)
    cv2.circle(picture, (28, 28 + lean), 21, ink(glaze * 0.7), -1)
    cv2.circle(picture, (28, 28), 23, ink(glaze), -1)
    cv2.circle(picture, (28, 28), 20, ink(glaze * 0.75), -1)
    drink = np.array([0.3, 0.6, 1]) * rng.uniform(20, 220) if rng.random() < 0.7 else glaze * 0.6
    cv2.circle(picture, (28, 28 + lean // 3), int(rng.integers(14, 20)), ink(drink), -1)
    return picture


def _hair(x: np.ndarray, y: np.ndarray, skin: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Straight hair from a crown or a parting, curls, a bald head or a cap."""
    colour, kind = rng.choice(_HAIRS_BGR) * rng.uniform(0.7, 1.25), rng.random()
    crown_x, crown_y = rng.normal((0, 0.3), 0.2)
    parting = rng.choice([0, 1.2])
    dx, dy = x - crown_x, y - np.clip(y, crown_y - parting, crown_y)
    if kind < 0.65:
        turn = np.arctan2(dy, dx) + 0.6 * (y - dy) * np.sign(dx)
        turn += rng.normal(0, 0.3) * np.hypot(dx, dy) + 0.05 * blotches(x.shape, 14, rng)
        count = int(rng.integers(40, 200))
        grain = np.interp(turn, np.linspace(0, 6.28, count), rng.normal(0, 1, count), period=6.28)
    else:
        grain = blotches(x.shape, rng.uniform(1.5, 6), rng)
    if kind > 0.88:
        colour, grain = skin if kind > 0.94 else rng.uniform(15, 230, 3), 0.15 * grain
    gloss = np.exp(-(((np.hypot(dx, dy) - 0.55) / 0.2) ** 2)) * (blotches(x.shape, 30, rng) + 1)
    light = 1 + rng.uniform(0.04, 0.28) * grain
    scalp = (rng.uniform(0, 0.7) * np.exp(-np.hypot(dx, dy) / 0.04))[..., None]
    hair = (colour + rng.uniform(0, 22) * gloss[..., None]) * light[..., None]
    return np.asarray(hair + (skin - hair) * scalp)
