"""Gives the verdict on two slaps, a card against a slap, or two cards."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from spitref.media.frames.frame import Frame, Sound
from spitref.referee.seats import Seat
from spitref.vision.hands import HandFinder
from spitref.vision.slaps.close_up import CloseUp, Spots
from spitref.vision.slaps.landings import Landing, time_card, time_slap
from spitref.vision.slaps.rests import Rest, find_rest, hidden_rest
from spitref.vision.slaps.sound import excerpt, waveform
from spitref.vision.slaps.underneath import hand_underneath
from spitref.vision.slaps.verdict import Contact, Verdict
from spitref.vision.slaps.weighing import SIGMAS, weigh

_LANDED_BY_S = 0.45
"""A hand that hovers over a pile has come down this long after both hands are there."""
_SETTLE_S = 0.06
_HEARD_AROUND_S = 0.5


@dataclass(frozen=True)
class Attempt:
    """What a player is known to have done, and roughly when: to within 0.2 s."""

    about_t: float
    with_card: bool


def judge_slaps(
    frames: Sequence[Frame],
    to_table: np.ndarray,
    spots: Spots,
    finder: HandFinder,
    sounds: Sequence[Sound] = (),
) -> Verdict | None:
    """Who slapped first in about 1.5 s of frames; None if nobody slapped.

    `to_table` is the homography from frame pixels to card lengths, with the top seat at negative
    y, and `spots` are the middles of the centre piles there.
    """
    return judge_finish(frames, to_table, spots, finder, {}, sounds)


def judge_finish(
    frames: Sequence[Frame],
    to_table: np.ndarray,
    spots: Spots,
    finder: HandFinder,
    attempts: Mapping[Seat, Attempt],
    sounds: Sequence[Sound] = (),
) -> Verdict | None:
    """As `judge_slaps`, where a player in `attempts` may have put a card down instead."""
    if not frames:
        return None
    close_up = CloseUp(frames, to_table, spots, finder)
    carrying = [seat for seat, attempt in attempts.items() if attempt.with_card]
    hints = {seat: attempt.about_t for seat, attempt in attempts.items()}
    rests = {
        seat: rest
        for seat in Seat
        if seat not in carrying and (rest := find_rest(close_up, seat, hints.get(seat)))
    }
    if len(rests) == 1 and not carrying:
        [(seat, rest)] = rests.items()
        if hidden := hidden_rest(close_up, seat.other, rest):
            rests[seat.other] = hidden
    timed = _time_slaps(close_up, rests) | {
        seat: time_card(close_up, seat, hints[seat]) for seat in carrying
    }
    landings = {seat: landing for seat, landing in timed.items() if landing}
    if not landings:
        return None

    moments = {seat: landing.stop.t for seat, landing in landings.items()}
    heard = excerpt(
        sounds, min(moments.values()) - _HEARD_AROUND_S, max(moments.values()) + _HEARD_AROUND_S
    )
    wave = waveform(heard) if heard else None
    zoom = close_up.zoom([landing.pile for landing in landings.values()])
    if len(landings) == 1:
        [(seat, landing)] = landings.items()
        contact = _contact(close_up, seat, landing, moments[seat], seat in carrying)
        deed = "put a card down" if seat in carrying else "slapped"
        return Verdict(seat, None, None, f"Only the {seat} player {deed}.", (contact,), zoom, wave)

    call = weigh(
        {seat: landing.stop for seat, landing in landings.items()},
        None if carrying else _underneath(close_up, rests, landings),
        wave.impacts if wave and not carrying else (),
    )
    leader = call.first or min(Seat, key=moments.__getitem__)
    # The contacts shown must agree with the call, which knows more than the paths alone.
    start = (sum(moments.values()) - call.margin_s) / 2
    contacts = tuple(
        _contact(close_up, seat, landings[seat], t, seat in carrying)
        for seat, t in ((leader, start), (leader.other, start + call.margin_s))
    )
    margin_ms, uncertainty_ms = round(call.margin_s * 1000), math.ceil(call.uncertainty_s * 1000)
    return Verdict(call.first, margin_ms, uncertainty_ms, call.reason, contacts, zoom, wave)


def _time_slaps(close_up: CloseUp, rests: Mapping[Seat, Rest]) -> dict[Seat, Landing | None]:
    if not rests:
        return {}
    both_there = close_up.times[max(rest.start for rest in rests.values())]
    until = close_up.index_at(both_there + _LANDED_BY_S)
    return {
        seat: time_slap(close_up, seat, rest, min(until, rest.end)) for seat, rest in rests.items()
    }


def _underneath(
    close_up: CloseUp, rests: Mapping[Seat, Rest], landings: Mapping[Seat, Landing]
) -> Seat | None:
    both_down = close_up.index_at(max(landing.stop.t for landing in landings.values()) + _SETTLE_S)
    together = all(
        close_up.times[both_down] <= close_up.times[r.end] + _SETTLE_S for r in rests.values()
    )
    if not together or landings[Seat.TOP].pile is not landings[Seat.BOTTOM].pile:
        return None
    return hand_underneath(close_up, both_down, {seat: rest.at for seat, rest in rests.items()})


def _contact(close_up: CloseUp, seat: Seat, landing: Landing, t: float, with_card: bool) -> Contact:
    index = close_up.index_at(t)
    return Contact(
        seat,
        t,
        SIGMAS * landing.stop.sigma_s * 1000,
        close_up.frames[index].number,
        close_up.frames[index].t,
        landing.pile,
        close_up.outline(index, seat, landing.at),
        with_card,
    )
