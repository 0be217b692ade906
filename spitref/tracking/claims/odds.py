"""The odds that a claim lands at a moment, from the signals before and after it."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
EDGES_S = np.array([-0.7, -0.35, -0.17, -0.1, -0.033, 0.033, 0.1, 0.17, 0.3, 0.5, 0.8, 1.2])
"""The signals are averaged between each two of these times from the moment."""
SUREST = 6.0
"""Nats. The weights come from simulated players, who do not do all that real ones do."""


def features(
    times: np.ndarray,
    signals: np.ndarray,
    moments: np.ndarray,
    seen: tuple[np.ndarray, np.ndarray] | None = None,
) -> np.ndarray:
    """One track's signals, [look, signal], as [moment, feature]. It needs two looks.

    `seen` gives for each moment the first and last times to use, if not all of them.
    """
    middles = (times[1:] + times[:-1]) / 2
    bounds = np.concatenate([[2 * times[0] - middles[0]], middles, [2 * times[-1] - middles[-1]]])
    areas = signals * np.diff(bounds)[:, None]
    totals = np.cumsum(areas, axis=0) - areas
    edges = moments[:, None] + EDGES_S
    if seen:
        edges = edges.clip(seen[0][:, None], seen[1][:, None])
    edges = edges.clip(bounds[0], bounds[-1])
    within = np.searchsorted(middles, edges)
    up_to = totals[within] + signals[within] * (edges - bounds[within])[..., None]
    means = np.diff(up_to, axis=1) / np.diff(EDGES_S)[:, None]
    return np.asarray(means.reshape(len(moments), -1), np.float32)


@dataclass(frozen=True)
class Network:
    """Rectified linear layers, each a matrix whose last row is the bias."""

    layers: tuple[np.ndarray, ...]

    def odds(self, inputs: np.ndarray) -> np.ndarray:
        values = inputs
        for layer in self.layers:
            values = np.maximum(values, 0) @ layer[:-1] + layer[-1]
        return np.asarray(values[:, 0])


@cache
def fitted_network() -> Network:
    """As `python -m spitref.models.training.claims` wrote it."""
    layers = json.loads(WEIGHTS_FILE.read_bytes())
    return Network(tuple(np.array(layer, np.float32) for layer in layers))
