"""Times one player's slap, or the card they put down."""

import math
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from spitref.referee.seats import Pile, Seat
from spitref.vision.slaps.close_up import INWARDS, SHARP_PX_PER_CARD, CloseUp, spaced
from spitref.vision.slaps.motion import ArmFollower, Motion
from spitref.vision.slaps.rests import Attempt, Rest, nearest
from spitref.vision.slaps.stopping import Stop, fit_stop

_STRIDE_S = 0.1
"""A resting hand is checked this far back at a time."""
_STEP_S = 1 / 75
"""A moving one is, until its stop is found; then every frame round the stop is used."""
_STILL_CARDS = 0.025
_LANDING_CARDS_PER_S = 0.9
"""Slower than this, a hand is settling or wavering. A straight drop shows only as shrinking."""
_LANDING_CARDS = 0.07
_SHORTEST_DROP_S = 0.03
_PATH_S = 0.033
_PATH_FRAMES = 3
_SETTLED_S = 0.045
_AT_REST_S, _LEAST_REST_S = 0.05, 0.08
"""How long after its stop a hand is watched for wavering, and for how long at least."""
_SHAKE_CARDS = 0.006
"""What is left of a hand-held camera's movement once it has been taken out."""
_LOOK_BACK_S = 0.45
_CLAIM_TIMED_S = 0.09
"""A claim's own time is seldom further out than this."""
_CARDS_A_SCALE = 5.0
"""Weighs shrinking against moving away: to a tilted camera, a hand that drops does both."""
_UNFOLLOWED_SIGMA_S = 0.06
_ARM_NOISE_CARDS = 0.012
_FINGERTIP_NOISE_CARDS = 0.06
_FINGERTIP_REACH_CARDS = 0.8
_FINGERTIP_LEAP_CARDS = 0.4
_CARD_WINDOW_S = 0.3


@dataclass(frozen=True)
class Landing:
    stop: Stop
    pile: Pile
    at: np.ndarray
    waver: float | None = None
    """Card lengths that the arm mostly strayed in a tenth or a fifth of a second, if it stayed."""


class _Step(NamedTuple):
    """Where the same points of the arm were in one frame, in card lengths."""

    frame: int
    t: float
    places: np.ndarray
    moved: Motion


def time_slap(close_up: CloseUp, seat: Seat, rest: Rest) -> Landing | None:
    """The last real movement before the rest's end; None if the hand lay there all along.

    Working backwards from rest is what keeps a hover from being taken for the slap.
    """
    walk = _Walk(close_up, seat, rest)
    path, landed = walk.back()
    if landed is not None:
        stop = _fit(walk.every_frame(_round_the_stop(path, landed)))
        waver, surprise_s = walk.waver(path, stop.t), stop.t - close_up.times[rest.start]
        if surprise_s < -_CLAIM_TIMED_S or (waver is None and surprise_s > _CLAIM_TIMED_S):
            stop = Stop(stop.t, math.hypot(stop.sigma_s, surprise_s / 2))
        return Landing(stop, rest.pile, rest.at, waver)
    if walk.is_over(path[-1]) and _apart(path[-1], path[0]) < _LANDING_CARDS:
        return None
    # The arm could not be followed, but the network saw it arrive.
    return Landing(Stop(float(close_up.times[rest.start]), _UNFOLLOWED_SIGMA_S), rest.pile, rest.at)


def time_card(close_up: CloseUp, seat: Seat, attempt: Attempt) -> Landing | None:
    """When the fingertips got furthest in. They leave at once, so no rest can be used."""
    times, spot = close_up.times, close_up.spots[attempt.pile]
    seen = [
        (times[index], tip)
        for index in spaced(times, _STEP_S)
        if abs(times[index] - attempt.about_t) <= _CARD_WINDOW_S
        and (tip := nearest(close_up.view(index).fingertips[seat], spot, np.inf)) is not None
    ]
    depths = np.array([INWARDS[seat] * tip[1] for _, tip in seen])
    near = [i for i, (_, tip) in enumerate(seen) if _distance(tip, spot) <= _FINGERTIP_REACH_CARDS]
    if not near:
        return None
    # The first pause, since fingertips seem to leap when the other hand comes over them.
    deep = [i for i in near if depths[i] > depths[near].max() - _FINGERTIP_LEAP_CARDS]
    pauses = (i for i in deep if depths[i : i + 2].max() < depths[i] + _FINGERTIP_NOISE_CARDS / 2)
    deepest = next(pauses, deep[-1])
    at, seen = seen[deepest][1], seen[: deepest + 1]
    to_go = np.array([_distance(tip, at) for _, tip in seen])
    moving = np.flatnonzero(to_go > 3 * _FINGERTIP_NOISE_CARDS)
    if not len(moving):
        return None
    part = slice(max(moving[-1] - _PATH_FRAMES + 1, 0), moving[-1] + 4)
    stop = fit_stop(np.array([t for t, _ in seen])[part], to_go[part], _FINGERTIP_NOISE_CARDS)
    return Landing(stop, attempt.pile, at)


class _Walk:
    """Follows an arm backwards in time from the end of its rest."""

    def __init__(self, close_up: CloseUp, seat: Seat, rest: Rest) -> None:
        self._close_up, self._seat, self._rest = close_up, seat, rest
        self._follower = ArmFollower(close_up, seat)
        self._palm = complex(*rest.at) * SHARP_PX_PER_CARD
        self._arm = self._follower.points(rest.end, self._palm)

    def back(self) -> tuple[list[_Step], int | None]:
        """The path, latest frame first, and the place in it of the landing's last frame."""
        rest = self._rest
        path = [self._step(rest.end, Motion())]
        careful_to, landed, leaving, left = rest.end, None, rest.leaves, rest.leaves
        while not self.is_over(last := path[-1]):
            near = self._before(last, _STEP_S)
            resting = rest.start < last.frame <= careful_to and landed is None and not leaving
            back = min(max(self._before(last, _STRIDE_S), rest.start), near) if resting else near
            if (step := self._followed(last, back)) is None:
                break
            if back < near and _apart(step, last) > _STILL_CARDS:
                careful_to = back
                continue
            # A hand may also leave unseen, from under the other.
            # But not if it then stayed: that is a drop, seen by a tilted camera.
            plainly = _apart(step, last) > _LANDING_CARDS and not _stayed(last, path[0])
            may_leave = leaving or (plainly and landed is None and back >= rest.start)
            leaving = may_leave and self._retreats(step, last)
            path, left = ([step], True) if leaving else ([*path, step], left)
            landed = _latest_landing(path, rested=left)
            if landed is not None and self._is_afterthought(path, landed):
                path, landed, left = [step], None, True
            if landed is not None and _is_slip(path, landed):
                path, landed = path[landed:], None
            if landed is not None and _enough(path[landed:]):
                break
        return path, landed

    def is_over(self, step: _Step) -> bool:
        arrived_t = float(self._close_up.times[self._rest.start])
        return step.frame == 0 or step.t <= arrived_t - _LOOK_BACK_S

    def every_frame(self, path: list[_Step]) -> list[_Step]:
        """With the frames that were stepped over, where the steps were short."""
        full = path[:1]
        for later, earlier in pairwise(path):
            if later.t - earlier.t < 2 * _STEP_S:
                between = range(later.frame - 1, earlier.frame, -1)
                full += filter(None, (self._followed(later, frame) for frame in between))
            full.append(earlier)
        return full

    def waver(self, path: list[_Step], stop_t: float) -> float | None:
        resting = [step for step in path if step.t >= stop_t + _AT_REST_S]
        pairs = ((a, b) for a, b in combinations(resting, 2) if a.t - b.t >= _LEAST_REST_S)
        strays = [_apart(a, b) for a, b in pairs if a.t - b.t < 2.5 * _STRIDE_S]
        # Not the most, since the mask's flicker adds movement at times.
        shake = _SHAKE_CARDS * self._follower.shaken
        return max(float(np.median(strays)) - shake, 0.0) if strays else None

    def _before(self, step: _Step, seconds: float) -> int:
        return max(int(np.searchsorted(self._close_up.times, step.t - seconds, "right")) - 1, 0)

    def _followed(self, start: _Step, frame: int) -> _Step | None:
        palm = complex(start.moved(np.array(self._palm)))
        motion = self._follower.motion(start.frame, frame, palm) if len(self._arm) else None
        return self._step(frame, start.moved.then(motion)) if motion else None

    def _step(self, frame: int, moved: Motion) -> _Step:
        t = float(self._close_up.times[frame])
        return _Step(frame, t, moved(self._arm) / SHARP_PX_PER_CARD, moved)

    def _is_afterthought(self, path: list[_Step], landed: int) -> bool:
        """A movement well after the claim, with no rest after it, that brings it no further in."""
        moving = path[landed]
        late = moving.t - self._close_up.times[self._rest.start] > _CLAIM_TIMED_S
        inwards = INWARDS[self._seat] * (path[landed - 1].places - path[-1].places).imag.mean()
        return bool(late and not _stayed(moving, path[0]) and inwards < _LANDING_CARDS / 2)

    def _retreats(self, earlier: _Step, later: _Step) -> bool:
        """Whether it is on its way home, or rising from the pile."""
        outwards = -INWARDS[self._seat] * float((later.places - earlier.places).imag.mean())
        rises = abs(later.moved.turn / earlier.moved.turn) - 1
        return _is_fast(earlier, later) and outwards + min(rises, _CARDS_A_SCALE * rises) > 0


def _distance(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.linalg.norm(one - other))


def _apart(step: _Step, other: _Step) -> float:
    return float(np.linalg.norm(step.places - other.places) / np.sqrt(max(len(step.places), 1)))


def _stayed(since: _Step, until: _Step) -> bool:
    return until.t - since.t >= _AT_REST_S + _LEAST_REST_S


def _is_fast(earlier: _Step, later: _Step) -> bool:
    return _apart(earlier, later) >= _LANDING_CARDS_PER_S * (later.t - earlier.t)


def _latest_landing(path: list[_Step], *, rested: bool) -> int | None:
    """The place in `path` of the last frame of the latest fast, long movement that ends at rest."""
    end = None
    for i in range(1, len(path)):
        if not _is_fast(path[i], path[i - 1]):
            rested, end = True, None
        elif rested:
            end = end or i
            if _apart(path[i], path[end - 1]) >= _LANDING_CARDS:
                return end
    return None


def _is_slip(path: list[_Step], landed: int) -> bool:
    """No arm starts and stops in one short step. The mask does, when another hand covers it."""
    if len(path) < landed + 2:
        return False
    after, before, earlier = path[landed - 1 : landed + 2]
    sudden = after.t - before.t < _SHORTEST_DROP_S and _apart(after, before) >= _LANDING_CARDS
    return sudden and not _is_fast(earlier, before)


def _enough(moving: list[_Step]) -> bool:
    return len(moving) >= _PATH_FRAMES and moving[0].t - moving[-1].t >= _PATH_S


def _round_the_stop(path: list[_Step], landed: int) -> list[_Step]:
    settled = landed - 1
    while settled > 0 and path[settled].t - path[landed].t < _SETTLED_S:
        settled -= 1
    return path[settled:]


def _fit(path: list[_Step]) -> Stop:
    times = np.array([step.t for step in reversed(path)])
    to_go = np.array([_apart(step, path[0]) for step in reversed(path)])
    return fit_stop(times, to_go, _ARM_NOISE_CARDS)
