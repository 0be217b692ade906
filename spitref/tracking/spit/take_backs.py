"""Finds the cards that were lifted off a pile again, or only hovered over it."""

import math
from dataclasses import dataclass

from spitref.referee.spit.rules import Rules, fits
from spitref.tracking.spit.landings import Evidence, Landing
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.trails import CARRY_S

_LAIN_S = 0.9
"""A card held in the air does not keep its place for this long."""
_COVERING_S = 0.3
"""The card that covers another is read within this of the other's vanishing."""


@dataclass(frozen=True)
class Lifted:
    landing: Landing
    t: float
    seen_again: bool
    """Whether it was then seen in a layout, or landing anew."""

    @property
    def had_landed(self) -> bool:
        """A card that only paused over the pile was not played."""
        rest = self.landing.rest
        if rest is None or not rest.two_corners:
            return False
        return rest.released or rest.last_t - rest.first_t >= _LAIN_S


def lifted_of(landings: list[Landing], in_rows: list[Rest], rules: Rules) -> list[Lifted]:
    """`landings` are those seen on the piles, in time order."""
    lifted: list[Lifted] = []
    for at, landing in enumerate(landings):
        if landing.evidence is not Evidence.SEEN or landing.rest is None:
            continue
        gone = [each.landing for each in lifted]
        beneath = [o for o in landings[:at] if o.pile is landing.pile and o not in gone]
        below = beneath[-1] if beneath else None
        above = next((o for o in landings[at + 1 :] if o.pile is landing.pile), None)
        away_s = _seen_elsewhere(landing, landings[at + 1 :], in_rows) - landing.last_t
        covered = above is not None and above.latest < _gone_t(landing) + _COVERING_S
        if covered:
            # What showed elsewhere is its twin, unless play went on as if it had left.
            left = _ignored(landing, below, above, rules) or not landing.rest.released
            went = left and away_s < (math.inf if landing.rest.released else CARRY_S)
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
        if went:
            lifted.append(Lifted(landing, landing.last_t + 0.1, seen_again=away_s < CARRY_S))
    return lifted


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


def _shows_again(below: Landing, landing: Landing) -> bool:
    """Whether the card has vanished and the one beneath is to be seen in its place."""
    if landing.rest is None or below.rest is None:
        return False
    showing = [stay for stay in below.rest.stays if stay.last_t > _gone_t(landing) + 0.1]
    return any(
        landing.earliest - _COVERING_S < left_t <= landing.latest and back_t > landing.last_t
        for stay in showing
        if stay.weight > 2
        for left_t, back_t in stay.absences
    )
