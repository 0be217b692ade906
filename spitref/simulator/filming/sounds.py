"""Synthesised slaps, shouts and room noise."""

from collections.abc import Sequence

import numpy as np

from spitref.media.frames.frame import Sound

RATE_HZ = 48_000


def slap(rng: np.random.Generator) -> np.ndarray:
    """A crack, the table's thud, and the room's echo."""
    t = np.arange(round(0.25 * RATE_HZ)) / RATE_HZ
    crack = rng.normal(0, 0.3, len(t)) * np.exp(-t / rng.uniform(0.003, 0.009))
    thud = 0.3 * np.sin(2 * np.pi * rng.uniform(90, 220) * t) * np.exp(-t / 0.025)
    echo = rng.normal(0, 0.02, len(t)) * np.exp(-t / 0.07)
    return np.asarray((crack + thud + echo) * rng.uniform(0.5, 1))


def shout(rng: np.random.Generator) -> np.ndarray:
    """Roughly "Spit!": a hiss, a stop, a falling vowel and a tick."""
    t = np.arange(round(0.15 * RATE_HZ)) / RATE_HZ
    pitch = rng.uniform(120, 380)
    phase = 2 * np.pi * pitch * (t - 0.5 * t**2)
    harmonics = np.arange(1, int(4000 / pitch))
    formants = sum(1 / (1 + ((harmonics * pitch - hz) / 150) ** 2) for hz in (430, 2000, 2700))
    vowel = (formants / harmonics**0.7) @ np.sin(np.outer(harmonics, phase))
    vowel *= 0.35 / np.abs(vowel).max() * np.hanning(len(t)) ** 0.5
    hiss = np.diff(rng.normal(0, 0.015, 5000)) * np.hanning(4999)
    tick = rng.normal(0, 0.02, 1200) * np.hanning(1200)
    return np.concatenate([hiss, np.zeros(2500), vowel, np.zeros(2000), tick])


def sound_track(
    duration_s: float, slaps: Sequence[float], shouts: Sequence[float] = (), seed: int = 0
) -> Sound:
    """A quiet room in which slaps and shouts begin at these times."""
    rng = np.random.default_rng(seed)
    samples = rng.normal(0, 0.003, round(duration_s * RATE_HZ))
    for t, made in [*((t, slap(rng)) for t in slaps), *((t, shout(rng)) for t in shouts)]:
        room = samples[max(0, round(t * RATE_HZ)) :][: len(made)]
        room += made[: len(room)]
    return Sound(0, np.clip(samples, -1, 1).astype(np.float32), RATE_HZ)
