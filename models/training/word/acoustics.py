"""Everything between a mouth and the referee: rooms, noises, microphones and codecs."""

import io
from collections.abc import Sequence

import av
import numpy as np
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq
from scipy.signal import fftconvolve

from spitref.hearing.spectrogram import RATE_HZ
from spitref.models.training.word.material import read

_OCTAVES_HZ = (0, 125, 250, 500, 1000, 2000, 4000, 8000)
_CODECS = (("aac", "adts"), ("libopus", "ogg"), ("libmp3lame", "mp3"))


def equalised(samples: np.ndarray, hz: Sequence[float], db: np.ndarray) -> np.ndarray:
    size = next_fast_len(len(samples) + 256, real=True)
    gains = 10 ** (np.interp(rfftfreq(size, 1 / RATE_HZ), hz, db) / 20)
    return np.asarray(irfft(rfft(samples, size) * gains, size)[: len(samples)])


def at_level(samples: np.ndarray, db: float) -> np.ndarray:
    """Scaled so that its loudest tenth of a second is at `db`, where 0 is a level of 1."""
    energy, span = np.cumsum(samples**2), min(RATE_HZ // 10, len(samples) - 1)
    loudest = np.sqrt((energy[span:] - energy[:-span]).max() / span)
    return np.asarray(samples * 10 ** (db / 20) / (loudest + 1e-9))


def _coloured(length: int, rng: np.random.Generator, fall_db: float) -> np.ndarray:
    """Noise that falls by about `fall_db` an octave."""
    db = rng.normal(-fall_db * np.arange(len(_OCTAVES_HZ)), 3)
    return equalised(rng.normal(size=length), _OCTAVES_HZ, db)


def _times(duration_s: float) -> np.ndarray:
    return np.arange(round(duration_s * RATE_HZ)) / RATE_HZ


def in_a_room(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """From arm's length in a soft room to across a tiled kitchen."""
    t = _times(reverberation_s := rng.uniform(0.15, 0.8))
    echo = _coloured(len(t), rng, rng.uniform(0, 1.5)) * 1000 ** (-t / reverberation_s)
    echo[: rng.integers(30, 200)] = 0
    echo[rng.integers(20, 500, 5)] += rng.normal(0, 5 * echo.std(), 5)
    echo *= 10 ** (rng.uniform(-18, 4) / 20) / np.linalg.norm(echo)
    echo[0] = 1
    return np.asarray(fftconvolve(samples, echo)[: len(samples)])


def impact(rng: np.random.Generator) -> np.ndarray:
    """A crack, and a table that thuds or rings."""
    t = _times(0.3)
    crack = _coloured(len(t), rng, rng.uniform(-1, 5)) * np.exp(-t / rng.uniform(0.003, 0.03))
    modes = np.sin(2 * np.pi * np.outer(60 * 2 ** rng.uniform(0, 4, 4), t))
    ring = (modes * np.exp(-t / rng.uniform(0.01, 0.06, (4, 1)))).sum(axis=0)
    return np.asarray(at_level(crack, 0) + at_level(ring, rng.uniform(-15, 6)))


def rustle(rng: np.random.Generator) -> np.ndarray:
    """A card that slides, which is much like an s, or cards that are riffled."""
    t = _times(rng.uniform(0.05, 0.6))
    grain = np.interp(t, np.linspace(0, t[-1], 40), rng.random(40) ** rng.uniform(0.3, 5))
    return np.asarray(_coloured(len(t), rng, rng.uniform(-5, 1)) * grain * np.hanning(len(t)))


def note(rng: np.random.Generator) -> np.ndarray:
    """From a television, a telephone or a chair."""
    t, harmonics = _times(rng.uniform(0.1, 1)), np.arange(1, 7)
    phase = 2 * np.pi * 100 * 2 ** rng.uniform(0, 3.5) * (t + rng.normal(0, 0.05) * t**2)
    tone = rng.random(6) / harmonics @ np.sin(np.outer(harmonics, phase))
    return np.asarray(tone * np.exp(-t * rng.uniform(1, 10)) * np.minimum(t * 100, 1))


def room_noise(length: int, rng: np.random.Generator) -> np.ndarray:
    return _coloured(length, rng, rng.uniform(0, 6))


def recorded(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Through a cheap microphone, which a shout may overload, and perhaps a codec."""
    db = rng.normal(0, 3, len(_OCTAVES_HZ)) - [rng.uniform(0, 30), rng.uniform(0, 10), *[0] * 6]
    samples = equalised(samples, _OCTAVES_HZ, db)
    if rng.random() < 0.15:
        top_hz = rng.uniform(3600, 7000)
        samples = equalised(samples, (top_hz, top_hz + 500), np.array([0, -70]))
    samples = samples / np.abs(samples).max()
    if rng.random() < 0.25:
        samples = np.clip(samples * rng.uniform(1, 6), -1, 1)
    return _encoded(0.8 * samples, rng) if rng.random() < 0.25 else samples


def _encoded(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    (codec, container), file = _CODECS[rng.integers(len(_CODECS))], io.BytesIO()
    with av.open(file, "w", container) as out:
        stream = out.add_stream(codec, RATE_HZ, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.codec_context.bit_rate = int(rng.choice([16_000, 24_000, 32_000]))
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = RATE_HZ
        out.mux(stream.encode(frame) + stream.encode(None))
    file.seek(0)
    return np.resize(read(file), len(samples))
