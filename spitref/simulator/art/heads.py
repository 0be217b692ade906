"""A head and shoulders from above."""

import cv2
import numpy as np

from spitref.simulator.art.hands import Look
from spitref.simulator.heads import HEAD_LENGTH

_HAIRS_BGR = np.array([(18, 18, 20), (30, 42, 70), (40, 75, 140), (110, 165, 200), (185, 185, 190)])
_STRANDS = 160


def draw_head(look: Look, radius_px: int) -> tuple[np.ndarray, complex]:
    """A BGRA picture with the face towards its top, and where the crown is in it."""
    rng, r = np.random.default_rng(look.seed + 2), radius_px
    picture, crown = np.zeros((5 * r, 4 * r + 4, 4), np.uint8), (2 * r + 2, round(1.4 * r))
    for y, axes, colour in (
        (1.9, (2, 1.2), look.sleeve),
        (-HEAD_LENGTH, (0.14, 0.18), look.skin),
    ):
        size = (round(axes[0] * r), round(axes[1] * r))
        cv2.ellipse(
            picture, (crown[0], crown[1] + round(y * r)), size, 0, 0, 360, (*colour, 255), -1
        )
    y, x = np.indices(picture.shape[:2])
    across, along = (x - crown[0]) / r, (y - crown[1]) / r / HEAD_LENGTH
    strand = (np.arctan2(along - 0.3, across) / (2 * np.pi) + 0.5) * (_STRANDS - 1)
    out = np.hypot(across, along)
    light = rng.normal(1, 0.12, _STRANDS)[strand.astype(int)] * (1.15 - 0.45 * out**2)
    hair = np.clip(light[..., None] * rng.choice(_HAIRS_BGR), 0, 255)
    picture[out < 1] = np.dstack([hair, np.full_like(out, 255)])[out < 1]
    return picture, complex(*crown)
