"""How fast the hands come in, which is all that shows of slow motion with no tag."""

import math

import numpy as np

from spitref.referee.seats import Seat
from spitref.vision.hands import PX_PER_CARD, STRIDE
from spitref.vision.observations import ARM
from spitref.vision.slaps.close_up import CloseUp

USUAL_CARDS_PER_S = 16.0
SLOWEST_CARDS_PER_S, FASTEST_CARDS_PER_S = 6.5, 50.0
"""The quicker of two racing hands peaks between these: 0.6 to 4.4 m/s."""

_CELLS_PER_CARD = PX_PER_CARD / STRIDE
_ARM_CARDS = 0.25
"""The least width that is taken for an arm."""
_RUN_CARDS = 0.9
_LAST_CARDS = 2.1
"""Only the end of a reach is timed, since the slowing may begin during it."""
_ALL_THE_WAY_CARDS = 0.4
_TOGETHER_S = 0.45
"""A hand that came in longer before the other says nothing of the clip's speed at the slap."""


class Pace:
    """Speeds are in card lengths for each second of the clip."""

    def __init__(self, close_up: CloseUp) -> None:
        self._times, indices = close_up.times, range(len(close_up.times))
        self._reaches = {}
        for seat in Seat:
            widths = [(close_up.view(i).classes[ARM[seat]] > 0.5).sum(axis=1) for i in indices]
            reach = (np.array(widths) >= _ARM_CARDS * _CELLS_PER_CARD).sum(axis=1) / _CELLS_PER_CARD
            padded = np.pad(reach, 1, mode="edge")
            self._reaches[seat] = np.median([padded[:-2], reach, padded[2:]], axis=0)

    def speed(self, about_t: float = math.inf) -> float | None:
        """Of the quicker hand, in the reaches that lead up to `about_t`, or else the longest."""
        found = list(filter(None, (self._timed(each, about_t) for each in self._reaches.values())))
        last_t = max((t for t, _ in found), default=0)
        return max((speed for t, speed in found if t > last_t - _TOGETHER_S), default=None)

    def _timed(self, reach: np.ndarray, about_t: float) -> tuple[float, float] | None:
        """When the reach was at its fastest, and how fast."""
        times = self._times
        if math.isfinite(about_t):
            end = min(int(np.searchsorted(times, about_t)), len(times) - 1)
            if reach[end] < reach.max() - 2 * _RUN_CARDS:
                return None
        else:
            end = int(np.argmax(reach))
        # Back from the end, as far as the arm goes on shortening.
        shortest = np.minimum.accumulate(reach[end::-1])
        turned = np.flatnonzero(reach[end::-1] > shortest + _ALL_THE_WAY_CARDS)
        rise = shortest[: turned[0] if len(turned) else None][::-1]
        if rise[-1] - rise[0] < _RUN_CARDS:
            return None
        moments, rise = times[end + 1 - len(rise) : end + 1], rise + 1e-6 * np.arange(len(rise))
        starts = np.linspace(max(rise[0], rise[-1] - _LAST_CARDS), rise[-1] - _RUN_CARDS, 30)
        taken = np.interp(starts + _RUN_CARDS, rise, moments) - np.interp(starts, rise, moments)
        fastest_t = np.interp(starts[taken.argmin()] + _RUN_CARDS, rise, moments)
        return float(fastest_t), float(_RUN_CARDS / taken.min())
