"""Finds the cards that were lifted off a pile again, or only hovered over it."""

import math
from dataclasses import dataclass, replace

from spitref.referee.spit.rules import Rules, fits
from spitref.tracking.spit.arms import Arms
from spitref.tracking.spit.centre import ASIDE, SQUARELY, Centre
from spitref.tracking.spit.landings import Evidence, Landing, seat_of
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.stays import Stay
from spitref.tracking.spit.trails import CARRY_S

_LAIN_S = 0.9
"""A card held in the air does not keep its place for this long."""
_RACE_S = 0.4
"""The loser of a race lands within this of the winner."""
TOUCHED_S = 0.22
"""A card that keeps still for this long in the middle of a pile has touched it."""
_LIFTING_S = 0.1
_COVERING_S = 0.3
"""The card that covers another is read within this of the other's vanishing."""


@dataclass(frozen=True)
class Lifted:
    landing: Landing
    t: float
    seen_again: bool
    """Whether it was then seen in a layout, or landing anew."""
    off_centre: float
    """Card lengths from the pile's middle."""

    @property
    def had_landed(self) -> bool:
        """A card that only paused over the pile was not played."""
        rest = self.landing.rest
        if rest is None:
            return False
        lain_s = rest.last_t - rest.first_t
        if self.off_centre < SQUARELY and lain_s >= TOUCHED_S:
            return True
        let_go = rest.released and self.off_centre < ASIDE
        if let_go and rest.unmistakable and lain_s >= TOUCHED_S:
            return True
        return rest.two_corners and (let_go or lain_s >= _LAIN_S)


def lifted_of(
    landings: list[Landing], in_rows: list[Rest], centre: Centre, rules: Rules
) -> list[Lifted]:
    """`landings` are those seen on the piles, in time order."""
    lifted: list[Lifted] = []
    for at, landing in enumerate(landings):
        if landing.evidence is not Evidence.SEEN or landing.rest is None or landing.peeps:
            continue
        gone = [each.landing for each in lifted]
        beneath = [o for o in landings[:at] if o.pile is landing.pile and o not in gone]
        below = beneath[-1] if beneath else None
        above = next((o for o in landings[at + 1 :] if o.pile is landing.pile), None)
        if below and (t := _uncovered_t(below, landing)):
            lifted.append(_lifted(landing, centre, t, seen_again=False))
            continue
        away_s = _seen_elsewhere(landing, landings[at + 1 :], in_rows) - landing.last_t
        covered = above is not None and above.latest < _gone_t(landing) + _COVERING_S
        if covered:
            # What showed elsewhere is its twin, unless play went on as if it had left.
            left = _ignored(landing, below, above, rules) or not landing.rest.released
            went = left and away_s < (math.inf if landing.rest.released else CARRY_S)
            went |= bool(below and above and _raced_off(landing, below, above, rules))
        else:
            went = below is not None and (away_s < CARRY_S or _shows_again(below, landing))
        # A card that has vanished from over one that lies whole again has gone back.
        lying = [o for o in landings if o.pile is landing.pile and o is not landing and o.let_go]
        over_t = max(landing.latest, landing.last_t - _COVERING_S / 2) - 0.01
        under = (o.rest.whole_t for o in lying if o.rest and o.latest <= over_t)
        after = (o.earliest for o in lying if o.latest > over_t)
        open_until = min([max(under, default=-math.inf), *after])
        if not (landing.rest.released and (covered or landing.last_t - landing.latest > CARRY_S)):
            went |= open_until > _gone_t(landing) + _COVERING_S * (1 + landing.rest.released)
        aside = centre.distance(landing.rest.centre) > ASIDE and not landing.rest.released
        if went or (aside and (landing.elsewhere or not covered) and _gone_t(landing) < math.inf):
            lifted.append(_lifted(landing, centre, landing.last_t, seen_again=away_s < CARRY_S))
    return lifted


def touched_and_lifted(spares: list[Landing], seen: list[Landing], centre: Centre) -> list[Lifted]:
    """Cards that lay under their hand, showing one corner, and left the top card as it was."""
    lifted = []
    for spare in spares:
        rest = spare.rest
        if rest is None or rest.released or not rest.plain or spare.evidence is not Evidence.RESTED:
            continue
        there = [each for each in seen if each.pile is spare.pile and each.rest]
        # One hand brings one card at a time.
        own = (each for each in there if each.player is spare.player)
        if rest.buried or any(abs(each.latest - spare.latest) < TOUCHED_S for each in own):
            continue
        below = next((each for each in reversed(there) if each.latest < spare.latest), None)
        if below and (spare.elsewhere or _shows_again(below, spare)):
            lifted.append(
                _lifted(replace(spare, last_t=rest.last_t), centre, rest.last_t, seen_again=True)
            )
    return [each for each in lifted if each.had_landed]


def name_taker(lifted: Lifted, arms: Arms) -> None:
    """In a race both arms are over the card as it lands, but only its owner's takes it back."""
    landing = lifted.landing
    if landing.pile and not landing.left_layout:
        takers = {v.player for v in arms.over(landing.pile, lifted.t - _COVERING_S, lifted.t)}
        landing.player = takers.pop() if len(takers) == 1 else landing.player


def restore_winner(lifted: Lifted, landings: list[Landing], arms: Arms) -> None:
    """Put back in its place the winner of a race, first seen with the loser's card or after it."""
    loser, pile = lifted.landing, lifted.landing.pile
    if pile is None or loser.player is None:
        return
    there = [each for each in landings if each.pile is pile and each is not loser]
    last_t = lifted.t - _LIFTING_S
    uncovered = (each for each in there if -0.01 < each.latest - last_t < _COVERING_S)
    # One hand brings one card at a time.
    beside = (
        each
        for each in there
        if abs(each.latest - loser.latest) < TOUCHED_S / 2
        if each.player is loser.player
        if not (each.left_layout and each.source and each.source.clear)
    )
    shown = next(uncovered, None) or next(beside, None)
    if shown is None or (shown.player is loser.player.other and _brought(shown, arms)):
        return
    if shown.source and shown.source.last_t > loser.latest:
        return
    for visit in arms.over(pile, loser.latest - _RACE_S, loser.latest):
        idle = not any(visit.overlaps(e.earliest, e.latest) for e in there if e is not shown)
        if idle and visit.player is not loser.player:
            shown.player, shown.earliest = visit.player, visit.start_t
            shown.latest = min(visit.end_t, loser.latest - 0.01)


def _brought(landing: Landing, arms: Arms) -> bool:
    assert landing.pile
    visits = arms.over(landing.pile, landing.latest - _COVERING_S, landing.latest)
    return any(visit.player is landing.player for visit in visits)


def _lifted(landing: Landing, centre: Centre, last_t: float, *, seen_again: bool) -> Lifted:
    off_centre = centre.distance(landing.rest.centre) if landing.rest else math.inf
    return Lifted(landing, last_t + _LIFTING_S, seen_again, off_centre)


def _gone_t(landing: Landing) -> float:
    return (landing.rest.gone_t if landing.rest else None) or math.inf


def _seen_elsewhere(landing: Landing, later: list[Landing], in_rows: list[Rest]) -> float:
    """When the card was next seen in a layout, or landing again."""
    times = [r.first_t for r in in_rows if r.card == landing.card and r.rested and r.clear]
    times += [
        other.latest
        for other in later
        if other.card == landing.card
        and (other.left_layout or other.pile is not landing.pile or not landing.let_go)
    ]
    return min((t for t in times if t > landing.last_t), default=math.inf)


def _ignored(landing: Landing, below: Landing | None, above: Landing | None, rules: Rules) -> bool:
    """Whether the next card goes on the one below this, and not on this."""
    if not (landing.card and below and below.card and above and above.card):
        return False
    return fits(above.card, below.card, rules) and not fits(above.card, landing.card, rules)


def _raced_off(landing: Landing, below: Landing, above: Landing, rules: Rules) -> bool:
    """Whether the next card to show is the opponent's, which had beaten this one to the pile."""
    if not (landing.player and above.rest and _ignored(landing, below, above, rules)):
        return False
    return (
        0 < above.latest - landing.last_t < _COVERING_S
        and landing.last_t - landing.latest < _LAIN_S
        and above.rest.first.arms[landing.player.other] == 0
        and (above.source is None or seat_of(above.source) is not landing.player)
        and (above.source is None or above.source.last_t < landing.latest)
        and _gone_t(landing) < above.latest + _COVERING_S
    )


def _shows_again(below: Landing, landing: Landing) -> bool:
    """Whether the card has vanished and the one beneath is to be seen in its place."""
    if landing.rest is None or below.rest is None:
        return False
    if any(_on_top_again(stay, landing) for stay in below.rest.stays):
        return True
    again = (rest for rest in below.places if rest.came_whole and rest.came_on_top)
    if any(abs(rest.first_t - _gone_t(landing)) < _COVERING_S for rest in again):
        return True
    tops = (t for rest in below.places for t in rest.top_times)
    if not landing.rest.released and sum(0 <= t - _gone_t(landing) < CARRY_S / 2 for t in tops) > 1:
        return True
    showing = [stay for stay in below.rest.stays if stay.last_t > _gone_t(landing) + 0.1]
    showing = [stay for stay in showing if stay.weight > 2]
    return any(
        landing.earliest - _COVERING_S < left_t <= landing.latest and back_t > landing.last_t
        for stay in showing
        for left_t, back_t in stay.absences
    ) or any(stay.plain and 0 < stay.first_t - landing.last_t < _COVERING_S for stay in showing)


def _uncovered_t(below: Landing, landing: Landing) -> float | None:
    """When the card went, if a corner of some other card is still taken for one of its own."""
    if not (below.rest and landing.rest and landing.rest.two_corners):
        return None
    t = landing.rest.whole_t
    if landing.last_t < t + _LAIN_S or any(top_t > t + 0.1 for top_t in landing.rest.top_times):
        return None
    shows = (stay for stay in below.rest.stays if 0 < stay.first_t - t < _COVERING_S)
    return t if any(stay.unmistakable for stay in shows) else None


def _on_top_again(stay: Stay, landing: Landing) -> bool:
    """Whether a corner that the card overlapped lay free once it had vanished."""
    covered = any(landing.earliest <= t <= landing.last_t for t in stay.covered_times)
    free = [t for t in stay.top_times if 0 < t - landing.last_t < CARRY_S / 2]
    return covered and len(free) > 1 and _gone_t(landing) < free[-1]
