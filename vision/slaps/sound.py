"""What the sound track says: when hands hit the table, and whether anyone shouted."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from spitref.media.frames.frame import Sound
from spitref.media.frames.sound import join
from spitref.vision.slaps.verdict import Waveform

_LEAST_HEARD_S = 0.2
_HOP_S = 0.001
_QUIET_HOPS = 11
"""Longer than the time between a voice's pulses, so that none of them passes for an impact."""
_RISE = 1.9
_FAINTEST_IMPACT = 0.2
"""As a share of the loudest sound nearby: fainter ones are echoes and rustling."""
_ABOVE_NOISE = 5
_DECAY_HOPS = 60
_WAVEFORM_STEP_S = 0.004

_SHOUT_BEFORE_S, _SHOUT_AFTER_S = 1.2, 0.8
_VOICE_HZ = (85, 600)
_VOICE_WINDOW_S, _VOICE_HOP_S = 0.04, 0.01
_VOICED = 0.55
"""How alike a window must be to itself one period later."""
_VOWEL_S = 0.05
_SHOUT_ABOVE_ROOM = 4
_DEAD_MICROPHONE = 1e-5


def excerpt(sounds: Sequence[Sound], start: float, end: float) -> Sound | None:
    """What was heard between two times, if it is enough to go on."""
    sound = join(sounds, start, end)
    return sound if sound and len(sound.samples) > _LEAST_HEARD_S * sound.rate_hz else None


def impacts(sound: Sound) -> list[float]:
    """When sounds began that are sudden, loud and short."""
    hop = round(_HOP_S * sound.rate_hz)
    # The difference favours the crack of a slap over a voice or a rumble.
    level = np.sqrt((_blocks(np.diff(sound.samples), hop) ** 2).mean(axis=1))
    least = max(_FAINTEST_IMPACT * level.max(), _ABOVE_NOISE * np.percentile(level, 20), 1e-4)
    found: list[int] = []
    for i in np.flatnonzero(level > least):
        if i < _QUIET_HOPS or (found and i - found[-1] < _QUIET_HOPS):
            continue
        peak = level[i : i + 3].max()
        sudden = level[i] > _RISE * level[i - _QUIET_HOPS : i - 1].max()
        if sudden and level[i : i + _DECAY_HOPS].min() < peak / 3:
            found.append(int(i))
    return [sound.t + i * hop / sound.rate_hz for i in found]


def waveform(sound: Sound) -> Waveform:
    step = round(_WAVEFORM_STEP_S * sound.rate_hz)
    peaks = np.abs(_blocks(sound.samples, step)).max(axis=1)
    peaks /= max(peaks.max(), _DEAD_MICROPHONE)
    return Waveform(sound.t, step / sound.rate_hz, tuple(peaks.tolist()), tuple(impacts(sound)))


def heard_shout(sounds: Sequence[Sound], t: float) -> bool | None:
    """Whether a raised voice, saying anything, came with the slap at `t`.

    None when there is no telling: no sound, a dead microphone, or a room as loud as a shout.
    """
    sound = excerpt(sounds, t - _SHOUT_BEFORE_S, t + _SHOUT_AFTER_S)
    if sound is None or np.abs(sound.samples).max() < _DEAD_MICROPHONE:
        return None
    rate = sound.rate_hz
    size = round(_VOICE_WINDOW_S * rate)
    windows = sliding_window_view(sound.samples, size)[:: round(_VOICE_HOP_S * rate)]
    windows = windows - windows.mean(axis=1, keepdims=True)
    echo = np.fft.irfft(np.abs(np.fft.rfft(windows, 2 * size)) ** 2)[:, :size]
    lags = np.arange(rate // _VOICE_HZ[1], rate // _VOICE_HZ[0])
    likeness = echo[:, lags] / (echo[:, :1] + 1e-12) * size / (size - lags)
    # A rumble is like itself at every short lag; a voice is unlike itself in between.
    voiced = (likeness.max(axis=1) > _VOICED) & (echo[:, : lags[-1]].min(axis=1) < 0)
    level = windows.std(axis=1)
    room = _SHOUT_ABOVE_ROOM * np.percentile(level, 15)
    run = round(_VOWEL_S / _VOICE_HOP_S)
    held = sliding_window_view(level, run)
    # A table that rings after a slap is periodic too, but dies away faster than a vowel.
    vowel = sliding_window_view(voiced & (level > room), run).all(axis=1)
    if (vowel & (held[:, -1] > 0.6 * held[:, 0])).any():
        return True
    heard_all = (
        sound.t <= t - _SHOUT_BEFORE_S / 2 and sound.t + len(sound.samples) / rate >= t + 0.3
    )
    return False if heard_all and level.max() > room else None


def _blocks(samples: np.ndarray, size: int) -> np.ndarray:
    return samples[: len(samples) // size * size].reshape(-1, size)
