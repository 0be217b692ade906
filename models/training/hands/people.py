"""Makes a cut-out or drawn arm lifelike: side light, jewellery and a bent wrist."""

from dataclasses import replace

import cv2
import numpy as np

from spitref.simulator.art.hands import Arm, Look


def lifelike(arm: Arm, look: Look, rng: np.random.Generator) -> Arm:
    bgra = arm.bgra.copy()
    bgra[..., :3] = _relit(arm, rng)
    if rng.random() < 0.3:
        _band(bgra, arm.palm[1] + rng.uniform(0.8, 1.3) * look.palm_width * arm.px_per_card, rng)
    for _ in range(rng.poisson(0.4)):
        on_a_finger = np.add(arm.palm, 0.55 * np.subtract(arm.fingertip, arm.palm))
        x, y = (on_a_finger + rng.normal(0, (0.2 * arm.px_per_card, 1))).astype(int)
        bgra[y : y + 2, x - 3 : x + 3, :3] = rng.uniform((60, 150, 170), 255)
    return _bent(replace(arm, bgra=bgra), look, rng)


def draw_thumb(look: Look, px_per_card: float, rng: np.random.Generator) -> np.ndarray:
    """A thumb and the ball below it, tip up, as it lies over a fan. It is 1.3 palm widths long."""
    unit = look.palm_width * px_per_card
    y, x = np.indices((round(1.3 * unit), round(0.8 * unit))) / unit
    half = np.interp(y, (0, 0.04, 0.12, 0.5, 0.9, 1.15, 1.3), (0, 0.08, 0.12, 0.15, 0.3, 0.26, 0))
    across = (x - 0.4 - rng.normal(0, 0.1) * (y - 0.7) ** 2) / np.maximum(half, 1e-3)
    light = rng.uniform(0.9, 1.15) - 0.3 * across**2 + rng.normal(0, 0.15) * across
    colour = light[..., None] * look.skin + 25 * (y < 0.17)[..., None]
    return np.asarray(np.clip(np.dstack([colour, (1 - abs(across)) * 900]), 0, 255), np.uint8)


def blotches(shape: tuple[int, ...], grain_px: float, rng: np.random.Generator) -> np.ndarray:
    """Smooth noise with a deviation of about 1."""
    coarse = rng.standard_normal([max(2, round(side / grain_px)) for side in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _relit(arm: Arm, rng: np.random.Generator) -> np.ndarray:
    alpha, px = arm.bgra[..., 3].astype(np.float32) / 255, arm.px_per_card
    rise_y, rise_x = np.gradient(cv2.GaussianBlur(alpha, (0, 0), rng.uniform(0.08, 0.25) * px))
    side = (rng.normal(0, 0.16) * rise_x + rng.normal(0, 0.08) * rise_y) * px
    light = 1 + np.clip(side, -0.55, 0.35)
    light += rng.uniform(0, 0.14) * blotches(alpha.shape, rng.uniform(0.3, 1.2) * px, rng)
    hand = np.clip((arm.palm[1] - np.arange(len(alpha))[:, None]) / px + 0.8, 0, 1)
    # The gaps between curled fingers, which a palm turned up shows.
    creases = np.clip(blotches(alpha.shape, 0.16 * px, rng) - 0.7, 0, 1) * hand
    light -= rng.choice([0, 0.2, 0.6]) * creases
    flush = rng.uniform(0, 0.05) * blotches(alpha.shape, 0.6 * px, rng)[..., None] * (-0.5, -1, 0.7)
    sheen = rng.uniform(0, 45) * np.clip(light - 1, 0, 0.3) / 0.3
    if rng.random() < 0.2:
        sheen = sheen + rng.uniform(10, 50) * hand  # Palms are paler than the rest.
    return np.asarray(
        np.clip(arm.bgra[..., :3] * (light[..., None] + flush) + sheen[..., None], 0, 255)
    )


def _band(bgra: np.ndarray, y: float, rng: np.random.Generator) -> None:
    """A watch or a bracelet."""
    colour = rng.uniform(0, 255, 3) * rng.choice([0.2, 1])
    bgra[round(y) : round(y) + rng.integers(2, 9), :, :3] = colour


def _bent(arm: Arm, look: Look, rng: np.random.Generator) -> Arm:
    """The hand turned at the wrist, and narrower, as when it is rolled onto its edge."""
    px, (palm_x, palm_y) = arm.px_per_card, arm.palm
    margin = round(0.6 * px)
    y, x = np.indices((arm.bgra.shape[0], arm.bgra.shape[1] + 2 * margin), np.float32)
    wrist_y = palm_y + 0.7 * look.palm_width * px
    slope = np.clip(rng.normal(0, 0.22), -0.5, 0.5)
    width = rng.uniform(0.7, 1.0) if rng.random() < 0.3 else 1.0

    def moved(x: float, y: float) -> tuple[float, float]:
        return margin + palm_x + (x - palm_x) * width + slope * (wrist_y - y), y

    widths = np.interp(y, (wrist_y - 0.5 * px, wrist_y + px), (width, 1))
    source_x = palm_x + (x - margin - palm_x - slope * np.maximum(wrist_y - y, 0)) / widths
    bgra = cv2.remap(arm.bgra, source_x.astype(np.float32), y, cv2.INTER_LINEAR)
    return Arm(bgra, moved(*arm.palm), moved(*arm.fingertip), px)
