"""Works out which cards may have landed on the centre piles, whose they were, and when."""

import math
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.tracking.spit.centre import PILE_REACH, Centre
from spitref.tracking.spit.rests import Rest, look_alike
from spitref.tracking.spit.stays import likeliest
from spitref.tracking.spit.trails import (
    CARRY_S,
    CLEAR_WEIGHT,
    FLIGHT_REACH,
    LAYOUT_LAG_S,
    on_pile,
    trails_of,
    without_ghosts,
)

_JUST_BEFORE_S = 0.6
_SAME_SPOT = 0.15
_ONE_READING = 0.9
_SURE_WEIGHT = 1.7
_SURE_SHARE = 0.88
_LEAST_SURE_SHARE = 0.75
_SUITS_AGREE = 0.1
"""The chance that two uncertain readings mean the same suit, from which they may be one card."""


class Evidence(IntEnum):
    """Why a card is thought to have landed, from the weakest reason to the strongest."""

    BURIED = 0
    """It was last seen long ago, and may lie under a stack or be held in the hand."""
    GLIMPSED = 1
    """It was read for a moment, or poorly, by a pile."""
    MISSING = 2
    """It has just left a layout and is nowhere else."""
    CARRIED = 3
    """It has just left a layout and was glimpsed by a pile."""
    RESTED = 4
    """One of its corners lay still on the pile."""
    SEEN = 5
    """It lay whole on the pile, or came from a layout and was plainly read there."""
    TOLD = 6
    """A person says so."""


@dataclass(eq=False, kw_only=True)
class Landing:
    """A card that landed, or may have, between `earliest` and `latest`."""

    card: Card | None
    evidence: Evidence
    earliest: float
    latest: float
    pile: Pile | None = None
    player: Seat | None = None
    rank_p: np.ndarray | None = None
    rest: Rest | None = None
    """Its best-seen place on the pile."""
    source: Rest | None = None
    """The place in a layout where it was last seen."""
    last_t: float = 0.0
    t: float = 0.0
    elsewhere: bool = False
    """The same card was plainly seen in another place."""
    flip: bool = False
    from_reserve: bool = False
    rank_sure: bool = False
    suit_sure: bool = False
    doubt: str | None = None

    @classmethod
    def unknown(cls, player: Seat, pile: Pile, earliest: float, latest: float) -> "Landing":
        """A card that must have landed, though nothing says which."""
        return cls(
            card=None,
            evidence=Evidence.BURIED,
            earliest=earliest,
            latest=latest,
            t=latest,
            pile=pile,
            player=player,
        )

    @property
    def let_go(self) -> bool:
        return self.rest is None or self.rest.released

    @property
    def left_layout(self) -> bool:
        """Whether it was seen in a layout just before."""
        if self.source is None:
            return False
        return self.latest - (self.source.gone_t or self.latest) <= CARRY_S


def seat_of(rest: Rest) -> Seat:
    return Seat.TOP if rest.centre[1] < 0 else Seat.BOTTOM


def landings_of(rests: list[Rest], centre: Centre, now: float) -> list[Landing]:
    """Every candidate: those seen on a pile, and those that could explain a jump in one."""
    in_rows = [rest for rest in rests if not centre.holds(rest.centre) and rest.weight > 0.6]
    by_rank: dict[int, list[Rest]] = defaultdict(list)
    for rest in in_rows:
        by_rank[rest.card.rank].append(rest)
    by_piles = [
        without_ghosts(rest, by_rank[rest.card.rank]) if rest.two_corners else rest
        for rest in rests
        if centre.holds(rest.centre) and centre.nearest(rest.centre)[1] < FLIGHT_REACH
    ]
    by_piles.sort(key=lambda rest: rest.first_t)
    taken: set[Rest] = set()
    landings = []
    trails = trails_of(by_piles, in_rows, centre)
    # A card that came to rest has the first claim on its place in the layout.
    for trail in sorted(trails, key=lambda t: not any(on_pile(rest, centre) for rest in t)):
        landing = _landing(trail, by_rank[trail[0].card.rank], taken, centre)
        landing.evidence = _evidence(landing, by_piles, centre)
        if landing.source:
            taken.add(landing.source)
        landings.append(landing)
        landings += _look_alikes(trail, landing, centre)
    whole = [each for each in landings if each.rest and each.rest.two_corners]
    for landing in landings:
        if landing.card and not (landing in whole and landing.evidence is Evidence.SEEN):
            landing.elsewhere = _is_elsewhere(landing, whole, by_rank[landing.card.rank])
            if landing.elsewhere and landing.rest and landing.rest.released:
                landing.evidence = min(landing.evidence, Evidence.GLIMPSED)
    return landings + _missing(in_rows, landings, now)


def _is_elsewhere(landing: Landing, whole: list[Landing], in_rows: list[Rest]) -> bool:
    """Whether a card that showed one corner at most was plainly in another place."""
    # Back in a layout since an earlier landing, it had been taken off that pile.
    since_t = landing.source.first_t if landing.source and landing.source.released else -math.inf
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


def _source(
    trail: list[Rest], t: float, in_rows: list[Rest], taken: set[Rest], suits: np.ndarray
) -> Rest | None:
    """The layout place that the card left last before `t`. `suits` sums to 1."""
    card = max(trail, key=lambda rest: rest.weight).card
    left = [
        rest
        for rest in in_rows
        if rest.last_t <= t + LAYOUT_LAG_S and rest.first_t < t and rest not in taken
        if (rest.rested and rest.weight >= CLEAR_WEIGHT) or t - rest.last_t < _JUST_BEFORE_S
    ]
    same = [rest for rest in left if rest.card == card] or [
        rest
        for rest in left
        if look_alike(rest.card, card)
        and -LAYOUT_LAG_S / 2 < t - rest.last_t < CARRY_S / 2
        and suits @ rest.suit_votes > _SUITS_AGREE * rest.weight
    ]
    last_t = max((rest.last_t for rest in same), default=0.0)
    # A glimpse of the card on its way says less than the place where it had lain.
    recent = (rest for rest in same if last_t - rest.last_t < _JUST_BEFORE_S)
    return max(
        recent,
        key=lambda rest: (rest.released and rest.clear, rest.clear, rest.last_t),
        default=None,
    )


def _landing(trail: list[Rest], in_rows: list[Rest], taken: set[Rest], centre: Centre) -> Landing:
    resting = [rest for rest in trail if on_pile(rest, centre)]
    best = max(resting or trail, key=lambda rest: (rest.two_corners, rest.weight))
    # A card that was covered at once may first lie still in view long after it landed.
    there = (
        r
        for r in trail
        if r is best
        or (r.clear and r in resting)
        or (r.weight >= CLEAR_WEIGHT and _just_before(r, best))
        or (r.weight >= _ONE_READING and _peeps_out(best, r))
    )
    first = min(there, key=lambda rest: rest.first_t) if resting else trail[-1]
    weight = sum(rest.weight for rest in trail)
    ranks, suits = sum(r.rank_votes for r in trail), sum(r.suit_votes for r in trail)
    assert isinstance(ranks, np.ndarray) and isinstance(suits, np.ndarray)
    arriving = [s for r in (trail[0], first) for s in r.stays if s.first_t < first.first_t + 0.08]
    arms = {seat: sum(stay.weight * stay.arms[seat] for stay in arriving) for seat in Seat}
    source = _source(trail, first.first_t, in_rows, taken, suits / weight)
    doubtful = source and not (source.two_corners and source.card == best.card)
    if source and doubtful and arms[seat_of(source)] < max(arms.values()) / 4:
        source = None
    earliest = min(first.first.absent_t, first.first_t)
    if source:
        # A lone corner may have come out from under the next card well after it landed.
        peeps = not best.two_corners and first.first_t - source.last_t < CARRY_S
        earliest = max(-math.inf if peeps else earliest, min(source.last_t, first.first_t))
        seen = [
            r for r in in_rows if r.card == source.card and 0 <= source.last_t - r.last_t < CARRY_S
        ]
        # A long stay in the layout must not drown what the pile itself shows.
        scale = min(1.0, max(weight / 2, 2.0) / sum(rest.weight for rest in seen))
        for rest in seen:
            ranks, suits = ranks + scale * rest.rank_votes, suits + scale * rest.suit_votes
            weight += scale * rest.weight
    vouched = weight >= _SURE_WEIGHT and (best.clear or (source is not None and source.clear))
    landing = Landing(
        card=likeliest(ranks, suits),
        evidence=Evidence.GLIMPSED,
        earliest=earliest,
        latest=first.first_t if resting else first.last_t + 0.3,
        pile=centre.nearest(best.centre if resting else first.centre)[0],
        player=max(Seat, key=lambda seat: arms[seat]) if any(arms.values()) else None,
        rank_p=ranks / weight,
        rest=best,
        source=source,
        last_t=max(rest.last_t for rest in trail),
        rank_sure=bool(vouched and _stands_out(ranks, weight)),
        suit_sure=bool(weight >= 2 * _SURE_WEIGHT and suits.max() >= 0.97 * weight),
    )
    # A card last seen long ago may be the twin of this one, so then a lone arm decides.
    lone_arm = min(arms.values()) == 0 < max(arms.values())
    if source and (
        landing.player is None
        or ((source.rested or source.clear) and (landing.left_layout or not lone_arm))
    ):
        landing.player = seat_of(source)
    return landing


def _stands_out(votes: np.ndarray, weight: float) -> bool:
    """Half-hidden readings spread their doubt thinly, which matters less than a true rival."""
    second, best = np.sort(votes)[-2:]
    return bool(best >= _SURE_SHARE * (best + second) and best >= _LEAST_SURE_SHARE * weight)


def _just_before(glimpse: Rest, rest: Rest) -> bool:
    near = math.dist(glimpse.centre, rest.centre) < _SAME_SPOT
    return near and rest.first_t - glimpse.first_t < CARRY_S / 2


def _peeps_out(rest: Rest, glimpse: Rest) -> bool:
    """Whether the card was glimpsed in its place, covered, and has only now come to light."""
    apart = math.dist(glimpse.centre, rest.centre)
    if rest.two_corners:
        return rest.first_t - glimpse.first_t < CARRY_S and glimpse.lies_as(rest)
    return apart < _SAME_SPOT


def _evidence(landing: Landing, by_piles: list[Rest], centre: Centre) -> Evidence:
    rest = landing.rest
    if rest is None or not on_pile(rest, centre):
        return Evidence.CARRIED if landing.left_layout else Evidence.GLIMPSED
    if rest.two_corners and rest.weight >= CLEAR_WEIGHT:
        return Evidence.SEEN
    others = [
        r for r in by_piles if r is not rest and math.dist(r.centre, rest.centre) < PILE_REACH
    ]
    if (source := landing.source) and landing.left_layout:
        prompt = landing.latest - source.last_t < _JUST_BEFORE_S
        if source.clear and rest.weight >= CLEAR_WEIGHT and prompt:
            return Evidence.SEEN
    elif _is_ghost(rest, others):
        return Evidence.GLIMPSED
    # Glare or a worn corner may leave a card on top with one index, and then no other is whole.
    alone = not any(r.first_t < rest.first_t + 0.6 < r.whole_t + 0.3 for r in others)
    on_top = rest.released and rest.clear and rest.last_t - rest.first_t > 0.4
    return Evidence.SEEN if alone and on_top else Evidence.RESTED


def _is_ghost(rest: Rest, others: list[Rest]) -> bool:
    """Whether a card that no layout showed may be a misread corner of another."""
    return (
        all(stay.replaces for stay in rest.stays)
        or not rest.brought
        or rest.rank_votes.max() < 0.55 * rest.reads
        or any(rest.is_corner_of(other) for other in others)
    )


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
        if on_pile(rest, centre) and rest.first_t > landing.latest + 0.25
    ]


def _missing(in_rows: list[Rest], landings: list[Landing], now: float) -> list[Landing]:
    last: dict[Card, Rest] = {}
    weights: dict[Card, float] = {}
    for rest in sorted(in_rows, key=lambda rest: rest.last_t + _JUST_BEFORE_S * rest.clear):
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
            source and source.card == card and abs(source.last_t - rest.last_t) < _JUST_BEFORE_S
            for source in played
        )
        if carried or rest.last_t >= now or weights[card] < CLEAR_WEIGHT:
            continue
        for evidence, latest in (
            (Evidence.MISSING, (rest.gone_t or now) + CARRY_S / 2),
            (Evidence.BURIED, math.inf),
        ):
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
