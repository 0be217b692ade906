"""What an episode tells the search. Frames are correlated, so evidence saturates."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from spitref.referee.cards import SUITS, Card
from spitref.referee.seats import Pile, Seat
from spitref.tracking.cards import Detection
from spitref.tracking.sightings import Look, Point

_LOOK_S = 1 / 15
"""Evidence is counted in looks of this length, whatever the camera's rate."""
_ENOUGH = 60.0
"""Nats: about a second of a card in plain view."""
_LET_GO_S = 0.3
_CARD_RADIUS = 0.42
_UNTOUCHED = 0.03
"""The share of a card that the mask may put under an arm though none is there."""


@dataclass(frozen=True)
class Showing:
    """One card as it showed during one episode."""

    rank_p: tuple[float, ...]
    suit_p: tuple[float, ...]
    seen: float
    """How long and how plainly it was on top: 0 for not at all, about 4 at most."""
    legible: float
    """From 0 to 1: how long and how surely it was read, on top or not."""
    released: float
    """From 0 to 1: how long it lay with no hand on it."""
    off_pile: float
    """Card lengths from the middle of the pile."""

    def says(self, card: Card) -> tuple[float, float]:
        """The probability of that rank, and of that very card."""
        rank_p = self.rank_p[card.rank - 1]
        return rank_p, rank_p * self.suit_p[SUITS.index(card.suit)]


@dataclass(frozen=True)
class Hand:
    """What one player's arm did as an episode began. All but `carried` run from 0 to 1."""

    nearness: float
    advance: float
    """How much further it had just come; negative if it was leaving."""
    share: float
    carried: float
    """Card lengths that the card moved away from this player once it had been seen."""
    fresh: tuple[float, ...]
    """The depth of each visit that began since the last episode at this pile."""
    side: float
    """How much of a side pile it had just covered."""
    opposite: float
    """How far the opponent reached over the other pile meanwhile."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Episode:
    """One that has learnt more is a new object, so what was worked out for the old is dropped."""

    pile: Pile
    t: float
    """When this card first seemed to be on top."""
    landed_t: float
    """When it would have landed."""
    after_t: float
    """When the card before it was last seen on top."""
    unseen_s: float
    """How much of the time between was not filmed; infinite if the pile was face up at first."""
    card: Showing | None
    """None if the pile is in view and nothing on top can be read."""
    stale: bool
    """The card was already there when the episode before began."""
    unread_s: float
    others: tuple[Showing, ...]
    """Cards that also seemed to be on top at times."""
    glimpses: tuple[Showing, ...]
    """New cards that never did, from just before and just after."""
    hands: Mapping[Seat, Hand]


class Tally:
    """Adds up one card's detections."""

    def __init__(self) -> None:
        self.released_s = 0.0
        self._nats = self._legible = self._weight = 0.0
        self._rank_p, self._suit_p = np.zeros(13), np.zeros(4)
        self._centre: Point = (0.0, 0.0)
        self._showing: Showing | None = None

    def add(self, card: Detection, log_odds: float, look: Look, step_s: float) -> bool:
        """Whether that told anything new."""
        released = self.released_s < _LET_GO_S and log_odds > 0
        released = released and look.cover.hidden(card.centre, _CARD_RADIUS) <= _UNTOUCHED
        if not released and (self._nats >= _ENOUGH or (log_odds < 0 and self._legible >= 4)):
            return False
        looks, nats = step_s / _LOOK_S, math.log1p(math.exp(log_odds))
        sureness = card.corners[0].presence * float(card.rank_p.max())
        weight = looks * sureness * (nats + 0.1)
        self.released_s += step_s * released
        self._nats += looks * nats
        self._legible += looks * sureness**4
        self._weight += weight
        self._rank_p += weight * card.rank_p
        self._suit_p += weight * card.suit_p
        self._centre, self._showing = card.centre, None
        return True

    def showing(self, spot: Point) -> Showing:
        if self._showing is None:
            self._showing = Showing(
                rank_p=tuple((self._rank_p / self._weight).round(3).tolist()),
                suit_p=tuple((self._suit_p / self._weight).round(3).tolist()),
                seen=round(math.log1p(min(self._nats, _ENOUGH)), 1),
                legible=round(1 - math.exp(-min(self._legible, 4) / 1.5), 1),
                released=round(min(1.0, self.released_s / _LET_GO_S), 1),
                off_pile=round(math.dist(self._centre, spot), 1),
            )
        return self._showing
