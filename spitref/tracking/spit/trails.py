"""Joins the places in which one card was seen on its way to a centre pile, and on it.

A card exists once, so a later sighting of it is the same card, unless it has plainly come anew:
then it had been taken back, or one of the two is another card misread.
"""

import math

from spitref.referee.cards import Card
from spitref.tracking.spit.centre import PILE_REACH, Centre
from spitref.tracking.spit.corners import SAME_CARD
from spitref.tracking.spit.rests import Rest

Trail = list[Rest]

CARRY_S = 2.0
"""The longest that a card usually takes from the layout to a pile."""
LAYOUT_LAG_S = 0.3
"""Layouts are read less often than piles, so a card may seem to be in both for this long."""
FLIGHT_REACH = 1.1
"""Card lengths from a pile within which a moving card may be on its way there."""
CLEAR_WEIGHT = 1.5
"""Two good readings."""
_SETTLING_S = 0.5
"""A card may still slide, or be straightened, this long after it was last seen to arrive."""


def on_pile(rest: Rest, centre: Centre) -> bool:
    pile, distance = centre.nearest(rest.centre)
    # Until a card has been let go on it, a pile's place is only a guess.
    return rest.rested and distance < (PILE_REACH if pile in centre.piles else FLIGHT_REACH)


def trails_of(by_piles: list[Rest], in_rows: list[Rest], centre: Centre) -> list[Trail]:
    trails: list[Trail] = []
    latest: dict[Card, Trail] = {}
    for rest in by_piles:
        trail = latest.get(rest.card)
        if trail and not on_pile(rest, centre) and _passes_by(rest, trail, centre):
            trails.append([rest])
            continue
        if trail is None or _comes_anew(rest, trail, by_piles, in_rows, centre):
            trail = latest[rest.card] = []
            trails.append(trail)
        trail.append(rest)
    return trails


def _landed(trail: Trail, centre: Centre) -> Rest | None:
    return next((r for r in trail if on_pile(r, centre) and r.weight >= CLEAR_WEIGHT), None)


def _passes_by(rest: Rest, trail: Trail, centre: Centre) -> bool:
    """A glimpse long after the card landed says nothing about that landing."""
    landed = _landed(trail, centre)
    return landed is not None and rest.first_t - landed.first_t > 2 * _SETTLING_S


def _comes_anew(
    rest: Rest, trail: Trail, by_piles: list[Rest], in_rows: list[Rest], centre: Centre
) -> bool:
    landed = _landed(trail, centre)
    since_s = rest.first_t - trail[-1].first_t
    if not on_pile(rest, centre):
        return landed is None and since_s > CARRY_S
    if landed and centre.pile_at(rest.centre) is not centre.pile_at(landed.centre):
        return True
    if any(
        row.card == rest.card
        and row.clear
        and (landed is not None or row.first_t > trail[0].first_t)
        and trail[0].first_t + LAYOUT_LAG_S < row.last_t < rest.first_t + LAYOUT_LAG_S
        for row in in_rows
    ):
        return True
    if landed is None and since_s > CARRY_S:
        return True
    if rest.brought and rest.unmistakable and all(each.buried for each in trail):
        peeped = (stay for each in trail for stay in each.stays)
        uncovered = any(s.lies_as(stay) for stay in peeped for s in rest.stays if s.top_times)
        if since_s > (CARRY_S if uncovered else _SETTLING_S):
            return True
    away_s = rest.first_t - max(each.gone_t or math.inf for each in trail)
    lay = any(each.released and each.weight >= CLEAR_WEIGHT for each in trail)
    long_s = 1 if any(rest.lies_as(each) for each in trail) else _SETTLING_S
    if away_s > long_s and rest.came_whole and rest.brought and not lay:
        return True
    if away_s > 1 and rest.brought and rest.unmistakable and not _was_covered(trail, by_piles):
        return True
    uncovered = any(
        rest.lies_as(each) or (not rest.two_corners and rest.lies_like(each))
        for each in trail
        if each.clear or rest.first_t - each.first_t < CARRY_S
    )
    if uncovered or since_s < _SETTLING_S or not (rest.clear and rest.brought):
        return False
    return _laid_again(rest, trail, by_piles, centre)


def _was_covered(trail: Trail, by_piles: list[Rest]) -> bool:
    """Whether a new card came as this one vanished, or since. If not, it was taken away."""
    last = max(trail, key=lambda rest: rest.last_t)
    near = [r for r in by_piles if r.top_times and math.dist(r.centre, last.centre) < PILE_REACH]
    old = {rest.card for rest in near if rest.first_t <= trail[0].first_t}
    top_t = max((t for rest in trail for t in rest.top_times), default=trail[0].first_t)
    return any(
        rest.card not in old and top_t - _SETTLING_S < rest.first_t < last.last_t + _SETTLING_S
        for rest in near
    )


def _laid_again(rest: Rest, trail: Trail, by_piles: list[Rest], centre: Centre) -> bool:
    """Whether the card was put down, as against being pushed about with its pile."""
    pile = centre.pile_at(rest.centre)
    others = [
        other
        for other in by_piles
        if other.card != rest.card and other.clear and centre.pile_at(other.centre) is pile
    ]
    old = {other.card for other in others if other.first_t < rest.first_t - _SETTLING_S}
    if any(other.card in old and abs(other.first_t - rest.first_t) < 0.3 for other in others):
        return False
    still_there = (each for each in trail if math.dist(each.centre, rest.centre) < SAME_CARD)
    if any(t > rest.first_t for each in still_there for t in each.top_times):
        return False
    if not any(each.two_corners for each in trail):
        # What went before may have been the half-covered corner of some other card.
        return True
    buried = any(trail[0].first_t < other.first_t < rest.first_t - 0.1 for other in others)
    away_s = rest.first_t - max(each.gone_t or math.inf for each in trail)
    return rest.released and (buried or away_s > 1)
