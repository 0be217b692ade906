"""Table tops, as BGR pictures."""

from enum import StrEnum

import cv2
import numpy as np


class Surface(StrEnum):
    WOOD = "wood"
    FELT = "felt"
    WHITE = "white"
    GINGHAM = "gingham"


def draw_table(
    size_wh: tuple[int, int], surface: Surface = Surface.WOOD, seed: int = 0
) -> np.ndarray:
    """The same seed draws the same table."""
    rng = np.random.default_rng(seed)
    width, height = size_wh

    def mottle(across: int, down: int) -> np.ndarray:
        coarse = rng.standard_normal((max(down, 2), max(across, 2)), np.float32)
        return cv2.resize(coarse, size_wh, interpolation=cv2.INTER_CUBIC)[..., None]

    weave = mottle(width // 2, height // 2)
    if surface is Surface.WOOD:
        rings = np.sin(np.arange(height)[:, None, None] / 5 + 3 * mottle(4, 9))
        shade = 1 + 0.04 * rings + 0.04 * mottle(10, height // 3) + 0.05 * mottle(3, 6)
        table = shade * (70, 112, 160)
    elif surface is Surface.FELT:
        table = (1 + 0.03 * weave + 0.03 * mottle(6, 4)) * (62, 108, 36)
    elif surface is Surface.WHITE:
        table = (1 + 0.006 * weave + 0.012 * mottle(5, 3)) * (226, 230, 232)
    else:
        y, x = np.indices((height, width)) // max(height // 24, 4) % 2
        dye = (x + y)[..., None] / 2
        table = (1 + 0.02 * weave) * (dye * (60, 55, 185) + (1 - dye) * (225, 228, 232))
    picture: np.ndarray = np.clip(table, 0, 255).astype(np.uint8)
    return picture
