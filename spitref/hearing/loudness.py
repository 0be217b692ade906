"""Whether anything stands out from the room's noise, and whether it is a voice."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from spitref.media.frames.frame import Sound

_VOICE_HZ = (85, 600)
_WINDOW_S, _HOP_S = 0.04, 0.01
_VOICED = 0.55
"""How alike a window must be to itself one period later."""
_VOWEL_S = 0.05
_ABOVE_ROOM = 4


def stands_out(sound: Sound) -> bool:
    """If nothing does, the room is as loud as a shout, or the microphone hears only itself."""
    return bool(_loud(_windows(sound).std(axis=1)).any())


def raised_voice(sound: Sound) -> bool:
    """Whether a vowel of any word is well above the room's noise."""
    windows, rate = _windows(sound), sound.rate_hz
    size = windows.shape[1]
    echo = np.fft.irfft(np.abs(np.fft.rfft(windows, 2 * size)) ** 2)[:, :size]
    lags = np.arange(rate // _VOICE_HZ[1], rate // _VOICE_HZ[0])
    likeness = echo[:, lags] / (echo[:, :1] + 1e-12) * size / (size - lags)
    # A rumble is like itself at every short lag; a voice is unlike itself in between.
    voiced = (likeness.max(axis=1) > _VOICED) & (echo[:, : lags[-1]].min(axis=1) < 0)
    level, run = windows.std(axis=1), round(_VOWEL_S / _HOP_S)
    held = sliding_window_view(level, run)
    vowel = sliding_window_view(voiced & _loud(level), run).all(axis=1)
    # A table that rings after a slap is periodic too, but dies away faster than a vowel.
    return bool((vowel & (held[:, -1] > 0.6 * held[:, 0])).any())


def _windows(sound: Sound) -> np.ndarray:
    size, hop = round(_WINDOW_S * sound.rate_hz), round(_HOP_S * sound.rate_hz)
    windows = sliding_window_view(sound.samples, size)[::hop]
    return np.asarray(windows - windows.mean(axis=1, keepdims=True))


def _loud(level: np.ndarray) -> np.ndarray:
    return np.asarray(level > _ABOVE_ROOM * np.percentile(level, 15))
