"""Why a card that does not fit may be no foul. Only one with no such reason is called as sure."""

import math
from statistics import median

from spitref.referee.spit.rules import fits
from spitref.tracking.spit.chain import ONE_PLAY_S, ONE_READING, Chain, Mender, one_card_apart
from spitref.tracking.spit.corners import look_alike
from spitref.tracking.spit.landings import Evidence, Landing
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.trails import CLEAR_WEIGHT, LAYOUT_LAG_S

_RACE_S = 0.8
"""A card that lands this soon after the opponent's was already on its way."""
_FLIP_S = 0.7
_LONG_HIDDEN_S = 0.75
"""Long enough for a card that no layout ever showed to be turned and played."""
_PLAIN_READING = 0.85
_PEEPS_S = 0.4
"""What comes to light this soon after a card lands is an older one, peeping out."""
_OUTLASTS_S = 0.4
"""A card that stays on top this much longer than a stray was not beneath it."""
_PEEPING_DEPTH = 4
"""Corners of this many cards may show in a messy pile."""
_UNDERNEATH = 0.3
"""Card lengths between a card and the one that it lies on. Hovering cards stay farther out."""
_LINGERING = 1.8
"""Times the usual stay of a player's hand over a pile as it lays one card."""
_A_HAND = 0.1
"""The share of a pile that a hand hides as it lays a card."""
_MOST_FOULS_ON_A_PILE = 3
"""Past this, a deck that the reader gets wrong is likelier than so much cheating."""


def raise_doubts(chain: Chain, mender: Mender) -> None:
    jumps = [at for at in range(1, len(chain)) if not mender.follows(chain[at - 1], chain[at])]
    for number, at in enumerate(jumps):
        many = "so many cards do not fit that the deck may be misread"
        doubt = many if number >= _MOST_FOULS_ON_A_PILE else doubt_of(chain, at, mender)
        if chain[at].evidence is not Evidence.TOLD:
            chain[at].doubt = chain[at].doubt or doubt


def doubt_of(chain: Chain, at: int, mender: Mender) -> str | None:
    below, landing = chain[at - 1], chain[at]
    if min(below.evidence, landing.evidence) < Evidence.SEEN:
        return "one of the two cards was hardly seen"
    if not (_plainly_there(below, mender) and _plainly_there(landing, mender)):
        return "only one corner showed, which may be another card's"
    if not (landing.let_go or (landing.rest and landing.rest.two_corners)):
        return "the card may only have hovered"
    if landing.from_reserve or _after_the_reserve(landing, mender):
        return "the card may have come from the reserve"
    if _brought_by_the_opponent(landing, mender):
        return "it may have been the other player's card"
    if _read_twice(below, landing):
        return "one card may have been read twice"
    return _doubt_of_order(chain, at, mender) or _doubt_of_view(below, landing, mender)


def _doubt_of_order(chain: Chain, at: int, mender: Mender) -> str | None:
    below, landing = chain[at - 1], chain[at]
    if at > 1 and mender.follows(chain[at - 2], landing):
        if not mender.follows(chain[at - 2], below):
            return "the card below may have been misread or taken back"
        race_s = 0 if below.player is landing.player else _RACE_S
        if landing.earliest - below.latest < race_s:
            return "both cards raced to the pile"
    if _goes_on_a_stray(chain, at, mender):
        return "a card that it fits was also seen on the pile"
    if _was_beneath(below, landing, mender):
        return "the card may have been uncovered, and not played"
    if at > 1 and _misread_between(chain[at - 2 : at + 1], mender):
        return "the card below may have been misread"
    if _misread_between(chain[at - 1 : at + 2], mender):
        return "the next card suggests that this one was misread"
    return None


def _after_the_reserve(landing: Landing, mender: Mender) -> bool:
    """A last check that does not depend on which card that visit was thought to bring."""
    return not landing.left_layout and any(
        visit.player is landing.player and 0 < landing.latest - visit.end_t < _FLIP_S
        for visit in mender.arms.reserve_visits
    )


def _brought_by_the_opponent(landing: Landing, mender: Mender) -> bool:
    """A last check that does not depend on which layout the card was followed from."""
    visits = mender.arms.over(mender.pile, landing.earliest - ONE_PLAY_S, landing.latest + 0.1)
    return bool(visits) and all(visit.player is not landing.player for visit in visits)


def _read_twice(below: Landing, landing: Landing) -> bool:
    at_once = abs(landing.latest - below.latest) < ONE_PLAY_S / 2
    if at_once and not (landing.left_layout and below.left_layout):
        return True
    if not (landing.card and below.card and look_alike(landing.card, below.card)):
        return False
    known = _followed(below) or _showed_together(below, landing)
    if landing.card != below.card and known and _followed(landing):
        return False
    brought = landing.left_layout and landing.source is not None and landing.source.clear
    alike = (
        landing.rest is not None and below.rest is not None and landing.rest.lies_like(below.rest)
    )
    return landing.card == below.card or alike or not brought


def _followed(landing: Landing) -> bool:
    """Whether this very card lay whole in a layout just before."""
    source = landing.source
    same = source is not None and source.two_corners and source.card == landing.card
    return same and landing.left_layout


def _showed_together(below: Landing, landing: Landing) -> bool:
    """Whether one lay whole on the pile while the other still lay whole in its layout."""
    if below.rest is None or landing.source is None:
        return False
    return below.rest.whole_since + LAYOUT_LAG_S < landing.source.whole_t


def _goes_on_a_stray(chain: Chain, at: int, mender: Mender) -> bool:
    """Whether it fits a card that came to lie there meanwhile, and has no place beneath it."""
    below, landing = chain[at - 1], chain[at]
    peeping = [each.card.rank for each in chain[:at] if each.card][-_PEEPING_DEPTH:]
    if landing.card is None or landing.rest is None:
        return False
    return any(
        below.earliest <= rest.first_t <= landing.latest + ONE_PLAY_S / 2
        and (rest.clear or rest.came_on_top)
        and math.dist(rest.centre, landing.rest.centre) < _UNDERNEATH
        and fits(landing.card, rest.card, mender.rules)
        and (rest.card.rank not in peeping or (rest.came_on_top and rest.brought))
        and not _outlasted(rest, below)
        for rest in mender.rests
    )


def _outlasted(stray: Rest, below: Landing) -> bool:
    """Whether the card below lay whole and on top after the stray had gone, or while it peeped."""
    if below.rest is None or not below.rest.top_times:
        return False
    since_t = stray.first_t if stray.buried else stray.last_t
    return min(below.rest.whole_t, below.rest.top_times[-1]) > since_t + _OUTLASTS_S


def _was_beneath(below: Landing, landing: Landing, mender: Mender) -> bool:
    """Whether it was read in the same place just before the card that it seems to lie on."""
    return landing.rest is not None and any(
        rest.card == landing.card
        and 0 < below.latest - rest.first_t < _RACE_S
        and rest.lies_like(landing.rest)
        for rest in mender.glimpses
    )


def _plainly_there(landing: Landing, mender: Mender) -> bool:
    rest = landing.rest
    if rest is None or rest.came_whole:
        return True
    if rest.buried:
        return False
    under = (
        o
        for o in mender.rests
        if o is not rest and o.first_t < rest.first_t + 0.1 < o.whole_t - 0.3
    )
    if any(other.first_t > landing.earliest for other in under):
        return False
    source = landing.source
    if source and source.two_corners and 0 <= landing.latest - source.last_t < _LONG_HIDDEN_S:
        votes = float(rest.rank_votes.max())
        return rest.clear or (source.card == rest.card and votes >= CLEAR_WEIGHT)
    lone = not rest.two_corners
    return lone and rest.clear and not any(rest.is_corner_of(other) for other in mender.rests)


def _misread_between(three: Chain, mender: Mender) -> bool:
    """Whether the middle card fits neither neighbour, where another rank would fit both."""
    if len(three) < 3 or mender.follows(*three[:2]) or mender.follows(*three[1:]):
        return False
    return one_card_apart(three[0], three[2])


def _doubt_of_view(below: Landing, landing: Landing, mender: Mender) -> str | None:
    since = max(mender.arms.busy_since(mender.pile, landing.latest), below.latest)
    if _fits_another_top(below, landing, since, mender):
        return "another card, which it fits, may have been on top"
    whole_t = below.rest.whole_t if below.rest else -math.inf
    tops = (t for t in (below.rest.top_times if below.rest else ()) if t < landing.earliest)
    whole_t = whole_t if whole_t == -math.inf else max([whole_t, *tops])
    since_below = [
        visit
        for visit in mender.arms.over(mender.pile, max(whole_t, below.latest), since)
        if below.latest < visit.start_t and visit.end_t < since
    ]
    if -math.inf < whole_t < since - 0.3 and (since_below or _lingered(below, mender)):
        return "a card that could not be read may lie between"
    window = max(below.earliest, since - 0.2), landing.latest
    spares = (spare for spare in mender.spares if mender.could_land(spare, *window))
    at_once = mender.came_at_once(landing)
    if any(_may_lie_between(below, spare, landing, mender, at_once) for spare in spares):
        return "another card may have been played under the hands"
    if any(
        _shows_between(below, rest, landing, since, mender, at_once) for rest in mender.glimpses
    ):
        return "a card that would fit between them also showed"
    if one_card_apart(below, landing) and any(visit.depth > _A_HAND for visit in since_below):
        return "a hand came to the pile in between"
    if one_card_apart(below, landing) and _lingered(landing, mender):
        return "the hand stayed long enough to lay two cards"
    if one_card_apart(below, landing) and mender.two_hands(landing):
        return "two hands hid the pile as the card came"
    visitors = {visit.player for visit in mender.arms.over(mender.pile, since, landing.latest)}
    blind = any(mender.holds_cards(player, since) for player in visitors)
    if one_card_apart(below, landing):
        room_s = ONE_PLAY_S if blind else _LONG_HIDDEN_S
    else:
        room_s = _LONG_HIDDEN_S if blind else 3 * _LONG_HIDDEN_S
    return "hands hid the pile just before" if landing.latest - since > room_s else None


def _fits_another_top(below: Landing, landing: Landing, since: float, mender: Mender) -> bool:
    """A last check for when the card below was not both seen whole and followed from a layout."""
    if landing.card is None or (below.rest and below.rest.came_whole and below.left_layout):
        return False
    tops = (r for r in mender.rests if r.first_t < landing.earliest and r.whole_t > since - 0.3)
    return any(fits(landing.card, rest.card, mender.rules) for rest in tops)


def _lingered(landing: Landing, mender: Mender) -> bool:
    stays_s = [v.end_t - v.start_t for visits in mender.arms.visits.values() for v in visits]
    usual_s = median(stays_s or [0.0])
    return any(
        min(visit.end_t, landing.latest) - visit.start_t > max(_LINGERING * usual_s, ONE_PLAY_S)
        for visit in mender.arms.over(mender.pile, landing.earliest, landing.latest)
    )


def _may_lie_between(
    below: Landing, spare: Landing, landing: Landing, mender: Mender, at_once: bool
) -> bool:
    """A card that is plainly missing need fit only one side, since a second may be missing too.

    Two cannot be, if the card came `at_once` with the one hand that went to the pile.
    """
    fitting = mender.follows(below, spare), mender.follows(spare, landing)
    if at_once:
        return all(fitting) and spare.left_layout
    if spare.evidence > Evidence.GLIMPSED and not spare.elsewhere:
        return any(fitting)
    return all(fitting) and (spare.left_layout or (spare.rest is not None and spare.rest.clear))


def _shows_between(
    below: Landing, rest: Rest, landing: Landing, since: float, mender: Mender, at_once: bool
) -> bool:
    """A last check that does not depend on how the card was followed."""
    start_t = min(since, below.latest + _PEEPS_S) if rest.released and rest.clear else since
    on_top = rest.top_times and rest.rank_votes.max() > _PLAIN_READING * rest.reads
    if at_once and not on_top:
        return False
    together = start_t <= rest.first_t <= landing.latest + ONE_PLAY_S
    if not (together and rest.weight >= ONE_READING and below.card and landing.card):
        return False
    return fits(rest.card, below.card, mender.rules) and fits(landing.card, rest.card, mender.rules)
