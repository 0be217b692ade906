"""What an episode tells the search. Frames are correlated, so evidence saturates."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from spitref.referee.cards import SUITS, Card
from spitref.referee.seats import Pile, Seat
from spitref.tracking.cards import Detection
from spitref.tracking.hands import Arms, Hand
from spitref.tracking.sightings import Look, Point

_LOOK_S = 1 / 15
"""Evidence is counted in looks of this length, whatever the camera's rate."""
_ENOUGH = 30.0
"""Nats: about a second of a card in plain view."""
_PLAINLY_SEEN = 3.0
_LET_GO_S = 0.2
_FIRST_LOOKS = 2
_CARD_RADIUS = 0.42
_UNTOUCHED = 0.03
"""The share of a card that the mask may put under an arm though none is there."""


@dataclass(frozen=True)
class Showing:
    """One card as it showed during one episode."""

    rank_p: tuple[float, ...]
    suit_p: tuple[float, ...]
    seen: float
    """How long and how plainly it was on top: 0 for not at all, about 3.4 at most."""
    legible: float
    """From 0 to 1: how long and how surely it was read, on top or not."""
    released: float
    """From 0 to 1: how long it lay with no hand on it."""
    touched: tuple[float, ...]
    """How near the top player's arm and the bottom one's were to it when it first showed."""
    off_pile: float
    """Card lengths from the middle of the pile."""

    @property
    def plain(self) -> float:
        """From 0 to 1: how near it came to lying by itself in full view."""
        return self.released * self.legible * min(1.0, self.seen / _PLAINLY_SEEN) ** 2

    def says(self, card: Card) -> tuple[float, float]:
        """The probability of that rank, and of that very card."""
        rank_p = self.rank_p[card.rank - 1]
        return rank_p, rank_p * self.suit_p[SUITS.index(card.suit)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Episode:
    """One that has learnt more is a new object, so what was worked out for the old is dropped."""

    pile: Pile
    t: float
    """When the card would have landed."""
    shown_t: float
    after_t: float
    """When the card before it was last seen on top."""
    unseen_s: float
    """How much of the time between was not filmed; infinite if the pile was face up at first."""
    card: Showing | None
    """None if the pile is in view and nothing on top can be read."""
    misplaced: bool
    """It first showed just where another card's index had been."""
    beneath: bool
    """It only peeped out, from under the card of the next episode."""
    stale: bool
    """It lay there already when the last top card came."""
    outlasted: bool
    """It went, and the card before it was on top again."""
    stayed: bool
    """It still showed where it lay after the next card had come."""
    suit_slip: float
    """The probability, for this deck, that it has the other suit of its colour."""
    unread_s: float
    hands: Mapping[Seat, Hand]


class Tally:
    """Adds up one card's detections."""

    def __init__(self) -> None:
        self.released_s = 0.0
        self._nats = self._legible = self._weight = 0.0
        self._rank_p, self._suit_p = np.zeros(13), np.zeros(4)
        self._touched, self._touched_looks = np.zeros(2), 0.0
        self._centre: Point = (0.0, 0.0)
        self._showing: Showing | None = None

    def add(
        self, card: Detection, log_odds: float, look: Look, step_s: float, arms: Arms
    ) -> float | None:
        """The nats that it adds for being on top; None if it tells nothing new."""
        looks, nats = step_s / _LOOK_S, math.log1p(math.exp(log_odds))
        released = self.released_s < _LET_GO_S and log_odds > 0
        released = released and look.cover.hidden(card.centre, _CARD_RADIUS) <= _UNTOUCHED
        known = self._nats >= _ENOUGH or (log_odds < -1 and self._legible >= 4)
        if (
            known
            and not released
            and (self.released_s or math.dist(self._centre, card.centre) < 0.1)
        ):
            return None
        if self._touched_looks < _FIRST_LOOKS:
            self._touched_looks += looks
            self._touched += [looks * arms.reach(seat, card.centre).nearness for seat in Seat]
        sureness = card.sureness
        weight = looks * sureness * (nats + 0.1)
        self.released_s += step_s * released
        self._nats += looks * nats
        self._legible += looks * sureness**4
        self._weight += weight
        self._rank_p += weight * card.rank_p
        self._suit_p += weight * card.suit_p
        self._centre, self._showing = card.centre, None
        return looks * nats

    def showing(self, spot: Point) -> Showing:
        if self._showing is None:
            self._showing = Showing(
                rank_p=tuple((self._rank_p / self._weight).round(2).tolist()),
                suit_p=tuple((self._suit_p / self._weight).round(2).tolist()),
                seen=round(math.log1p(min(self._nats, _ENOUGH)) * 5) / 5,
                legible=round(1 - math.exp(-min(self._legible, 4) / 1.5), 1),
                released=round(min(1.0, self.released_s / _LET_GO_S), 1),
                touched=tuple((self._touched / self._touched_looks).round(2).tolist()),
                off_pile=round(math.dist(self._centre, spot), 1),
            )
        return self._showing
