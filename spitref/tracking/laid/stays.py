"""Joins a card's rests at one place into a stay, which outlasts nudges and being covered."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spitref.referee.cards import DECK, Card
from spitref.tracking.laid.rests import STEADY_S, Rest
from spitref.vision.observations import Point

NUDGE = 0.55
"""Piles are never nearer than a card's width, so a card that moves less is at the same place."""
_NAMED = 0.6
_LONGEST = 5
_ABOUT_AS_SURE = 0.85
_SETTLING_S = 0.3
_FREE_S, _LONG_FREE_S = 0.25, 1.0
_CUT_OFF_S = 1.5
"""A hand out of view may hold a card at the picture's edge, but not still for this long."""


@dataclass(frozen=True, eq=False)
class Stay:
    card: Card
    rests: list[Rest]
    """In order."""

    @cached_property
    def centre(self) -> Point:
        return self.longest[0].centre

    @cached_property
    def longest(self) -> list[Rest]:
        return sorted(self.rests, key=lambda rest: -rest.still_s)[:_LONGEST]

    @cached_property
    def landing(self) -> Rest:
        """The first rest in which it is plain and has stopped, or all but stopped."""
        surest = max(rest.confidence for rest in self.rests)
        plain = [rest for rest in self.rests if rest.confidence >= _ABOUT_AS_SURE * surest]
        soon = [rest for rest in plain if rest.first_t < plain[0].first_t + _SETTLING_S]
        return next((rest for rest in soon if rest.still_s >= STEADY_S), soon[-1])

    @cached_property
    def first_t(self) -> float:
        return self.rests[0].first_t

    @cached_property
    def last_t(self) -> float:
        return max(rest.last_t for rest in self.rests)

    @cached_property
    def whole_t(self) -> float:
        return max(rest.whole_t for rest in self.rests)

    @cached_property
    def votes(self) -> float:
        return sum(float(rest.votes[DECK.index(self.card)]) for rest in self.rests)

    @cached_property
    def confidence(self) -> float:
        """Of its best reading, less the share of the votes that went to other cards."""
        cast = sum(float(rest.votes.sum()) for rest in self.rests)
        return max(rest.confidence for rest in self.rests) * self.votes / cast

    @cached_property
    def on_top(self) -> float:
        return max(rest.on_top for rest in self.rests)

    @cached_property
    def lay_free(self) -> bool:
        """Whether it was plainly out of every hand. The mask loses a hand now and then."""
        free = np.array([rest.free_s for rest in self.rests if rest.still_s >= STEADY_S] or [0])
        touched_s = sum(rest.touched_s for rest in self.rests)
        return bool(
            free.max() >= _LONG_FREE_S
            or free.sum() >= max(_FREE_S, touched_s)
            or any(r.still_s >= _CUT_OFF_S and r.touched_s < r.still_s / 5 for r in self.rests)
        )


def stays_of(rests: Iterable[Rest]) -> list[Stay]:
    """In the order in which they began."""
    places: dict[Card, list[list[Rest]]] = defaultdict(list)
    named = (rest for rest in rests if rest.confidence >= _NAMED)
    for rest in sorted(named, key=lambda rest: (rest.still_s, rest.first_t), reverse=True):
        groups = places[rest.card]
        near = (group for group in groups if math.dist(group[0].centre, rest.centre) < NUDGE)
        if group := next(near, None):
            group.append(rest)
        else:
            groups.append([rest])
    stays = [
        Stay(card, part)
        for card, groups in places.items()
        for group in groups
        for part in _between_absences(group, groups)
    ]
    return sorted(stays, key=lambda stay: stay.first_t)


def _between_absences(group: list[Rest], places: list[list[Rest]]) -> Iterator[list[Rest]]:
    """Splits where the place was seen bare, or the card came to lie elsewhere."""
    elsewhere = [r for other in places if other is not group for r in other if r.free_s > _FREE_S]
    part: list[Rest] = []
    last_t, gone_t = -math.inf, math.inf
    for rest in sorted(group, key=lambda rest: rest.first_t):
        moved = any(last_t < other.first_t and other.last_t < rest.first_t for other in elsewhere)
        # The mask may take a thing for bare table, but no card is put back exactly as it lay.
        gone = last_t < gone_t < rest.first_t and not any(old.lies_as(rest) for old in part[-3:])
        if part and (moved or gone):
            yield part
            part, gone_t = [], math.inf
        part.append(rest)
        last_t = max(last_t, rest.last_t)
        gone_t = rest.gone_t if rest.still_s >= STEADY_S else gone_t
    yield part
