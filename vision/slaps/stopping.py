"""When a hand stopped, fitted between frames from the last of its path."""

from dataclasses import dataclass

import numpy as np

_POWERS = np.array([0.8, 1.0, 1.25, 1.55, 2.0])
"""Distance to go is some power of time to go: 1 for a dead stop, 2 for even braking."""
_PATH_ERROR = 0.09
"""The share of a distance that blur and the simple model may get wrong."""
_EXPOSURE = np.array([-0.2, 0.0, 0.2])
"""Moments, in frames, that a typical exposure averages."""
_LEAST_SIGMA_S = 0.002
_LEAST_SIGMA_FRAMES = 0.15


@dataclass(frozen=True)
class Stop:
    """`sigma_s` is one standard deviation."""

    t: float
    sigma_s: float


def fit_stop(times: np.ndarray, to_go: np.ndarray, noise_cards: float) -> Stop:
    """`to_go` is the distance left to the resting place at each time, the last being at rest.

    Every stopping time and way of braking is weighed by how well it fits, so the spread grows
    by itself when the frames are few or the stop is gentle.
    """
    frame_s = float(np.median(np.diff(times)))
    stops = np.linspace(times[0], times[-1] + frame_s / 2, 240)
    ahead = stops[:, None, None] - times[:, None] - _EXPOSURE * frame_s
    shape = (np.maximum(ahead, 0) ** _POWERS[:, None, None, None]).mean(axis=-1)
    weight = 1 / (noise_cards**2 + (_PATH_ERROR * to_go) ** 2 + (_PATH_ERROR * to_go**2) ** 2)
    scale = (shape * to_go * weight).sum(axis=-1) / ((shape**2 * weight).sum(axis=-1) + 1e-12)
    misfit = ((scale[..., None] * shape - to_go) ** 2 * weight).sum(axis=-1)
    # A path that no model fits well says less than its numbers claim.
    slack = max(1.0, misfit.min() / max(len(times) - 3, 1))
    chance = np.exp((misfit.min() - misfit) / (2 * slack)).sum(axis=0)
    t = np.average(stops, weights=chance)
    variance = np.average((stops - t) ** 2, weights=chance)
    floor = _LEAST_SIGMA_S**2 + (_LEAST_SIGMA_FRAMES * frame_s) ** 2
    return Stop(float(t), float(np.sqrt(variance + floor)))
