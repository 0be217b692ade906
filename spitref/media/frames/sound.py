"""Putting pieces of sound together."""

from collections.abc import Iterable

import numpy as np

from spitref.media.frames.frame import Sound

_JITTER_S = 0.002
"""Containers round timestamps to a millisecond; pieces that nearly meet are taken to meet."""


def join(sounds: Iterable[Sound], start: float, end: float) -> Sound | None:
    """What was heard between two times, with silence in the holes; None if nothing was."""
    pieces = [s for s in sounds if s.t < end and s.t + len(s.samples) / s.rate_hz > start]
    if not pieces:
        return None
    t, rate = pieces[0].t, pieces[0].rate_hz
    parts, length = [], 0
    for piece in pieces:
        samples = _at_rate(piece, rate)
        hole = round((piece.t - t) * rate) - length
        if hole > _JITTER_S * rate:
            samples = np.concatenate([np.zeros(hole, np.float32), samples])
        elif hole < -_JITTER_S * rate:
            samples = samples[-hole:]
        parts.append(samples)
        length += len(samples)
    first = round((max(start, t) - t) * rate)
    last = round(min(end - t, length / rate) * rate)
    return Sound(t + first / rate, np.concatenate(parts)[first:last], rate)


def _at_rate(sound: Sound, rate_hz: int) -> np.ndarray:
    if sound.rate_hz == rate_hz:
        return sound.samples
    places = np.arange(0, len(sound.samples), sound.rate_hz / rate_hz)
    return np.asarray(np.interp(places, np.arange(len(sound.samples)), sound.samples), np.float32)
