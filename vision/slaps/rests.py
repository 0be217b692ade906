"""Finds, to the nearest few frames, where a hand came to rest on a pile."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spitref.referee.seats import Pile, Seat
from spitref.vision.hands import PX_PER_CARD, STRIDE, Peak
from spitref.vision.observations import ARM
from spitref.vision.slaps.close_up import CloseUp, spaced

_SURVEY_STEP_S = 1 / 36
_PALM_REACH_CARDS = 1.0
"""A palm further than this from a pile's middle leaves the pile uncovered."""
_STILL_CARDS = 0.22
"""How far the network lets a resting palm wander, when another hand lands on it."""
_LEAST_REST_S = 0.09
"""A hand that only turns round over a pile stays for less."""
_HIDDEN_S = 0.25
"""A palm may be lost for this long under another hand."""
_WRIST_CARDS = 1.3
"""An arm that shows this near to the other player's palm ends under that hand."""
_WAITING_CARDS_PER_S = 0.15
"""Between rests about as near a pile, the later is the slap and the earlier a hover or a play."""


@dataclass(frozen=True)
class Rest:
    """A palm that stayed at `at` from the frame with index `start` to the one with `end`."""

    pile: Pile
    at: np.ndarray
    start: int
    end: int
    hidden: bool = False


def nearest(close_up: CloseUp, peaks: Sequence[Peak]) -> tuple[float, Pile, np.ndarray] | None:
    """The peak nearest to a pile: how far it is, from which pile, and where."""
    places = [np.array(peak[:2]) / PX_PER_CARD for peak in peaks]
    return min(
        (
            (float(np.linalg.norm(place - spot)), pile, place)
            for place in places
            for pile, spot in close_up.spots.items()
        ),
        key=lambda found: found[0],
        default=None,
    )


def find_rest(close_up: CloseUp, seat: Seat, about_t: float | None = None) -> Rest | None:
    """The rest most like a slap: squarely on a pile and late, or else nearest to `about_t`."""
    times = close_up.times

    def unlikeness(rest: Rest) -> float:
        off_pile = float(np.linalg.norm(rest.at - close_up.spots[rest.pile]))
        if about_t is None:
            return float(off_pile - _WAITING_CARDS_PER_S * times[rest.start])
        return float(off_pile + 2 * abs(times[rest.start] - about_t))

    return min(_rests(close_up, seat), key=unlikeness, default=None)


def hidden_rest(close_up: CloseUp, seat: Seat, covering: Rest) -> Rest | None:
    """A hand of which only the wrist shows from under the `covering` one."""
    wrists = []
    for index in (covering.start, covering.end):
        y, x = np.nonzero(close_up.view(index).classes[ARM[seat]] > 0.8)
        places = np.column_stack([x, y]) * STRIDE / PX_PER_CARD
        near = places[np.linalg.norm(places - covering.at, axis=1) < _WRIST_CARDS]
        if len(near) < (0.3 * PX_PER_CARD / STRIDE) ** 2:
            return None
        wrists.append(near.mean(axis=0))
    return replace(covering, at=(wrists[-1] + covering.at) / 2, hidden=True)


def _rests(close_up: CloseUp, seat: Seat) -> list[Rest]:
    times = close_up.times
    runs: list[list[tuple[int, Pile, np.ndarray]]] = [[]]
    for index in spaced(times, _SURVEY_STEP_S):
        found = nearest(close_up, close_up.view(index).palms[seat])
        if found is None or found[0] > _PALM_REACH_CARDS:
            continue
        if run := runs[-1]:
            moved = np.linalg.norm(found[2] - np.median([at for _, _, at in run], axis=0))
            if moved > _STILL_CARDS or times[index] - times[run[-1][0]] > _HIDDEN_S:
                runs.append([])
        runs[-1].append((index, found[1], found[2]))
    return [
        Rest(run[-1][1], np.median([at for _, _, at in run], axis=0), run[0][0], run[-1][0])
        for run in runs
        if len(run) > 1 and times[run[-1][0]] - times[run[0][0]] >= _LEAST_REST_S
    ]
