"""Tells things that move on the table from light that changes.

Flicker, a television's glow and a camera's exposure change how strong edges are, but not where
they lie. A hand makes and hides edges that run both ways, which a lamp's bands do not.
"""

import math
from collections.abc import Iterable

import numpy as np

from spitref.app.games.watcher import Outline
from spitref.media.frames.frame import Frame

_EVERY_S = 0.2
_WIDTH_PX = 128
"""Small enough to average noise away; a card is still some ten pixels long."""
_EDGE = 0.13
"""The least step that is an edge, as a share of the brightest things in view."""
_NOISE_LEVELS = 12
_FADED = 0.1
"""An edge is gone if less than this share of it is left."""
_SPAN = 0.08
"""Of the picture's width: the length of edge, in each direction, that must come or go."""
_LIGHT_FACTOR = 2.0
"""Pictures that differ more in brightness are not compared: the dark one has lost its edges."""


class Motion:
    def __init__(self) -> None:
        self.last_t = -math.inf
        """When something last moved."""
        self._looked_t = -math.inf
        self._before: np.ndarray | None = None

    def see(self, frame: Frame, zones: Iterable[Outline]) -> None:
        """Looks at the box around the zones, or at everything if there are none."""
        if frame.t - self._looked_t < _EVERY_S:
            return
        self._looked_t = frame.t
        before, now = self._before, frame.thumbnail(_WIDTH_PX).astype(np.int16)
        self._before = now
        if before is not None and before.shape == now.shape:
            box = _around(zones, now.shape[1::-1])
            if _differ(before[box], now[box]):
                self.last_t = frame.t


def _around(zones: Iterable[Outline], size_wh: tuple[int, ...]) -> tuple[slice, slice]:
    corners = np.array([corner for zone in zones for corner in zone] or [(0, 0), (1, 1)])
    pixels = np.clip(np.nan_to_num(corners), 0, 1) * size_wh
    (left, top), (right, bottom) = np.floor(pixels.min(0)), np.ceil(pixels.max(0))
    return slice(int(top), int(bottom)), slice(int(left), int(right))


def _differ(before: np.ndarray, now: np.ndarray) -> bool:
    if not now.size:
        return False
    dim, bright = sorted((before.mean(), now.mean()))
    if bright > _LIGHT_FACTOR * dim:
        return False
    step = max(_EDGE * float(np.percentile(np.maximum(before, now), 99)), _NOISE_LEVELS)
    return all(_edges_changed(before, now, axis, step) >= _SPAN * _WIDTH_PX for axis in (0, 1))


def _edges_changed(before: np.ndarray, now: np.ndarray, axis: int, step: float) -> int:
    was, is_now = np.diff(before, axis=axis), np.diff(now, axis=axis)
    # In all three colours at once: a bright light can bleach one of them.
    strong = np.maximum(np.abs(was), np.abs(is_now)).max(axis=2)
    shared = np.where(np.sign(was) == np.sign(is_now), np.minimum(abs(was), abs(is_now)), 0)
    return int(((strong >= step) & (shared.max(axis=2) < _FADED * strong)).sum())
