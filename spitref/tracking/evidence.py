"""What an episode tells the search. Frames are correlated, so evidence saturates."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from spitref.referee.cards import SUITS, Card
from spitref.referee.seats import Pile, Seat
from spitref.tracking.cards import CardDetection
from spitref.tracking.hands import Arms, Hand
from spitref.vision.observations import Point, likeliest

_LOOK_S = 1 / 15
"""Evidence is counted in looks of this length, whatever the camera's rate."""
_ENOUGH = 30.0
"""Nats: about a second of a card in plain view."""
_PLAINLY_SEEN = 3.0
_AT_REST_S = 0.5
"""No card that is only held has been still, or free of hands, for this long."""
_FIRST_LOOKS = 2
_LET_GO = (0.4, 0.72)
"""An arm's nearness to a card's middle, from where it cannot be holding it to where it may."""
_TREMBLE = 0.02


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
    steady: float
    """The same, for how long it lay quite still."""
    whole: float
    """From 0 to 1: how long two opposite corners agreed."""
    touched: tuple[float, ...]
    """How near the top player's arm and the bottom one's were to it when it first showed."""
    off_pile: float
    """From 0 to 1: how far from the middle of the pile it was last seen."""

    @property
    def plain(self) -> float:
        """From 0 to 1: how near it came to lying by itself in full view."""
        return (
            self.released
            * self.steady
            * (1 + self.whole)
            / 2
            * min(1.0, self.seen / _PLAINLY_SEEN) ** 2
        )

    @property
    def lay(self) -> bool:
        """Whether it was let go, or kept quite still in the middle of the pile."""
        return self.off_pile < 0.7 and (self.released > 0.3 or self.steady > 0.8)

    @property
    def likeliest(self) -> Card:
        return likeliest(np.array(self.rank_p), np.array(self.suit_p))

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
    hidden_s: float
    """How long before this card showed that one was last seen whole."""
    unseen_s: float
    """How much of the time between was not filmed; infinite if the pile was face up at first."""
    card: Showing | None
    """None if the pile is in view and nothing on top can be read."""
    in_place: float
    """From 0 to 1: how exactly it lies where the card before it did, so that it may be that one."""
    stale: bool
    """It lay there already when the last top card came."""
    comes_later: bool
    """It was never let go, and the same card was left lying on a pile soon after."""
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
        self._nats = self._whole = self._legible = self._weight = 0.0
        self._rank_p, self._suit_p = np.zeros(13), np.zeros(4)
        self._touched, self._touched_looks = np.zeros(2), 0.0
        self._rested_at: list[Point] = []
        self._steady_s = self.steadiest_s = 0.0
        self.centre: Point = (0.0, 0.0)
        self._showing: Showing | None = None

    def add(self, card: CardDetection, log_odds: float, step_s: float, arms: Arms) -> float | None:
        """The nats that it adds for being on top; None if it tells nothing new."""
        looks, nats = step_s / _LOOK_S, math.log1p(math.exp(log_odds))
        moved = math.dist(self.centre, card.centre) > 0.1
        known = self._nats >= _ENOUGH or (log_odds < -1 and self._legible >= 4)
        at_rest = min(self.released_s, self.steadiest_s) >= _AT_REST_S
        if known and (at_rest or (log_odds < -1 and not moved)):
            return None
        self._note_rest(card, step_s)
        nearness = [arms.reach(seat, card.centre).nearness for seat in Seat]
        released = (log_odds > 0) * float(np.interp(max(nearness), _LET_GO, (1, 0)))
        if self._touched_looks < _FIRST_LOOKS:
            self._touched_looks += looks
            self._touched += np.multiply(looks, nearness)
        sureness = card.sureness
        weight = looks * sureness * (nats + 0.1)
        self.released_s += step_s * released
        self._whole += looks * (card.diagonal is not None)
        self._nats += looks * nats
        self._legible += looks * sureness**4
        self._weight += weight
        self._rank_p += weight * card.rank_p
        self._suit_p += weight * card.suit_p
        self.centre, self._showing = card.centre, None
        return looks * nats

    def _note_rest(self, card: CardDetection, step_s: float) -> None:
        """A card in a hand trembles, however still it is held."""
        places = [corner.xy for corner in card.corners]
        gaps = (math.dist(one, other) for one in places for other in self._rested_at)
        if min(gaps, default=math.inf) < _TREMBLE:
            self._steady_s += step_s
        else:
            self._rested_at, self._steady_s = places, 0.0
        self.steadiest_s = max(self.steadiest_s, self._steady_s)

    def showing(self, stray: Callable[[Point], float]) -> Showing:
        if self._showing is None:
            self._showing = Showing(
                rank_p=tuple((self._rank_p / self._weight).round(2).tolist()),
                suit_p=tuple((self._suit_p / self._weight).round(2).tolist()),
                seen=round(math.log1p(min(self._nats, _ENOUGH)) * 5) / 5,
                legible=round(1 - math.exp(-min(self._legible, 4) / 1.5), 1),
                released=round(min(1.0, self.released_s / _AT_REST_S) ** 0.5, 1),
                steady=round(min(1.0, self.steadiest_s / _AT_REST_S) ** 0.5, 1),
                whole=round(1 - math.exp(-min(self._whole, 6) / 2), 1),
                touched=tuple((self._touched / self._touched_looks).round(2).tolist()),
                off_pile=round(stray(self.centre), 1),
            )
        return self._showing
