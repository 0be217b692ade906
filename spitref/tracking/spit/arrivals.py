"""Works out from a card's trail where it landed, when, and from whose layout."""

import math

import numpy as np

from spitref.referee.cards import Card
from spitref.referee.seats import Seat
from spitref.tracking.spit.centre import Centre
from spitref.tracking.spit.corners import look_alike
from spitref.tracking.spit.landings import Evidence, Landing, seat_of
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.trails import (
    CARRY_S,
    CLEAR_WEIGHT,
    LAYOUT_LAG_S,
    on_pile,
)
from spitref.vision.observations import likeliest

JUST_BEFORE_S = 0.6
_SAME_SPOT = 0.15
_PLAIN_ARM = 0.05
_ONE_READING = 0.9
_A_GUESS = 0.25
_SURE_WEIGHT = 1.7
_SURE_SHARE = 0.88
_LEAST_SURE_SHARE = 0.75
_SUITS_AGREE = 0.1
"""The chance that two uncertain readings mean the same suit, from which they may be one card."""


def _source(
    trail: list[Rest], t: float, free: list[Rest], arms: dict[Seat, float], suits: np.ndarray
) -> Rest | None:
    """The layout place that the card left last before `t`. `suits` sums to 1."""
    best = max(trail, key=lambda rest: rest.weight)
    left = [
        rest
        for rest in free
        if rest.last_t <= t + LAYOUT_LAG_S and rest.first_t < t
        if (rest.rested and rest.weight >= CLEAR_WEIGHT) or t - rest.last_t < JUST_BEFORE_S
        if rest.rank_votes.max() > _A_GUESS * rest.reads
    ]
    same = [rest for rest in left if rest.card == best.card] or [
        rest
        for rest in left
        if look_alike(rest.card, best.card)
        and not (rest.unmistakable and best.unmistakable)
        and -LAYOUT_LAG_S / 2 < t - rest.last_t < CARRY_S / 2
        and suits @ rest.suit_votes > _SUITS_AGREE * rest.weight
    ]
    # Where each layout has just lost a card that reads so, the arm says whose this one is.
    own = [rest for rest in same if arms[seat_of(rest)] > 4 * arms[seat_of(rest).other]]
    same = own if any(rest.clear and t - rest.last_t < CARRY_S for rest in own) else same
    last_t = max((rest.last_t for rest in same), default=0.0)
    # A glimpse of the card on its way says less than the place where it had lain.
    recent = (rest for rest in same if last_t - rest.last_t < JUST_BEFORE_S)
    return max(
        recent,
        key=lambda rest: (rest.released and rest.clear, rest.clear, rest.last_t),
        default=None,
    )


def landing_of(trail: list[Rest], in_rows: list[Rest], taken: set[Rest], centre: Centre) -> Landing:
    resting = [rest for rest in trail if on_pile(rest, centre)]
    best = max(resting or trail, key=lambda r: (r.two_corners, not r.buried, r.weight))
    # A card that was covered at once may first lie still in view long after it landed.
    there = (
        r
        for r in trail
        if r is best
        or (r.clear and r in resting and not _misread_beneath(r, best))
        or (r.weight >= CLEAR_WEIGHT and _just_before(r, best) and not _misread_beneath(r, best))
        or (r.weight >= _ONE_READING and _peeps_out(best, r))
    )
    first = min(there, key=lambda rest: rest.first_t) if resting else trail[-1]
    weight = sum(rest.weight for rest in trail)
    ranks, suits = sum(r.rank_votes for r in trail), sum(r.suit_votes for r in trail)
    assert isinstance(ranks, np.ndarray) and isinstance(suits, np.ndarray)
    arriving = [s for r in (trail[0], first) for s in r.stays if s.first_t < first.first_t + 0.08]
    arms = {seat: sum(stay.weight * stay.arms[seat] for stay in arriving) for seat in Seat}
    free = [rest for rest in in_rows if rest not in taken]
    source = _source(trail, first.first_t, free, arms, suits / weight)
    doubtful = source and not (source.two_corners and source.card == best.card)
    if source and doubtful and arms[seat_of(source)] < max(arms.values()) / 4:
        source = None
    earliest = min(first.first.absent_t, first.first_t)
    if source:
        # A lone corner may have come out from under the next card well after it landed.
        peeps = not best.two_corners and first.first_t - source.last_t < CARRY_S
        earliest = max(-math.inf if peeps else earliest, min(source.last_t, first.first_t))
        seen = [
            r for r in in_rows if r.card == source.card and 0 <= source.last_t - r.last_t < CARRY_S
        ]
        # A long stay in the layout must not drown what the pile itself shows.
        scale = min(1.0, max(weight / 2, 2.0) / sum(rest.weight for rest in seen))
        for rest in seen:
            ranks, suits = ranks + scale * rest.rank_votes, suits + scale * rest.suit_votes
            weight += scale * rest.weight
    if not best.unmistakable:
        suits = _without_taken(likeliest(ranks, suits), suits, first.first_t, in_rows)
    vouched = weight >= _SURE_WEIGHT and (best.clear or (source is not None and source.clear))
    landing = Landing(
        card=likeliest(ranks, suits),
        evidence=Evidence.GLIMPSED,
        earliest=earliest,
        latest=first.first_t if resting else first.last_t + 0.3,
        pile=centre.pile_at(best.centre if resting else first.centre),
        player=max(Seat, key=lambda seat: arms[seat]) if any(arms.values()) else None,
        rank_p=ranks / weight,
        rest=best,
        places=resting,
        source=source,
        last_t=_last_seen(best, resting) if resting else max(rest.last_t for rest in trail),
        peeps=not best.released
        and any(r.released and r.clear and r.first_t > best.last_t for r in resting),
        rank_sure=bool(vouched and _stands_out(ranks, weight)),
        suit_sure=bool(weight >= 2 * _SURE_WEIGHT and suits.max() >= 0.97 * weight),
    )
    # A card last seen long ago may be the twin of this one, so then a lone arm decides.
    lone_arm = min(arms.values()) == 0 and max(first.first.arms.values()) > _PLAIN_ARM
    if source and (
        landing.player is None
        or ((source.rested or source.clear) and (landing.left_layout or not lone_arm))
    ):
        landing.player = seat_of(source)
    return landing


def _last_seen(best: Rest, resting: list[Rest]) -> float:
    """On the pile. A corner that peeps out long afterwards, in a new place, is another card's."""
    last_t = best.last_t
    for rest in resting:
        if rest.first_t < last_t + JUST_BEFORE_S or rest.top_times or rest.lies_as(best):
            last_t = max(last_t, rest.last_t)
    return last_t


def _without_taken(card: Card, suits: np.ndarray, t: float, in_rows: list[Rest]) -> np.ndarray:
    """A card exists once: if it lay in a layout throughout, a suit read less often is right."""
    in_layout = any(
        rest.card == card
        and rest.whole_since < t - LAYOUT_LAG_S
        and rest.whole_t > t + LAYOUT_LAG_S
        for rest in in_rows
    )
    if not in_layout or np.sort(suits)[-2] < _SUITS_AGREE * suits.sum():
        return suits
    return np.where(suits == suits.max(), 0, suits)


def _stands_out(votes: np.ndarray, weight: float) -> bool:
    """Half-hidden readings spread their doubt thinly, which matters less than a true rival."""
    second, best = np.sort(votes)[-2:]
    return bool(best >= _SURE_SHARE * (best + second) and best >= _LEAST_SURE_SHARE * weight)


def _misread_beneath(corner: Rest, best: Rest) -> bool:
    """Whether an older card's corner, once covered, was read as the card that came whole later."""
    laid = best.came_whole and best.came_on_top and not corner.lies_as(best)
    older = not corner.brought or all(stay.replaces for stay in corner.stays)
    return laid and older and all(stay.came_covered for stay in corner.stays)


def _just_before(glimpse: Rest, rest: Rest) -> bool:
    near = math.dist(glimpse.centre, rest.centre) < _SAME_SPOT
    return near and rest.first_t - glimpse.first_t < CARRY_S / 2


def _peeps_out(rest: Rest, glimpse: Rest) -> bool:
    """Whether the card was glimpsed in its place, covered, and has only now come to light."""
    apart = math.dist(glimpse.centre, rest.centre)
    if rest.two_corners:
        return rest.first_t - glimpse.first_t < CARRY_S and glimpse.lies_as(rest)
    return apart < _SAME_SPOT
