"""Finds the cards that were lifted off a pile again, or only hovered over it."""

from dataclasses import dataclass

from spitref.tracking.spit.landings import CARRY_S, Evidence, Landing
from spitref.tracking.spit.rests import Rest

_SHOWS_AGAIN_S = 0.3


@dataclass(frozen=True)
class Lifted:
    landing: Landing
    t: float

    @property
    def had_landed(self) -> bool:
        """A card that the hand never let go of was not played."""
        return self.landing.rest is not None and self.landing.rest.released


def lifted_of(landings: list[Landing], in_rows: list[Rest]) -> list[Lifted]:
    """`landings` are those seen on the piles, in time order."""
    return [
        Lifted(landing, landing.last_t + 0.1)
        for landing in landings
        if landing.evidence is Evidence.SEEN
        and (_went_elsewhere(landing, landings, in_rows) or _uncovered(landing, landings))
    ]


def _went_elsewhere(landing: Landing, landings: list[Landing], in_rows: list[Rest]) -> bool:
    next_t = min(
        (o.latest for o in landings if o.pile is landing.pile and o.latest > landing.latest),
        default=float("inf"),
    )
    # A card that was covered by the next one is still there; what showed is its twin.
    if landing.rest is None or (landing.rest.released and next_t < landing.last_t + 0.4):
        return False
    places = [rest.first_t for rest in in_rows if rest.card == landing.card and rest.rested]
    places += [o.latest for o in landings if o.card == landing.card and o.pile is not landing.pile]
    return any(0 < t - landing.last_t < CARRY_S for t in places)


def _uncovered(landing: Landing, landings: list[Landing]) -> bool:
    """Whether an older card shows again where this one lay."""
    rest = landing.rest
    if rest is None or rest.gone_t is None:
        return False
    older = [o.rest for o in landings if o.pile is landing.pile and o.latest < landing.earliest]
    return any(
        stay.last_t > landing.last_t + _SHOWS_AGAIN_S
        and stay.first_t < landing.latest
        and stay.reads > 2
        and (rest.hides(stay.xy) or _nothing_came(landing, landings, stay.last_t))
        for below in older[-1:]
        if below
        for stay in below.stays
    )


def _nothing_came(landing: Landing, landings: list[Landing], until_t: float) -> bool:
    """The card has gone, and no later one explains it; only a hand that never let go can have
    taken it unseen, since a released card that vanishes may lie under an unreadable one."""
    if landing.rest is None or landing.rest.released:
        return False
    later = (o.earliest for o in landings if o.pile is landing.pile and o.latest > landing.latest)
    gone_t = landing.rest.gone_t or until_t
    return min(*later, until_t, until_t) > gone_t + _SHOWS_AGAIN_S
