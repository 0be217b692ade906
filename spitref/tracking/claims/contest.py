"""Which claims a clip is about, where there is no game to say who was out."""

from collections.abc import Sequence

from spitref.referee.seats import Seat
from spitref.tracking.claims.detector import Claim

_LEAST_ODDS = -2.0
"""Of the likeliest claim. Below this the clip holds none."""
_PLAIN_ODDS = 1.0
_AS_LIKELY = 1.0
_SAME_CONTEST_S = 2.0
_RACE_S = 0.6
"""A doubtful claim counts only this near to the rival's."""
_GONE_S = 0.15


def contest(claims: Sequence[Claim]) -> dict[Seat, Claim]:
    """At most one for each player. `claims` are in time order."""

    def merit(claim: Claim) -> float:
        """A claim that is raced is the one that was filmed."""
        rivals = (c for c in claims if c.player is not claim.player)
        return claim.odds + max([0, *(c.odds for c in rivals if abs(c.t - claim.t) < _RACE_S)])

    best = max(claims, key=merit, default=None)
    if best is None or best.odds < _LEAST_ODDS:
        return {}
    near = [
        claim
        for claim in claims
        if abs(claim.t - best.t) <= (_SAME_CONTEST_S if claim.odds > 0 else _RACE_S)
        and (claim.odds > _LEAST_ODDS or claim.end_t > best.t - _GONE_S)
    ]
    own = {seat: [claim for claim in near if claim.player is seat] for seat in Seat}
    return {seat: _first(each) for seat, each in own.items() if each}


def _first(own: Sequence[Claim]) -> Claim:
    """Later ones gather the pile. But a hand that waited over it claims it when it comes down."""
    least = min(_PLAIN_ODDS, max(claim.odds for claim in own) - _AS_LIKELY)
    first = next(claim for claim in own if claim.odds >= least)
    unbroken = (c for c in own if c.pile is first.pile and first.t <= c.t <= first.end_t)
    return max(
        (c for c in unbroken if c.t - first.t < _RACE_S or not c.dragged),
        key=lambda claim: claim.odds,
    )
