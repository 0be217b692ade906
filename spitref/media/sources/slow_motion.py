"""What a file, or the person who filmed it, says of its being slowed."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spitref.errors import SpitrefError
from spitref.media.sources.containers import open_video

MOST_SLOWED = 40
"""960 frames a second shown at 24."""
_CAPTURE_TAG = "com.android.capture.fps"
_SAMSUNG_STRETCHES = b"SlowMotion_Data"
_TRAILER_BYTES = 4096
_REAL_TIME_BELOW = 1.3
_SPEED = re.compile(r"(1/)?(\d{1,4}(?:\.\d{1,6})?|\.\d{1,6}) ?(x|×|fps)?", re.ASCII | re.IGNORECASE)


class SpeedError(SpitrefError):
    """A speed that cannot be a clip's."""


@dataclass(frozen=True)
class Slowing:
    """`by` is how many times longer the file lasts than what it shows, or None if unknown."""

    by: float | None = 1.0
    stated: bool = False
    """A person said so, and is believed over the picture."""


def slowing_of(path: Path, times: np.ndarray, speed: str | None = None) -> Slowing:
    """`times` are the frames'. `speed` is 8, 1/8 or 0.125 for eight times slower, or 240fps."""
    # Not the mean rate: the first frame of Android's slow motion can last ten frames.
    step_s = float(np.median(np.diff(times))) if len(times) > 1 else 0.0
    if speed is not None:
        return Slowing(_stated(speed, step_s), stated=True)
    with open_video(path) as (container, _):
        tag = container.metadata.get(_CAPTURE_TAG, "")
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TRAILER_BYTES))
        # Samsung keeps the tag, but lists stretches that are each shown at a speed of their own.
        if _SAMSUNG_STRETCHES in file.read():
            return Slowing(None)
    by = float(tag) * step_s if re.fullmatch(r"\d{1,4}(\.\d+)?", tag, re.ASCII) else 1.0
    return Slowing(None if by > MOST_SLOWED else by if by >= _REAL_TIME_BELOW else 1.0)


def _stated(speed: str, step_s: float) -> float:
    by = math.nan
    if (parts := _SPEED.fullmatch(speed.strip())) and (number := float(parts[2])):
        is_rate = (parts[3] or "").lower() == "fps"
        by = number * step_s if is_rate else max(number, 1 / number)
    if not 0.9 < by <= MOST_SLOWED:
        raise SpeedError(
            f"the speed must be how many times the clip is slowed, from 1 to {MOST_SLOWED} (8 or "
            "1/8), or the rate it was filmed at (240fps), which is not below its own"
        )
    return by if by > 1.1 else 1.0
