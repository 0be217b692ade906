"""Joins the corners of one card, lying in one place, so that they vote together."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from spitref.referee.cards import SUITS, Card, Suit
from spitref.tracking.sightings import CARD_WIDTH, Point
from spitref.tracking.spit.stays import SAME_PLACE, Stay, turn_between

_SAME_CARD = 0.28
"""Card lengths between two corners' estimates of their card's centre."""
_SAME_CARD_OTHER_SUIT = 0.14
_PARALLEL = math.radians(25)
_RED = (Suit.DIAMONDS, Suit.HEARTS)


def look_alike(card: Card, other: Card) -> bool:
    """Whether one may be a misreading of the other: colours hold where suits do not."""
    return card.rank == other.rank and (card.suit in _RED) == (other.suit in _RED)


def likeliest(rank_votes: np.ndarray, suit_votes: np.ndarray) -> Card:
    return Card(int(rank_votes.argmax()) + 1, SUITS[int(suit_votes.argmax())])


class Rest:
    """A card in one place, as the evidence stands just now."""

    def __init__(self, stays: list[Stay]) -> None:
        """`stays` has the best seen first."""
        self.stays = stays
        self.centre: Point = stays[0].centre
        self.rank_votes: np.ndarray = sum((s.rank_votes for s in stays[1:]), stays[0].rank_votes)
        self.suit_votes: np.ndarray = sum((s.suit_votes for s in stays[1:]), stays[0].suit_votes)
        self.card = likeliest(self.rank_votes, self.suit_votes)
        self.weight = sum(stay.weight for stay in stays)
        self.reads = sum(stay.reads for stay in stays)
        self.first = min(stays, key=lambda stay: stay.first_t)
        self.first_t = self.first.first_t
        self.last_t = max(stay.last_t for stay in stays)
        self.rested = any(stay.rested for stay in stays)
        self.released = any(stay.released for stay in stays)

    @cached_property
    def gone_t(self) -> float | None:
        """Since when it has plainly not been there."""
        last = (stay.gone_t for stay in self.stays if stay.gone_t and stay.gone_t > self.last_t)
        return min(last, default=None)

    @cached_property
    def two_corners(self) -> bool:
        settled = [stay for stay in self.stays if stay.rested]
        return any(math.dist(stay.xy, settled[0].xy) > 10 * SAME_PLACE for stay in settled[1:])

    def hides(self, xy: Point) -> bool:
        """Whether the point lies well inside this card's outline."""
        heading = self.stays[0].heading
        dx, dy = xy[0] - self.centre[0], xy[1] - self.centre[1]
        along = dx * math.cos(heading) + dy * math.sin(heading)
        across = dy * math.cos(heading) - dx * math.sin(heading)
        return abs(along) < 0.42 and abs(across) < CARD_WIDTH / 2 - 0.08


def rests_of(stays: Iterable[Stay]) -> list[Rest]:
    """In the order in which they were first seen."""
    by_rank: dict[int, list[tuple[Card, list[Stay]]]] = defaultdict(list)
    for stay in sorted((s for s in stays if not s.misread), key=lambda s: -s.weight):
        card = likeliest(stay.rank_votes, stay.suit_votes)
        for held, group in by_rank[card.rank]:
            if _one_card(stay, card, group, held):
                group.append(stay)
                break
        else:
            by_rank[card.rank].append((card, [stay]))
    rests = (Rest(group) for groups in by_rank.values() for _, group in groups)
    return sorted(rests, key=lambda rest: rest.first_t)


def _one_card(stay: Stay, card: Card, group: list[Stay], held: Card) -> bool:
    best = group[0]
    apart = math.dist(stay.centre, best.centre)
    if apart > _SAME_CARD:
        return False
    turn = turn_between(stay.heading, best.heading)
    if min(turn, math.pi - turn) > _PARALLEL:
        return False
    if card == held:
        return True
    # A card stacked on its twin comes later; a second reading of one card comes with the first.
    together = abs(stay.first_t - min(s.first_t for s in group)) < 0.4 or stay.reads < 3
    return together and look_alike(card, held) and apart < _SAME_CARD_OTHER_SUIT
