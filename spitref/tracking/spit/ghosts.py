"""Parts a card from the corners of other cards that were misread as it, before or after."""

import math
from dataclasses import replace

from spitref.tracking.spit.corners import SAME_CARD
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.stays import Stay
from spitref.tracking.spit.trails import CARRY_S, CLEAR_WEIGHT, Trail

_ONE_PLAY_S = 0.25
_COVERED_WITHIN_S = 0.4


def without_ghosts(rest: Rest, in_rows: list[Rest]) -> Rest:
    """What was read while the card lay whole in a layout was another card, misread."""
    return _until_it_went_back(_since_it_left(rest, in_rows), in_rows)


def _until_it_went_back(rest: Rest, in_rows: list[Rest]) -> Rest:
    lying = (r for r in in_rows if r.card == rest.card and r.two_corners)
    if not any(0 < r.first_t - rest.whole_t < CARRY_S / 2 for r in lying):
        return rest
    own = [stay for stay in rest.stays if stay.first_t <= rest.whole_t or not stay.buried]
    return rest if len(own) == len(rest.stays) else Rest(own)


def _since_it_left(rest: Rest, in_rows: list[Rest]) -> Rest:
    lying = (r for r in in_rows if r.card == rest.card and r.first_t < rest.first_t)
    left_t = max((r.whole_t for r in lying if r.whole_t < rest.whole_t), default=-math.inf)
    early = [stay for stay in rest.stays if stay.first_t <= left_t]
    later = [stay for stay in rest.stays if stay.first_t > left_t]
    if not (early and later) or min(stay.first_t for stay in later) > left_t + CARRY_S / 2:
        return rest
    # A misread corner may lie just where one of the card's own then does.
    laid = min(later, key=lambda stay: stay.first_t)
    if all(stay.came_covered and stay.top_times for stay in early):
        own = (
            replace(s, first_t=laid.first_t, absent_t=laid.absent_t, arms=laid.arms) for s in early
        )
        return Rest([*own, *later])
    # A card whose suit is misread as its twin's is read well, and often.
    if (
        any(stay.plain and stay.weight > CLEAR_WEIGHT for stay in early)
        or rest.whole_since <= left_t
    ):
        return rest
    return arrived if (arrived := Rest(later)).two_corners else rest


def from_its_laying(trail: Trail, t: float, by_piles: list[Rest]) -> Trail | None:
    """Without what was read at `t`, if a card that it fits lay on top until it was plainly laid.

    The loser of a race also lies on the winner for a while, but those two never fit each other.
    """
    stays = sorted((stay for rest in trail for stay in rest.stays), key=lambda stay: stay.first_t)
    whole = [stay for rest in trail if rest.two_corners for stay in rest.stays]
    laid = next((s for s in stays if s.came_on_top and (s.unmistakable or s in whole)), None)
    if laid is None or laid.first_t < t + _ONE_PLAY_S or not any(laid.arms.values()):
        return None
    top = _top_until(laid, by_piles)
    if top is None or top.whole_t <= t or (top.card.rank - laid.card.rank) % 13 not in (1, 12):
        return None
    since_t = laid.first_t - _ONE_PLAY_S / 2
    later = ([stay for stay in rest.stays if stay.first_t > since_t] for rest in trail)
    return [Rest(own) for own in later if own]


def _top_until(laid: Stay, by_piles: list[Rest]) -> Rest | None:
    """The card that lay whole there until the corner came, and no longer."""
    t = laid.first_t
    near = [
        rest
        for rest in by_piles
        if rest.first_t < t + CARRY_S / 2 and rest.whole_t > t - _COVERED_WITHIN_S
        if rest.card != laid.card and math.dist(rest.centre, laid.centre) < 2 * SAME_CARD
    ]
    top = max((r for r in near if r.first_t < t), key=lambda rest: rest.whole_t, default=None)
    still = (rest.card for rest in near if rest.whole_t > t + _ONE_PLAY_S / 2)
    return None if top is None or top.card in still else top
