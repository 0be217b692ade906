"""Decides which stays began with a card being laid down."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spitref.tracking.cards import coincidence
from spitref.tracking.laid.rests import STEADY_S
from spitref.tracking.laid.stays import NUDGE, Stay

_LEAST_CONFIDENCE = 0.8
_LEAST_VOTES = 1.2
"""More than one reading of one corner."""
_ON_TOP = 0.4
_SAME_PILE_S = 3.0
_ONE_MOVE_S = 1.0
_SAME_SHIFT = 0.25
_COINCIDES = 0.6
_MUCH_SURER = 4.0
_BEYOND_DOUBT = 0.95
_AT_ONCE_S = 0.1
"""Nobody deals this fast."""


@dataclass(frozen=True)
class Landing:
    t: float
    stay: Stay


def lying(stays: Sequence[Stay]) -> list[Stay]:
    """Those in which a card that is plainly read lay on the table, in order."""
    plain = [s for s in stays if _is_plain(s)]
    plain = [s for s in plain if not any(_is_misreading_of(s, other) for other in plain)]
    found = [stay for stay in plain if stay.lay_free]
    # In fast play a hand never leaves the pile, so a pile vouches for the cards that end on it.
    waiting = [s for s in plain if not s.lay_free and s.on_top > _ON_TOP and _ends_here(s, stays)]
    waiting = [s for s in waiting if s.longest[0].still_s >= STEADY_S or _soon_covered(s, plain)]
    for pile in found:
        joining = [stay for stay in waiting if _on_pile(stay, pile)]
        found += [stay for stay in joining if not _passed_over(stay, found)]
        waiting = [stay for stay in waiting if stay not in joining]
    return sorted(found, key=lambda stay: stay.first_t)


def unsure(on_table: Sequence[Stay], stays: Sequence[Stay]) -> list[Stay]:
    """Those in which a card lay in full view, and was not read well enough to count."""
    found: list[Stay] = []
    for stay in sorted(stays, key=lambda stay: -stay.votes):
        if (
            stay.lay_free
            and stay.on_top > _ON_TOP
            and not any(
                math.dist(stay.centre, other.centre) < NUDGE and _meet(stay, other, 0)
                for other in (*on_table, *found)
            )
        ):
            found.append(stay)
    return found


def landings(on_table: Sequence[Stay], stays: Sequence[Stay]) -> list[Landing]:
    """Each time that one of the cards `on_table` came to a new place, in order."""
    found = []
    for stay in on_table:
        carried = any(_follows(stay, other) for other in stays)
        dates = [
            rest.since_t
            for rest in stay.rests
            if rest.since_t is not None and rest.first_t <= stay.landing.first_t
        ]
        if (
            stay.on_top > _ON_TOP
            and (carried or (-math.inf not in dates and not _uncovered(stay, on_table, stays)))
            and not _shifted_with_others(stay, on_table)
        ):
            t, since_t = stay.landing.first_t, stay.landing.since_t
            found.append(Landing(since_t if since_t and 0 < since_t < t else t, stay))
    return sorted(found, key=lambda landing: landing.t)


def _is_plain(stay: Stay) -> bool:
    return stay.confidence >= _LEAST_CONFIDENCE and stay.votes >= _LEAST_VOTES


def _is_misreading_of(stay: Stay, other: Stay) -> bool:
    """Whether both are one card, and `other` may well have it right."""
    if (
        not _meet(stay, other, _ONE_MOVE_S / 2)
        or other.card == stay.card
        or math.dist(stay.centre, other.centre) > NUDGE
        or all(
            coincidence(a.best, b.best) < _COINCIDES for a in stay.longest for b in other.longest
        )
    ):
        return False
    if abs(stay.landing.first_t - other.landing.first_t) < _AT_ONCE_S and _meet(stay, other, 0):
        return other.votes > stay.votes / 2
    if other.landing.first_t <= stay.first_t and other.whole_t > stay.last_t:
        return other.votes > stay.votes * (1 if stay.whole_t < 0 else _MUCH_SURER)
    doubtful = stay.card.rank == other.card.rank or stay.confidence < _BEYOND_DOUBT
    return doubtful and stay.whole_t < 0 and other.votes > _MUCH_SURER * stay.votes


def _meet(one: Stay, other: Stay, within_s: float) -> bool:
    return one.first_t - within_s <= other.last_t and other.first_t - within_s <= one.last_t


def _follows(stay: Stay, earlier: Stay) -> bool:
    """Whether the card came here straight from `earlier`."""
    return (
        earlier is not stay
        and 0 < stay.first_t - earlier.last_t < _ONE_MOVE_S
        and earlier.card == stay.card
    )


def _ends_here(stay: Stay, stays: Sequence[Stay]) -> bool:
    return not any(
        other.card == stay.card
        and _is_plain(other)
        and other.on_top > _ON_TOP
        and any(0 < rest.first_t - stay.last_t < _ONE_MOVE_S for rest in other.rests)
        for other in stays
    )


def _soon_covered(stay: Stay, stays: Sequence[Stay]) -> bool:
    """Whether the next card came before this one could be seen to stop. Swept cards never stop."""
    return any(
        other is not stay
        and _AT_ONCE_S < other.landing.first_t - stay.first_t < _ONE_MOVE_S
        and math.dist(other.centre, stay.centre) < NUDGE
        for other in stays
    )


def _on_pile(stay: Stay, pile: Stay) -> bool:
    return math.dist(stay.rests[-1].centre, pile.centre) < NUDGE and _meet(stay, pile, _SAME_PILE_S)


def _passed_over(stay: Stay, on_table: Sequence[Stay]) -> bool:
    """Whether a card that was there before shows whole again, so that this one did not stay."""
    return any(
        math.dist(under.centre, stay.centre) < NUDGE
        and under.landing.first_t < stay.first_t
        and under.whole_t > stay.last_t
        for under in on_table
    ) and all(rest.free_s < STEADY_S for rest in stay.rests)


def _uncovered(stay: Stay, on_table: Sequence[Stay], stays: Sequence[Stay]) -> bool:
    """Whether it showed as the card above it was taken away, with no bare place in between."""
    return any(
        above.first_t < stay.first_t
        and math.dist(above.centre, stay.centre) < NUDGE
        and abs(above.last_t - stay.first_t) < 2 * _ONE_MOVE_S
        and not any(above.last_t < rest.gone_t < stay.first_t for rest in above.rests)
        and any(
            later.card == above.card
            and _is_plain(later)
            and above.last_t < later.first_t < stay.first_t + 2 * _ONE_MOVE_S
            for later in stays
        )
        for above in on_table
    )


def _shifted_with_others(stay: Stay, on_table: Sequence[Stay]) -> bool:
    """Whether a whole pile was pushed along, or the camera jumped."""

    def shift(now: Stay) -> np.ndarray | None:
        before = [
            s for s in on_table if 0 < now.first_t - s.last_t < _SAME_PILE_S and s.card == now.card
        ]
        return np.subtract(now.centre, before[-1].centre) if before else None

    return (own := shift(stay)) is not None and any(
        other.card != stay.card
        and abs(other.first_t - stay.first_t) < _ONE_MOVE_S / 2
        and (theirs := shift(other)) is not None
        and math.dist(own, theirs) < _SAME_SHIFT
        for other in on_table
    )
