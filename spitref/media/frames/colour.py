"""From the Y, U and V that video carries to the BGR that the referee reads."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

# Code points of ITU-T H.273, which FFmpeg shares.
BT709, UNSPECIFIED, BT601, BT2020 = 1, 2, 6, 9
PQ, HLG = 16, 18

_RED_AND_BLUE_WEIGHTS = {BT709: (0.2126, 0.0722), BT2020: (0.2627, 0.0593)}
_BT601_WEIGHTS = (0.299, 0.114)
# Half of the way from BT.2020's primaries to BT.709's. The whole matrix holds for linear light;
# half of it is about right on gamma-coded values, where it costs nothing.
_WIDE_GAMUT_BGR = np.array(
    [[1.059, -0.050, -0.009], [-0.004, 1.066, -0.062], [-0.036, -0.294, 1.330]]
)
# Paper white lies at 75% of HLG's range and 58% of PQ's. These curves lift it to about 90%,
# and squeeze the highlights above it rather than clip them.
_TONE_CURVES = {
    HLG: ((0, 0.25, 0.5, 0.75, 1), (0, 0.28, 0.58, 0.88, 1)),
    PQ: ((0, 0.15, 0.3, 0.45, 0.58, 0.75, 1), (0, 0.08, 0.27, 0.58, 0.9, 1, 1)),
}


@dataclass(frozen=True)
class Colour:
    """How a picture's planes are coded."""

    matrix: int = BT601
    full_range: bool = False
    transfer: int = BT709

    @property
    def hdr(self) -> bool:
        return self.transfer in _TONE_CURVES

    def to_bgr(self, y: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        """Convert three 8-bit planes of one size."""
        bgr = cv2.transform(cv2.merge([y, u, v]), _matrix(self.matrix, self.full_range))
        return cv2.LUT(bgr, _tone_curve(self.transfer)) if self.hdr else bgr


@cache
def _matrix(matrix: int, full_range: bool) -> np.ndarray:
    red, blue = _RED_AND_BLUE_WEIGHTS.get(matrix, _BT601_WEIGHTS)
    green = 1 - red - blue
    to_bgr = np.array(
        [
            [1, 2 * (1 - blue), 0],
            [1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green],
            [1, 0, 2 * (1 - red)],
        ]
    )
    if not full_range:
        to_bgr *= (255 / 219, 255 / 224, 255 / 224)
    if matrix == BT2020:
        to_bgr = _WIDE_GAMUT_BGR @ to_bgr
    black = (0 if full_range else 16, 128, 128)
    return np.column_stack([to_bgr, -to_bgr @ black]).astype(np.float32)


@cache
def _tone_curve(transfer: int) -> np.ndarray:
    curve = np.interp(np.linspace(0, 1, 256), *_TONE_CURVES[transfer])
    return np.asarray(np.round(255 * curve), np.uint8)
