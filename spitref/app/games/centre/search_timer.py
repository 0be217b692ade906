"""Decides when a whole frame is worth searching for the table, which is costly."""

import math

import numpy as np

from spitref.app.games.centre.view_monitor import DARKEST
from spitref.media.frames.frame import Frame

_EVERY_S = 0.5
_WHEN_STILL_S = 3.0
_MOVED = 10
"""Grey levels by which part of a very small thumbnail differs when something has moved."""


class SearchTimer:
    def __init__(self) -> None:
        self._searched_t = -math.inf
        self._searched: np.ndarray = np.empty(0)

    def due(self, frame: Frame) -> bool:
        if frame.t - self._searched_t < _EVERY_S:
            return False
        glance = frame.thumbnail(48).astype(np.int16)
        still = glance.shape == self._searched.shape and (
            np.abs(glance - self._searched).max() < _MOVED
        )
        if still and frame.t - self._searched_t < _WHEN_STILL_S:
            return False
        self._searched, self._searched_t = glance, frame.t
        return bool(glance[..., 1].max() >= DARKEST)
