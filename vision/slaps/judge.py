"""Gives the verdict on two slaps, a card against a slap, or two cards."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from spitref.media.frames.frame import Frame, Sound
from spitref.referee.seats import Seat
from spitref.vision.hands import HandFinder
from spitref.vision.slaps.close_up import CloseUp, Spots
from spitref.vision.slaps.landings import Landing, time_card, time_slap
from spitref.vision.slaps.rests import Attempt, Rest, find_rest, is_beneath
from spitref.vision.slaps.sound import excerpt, waveform
from spitref.vision.slaps.underneath import top_hand_shows
from spitref.vision.slaps.verdict import Contact, Verdict
from spitref.vision.slaps.weighing import Arrival, Evidence, weigh

_LANDED_BY_S = 0.45
"""A hand that hovers over a pile has come down this long after both hands are there."""
_LEAST_STAY_S = 0.15
_BOTH_DOWN_S = (0.03, 0.15)
"""How long after the second stop to look for the hand underneath."""
_HEARD_AROUND_S = 0.5
_SOUND_LAG_S = 0.15
"""How far a microphone's clock may be from the camera's. Only the gap between impacts is used."""
_HIDDEN_ODDS = 0.0


def judge_finish(
    frames: Sequence[Frame],
    to_table: np.ndarray,
    spots: Spots,
    finder: HandFinder,
    attempts: Mapping[Seat, Attempt],
    sounds: Sequence[Sound] = (),
) -> Verdict | None:
    """Who was first, from frames that reach 0.6 s to each side; None if nobody landed.

    `to_table` is the homography from frame pixels to card lengths, with the top seat at negative
    y, and `spots` are the middles of the centre piles there.
    """
    if not frames:
        return None
    close_up = CloseUp(frames, to_table, spots, finder)
    attempts, rests = _rests(close_up, attempts)
    timed = {
        seat: time_slap(close_up, seat, rests[seat])
        if seat in rests
        else time_card(close_up, seat, attempt)
        for seat, attempt in attempts.items()
    }
    landings = {seat: landing for seat, landing in timed.items() if landing}
    if not landings:
        return None

    moments = sorted(landing.stop.t for landing in landings.values())
    heard = excerpt(sounds, moments[0] - _HEARD_AROUND_S, moments[-1] + _HEARD_AROUND_S)
    wave = waveform(heard) if heard else None
    stacked = len({landing.pile for landing in landings.values()}) < len(landings)
    evidence = Evidence(
        {seat: _arrival(each, attempts[seat], stacked) for seat, each in landings.items()}
    )
    if len(rests) == len(landings) == len(Seat):
        gaps_s = _gaps_s(wave.impacts if wave else (), moments)
        evidence = replace(
            evidence, top_shows=_top_shows(close_up, rests, moments[-1]), gaps_s=gaps_s
        )
    call = weigh(evidence)
    if call.margin_s is None:
        if not call.decided:
            return None
        times = {call.leader: landings[call.leader].stop.t}
    else:
        # The contacts shown must agree with the call, which knows more than the paths alone.
        weights = [landings[seat].stop.sigma_s ** -2 for seat in (call.leader, call.leader.other)]
        starts = [landings[call.leader].stop.t, landings[call.leader.other].stop.t - call.margin_s]
        start = float(np.average(starts, weights=weights))
        times = {call.leader: start, call.leader.other: start + call.margin_s}
    return Verdict(
        first=call.leader if call.decided else None,
        chance=call.chance,
        margin_ms=None if call.margin_s is None else round(call.margin_s * 1000),
        uncertainty_ms=None
        if call.uncertainty_s is None
        else math.ceil(call.uncertainty_s * 1000 + 0.5),
        grounds=call.grounds,
        contacts=tuple(
            _contact(close_up, seat, landings[seat], t, attempts[seat]) for seat, t in times.items()
        ),
        zoom=close_up.zoom([landing.pile for landing in landings.values()]),
        waveform=wave,
        evidence=evidence,
    )


def _rests(
    close_up: CloseUp, attempts: Mapping[Seat, Attempt]
) -> tuple[Mapping[Seat, Attempt], dict[Seat, Rest]]:
    """Those of the slaps. The attempts come back with any that was hidden under a lone hand."""
    until_t = max(attempt.about_t for attempt in attempts.values()) + _LANDED_BY_S
    rests = {
        seat: find_rest(close_up, seat, attempt, until_t)
        for seat, attempt in attempts.items()
        if not attempt.with_card
    }
    if len(rests) == len(attempts) == 1:
        [(seat, attempt)] = attempts.items()
        if is_beneath(close_up, seat.other, rests[seat]):
            hidden = Attempt(attempt.about_t, attempt.pile, odds=_HIDDEN_ODDS)
            return _rests(close_up, {seat: attempt, seat.other: hidden})
    for seat, rest in list(rests.items()):
        # A hand that is pulled along with the pile has not landed again.
        if attempts[seat].dragged and (other := rests.get(seat.other)) and other.pile is rest.pile:
            landed = close_up.index_at(attempts[seat.other].about_t + _LEAST_STAY_S)
            rests[seat.other] = replace(other, end=min(other.end, max(rest.end, landed)))
    return attempts, rests


def _arrival(landing: Landing, attempt: Attempt, stacked: bool) -> Arrival:
    """Hands that lie on one another shake each other, so their wavering says nothing."""
    certain = attempt.dragged or attempt.with_card
    return Arrival(
        landing.stop.t,
        landing.stop.sigma_s,
        attempt.odds,
        None if stacked else landing.waver,
        certain,
    )


def _top_shows(close_up: CloseUp, rests: Mapping[Seat, Rest], both_down_t: float) -> float:
    last = min(rest.end for rest in rests.values())
    if rests[Seat.TOP].pile is not rests[Seat.BOTTOM].pile or close_up.times[last] < both_down_t:
        return 0.0
    palms = {seat: rest.at for seat, rest in rests.items()}
    indices = {min(close_up.index_at(both_down_t + later_s), last) for later_s in _BOTH_DOWN_S}
    return float(np.mean([top_hand_shows(close_up, index, palms) for index in indices]))


def _gaps_s(impacts: Sequence[float], moments: Sequence[float]) -> tuple[float, ...]:
    near = (t for t in impacts if moments[0] - _SOUND_LAG_S < t < moments[-1] + _SOUND_LAG_S)
    return tuple(later - earlier for earlier, later in itertools.combinations(near, 2))


def _contact(
    close_up: CloseUp, seat: Seat, landing: Landing, t: float, attempt: Attempt
) -> Contact:
    index = close_up.index_at(t)
    return Contact(
        player=seat,
        t=t,
        uncertainty_ms=2 * landing.stop.sigma_s * 1000,
        frame=close_up.frames[index].number,
        frame_t=close_up.frames[index].t,
        pile=landing.pile,
        outline=close_up.outline(index, seat, landing.at),
        ring=close_up.ring(landing.pile),
        with_card=attempt.with_card,
        card=attempt.card,
    )
