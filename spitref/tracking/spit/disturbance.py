"""Whether a hand left a pile as it found it, which tells a slap from tidying."""

import math

from spitref.tracking.spit.centre import PILE_REACH
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.trails import CLEAR_WEIGHT

_SHOWS_AGAIN_S = 0.6
_JUST_BEFORE_S = 0.3


def lies_as_before(top: Rest, rests: list[Rest], start_t: float, end_t: float) -> bool | None:
    """For a hand that was on the pile between the two times; None if that is not plain."""
    before = [stay for stay in top.stays if stay.first_t < start_t]
    as_before = [
        any(stay.lies_as(old) for old in before)
        for rest in rests
        if rest.card == top.card
        for stay in rest.stays
        if stay.last_t > end_t and stay.first_t < end_t + _SHOWS_AGAIN_S and stay.reads > 1
    ]
    if not any(as_before):
        return False if as_before else None
    # Squaring a pile may leave its top card where it was, and hide the corners beneath.
    squared = any(
        stay.first_t < start_t - _JUST_BEFORE_S < stay.last_t <= end_t
        for rest in rests
        if rest.released and math.dist(rest.centre, top.centre) < PILE_REACH
        for stay in rest.stays
        if stay.gone_t and stay.plain and stay.weight > CLEAR_WEIGHT
    )
    return True if all(as_before) and not squared else None
