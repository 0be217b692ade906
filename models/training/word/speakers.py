"""Makes a synthetic voice someone else's: a child's, a deeper one, a shouting one."""

import numpy as np
import parselmouth
from parselmouth.praat import call
from scipy.ndimage import uniform_filter1d
from scipy.signal import butter, resample_poly, sosfilt

from spitref.hearing.spectrogram import RATE_HZ
from spitref.models.training.word.acoustics import equalised

_VOWEL_BAND = butter(2, 1500, fs=RATE_HZ, output="sos")
_SHOUT_HZ = (0, 200, 600, 1500, 3000, 5000, 8000)
_SHOUT_DB = np.array((-12, -8, 0, 8, 9, 4, 0))
"""A pressed voice has a weak fundamental and strong upper harmonics."""
_CHILD_HZ = (230, 560)
_LEAST_SHIFTED_S = 0.1


def disguised(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    effort, child = rng.choice([0, rng.uniform(0.2, 1.2)], p=[0.3, 0.7]), rng.random() < 0.4
    formants = rng.uniform(1.12, 1.4) if child else rng.uniform(0.88, 1.15)
    if rng.random() < 0.7 and len(samples) > _LEAST_SHIFTED_S * RATE_HZ:
        samples = _with_new_tune(samples, rng, effort, formants, child=child)
    samples = resample_poly(samples, 40, round(40 * formants))
    # Shouting strengthens the vowel far more than the hiss before it.
    voicing = np.sqrt(np.abs(uniform_filter1d(sosfilt(_VOWEL_BAND, samples) ** 2, 400)))
    vowel = np.minimum(5 * voicing / voicing.max(), 1)
    pressed = equalised(samples * vowel, _SHOUT_HZ, effort * _SHOUT_DB)
    consonants = 10 ** ((rng.uniform(-5, 8) - 6 * effort) / 20)
    return np.asarray(pressed + consonants * samples * (1 - vowel))


def _with_new_tune(
    samples: np.ndarray, rng: np.random.Generator, effort: float, formants: float, *, child: bool
) -> np.ndarray:
    """Pitch and pace, as they must be before the sound is played `formants` times as fast."""
    manipulation = call(parselmouth.Sound(samples, RATE_HZ), "To Manipulation", 0.01, 70, 500)
    tune, pace = (call(manipulation, f"Extract {tier} tier") for tier in ("pitch", "duration"))
    if (points := call(tune, "Get number of points")) < 2:
        return samples
    start, end = (call(tune, "Get time from index", n) for n in (1, points))
    was_hz = call(tune, "Get mean (points)", 0, 0)
    adult_hz = min(was_hz * rng.uniform(0.85, 1.2) * (1 + effort * rng.uniform(0.3, 1)), 480)
    hz = rng.uniform(*_CHILD_HZ) if child else adult_hz
    call(tune, "Remove points between", 0, 100)
    # Mostly a rise and a fall, with the unsteadiness of a real voice.
    octaves = np.interp(np.linspace(0, 2, 12), (0, 1, 2), rng.normal((-0.1, 0.1, -0.2), 0.15))
    for t, octave in zip(np.linspace(start, end, 12), rng.normal(octaves, 0.02), strict=True):
        call(tune, "Add point", t, hz / formants * 2**octave)
    drawn_out = rng.uniform(1.3, 2.2) if rng.random() < 0.2 else rng.uniform(0.65, 1.3)
    hiss, tail = rng.uniform(0.6, 1.4, 2)
    for t, stretch in (
        (start - 0.02, hiss),
        (start, drawn_out),
        (end, drawn_out),
        (end + 0.02, tail),
    ):
        call(pace, "Add point", t, stretch * formants)
    call([manipulation, tune], "Replace pitch tier")
    call([manipulation, pace], "Replace duration tier")
    return np.asarray(call(manipulation, "Get resynthesis (overlap-add)").values[0])
