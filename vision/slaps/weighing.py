"""Weighs the hands' paths, their order on the pile and the sound into one call."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from spitref.referee.seats import Seat
from spitref.vision.slaps.stopping import Stop

SIGMAS = 2.0
"""A stated uncertainty is this many standard deviations: 19 times in 20."""
_DECISIVE_SIGMAS = 2.2
_SOUND_SIGMA_S = 0.0015
_SOUND_LAG_S = 0.15
"""How far a microphone's clock may be from the camera's. Only the gap between impacts is used."""
_DECISIVE_LOG_ODDS = 5.0


@dataclass(frozen=True)
class Call:
    first: Seat | None
    margin_s: float
    uncertainty_s: float
    reason: str


def weigh(stops: Mapping[Seat, Stop], underneath: Seat | None, impacts: Sequence[float]) -> Call:
    """Name a winner only if some evidence is decisive and none contradicts it."""
    leader = min(Seat, key=lambda seat: stops[seat].t)
    lead = stops[leader.other].t - stops[leader].t
    sigma = math.hypot(*(stop.sigma_s for stop in stops.values()))
    gap = _heard_gap(stops[leader].t, lead, sigma, impacts)
    seen_first = lead > _DECISIVE_SIGMAS * sigma
    if underneath is leader.other and seen_first:
        reason = f"The {leader} hand seems to stop first, but the {underneath} hand is underneath."
        return Call(None, lead, lead + SIGMAS * sigma, reason)

    margin, spread = (lead, sigma) if gap is None else (gap, _SOUND_SIGMA_S)
    heard = "" if gap is None else f" The two impacts were heard {gap * 1000:.0f} ms apart."
    if underneath is not None:
        if gap is None:
            margin, spread = _known_positive(lead if underneath is leader else -lead, sigma)
        also = " and stopped first" if seen_first else ", so it landed first"
        reason = f"The {underneath} hand is underneath{also}.{heard}"
        return Call(underneath, margin, SIGMAS * spread, reason)
    # Once the gap is known, the paths need only tell +gap from -gap.
    if seen_first or (gap is not None and 2 * lead * gap / sigma**2 > _DECISIVE_LOG_ODDS):
        return Call(leader, margin, SIGMAS * spread, f"The {leader} hand stopped first.{heard}")
    reason = "The hands stopped too close together to tell, and neither is plainly underneath."
    return Call(None, margin, SIGMAS * spread, reason + heard)


def _heard_gap(first_t: float, lead: float, sigma: float, impacts: Sequence[float]) -> float | None:
    """The time between the one pair of impacts that matches what was seen, if there is just one."""
    gaps = [
        later - earlier
        for earlier, later in itertools.combinations(impacts, 2)
        if abs(earlier - first_t) < _SOUND_LAG_S and abs(later - earlier - lead) < 3 * sigma
    ]
    return gaps[0] if len(gaps) == 1 else None


def _known_positive(lead: float, sigma: float) -> tuple[float, float]:
    """The mean and spread of a measured lead, once it is known to be above zero."""
    normal = NormalDist()
    pull = normal.pdf(lead / sigma) / normal.cdf(lead / sigma)
    spread = sigma * math.sqrt(1 - pull * (pull + lead / sigma))
    return lead + sigma * pull, max(spread, 0.75 * sigma)
