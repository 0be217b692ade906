"""Tells flips from plays: a flip comes from the reserve, and need not fit."""

import math
from collections.abc import Callable, Mapping

from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules, fits
from spitref.tracking.spit.arms import Arms, Visit
from spitref.tracking.spit.landings import Evidence, Landing

_FROM_RESERVE_S = 1.3
"""The longest that a hand takes from the reserve to the pile."""
_STRAIGHT_S = 0.35
"""Too short for a hand to go from the reserve to its player's other cards, and on to a pile."""
_RETREAT_S = 0.5
"""A hand that has just flipped may pass over its reserve on the way back."""
TOGETHER_S = 1.2
"""Both players flip within this."""
_ANSWER_S = 2.0
"""Even a player who was caught out has flipped by then."""
_STUCK_S = 1.2
"""Players take at least this long to agree that they are stuck."""


def mark_flips(
    landings: list[Landing],
    arms: Arms,
    rules: Rules,
    holds_cards: Callable[[Seat, float], bool],
    *,
    joined: bool,
    reserves_seen: bool,
) -> None:
    """`landings` are in time order."""
    owners: dict[Pile, Seat] = {}
    tops: dict[Pile | None, Landing] = {}
    unfit: set[Landing] = set()
    fitting: set[Landing] = set()
    for landing in landings:
        below, pile = _laid_on(landing, tops), landing.pile
        if below and landing.card and below.card:
            (fitting if fits(landing.card, below.card, rules) else unfit).add(landing)
        if landing.evidence is not Evidence.TOLD:
            if _plainly_from_layout(landing, fitting=landing not in unfit):
                continue
            if visit := _reserve_visit(landing, landings, arms, holds_cards):
                landing.from_reserve, landing.player = True, visit.player
                landing.straight_from_reserve = _came_straight(landing, visit)
                if landing.straight_from_reserve and _glimpsed_on_its_way(landing, visit):
                    landing.source = None
            mine = pile is not None and owners.get(pile, landing.player) is landing.player
            landing.flip = (below is None and not joined) or (landing.from_reserve and mine)
        if landing.flip and pile and landing.player and not owners:
            owners = {pile: landing.player, pile.other: landing.player.other}
    for landing in landings:
        if landing.evidence is Evidence.TOLD or landing.pile is None:
            continue
        if not landing.flip and not landing.left_layout:
            _flip_by_timing(landing, landings, fitting, unfit, reserves_seen)
        if landing.flip:
            landing.player = owners.get(landing.pile, landing.player)


def mark_faint_reserve_plays(
    landings: list[Landing], arms: Arms, holds_cards: Callable[[Seat, float], bool]
) -> None:
    """Among the cards that only the chain vouches for. They must not count as layout cards."""
    for landing in landings:
        faint = landing.evidence is Evidence.RESTED and not (landing.flip or landing.source)
        if faint and not landing.from_reserve:
            visit = _reserve_visit(landing, landings, arms, holds_cards)
            if visit and _came_straight(landing, visit):
                landing.from_reserve, landing.doubt = True, "the card was hardly seen"


def blame_the_reserve(plays: list[Landing], arms: Arms) -> None:
    """These are one card more than their player had: mark the likeliest to be a reserve card."""
    suspects = {
        landing: landing.latest - visit.end_t
        for landing in plays
        if landing.evidence is not Evidence.TOLD and not (landing.source and landing.source.clear)
        for visit in arms.reserve_visits
        if visit.player is landing.player and 0 < landing.latest - visit.end_t < _FROM_RESERVE_S / 2
    }
    if landing := min(suspects, key=suspects.__getitem__, default=None):
        landing.source, landing.from_reserve, landing.straight_from_reserve = None, True, True
        landing.doubt = "only the count of the cards says so"


def is_answered(flip: Landing, landings: list[Landing]) -> bool:
    """Whether a flip on the other pile came with this one, and is not a nearer one's partner."""
    flips = [landing for landing in landings if landing.flip]
    own = [each.latest for each in flips if each.pile is flip.pile]
    return any(
        abs(other.latest - flip.latest) <= min(TOGETHER_S, *(abs(other.latest - t) for t in own))
        for other in flips
        if other.pile is not flip.pile
    )


def unmark_reserve_plays(
    landings: list[Landing], arms: Arms, rules: Rules, reserves_seen_t: Mapping[Pile, float]
) -> None:
    """A reserve card that fits, and that the opponent's reserve never answers, was a play."""
    tops: dict[Pile | None, Landing] = {}
    flips = [landing for landing in landings if landing.flip]
    for landing in landings:
        below = _laid_on(landing, tops)
        if not (landing.flip and landing.pile):
            continue
        late = (o for o in flips if 0 < o.latest - landing.latest < _ANSWER_S)
        unanswered = not is_answered(landing, flips) and all(
            other.pile is landing.pile or is_answered(other, flips) for other in late
        )
        could_answer = reserves_seen_t.get(landing.pile.other, 0) > landing.latest + _ANSWER_S
        if unanswered and could_answer:
            both_reached = any(
                visit.player is not landing.player and 0 < landing.latest - visit.end_t < 0.5
                for visit in arms.reserve_visits
            )
            if landing.from_reserve and not both_reached and landing.card and below and below.card:
                landing.flip = not fits(landing.card, below.card, rules)
            if landing.flip:
                landing.doubt = "the opponent's flip may have been missed"


def _came_straight(landing: Landing, visit: Visit) -> bool:
    return 0 < landing.latest - visit.end_t < _STRAIGHT_S


def _glimpsed_on_its_way(landing: Landing, visit: Visit) -> bool:
    """Whether it was read over the layout only in passing, after the hand had left the reserve."""
    source = landing.source
    return source is not None and not source.rested and source.first_t >= visit.end_t


def _laid_on(landing: Landing, tops: dict[Pile | None, Landing]) -> Landing | None:
    """The pile's top card until now. One that only came to light under it does not replace it."""
    top = tops.get(landing.pile)
    peeps = landing.rest and not landing.rest.came_on_top
    if not (top and peeps and landing.earliest <= top.latest):
        tops[landing.pile] = landing
    return top


def _plainly_from_layout(landing: Landing, *, fitting: bool) -> bool:
    """A look-alike that left the layout a while ago may be in the hand, or under a stack."""
    source, rest = landing.source, landing.rest
    if not (source and source.two_corners):
        return False
    same = rest is None or rest.card == source.card
    just_left = landing.left_layout and landing.latest - source.last_t < _FROM_RESERVE_S / 2
    return just_left or (same and fitting)


def _reserve_visit(
    landing: Landing,
    landings: list[Landing],
    arms: Arms,
    holds_cards: Callable[[Seat, float], bool],
) -> Visit | None:
    """That of a hand which has just been to a reserve, and has put down nothing since."""
    assert landing.pile
    for visit in reversed(arms.reserve_visits):
        if not visit.overlaps(landing.earliest - _FROM_RESERVE_S, landing.latest):
            continue
        there = arms.over(landing.pile, landing.earliest, landing.latest + _STRAIGHT_S)
        if visit.player not in ([landing.player] if landing.player else [v.player for v in there]):
            continue
        # With no card in the hand and none gone from the layout, there is nowhere else to get one.
        nowhere_else = landing.source is None and not holds_cards(visit.player, landing.latest)
        straight = _came_straight(landing, visit)
        retreat_s = _RETREAT_S / 2 if nowhere_else and straight else _RETREAT_S
        if not any(
            other.player is visit.player
            and other.from_reserve
            and visit.start_t - retreat_s < other.latest <= landing.latest
            and not (straight and _went_again(other, visit, arms))
            for other in landings
        ):
            return visit
    return None


def _went_again(flip: Landing, visit: Visit, arms: Arms) -> bool:
    """Whether the hand had left the pile too long before for this to be its way back."""
    there = arms.over(flip.pile, flip.earliest, flip.latest) if flip.pile else []
    left_t = max((each.end_t for each in there if each.player is visit.player), default=math.inf)
    return visit.start_t - left_t > _RETREAT_S / 2


def _flip_by_timing(
    landing: Landing,
    landings: list[Landing],
    fitting: set[Landing],
    unfit: set[Landing],
    reserves_seen: bool,
) -> None:
    """For a reserve that is held in the hand, or whose touch was missed."""
    beside = [
        o for o in landings if o is not landing and abs(o.latest - landing.latest) < TOGETHER_S
    ]
    partners = [o for o in beside if o.pile is not landing.pile and not o.left_layout]
    own = (other for other in landings if other.flip and other.pile is landing.pile)
    waiting = any(partner.flip and not is_answered(partner, landings) for partner in partners)
    if not waiting and any(abs(other.latest - landing.latest) < 2 * TOGETHER_S for other in own):
        return
    if any(partner.flip and partner.player is not landing.player for partner in partners):
        paired = [partner for partner in partners if abs(partner.latest - landing.latest) < 0.5]
        # Two flips seldom both fit, so then the untouched reserve is believed.
        both_fit = reserves_seen and all(p in fitting for p in (landing, *paired))
        landing.flip = landing in unfit or (bool(paired) and not both_fit)
        return
    start_t = min(other.latest for other in (landing, *partners))
    if reserves_seen or any(0 < start_t - other.latest < _STUCK_S for other in landings):
        return
    pair = [landing, *(p for p in partners if p.player is not landing.player)]
    if len(pair) > 1 and any(each in unfit for each in pair):
        for each in pair[:2]:
            each.flip = True
    elif landing in unfit:
        landing.flip, landing.doubt = True, "the card may have come from the reserve or the hand"
