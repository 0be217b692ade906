"""Lists the cards that may have landed on the centre piles, each with its evidence."""

import math
from collections import defaultdict

from spitref.referee.cards import Card
from spitref.referee.seats import Seat
from spitref.tracking.spit.arrivals import JUST_BEFORE_S, landing_of
from spitref.tracking.spit.centre import ASIDE, PILE_REACH, Centre
from spitref.tracking.spit.ghosts import from_its_laying, without_ghosts
from spitref.tracking.spit.landings import Evidence, Landing, seat_of
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.trails import (
    CARRY_S,
    CLEAR_WEIGHT,
    FLIGHT_REACH,
    LAYOUT_LAG_S,
    Trail,
    on_pile,
    trails_of,
)

_PLAIN_READING = 0.9


def landings_of(rests: list[Rest], centre: Centre, now: float) -> list[Landing]:
    """Every candidate: those seen on a pile, and those that could explain a jump in one."""
    in_rows = [rest for rest in rests if not centre.holds(rest.centre) and rest.weight > 0.6]
    by_rank: dict[int, list[Rest]] = defaultdict(list)
    for rest in in_rows:
        by_rank[rest.card.rank].append(rest)
    by_piles = [
        without_ghosts(rest, by_rank[rest.card.rank]) if rest.two_corners else rest
        for rest in rests
        if centre.holds(rest.centre) and centre.distance(rest.centre) < FLIGHT_REACH
    ]
    by_piles.sort(key=lambda rest: rest.first_t)
    taken: set[Rest] = set()
    landings = []
    trails = trails_of(by_piles, in_rows, centre)
    # A card that came to rest has the first claim on its place in the layout.
    for trail in sorted(trails, key=lambda t: not any(on_pile(rest, centre) for rest in t)):
        alike = by_rank[trail[0].card.rank]
        landing = landing_of(trail, alike, taken, centre)
        if not _prompt(landing) and (later := from_its_laying(trail, landing.latest, by_piles)):
            trail, landing = later, landing_of(later, alike, taken, centre)
        if landing.source and _left_for_another(landing, trails, centre):
            landing = landing_of(trail, alike, taken | {landing.source}, centre)
        landing.evidence = _evidence(landing, by_piles, centre)
        if landing.source:
            taken.add(landing.source)
        landings.append(landing)
        landings += _look_alikes(trail, landing, centre)
    whole = [each for each in landings if each.rest and each.rest.two_corners]
    for landing in landings:
        if landing.card and not (landing in whole and landing.evidence is Evidence.SEEN):
            landing.elsewhere = _is_elsewhere(landing, whole, by_rank[landing.card.rank])
            if (
                landing.elsewhere
                and landing.rest
                and (landing.rest.released or landing.rest.buried)
            ):
                landing.evidence = min(landing.evidence, Evidence.GLIMPSED)
    # Cards do not change sides, so one that shows in the other layout is another, misread.
    rows = ([rest for rest in in_rows if seat_of(rest) is seat] for seat in Seat)
    return landings + [spare for row in rows for spare in _missing(row, landings, now)]


def _prompt(landing: Landing) -> bool:
    """Whether it showed on the pile just after it had left a layout."""
    source = landing.source
    return source is not None and landing.latest - source.last_t < JUST_BEFORE_S


def _left_for_another(landing: Landing, trails: list[Trail], centre: Centre) -> bool:
    """Whether its source still showed as it landed, and then a twin landed as that one went."""
    source = landing.source
    if source is None or source.whole_t < landing.latest:
        return False
    return any(
        rest.card == source.card
        and 0 < rest.first_t - source.last_t < JUST_BEFORE_S
        and rest.two_corners
        and on_pile(rest, centre)
        for trail in trails
        if landing.rest not in trail
        for rest in trail
    )


def _is_elsewhere(landing: Landing, whole: list[Landing], in_rows: list[Rest]) -> bool:
    """Whether a card that showed one corner at most was plainly in another place."""
    # Back in a layout since an earlier landing, it had been taken off that pile.
    source = landing.source
    since_t = max(source.first_t, source.whole_t) if source and source.released else -math.inf
    if landing.rest and landing.rest.unmistakable and landing.rest.first.came_on_top:
        since_t = landing.latest - CARRY_S / 2
    until_t = landing.last_t if landing.evidence is Evidence.SEEN else math.inf
    return any(
        each is not landing and each.card == landing.card and since_t < each.latest < until_t
        for each in whole
        if each.rest and each.rest.released
    ) or any(
        rest.card == landing.card
        and rest.two_corners
        and rest.first_t < until_t
        and rest.last_t > landing.latest + LAYOUT_LAG_S
        for rest in in_rows
    )


def _evidence(landing: Landing, by_piles: list[Rest], centre: Centre) -> Evidence:
    rest = landing.rest
    if rest is None or not on_pile(rest, centre):
        return Evidence.CARRIED if landing.left_layout else Evidence.GLIMPSED
    if rest.two_corners and rest.weight >= CLEAR_WEIGHT and (landing.source or not rest.buried):
        return Evidence.SEEN
    others = [
        r for r in by_piles if r is not rest and math.dist(r.centre, rest.centre) < PILE_REACH
    ]
    if (source := landing.source) and landing.left_layout:
        left = source.card == rest.card and source.whole_t < landing.latest - LAYOUT_LAG_S / 2
        believed = not rest.only_peeped or (left and rest.rank_votes.max() > 0.8 * rest.weight)
        if source.clear and rest.weight >= CLEAR_WEIGHT and _prompt(landing) and believed:
            return Evidence.SEEN
        if rest.only_peeped and not _prompt(landing) and _replaces(rest):
            return Evidence.GLIMPSED
    elif _is_ghost(rest, others):
        return Evidence.GLIMPSED
    # Glare or a worn corner may leave a card on top with one index, and then no other is whole.
    alone = not any(r.first_t < rest.first_t + 0.6 < r.whole_t + 0.3 for r in others)
    alone = alone and rest.last_t - rest.first_t > 0.4 and not rest.buried
    laid = rest.came_on_top and rest.brought and centre.distance(rest.centre) < ASIDE
    return Evidence.SEEN if rest.released and rest.clear and (alone or laid) else Evidence.RESTED


def _is_ghost(rest: Rest, others: list[Rest]) -> bool:
    """Whether a card that no layout showed may be a misread corner of another."""
    plain = rest.came_on_top and rest.clear and rest.rank_votes.max() > _PLAIN_READING * rest.reads
    if rest.brought and (rest.unmistakable or plain):
        on_top = (o for o in others if any(0 < t - rest.first_t < 0.4 for t in o.top_times))
        return any(rest.is_corner_of(other) for other in on_top)
    return (
        _replaces(rest)
        or not rest.brought
        or rest.rank_votes.max() < 0.55 * rest.reads
        or any(rest.is_corner_of(other) for other in others)
    )


def _replaces(rest: Rest) -> bool:
    """Whether it showed just where older corners had, a stray reading aside."""
    return all(stay.replaces for stay in rest.stays if stay.reads > 1 or stay is rest.stays[0])


def _look_alikes(trail: list[Rest], landing: Landing, centre: Centre) -> list[Landing]:
    """A card that seems to have moved on its pile may be its twin, with the suit misread."""
    return [
        Landing(
            card=rest.card,
            evidence=Evidence.GLIMPSED,
            earliest=rest.first.absent_t,
            latest=rest.first_t,
            pile=landing.pile,
            player=max(Seat, key=lambda seat: rest.first.arms[seat]),
            last_t=rest.last_t,
            rest=rest,
        )
        for rest in trail
        if on_pile(rest, centre) and rest.first_t > landing.latest + 0.25 and not rest.buried
    ]


def _missing(in_rows: list[Rest], landings: list[Landing], now: float) -> list[Landing]:
    last: dict[Card, Rest] = {}
    weights: dict[Card, float] = {}
    for rest in sorted(in_rows, key=lambda rest: rest.last_t + JUST_BEFORE_S * rest.clear):
        # A stray reading, long after a card has plainly left, is of some other card.
        before = last.get(rest.card)
        if before and before.clear and before.gone_t and rest.weight < CLEAR_WEIGHT:
            continue
        last[rest.card] = rest
        weights[rest.card] = weights.get(rest.card, 0) + rest.weight
    played = {
        landing.source
        for landing in landings
        if landing.left_layout or (landing.rest and landing.rest.clear)
    }
    spares = []
    for card, rest in last.items():
        # It was glimpsed on its way from the place where it had lain.
        carried = any(
            source and source.card == card and abs(source.last_t - rest.last_t) < JUST_BEFORE_S
            for source in played
        )
        if carried or rest.last_t >= now:
            continue
        windows = [
            (Evidence.MISSING, (rest.gone_t or now) + CARRY_S / 2),
            (Evidence.BURIED, math.inf),
        ]
        if weights[card] < CLEAR_WEIGHT:
            # A card that is turned up and played at once may be read only once.
            plain = rest.top_times and rest.rank_votes.max() > _PLAIN_READING
            windows = [(Evidence.BURIED, rest.last_t + JUST_BEFORE_S)] if plain else []
        for evidence, latest in windows:
            # With its place never in view again, it may only be under a resting hand.
            plainly_left = rest.gone_t is not None and rest.clear
            spares.append(
                Landing(
                    card=card,
                    evidence=evidence if plainly_left else Evidence.BURIED,
                    earliest=rest.last_t,
                    latest=latest,
                    player=seat_of(rest),
                    source=rest,
                )
            )
    return spares
