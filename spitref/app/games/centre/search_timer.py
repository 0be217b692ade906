"""Decides when a whole frame is worth searching for the table, which is costly."""

import math

import numpy as np

from spitref.app.games.centre.view_monitor import DARKEST
from spitref.media.frames.frame import Frame

_EVERY_S = 0.5
_GLANCE_EVERY_S = 0.15
_WHEN_STILL_S = (3.0, 3.0, 3.0, 10.0, 30.0)
"""The waits while nothing moves, of which the last repeats. The first three try every scale."""
_MOVED = 10
"""Grey levels by which part of a very small thumbnail differs when something has moved."""


class SearchTimer:
    def __init__(self) -> None:
        self._searched_t = self._glanced_t = -math.inf
        self._searches_of_still = 0
        self._searched: np.ndarray = np.empty(0)

    def due(self, frame: Frame) -> bool:
        if frame.t - self._searched_t < _EVERY_S or frame.t - self._glanced_t < _GLANCE_EVERY_S:
            return False
        self._glanced_t = frame.t
        glance = frame.thumbnail(48).astype(np.int16)
        still = glance.shape == self._searched.shape and (
            np.abs(glance - self._searched).max() < _MOVED
        )
        wait_s = _WHEN_STILL_S[min(self._searches_of_still, len(_WHEN_STILL_S) - 1)]
        if still and frame.t - self._searched_t < wait_s:
            return False
        self._searches_of_still = self._searches_of_still + 1 if still else 0
        self._searched, self._searched_t = glance, frame.t
        return bool(glance[..., 1].max() >= DARKEST)
