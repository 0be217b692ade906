"""Hands and arms as a camera above the table sees them: any skin, bare or sleeved.

Lengths are in card lengths, from the middle of the palm, with the fingers towards negative y.
"""

import math
from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

Point = tuple[float, float]
Colour = tuple[float, float, float]

ARM_LENGTH = 7.5
"""Palm to shoulder, in card lengths."""

_SKINS_BGR = np.array(
    [(205, 215, 245), (160, 185, 228), (115, 155, 205), (80, 115, 165), (52, 72, 115), (30, 38, 58)]
)
_SPRITE_HALF_WIDTH = 1.45
_SPRITE_REACH = 2.0


class Pose(StrEnum):
    FLAT = "flat"
    SPREAD = "spread"
    RELAXED = "relaxed"
    PINCH = "pinch"
    POINT = "point"
    FIST = "fist"


# How far each finger is straightened (index first), their fan, and the thumb's angle, in degrees.
_POSES = {
    Pose.FLAT: ((1, 1, 1, 1), 1.5, 28),
    Pose.SPREAD: ((1, 1, 1, 1), 11, 52),
    Pose.RELAXED: ((0.8, 0.75, 0.7, 0.65), 4, 30),
    Pose.PINCH: ((0.8, 0.7, 0.45, 0.35), -2, 8),
    Pose.POINT: ((1, 0.85, 0.25, 0.22), 3, 18),
    Pose.FIST: ((0.22, 0.22, 0.2, 0.2), 0, 12),
}


@dataclass(frozen=True)
class Look:
    """One person's arms. Colours are BGR; `cuff` is how far from the palm the sleeve starts."""

    skin: Colour
    sleeve: Colour
    cuff: float
    palm_width: float = 0.85
    seed: int = 0

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Look":
        tone = rng.uniform(0, len(_SKINS_BGR) - 1)
        skin = [np.interp(tone, range(len(_SKINS_BGR)), channel) for channel in _SKINS_BGR.T]
        b, g, r = np.clip(skin * rng.normal(1, 0.04, 3), 0, 255)
        grey = rng.uniform(15, 245)
        sleeve = grey + (rng.uniform(10, 230, 3) - grey) * rng.choice([0.05, 0.5, 1])
        cuff = rng.choice([rng.uniform(0.6, 1.0), rng.uniform(1.0, 3.0), rng.uniform(3.0, 6.0)])
        return cls(
            (b, g, r),
            (sleeve[0], sleeve[1], sleeve[2]),
            float(cuff),
            rng.uniform(0.62, 1.0),
            int(rng.integers(2**31)),
        )


@dataclass(frozen=True)
class Arm:
    """An 8-bit BGRA picture (alpha not multiplied in), fingers up, and two points in its pixels."""

    bgra: np.ndarray
    palm: Point
    fingertip: Point
    px_per_card: float

    def mirrored(self) -> "Arm":
        last = self.bgra.shape[1] - 1
        (px, py), (fx, fy) = self.palm, self.fingertip
        return Arm(cv2.flip(self.bgra, 1), (last - px, py), (last - fx, fy), self.px_per_card)

    def placement(
        self, at: Point, shoulder: Point, card_length: float = 1.0, by_fingertip: bool = False
    ) -> np.ndarray:
        """The 3x3 map from this picture to a plane on which a card is `card_length` long.

        The palm, or the leading fingertip, lands on `at`, and the arm points at `shoulder`.
        """
        down = np.subtract(shoulder, at, dtype=float)
        dx, dy = down / max(float(np.hypot(*down)), 1e-9) * card_length / self.px_per_card
        turn = np.array([[dy, dx], [-dx, dy]])
        shift = at - turn @ (self.fingertip if by_fingertip else self.palm)
        return np.vstack([np.column_stack([turn, shift]), (0, 0, 1)])


def draw_arm(look: Look, pose: Pose, px_per_card: float = 100, left: bool = False) -> Arm:
    """A right arm, or a left one, from the fingertips to the shoulder."""
    rng = np.random.default_rng(look.seed)
    unit = look.palm_width * px_per_card
    size = (round((_SPRITE_REACH + 0.9) * unit), round(2 * _SPRITE_HALF_WIDTH * unit))
    palm = np.array([_SPRITE_HALF_WIDTH, _SPRITE_REACH]) * unit
    height = np.full(size, -1.0, np.float32)
    for across in (-1, 0, 1):
        _limb(height, palm, unit, (0.29 * across, -0.3), (0.2 * across, 0.3), (0.21, 0.24))
    _limb(height, palm, unit, (0, -0.1), (0, 1.2), (0.42, 0.3))
    tips = _fingers(height, palm, unit, pose, rng)
    alpha = np.clip(height * unit + 0.5, 0, 1)
    relief = cv2.GaussianBlur(np.sqrt(np.clip(height, 0, 0.3)), (0, 0), max(0.02 * unit, 0.4))
    light = 0.62 + 0.8 * relief + rng.uniform(-0.06, 0.06) * unit * np.gradient(relief, axis=1)
    colour = (light * _mottle(size, 0.12 * unit, 0.03, rng))[..., None] * np.array(look.skin)
    nail = 0.7 * np.array(look.skin) + 70 if rng.random() < 0.8 else rng.uniform(20, 230, 3)
    for tip, straight in tips:
        if straight > 0.6:
            cv2.circle(
                colour, np.rint(tip).astype(int).tolist(), round(0.06 * unit), nail.tolist(), -1
            )
    hand = np.clip(np.dstack([colour, alpha * 255]), 0, 255).astype(np.uint8)
    x, y = min((tip for tip, _ in tips), key=lambda tip: tip[1])
    arm = with_forearm(Arm(hand, (palm[0], palm[1]), (x, y), px_per_card), look)
    return arm.mirrored() if left else arm


def with_forearm(hand: Arm, look: Look) -> Arm:
    """A hand that is cut off near the wrist, continued to the shoulder and given a sleeve."""
    rng = np.random.default_rng(look.seed + 1)
    px = hand.px_per_card
    cut = min(hand.bgra.shape[0] - 2, round(hand.palm[1] + 0.85 * look.palm_width * px))
    solid = np.flatnonzero(hand.bgra[cut, :, 3] > 127)
    wrist_x, wrist_half = (solid[0] + solid[-1]) / 2, (solid[-1] - solid[0] + 1) / 2
    margin = max(0, round(1.5 * px - min(wrist_x, hand.bgra.shape[1] - wrist_x)))
    size = (round(hand.palm[1] + ARM_LENGTH * px), hand.bgra.shape[1] + 2 * margin)
    picture = np.zeros((*size, 4), np.float32)
    picture[..., :3] = look.skin
    picture[:cut, margin : size[1] - margin] = hand.bgra[:cut]

    along = ((np.arange(size[0], dtype=np.float32) - cut) / px)[:, None]
    bend = rng.uniform(-0.1, 0.1) * px * np.clip(along, 0, 3.5)
    across = np.arange(size[1], dtype=np.float32) - margin - wrist_x - bend
    growth = rng.uniform(0.15, 0.4) * look.palm_width * px
    half = wrist_half + growth * np.interp(along, (0, 0.3, 2.2, 7), (0, 0.05, 0.8, 1.2))
    skin = np.array(look.skin) * _mottle(size, 0.3 * px, 0.03, rng)[..., None]
    forearm = _tube(across, half, skin * 1.05, 0.35)
    blend = np.clip(along / 0.2 + 1, 0, 1)[..., None]
    picture += (forearm - picture) * blend

    past_cuff = along + (cut - hand.palm[1]) / px - look.cuff + across / px * rng.normal(0, 0.1)
    baggy = half + px * (rng.uniform(0.03, 0.18) + 0.02 * np.sin(along * rng.uniform(2, 7)))
    sleeve = _tube(across, baggy, _cloth(look, size, px, rng), rng.uniform(0.1, 0.5))
    occlusion = (sleeve[..., 3] / 255 * np.clip(past_cuff * px, 0, 1))[..., None]
    picture[..., :3] += (sleeve[..., :3] - picture[..., :3]) * np.where(
        picture[..., 3:] > 127, occlusion, past_cuff[..., None] > 0
    )
    picture[..., 3:] = np.maximum(picture[..., 3:], occlusion * 255)
    (palm_x, palm_y), (tip_x, tip_y) = hand.palm, hand.fingertip
    bgra = np.clip(picture, 0, 255).astype(np.uint8)
    return Arm(bgra, (palm_x + margin, palm_y), (tip_x + margin, tip_y), px)


def _fingers(
    height: np.ndarray, palm: np.ndarray, unit: float, pose: Pose, rng: np.random.Generator
) -> list[tuple[np.ndarray, float]]:
    """Draw the thumb and fingers; gives each finger's tip in pixels, and how straight it is."""
    straightness, fan, thumb = _POSES[pose]
    knuckles = ((-0.36, -0.45), (-0.12, -0.5), (0.13, -0.46), (0.36, -0.36))
    lengths = np.array([0.92, 1.02, 0.95, 0.74]) * rng.uniform(0.88, 1.1)
    girth = rng.uniform(0.105, 0.13)
    tips = []
    for i, knuckle in enumerate(knuckles):
        angle = math.radians(fan * (i - 1.3) + rng.normal(0, 1.5))
        tip = knuckle + lengths[i] * straightness[i] * np.array([math.sin(angle), -math.cos(angle)])
        _limb(height, palm, unit, knuckle, (tip[0], tip[1]), (girth, 0.8 * girth))
        tips.append((palm + tip * unit, float(straightness[i])))
    angle = math.radians(thumb + rng.normal(0, 4))
    joint = (-0.42 - 0.42 * math.sin(angle), 0.25 - 0.42 * math.cos(angle))
    end = (joint[0] - 0.5 * math.sin(angle - 0.2), joint[1] - 0.5 * math.cos(angle - 0.2))
    _limb(height, palm, unit, (-0.18, 0.38), joint, (0.25, 0.14))
    _limb(height, palm, unit, joint, end, (0.14, 0.1))
    return tips


def _limb(
    height: np.ndarray, palm: np.ndarray, unit: float, start: Point, end: Point, radii: Point
) -> None:
    """Raise `height` to the depth inside a tapering rod, in palm widths."""
    x = (np.arange(height.shape[1], dtype=np.float32) - palm[0]) / unit - start[0]
    y = (np.arange(height.shape[0], dtype=np.float32)[:, None] - palm[1]) / unit - start[1]
    dx, dy = end[0] - start[0], end[1] - start[1]
    part = np.clip((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1)
    depth = radii[0] + (radii[1] - radii[0]) * part - np.hypot(x - part * dx, y - part * dy)
    np.maximum(height, depth, out=height, casting="unsafe")


def _tube(across: np.ndarray, half: np.ndarray, colour: np.ndarray, roundness: float) -> np.ndarray:
    light = 1 - roundness * np.clip(np.abs(across) / half, 0, 1) ** 2.5
    alpha = np.clip(half - np.abs(across) + 0.5, 0, 1)
    return np.dstack([colour * light[..., None], alpha * 255]).astype(np.float32)


def _mottle(
    size: tuple[int, int], grain_px: float, depth: float, rng: np.random.Generator
) -> np.ndarray:
    coarse = rng.normal(1, depth, [max(2, round(side / grain_px)) for side in size])
    return cv2.resize(coarse.astype(np.float32), size[::-1], interpolation=cv2.INTER_CUBIC)


def _cloth(look: Look, size: tuple[int, int], px: float, rng: np.random.Generator) -> np.ndarray:
    """Plain, striped or checked, with folds."""
    period = rng.uniform(0.15, 0.7) * px
    rows = (np.arange(size[0])[:, None] / period % 1 < 0.4) * (rng.random() < 0.3)
    columns = (np.arange(size[1]) / period % 1 < 0.4) * (rng.random() < 0.2)
    stripes = (0.5 * rows + 0.5 * columns)[..., None]
    colour = look.sleeve + (rng.uniform(0, 255, 3) - look.sleeve) * stripes
    folds = _mottle(size, rng.uniform(0.15, 0.6) * px, rng.uniform(0.02, 0.12), rng)
    return np.asarray(colour * folds[..., None])
