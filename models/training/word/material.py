"""Words read from folders, one folder to a voice."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from spitref.hearing.spectrogram import RATE_HZ

_STEP = RATE_HZ // 100
_SILENT = 0.01
"""As a share of the loudest hundredth of a second."""


@dataclass(frozen=True)
class Utterance:
    voice: str
    text: str
    samples: np.ndarray


def utterances(folder: Path) -> list[Utterance]:
    """Every `VOICE/TEXT-N.wav` or `VOICE/TEXT.ogg`, without the silence around it."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".wav", ".ogg", ".g722"))
    return [
        Utterance(path.parent.name, re.sub(r"-\d+$", "", path.stem).lower(), _trimmed(read(path)))
        for path in paths
    ]


def read(source: Path | BinaryIO) -> np.ndarray:
    resampler = av.AudioResampler("flt", "mono", RATE_HZ)
    with av.open(source, "r") as file:
        frames = [out for frame in file.decode(audio=0) for out in resampler.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def _trimmed(samples: np.ndarray) -> np.ndarray:
    levels = samples[: len(samples) // _STEP * _STEP].reshape(-1, _STEP).std(axis=1)
    heard = np.flatnonzero(levels > _SILENT * levels.max())
    kept = samples[heard[0] * _STEP : (heard[-1] + 1) * _STEP]
    fade = np.minimum(np.arange(len(kept)) / _STEP, 1)
    return np.asarray(kept * fade * fade[::-1])
