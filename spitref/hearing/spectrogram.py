"""Sound as Whisper's encoder takes it: the logarithm of the power in 80 mel bands."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

RATE_HZ = 16_000
BANDS = 80

_WINDOW, _HOP = 400, 160
_RANGE_BELS = 8
_LOUDEST_BELS = 1.5
"""The loudest band is brought to that of a close voice, so a microphone's gain does not matter."""


def log_mel(samples: np.ndarray) -> np.ndarray:
    """Bands × hundredths of a second, for samples at `RATE_HZ`."""
    windows = sliding_window_view(np.pad(samples, _WINDOW // 2, "reflect"), _WINDOW)[:-1:_HOP]
    power = np.abs(np.fft.rfft(windows * np.hanning(_WINDOW + 1)[:-1])) ** 2
    bels = np.log10(_filters() @ power.T + 1e-20)
    bels = np.maximum(bels - bels.max(), -_RANGE_BELS) + _LOUDEST_BELS
    return np.asarray((bels + 4) / 4, np.float32)


@cache
def _filters() -> np.ndarray:
    """Triangles of equal area on Slaney's mel scale, which is linear up to 15 mels, or 1 kHz."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE_HZ / 2000) / step, BANDS + 2)
    edges_hz = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    hz = np.fft.rfftfreq(_WINDOW, 1 / RATE_HZ)
    corners = sliding_window_view(edges_hz, 3)
    return np.array([np.interp(hz, edge, [0, 2 / (edge[2] - edge[0]), 0]) for edge in corners])
