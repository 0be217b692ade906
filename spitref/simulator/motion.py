"""Where each card and hand is at any moment, in card lengths from the middle of the table."""

import math
import random
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass

import numpy as np

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.simulator.script import LEFT_HAND, RIGHT_HAND, Area, Gesture, Place, Script

# As the bottom player has them; the top player's are turned half round.
_LAYOUT_Y, _LAYOUT_PITCH, _PILE_X = 1.62, 1.08, 0.85
_SPOTS = {Area.RESERVE: (2.6, 0.0), Area.HAND: (-1.3, 2.72), Area.STOCK: (-1.3, 2.72)}
_RESTING = {LEFT_HAND: (-1.3, 2.55), RIGHT_HAND: (1.3, 2.35)}
_SHOULDERS = {LEFT_HAND: (-1.6, 6.5), RIGHT_HAND: (1.6, 6.5)}
# How far from square cards are dropped: card lengths, degrees.
_SCATTER = {Area.CENTRE: (0.07, 13.0), Area.LAYOUT: (0.018, 2.0)}
_NEAT = (0.012, 1.5)
_WITHDRAW_S = 0.3
_CARDS_SEEN_IN_FLIGHT = 3


@dataclass(frozen=True, eq=False)
class Lie:
    """A card at rest from `t`; later ones lie on top."""

    card: Card
    place: Place
    xy: np.ndarray
    angle_deg: float
    face_up: bool
    t: float
    order: int


@dataclass(frozen=True)
class Flight:
    """A card in a hand. `width` shrinks to nothing as it is turned over."""

    card: Card
    xy: np.ndarray
    angle_deg: float
    face_up: bool
    width: float


@dataclass(frozen=True)
class Key:
    """`palm` runs from 0, the fingertips holding a card at `xy`, to 1, the palm on `xy`."""

    t: float
    xy: np.ndarray
    palm: float = 0.0
    height: float = 0.0
    slam: bool = False
    """The hand arrives at full speed."""


@dataclass(frozen=True)
class Reach:
    """A hand at one moment. Of two hands, the one with the later `layer` is on top."""

    key: Key
    shoulder: np.ndarray
    cards: list[Flight]
    layer: float


def spot_of(place: Place, seat: Seat) -> np.ndarray:
    side = 1 if seat is Seat.BOTTOM else -1
    if place.area in (Area.CENTRE, Area.AIR):
        short = 0.75 * side if place.area is Area.AIR else 0
        return np.array([_PILE_X if place.of is Pile.RIGHT else -_PILE_X, short])
    if place.area is Area.LAYOUT:
        return np.array([side * (place.slot - 2) * _LAYOUT_PITCH, side * _LAYOUT_Y])
    return np.array([side * along for along in _SPOTS[place.area]])


class Motion:
    def __init__(self, script: Script) -> None:
        self._rng = random.Random(script.plan.seed)
        self._lies: dict[Card, list[Lie]] = {}
        self._lifts: dict[Card, list[float]] = {}
        self._held: Counter[Place] = Counter()
        self._order = 0
        for seat, cards in script.stocks.items():
            for card in cards:
                self._lies[card] = [
                    self._lay(card, Place(Area.STOCK, seat), seat, False, -math.inf)
                ]
                self._lifts[card] = []
        self._hands = {
            (seat, hand): _Hand(seat, hand) for seat in Seat for hand in (LEFT_HAND, RIGHT_HAND)
        }
        for gesture in script.gestures:
            self._hands[gesture.seat, gesture.hand].add(gesture, self._move_cards(gesture))
        for hand in self._hands.values():
            hand.rest_until(math.inf)

    def resting(self, t: float) -> list[Lie]:
        """From the bottom up."""
        lies = (self._lies[card][bisect_right(lifts, t)] for card, lifts in self._lifts.items())
        return sorted((lie for lie in lies if lie.t <= t), key=lambda lie: (lie.t, lie.order))

    def reaches(self, t: float) -> dict[tuple[Seat, int], Reach]:
        return {name: hand.at(t) for name, hand in self._hands.items()}

    def _move_cards(self, gesture: Gesture) -> list[tuple[Lie, Lie]]:
        tidying = gesture.source == gesture.target and len(gesture.cards) > 1
        trips = []
        for card in gesture.cards:
            before = self._lies[card][-1]
            self._held[before.place] -= 1
            after = self._lay(
                card, gesture.target, gesture.seat, gesture.face_up, gesture.t, tidying
            )
            self._lies[card].append(after)
            self._lifts[card].append(gesture.t if tidying else gesture.lift)
            trips.append((before, after))
        return [] if tidying else trips[-_CARDS_SEEN_IN_FLIGHT:]

    def _lay(
        self, card: Card, place: Place, seat: Seat, face_up: bool, t: float, neat: bool = False
    ) -> Lie:
        slip, twist = _NEAT if neat else _SCATTER.get(place.area, _NEAT)
        gauss = self._rng.gauss
        xy = spot_of(place, seat) + np.clip([gauss(0, slip), gauss(0, slip)], -2 * slip, 2 * slip)
        angle = gauss(0, twist)
        if place.area is Area.HAND:
            fan = self._held[place] % 7 - 2
            xy, angle = xy + np.array([0.1 * fan * np.sign(xy[1]), 0]), 12.0 * fan
        self._held[place] += 1
        self._order += 1
        return Lie(card, place, xy, angle, face_up, t, self._order)


class _Hand:
    def __init__(self, seat: Seat, hand: int) -> None:
        self._side = 1 if seat is Seat.BOTTOM else -1
        self._home = self._side * np.array(_RESTING[hand])
        self._shoulder = self._side * np.array(_SHOULDERS[hand])
        self._keys = [Key(-10.0, self._home)]
        self._gestures: list[tuple[Gesture, list[tuple[Lie, Lie]]]] = []

    def add(self, gesture: Gesture, trips: list[tuple[Lie, Lie]]) -> None:
        source, target = (spot_of(p, gesture.seat) for p in (gesture.source, gesture.target))
        if trips:
            source, target = trips[-1][0].xy, trips[-1][1].xy
        slap = not gesture.cards
        palm = 1.0 if slap else 0.5 * (gesture.palm or not trips)
        self.rest_until(gesture.start)
        if not slap:
            self._keys.append(Key(gesture.lift, source, 0.0 if trips else palm))
        self._keys += [Key(gesture.t, target, palm, slam=slap), Key(gesture.until, target, palm)]
        self._gestures.append((gesture, trips))

    def rest_until(self, t: float) -> None:
        """Withdraw as far as there is time for."""
        last = self._keys[-1]
        spare_s = t - last.t
        if spare_s > _WITHDRAW_S:
            self._keys += [Key(last.t + _WITHDRAW_S, self._home), Key(t, self._home)]
        elif spare_s > _WITHDRAW_S / 3:
            part = 0.7 * spare_s / _WITHDRAW_S
            self._keys.append(Key(t, last.xy + (self._home - last.xy) * part, height=0.3))

    def at(self, t: float) -> Reach:
        after = min(bisect_right(self._keys, t, key=lambda key: key.t), len(self._keys) - 1)
        a, b = self._keys[after - 1], self._keys[after]
        u = min(1.0, (t - a.t) / (b.t - a.t)) if b.t > a.t else 1.0
        part = u**1.6 if b.slam else u * u * (3 - 2 * u)
        arc = min(0.8, 0.4 * math.dist(a.xy, b.xy)) * math.sin(math.pi * (u * u if b.slam else u))
        height = a.height + (b.height - a.height) * part + arc
        key = Key(t, a.xy + (b.xy - a.xy) * part, a.palm + (b.palm - a.palm) * part, height)
        index = bisect_right(self._gestures, t, key=lambda item: item[0].start) - 1
        if index < 0:
            return Reach(key, self._shoulder, [], -math.inf)
        gesture, trips = self._gestures[index]
        cards = [_flight(*trip, part) for trip in trips] if gesture.lift <= t < gesture.t else []
        return Reach(key, self._shoulder, cards, gesture.t)


def _flight(before: Lie, after: Lie, part: float) -> Flight:
    turned = min(1.0, part / 0.7) if before.face_up != after.face_up else 0.0
    return Flight(
        card=after.card,
        xy=before.xy + (after.xy - before.xy) * part,
        angle_deg=before.angle_deg + (after.angle_deg - before.angle_deg) * part,
        face_up=after.face_up if turned > 0.5 else before.face_up,
        width=max(0.06, abs(math.cos(math.pi * turned))),
    )
