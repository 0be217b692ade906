"""Times one player's slap, or the card they put down."""

from dataclasses import dataclass

import numpy as np

from spitref.referee.seats import Pile, Seat
from spitref.vision.slaps.close_up import SHARP_PX_PER_CARD, CloseUp, spaced
from spitref.vision.slaps.motion import ArmFollower, Motion
from spitref.vision.slaps.rests import Rest, nearest
from spitref.vision.slaps.stopping import Stop, fit_stop

_STRIDE_S = 0.1
"""A resting hand is checked this far back at a time."""
_STILL_CARDS = 0.025
_LANDING_CARDS_PER_S = 0.9
"""Slower than this, a hand is settling or wavering. A straight drop shows only as shrinking."""
_LANDING_CARDS = 0.07
_PATH_S = 0.065
_PATH_FRAMES = 3
_SETTLED_S = 0.045
_LOOK_BACK_S = 0.8
"""A rest can seem to begin late, when a second hand lands and the palm is seen to shift."""
_UNFOLLOWED_SIGMA_S = 0.08
_ARM_NOISE_CARDS = 0.012
_FINGERTIP_NOISE_CARDS = 0.06
_FINGERTIP_REACH_CARDS = 0.8
_CARD_WINDOW_S = 0.3


@dataclass(frozen=True)
class Landing:
    stop: Stop
    pile: Pile
    at: np.ndarray


def time_slap(close_up: CloseUp, seat: Seat, rest: Rest, until: int) -> Landing | None:
    """The last real movement before frame `until`; None if the hand was lying there all along.

    Working backwards from rest is what keeps a hover from being taken for the slap.
    """
    follower, times = ArmFollower(close_up, seat), close_up.times
    palm = complex(*rest.at) * SHARP_PX_PER_CARD
    earliest = close_up.index_at(times[rest.start] - _LOOK_BACK_S)
    # Where the same points of the arm were, in card lengths, the latest frame first.
    arm = follower.points(until, palm)
    path = [(until, arm / SHARP_PX_PER_CARD)]
    moved, careful_to, landed = Motion(), until, None
    while (index := path[-1][0]) > earliest:
        back = index - 1
        if rest.start < index <= careful_to and landed is None:
            back = max(min(close_up.index_at(times[index] - _STRIDE_S), back), rest.start)
        step = follower.motion(index, back, complex(moved(np.array(palm))))
        if step is None:
            break
        places = moved.then(step)(arm) / SHARP_PX_PER_CARD
        if back < index - 1 and _apart(places, path[-1][1]) > _STILL_CARDS:
            careful_to = back
            continue
        moved = moved.then(step)
        path.append((back, places))
        landed = _latest_landing(times, path)
        if landed is not None and _enough(times, path[landed:]):
            break
    if landed is not None:
        return Landing(_fit(times, path, landed), rest.pile, rest.at)
    all_along = path[-1][0] == 0 and _apart(path[-1][1], path[0][1]) < _LANDING_CARDS
    if all_along or rest.start == 0 or rest.hidden:
        return None
    # The arm could not be followed, but the network saw it arrive.
    return Landing(Stop(float(times[rest.start]), _UNFOLLOWED_SIGMA_S), rest.pile, rest.at)


def time_card(close_up: CloseUp, seat: Seat, about_t: float) -> Landing | None:
    """When the fingertips got furthest in. They leave at once, so no rest can be used."""
    times = close_up.times
    seen = [
        (times[index], *found)
        for index in spaced(times, 1 / 70)
        if abs(times[index] - about_t) <= _CARD_WINDOW_S
        and (found := nearest(close_up, close_up.view(index).fingertips[seat]))
    ]
    inwards = 1 if seat is Seat.TOP else -1
    on_pile = [i for i, (_, off, _, _) in enumerate(seen) if off <= _FINGERTIP_REACH_CARDS]
    if not on_pile:
        return None
    deepest = max(on_pile, key=lambda i: inwards * seen[i][3][1])
    _, _, pile, at = seen[deepest]
    to_go = np.array([np.linalg.norm(place - at) for _, _, _, place in seen[: deepest + 1]])
    moving = np.flatnonzero(to_go > 3 * _FINGERTIP_NOISE_CARDS)
    if not len(moving):
        return None
    part = slice(max(moving[-1] - _PATH_FRAMES + 1, 0), moving[-1] + 4)
    sample_times = np.array([t for t, *_ in seen[: deepest + 1]])
    return Landing(fit_stop(sample_times[part], to_go[part], _FINGERTIP_NOISE_CARDS), pile, at)


_Path = list[tuple[int, np.ndarray]]


def _apart(places: np.ndarray, others: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.abs(places - others) ** 2)))


def _latest_landing(times: np.ndarray, path: _Path) -> int | None:
    """The place in `path` of the last frame of the latest fast, long movement that ends at rest."""
    rested, end = False, None
    for i in range(1, len(path)):
        elapsed = times[path[i - 1][0]] - times[path[i][0]]
        if _apart(path[i][1], path[i - 1][1]) < _LANDING_CARDS_PER_S * elapsed:
            rested, end = True, None
        elif rested:
            end = end or i
            if _apart(path[i][1], path[end - 1][1]) >= _LANDING_CARDS:
                return end
    return None


def _enough(times: np.ndarray, moving: _Path) -> bool:
    return len(moving) >= _PATH_FRAMES and times[moving[0][0]] - times[moving[-1][0]] >= _PATH_S / 2


def _fit(times: np.ndarray, path: _Path, landed: int) -> Stop:
    settled = landed - 1
    while settled > 0 and times[path[settled][0]] - times[path[landed][0]] < _SETTLED_S:
        settled -= 1
    part = path[settled:][::-1]
    to_go = np.array([_apart(places, path[settled][1]) for _, places in part])
    return fit_stop(times[[index for index, _ in part]], to_go, _ARM_NOISE_CARDS)
