"""Synthesised slaps, shouts and room noise."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.signal import butter, sosfilt

from spitref.media.frames.frame import Sound

RATE_HZ = 48_000


@dataclass(frozen=True)
class Word:
    """One that begins with “sp”, as a man says it."""

    formants_hz: tuple[float, ...]
    vowel_s: float
    release_s: float


SPIT = Word((450, 1900, 2600, 3500, 4500, 5500), 0.14, 0.09)
SPEED = Word((300, 2300, 3000, 3600, 4500, 5500), 0.27, 0.03)


def slap(rng: np.random.Generator) -> np.ndarray:
    """A crack, the table's thud, and the room's echo."""
    t = np.arange(round(0.25 * RATE_HZ)) / RATE_HZ
    crack = rng.normal(0, 0.3, len(t)) * np.exp(-t / rng.uniform(0.003, 0.009))
    thud = 0.3 * np.sin(2 * np.pi * rng.uniform(90, 220) * t) * np.exp(-t / 0.025)
    echo = rng.normal(0, 0.02, len(t)) * np.exp(-t / 0.07)
    return np.asarray((crack + thud + echo) * rng.uniform(0.5, 1))


def shout(rng: np.random.Generator, word: Word = SPIT) -> np.ndarray:
    """A hiss, a stop, a vowel and another stop, by anyone from a man to a child."""
    pitch_hz = rng.uniform(130, 380)
    size = 0.9 + pitch_hz / 1200
    hiss = _breath(rng, rng.uniform(0.12, 0.18), 4200, 9500)
    hiss *= 0.04 * np.hanning(len(hiss)) ** 0.4
    release = _breath(rng, word.release_s, 2500, 8000)
    release *= 0.04 * np.linspace(1, 0, len(release)) ** 1.5
    vowel = _vowel(
        word.vowel_s * rng.uniform(0.9, 1.3), pitch_hz, size * np.array(word.formants_hz)
    )
    closure = np.zeros(round(rng.uniform(0.065, 0.085) * RATE_HZ))
    return np.concatenate([hiss, closure, vowel, closure, release])


def _breath(rng: np.random.Generator, duration_s: float, *band_hz: float) -> np.ndarray:
    band = butter(3, band_hz, "bandpass", fs=RATE_HZ, output="sos")
    noise = sosfilt(band, rng.normal(size=round(duration_s * RATE_HZ)))
    return np.asarray(noise / noise.std())


def _vowel(duration_s: float, pitch_hz: float, formants_hz: np.ndarray) -> np.ndarray:
    """Harmonics of a falling pitch, under formants that rise as the lips part."""
    t = np.arange(round(duration_s * RATE_HZ)) / RATE_HZ
    pitch = pitch_hz * (1.05 - 0.25 * (t / duration_s) ** 2)
    harmonics = np.arange(1, int(6000 / pitch_hz))[:, None]
    lips, hz = 1 - 0.25 * np.exp(-t / 0.02), harmonics * pitch
    strengths = 1 / harmonics
    for formant_hz in formants_hz:
        share = hz / (formant_hz * lips)
        strengths = strengths / np.hypot(1 - share**2, share * (0.04 + 80 / formant_hz))
    vowel = (strengths * np.sin(2 * np.pi * harmonics * np.cumsum(pitch) / RATE_HZ)).sum(axis=0)
    swell = np.minimum(1, np.minimum(t / 0.025, t[::-1] / 0.04))
    return np.asarray(0.35 * vowel * swell / np.abs(vowel).max())


def sound_track(
    duration_s: float,
    slaps: Sequence[float],
    shouts: Sequence[float] = (),
    seed: int = 0,
    word: Word = SPIT,
) -> Sound:
    """A quiet room in which slaps and shouts begin at these times."""
    rng = np.random.default_rng(seed)
    samples = rng.normal(0, 0.003, round(duration_s * RATE_HZ))
    for t, made in [*((t, slap(rng)) for t in slaps), *((t, shout(rng, word)) for t in shouts)]:
        room = samples[max(0, round(t * RATE_HZ)) :][: len(made)]
        room += made[: len(room)]
    return Sound(0, np.clip(samples, -1, 1).astype(np.float32), RATE_HZ)
