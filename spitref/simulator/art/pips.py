"""The four suit signs, in the range of shapes that card makers use."""

from dataclasses import dataclass

import cv2
import numpy as np

from spitref.referee.cards import Suit

_SIDE_PX = 96
_SUBPIXEL_BITS = 4


@dataclass(frozen=True, slots=True)
class PipShape:
    """Lengths are fractions of the sign's box."""

    # 0.22 leaves three separate leaves; at 0.31 they all but merge, and look like a spade.
    club_leaf: float = 0.245
    club_drop: float = 0.56
    # The triangle between the leaves; above 1 it starts to fill the notches.
    club_fill: float = 0.6
    stem_foot: float = 0.17
    stem_neck: float = 0.03
    # Above zero the flanks of a heart or spade bulge; below it they are hollow.
    flank: float = 0.03
    lobe_height: float = 0.29
    diamond_hollow: float = 0.04

    @classmethod
    def random(cls, rng: np.random.Generator) -> "PipShape":
        plump = rng.random() < 0.5
        return cls(
            club_leaf=rng.uniform(0.255, 0.31) if plump else rng.uniform(0.21, 0.27),
            club_drop=rng.uniform(0.54, 0.67) if plump else rng.uniform(0.5, 0.62),
            club_fill=rng.uniform(0.7, 1.4) if plump else 0.6,
            stem_foot=rng.uniform(0.05, 0.2 if plump else 0.24),
            stem_neck=rng.uniform(0.015, 0.06),
            flank=rng.uniform(-0.05, 0.07),
            lobe_height=rng.uniform(0.22, 0.34),
            diamond_hollow=rng.uniform(-0.015, 0.08),
        )


def pip_mask(suit: Suit, shape: PipShape) -> np.ndarray:
    """The sign as ink coverage, 0 to 255, filling a square."""
    if suit is Suit.DIAMONDS:
        parts = [_diamond(shape)]
    elif suit is Suit.HEARTS:
        parts = [_heart(shape)]
    elif suit is Suit.SPADES:
        parts = [_heart(shape) * (1, -0.82) + (0, 0.82), _stem(shape)]
    else:
        leaf, drop = shape.club_leaf, shape.club_drop
        centres = [(0.5, leaf), (leaf, drop), (1 - leaf, drop)]
        core = (np.array(centres) - 0.5) * shape.club_fill + 0.5
        parts = [*(_ring(0, 360) * leaf + centre for centre in centres), core, _stem(shape)]
    mask = np.zeros((_SIDE_PX, _SIDE_PX), np.uint8)
    for part in parts:
        points = np.rint(part * (_SIDE_PX - 1) * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.fillPoly(mask, [points], (255,), cv2.LINE_AA, _SUBPIXEL_BITS)
    return mask


def _ring(start_deg: float, end_deg: float) -> np.ndarray:
    angles = np.radians(np.linspace(start_deg, end_deg, 28))
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _with_mirror_image(right_half: np.ndarray) -> np.ndarray:
    return np.vstack([right_half, right_half[::-1] * (-1, 1) + (1, 0)])


def _heart(shape: PipShape) -> np.ndarray:
    lobe = _ring(195, 385) * (0.255, shape.lobe_height) + (0.745, shape.lobe_height)
    along = np.linspace(0, 1, 16)[:, None]
    flank = lobe[-1] * (1 - along) + np.array([0.5, 1.0]) * along
    flank[:, :1] += shape.flank * np.sin(np.pi * along) * (along if shape.flank < 0 else 1)
    return _with_mirror_image(np.vstack([lobe, flank]))


def _diamond(shape: PipShape) -> np.ndarray:
    y = np.linspace(0, 1, 33)
    reach = 1 - np.abs(2 * y - 1)
    x = 0.5 + reach / 2 - shape.diamond_hollow * np.sin(np.pi * reach)
    return _with_mirror_image(np.column_stack([x, y]))


def _stem(shape: PipShape) -> np.ndarray:
    along = np.linspace(0, 1, 12)
    x = 0.5 + shape.stem_neck + (shape.stem_foot - shape.stem_neck) * along**3
    return _with_mirror_image(np.column_stack([x, 0.5 + along / 2]))
