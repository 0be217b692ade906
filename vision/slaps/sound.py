"""What the sound track says: when hands hit the table."""

from collections.abc import Sequence

import numpy as np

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


def _blocks(samples: np.ndarray, size: int) -> np.ndarray:
    return samples[: len(samples) // size * size].reshape(-1, size)
