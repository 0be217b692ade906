"""Where each card lies between gestures: how it is dropped, skids, is shoved and is held."""

import cmath
import math
import random
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, replace

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.simulator.luck import Luck
from spitref.simulator.manner import Fan
from spitref.simulator.script import CENTRE, SIDE, STOCK, Area, Gesture, Place, Script, Spot

# How far from square cards are dropped: card lengths, degrees.
_IN_A_LAYOUT, _NEAT = (0.018, 2.0), (0.012, 1.5)
_STEP_S = 1 / 30
"""A sliding card is given a new lie this often."""
_TREMOR_S = 0.12
_FURTHEST = (0.36, 0.5)
"""That a card strays from its centre pile: across, as a share of the gap; along, in lengths."""
_FAN_RADIUS = 0.42
"""From the point that a fan's cards turn about to their middles."""


@dataclass(frozen=True, eq=False, slots=True)
class Lie:
    """A card that has been in its place since `t`."""

    card: Card
    place: Place
    xy: complex
    angle_deg: float
    face_up: bool
    t: float
    order: int
    speed: float = 0.0
    """While it slides, in card lengths a second."""
    scale: float = 1.0


Trip = tuple[Lie, Lie]
"""A card as it was lifted, and as it touched down."""


def turned(angle_deg: float) -> complex:
    """Times a point, that point turned clockwise."""
    return cmath.rect(1, math.radians(angle_deg))


class Lies:
    def __init__(self, script: Script) -> None:
        self._habits, self._spots = script.habits, script.seating.spots
        self._rng, self._luck = random.Random(script.plan.seed), Luck(script.plan.seed, "lies")
        self._history: dict[Card, list[tuple[float, Lie | None]]] = {}
        self._stacks: dict[Place, list[Card]] = defaultdict(list)
        self._order = 0
        for seat, cards in script.stocks.items():
            for card in cards:
                lie = self._lay(card, STOCK[seat], seat, self._spots[STOCK[seat]], _NEAT)
                self._history[card] = [(-math.inf, lie)]
        for card, place in script.spares.items():
            lie = self._lay(card, place, Seat(place.of), self._spots[place], _NEAT)
            self._history[card] = [(-math.inf, lie)]
        self.trips = [self._move(gesture) for gesture in script.gestures]
        """For each gesture."""
        self._times = {card: [t for t, _ in states] for card, states in self._history.items()}
        self._changes = sorted({t for times in self._times.values() for t in times})
        self._latest: tuple[int, list[Lie], list[Lie]] = (-1, [], [])

    def at(self, t: float) -> tuple[list[Lie], list[Lie]]:
        """Those on the table and those that show in an idle hand, bottom first."""
        change = bisect_right(self._changes, t)
        if change != self._latest[0]:
            states = (self._history[c][bisect_right(ts, t) - 1] for c, ts in self._times.items())
            lying, held = list[Lie](), list[Lie]()
            for _, lie in states:
                if lie:
                    (held if self.is_held(lie.place) else lying).append(lie)
            lying.sort(key=lambda lie: (lie.place.area is Area.AIR, lie.t, lie.order))
            held.sort(key=lambda lie: (lie.place.area is Area.HAND, lie.order))
            tops = {lie.place: lie for lie in held}
            shown = [lie for lie in held if lie.place.area is Area.HAND or lie is tops[lie.place]]
            self._latest = (change, lying, shown)
        return self._latest[1:]

    def is_held(self, place: Place) -> bool:
        return place.area is not Area.AIR and self._spots[place].held

    def spot_of(self, place: Place, gesture: Gesture) -> Spot:
        if place.area is not Area.AIR:
            return self._spots[place]
        pile = self._spots[CENTRE[Pile(place.of)]]
        return Spot(pile.xy + 1j * SIDE[gesture.seat] * gesture.short, pile.angle_deg)

    def _move(self, gesture: Gesture) -> list[Trip]:
        target, manner = gesture.target, self._habits.of(gesture.seat)
        tidying = gesture.source == target and len(gesture.cards) > 1
        dropped = target.area is Area.CENTRE and gesture.face_up and not tidying
        spot, trips = self.spot_of(target, gesture), []
        scatter = _IN_A_LAYOUT if target.area is Area.LAYOUT else _NEAT
        for card in gesture.cards:
            before = self._now(card, gesture.lift)
            self._stacks[before.place].remove(card)
            self._set(card, gesture.t if tidying else gesture.lift, None)
            if dropped:
                scatter, spot = (manner.slip, manner.twist_deg), self._aim(gesture, before)
            after = self._lay(card, target, gesture.seat, spot, scatter, gesture)
            if dropped:
                after = self._drop(gesture, before, replace(after, xy=self._kept(after, after.xy)))
            else:
                self._set(card, gesture.t, after)
            if target.area is Area.AIR and manner.tremor:
                self._tremble(after, gesture.until, manner.tremor)
            trips.append((before, after))
        return [] if tidying else trips

    def _lay(
        self,
        card: Card,
        place: Place,
        seat: Seat,
        spot: Spot,
        scatter: tuple[float, float],
        gesture: Gesture | None = None,
    ) -> Lie:
        (slip, twist), gauss, stack = scatter, self._rng.gauss, self._stacks[place]
        x, y = (min(max(gauss(0, slip), -2 * slip), 2 * slip) for _ in "xy")
        xy, angle = spot.xy + complex(x, y) + len(stack) * spot.step, gauss(spot.angle_deg, twist)
        self._order += 1
        face_up, t = (gesture.face_up, gesture.t) if gesture else (False, -math.inf)
        lie = Lie(card, place, xy, angle, face_up, t, self._order)
        if place.area is Area.HAND:
            fan = self._habits.of(seat).fan
            if fan and spot.held:
                lie = self._fanned(lie, fan, spot, SIDE[seat])
            else:
                slot = len(stack) % 7 - 2
                lie = replace(lie, xy=xy + 0.1 * slot * SIDE[seat], angle_deg=12.0 * slot)
        stack.append(card)
        return lie

    def _fanned(self, lie: Lie, fan: Fan, spot: Spot, side: int) -> Lie:
        taken = {self._now(card, math.inf).order for card in self._stacks[lie.place]}
        slot = next(slot for slot in range(len(taken) + 1) if slot not in taken)
        angle = spot.angle_deg + fan.step_deg * (slot % 7 - 2) + self._luck.gauss(0, 2)
        xy = lie.xy + 1j * side * _FAN_RADIUS * (1 - turned(angle))
        return replace(
            lie, xy=xy, angle_deg=angle, face_up=fan.face_up, order=slot, scale=fan.scale
        )

    def _aim(self, gesture: Gesture, before: Lie) -> Spot:
        spot, beneath = self._spots[gesture.target], self._stacks[gesture.target]
        if not beneath or before.place == gesture.target:
            return spot
        top, follows = self._now(beneath[-1], gesture.t), self._habits.of(gesture.seat).follows
        return replace(spot, xy=spot.xy + (top.xy - spot.xy) * follows)

    def _drop(self, gesture: Gesture, before: Lie, rest: Lie) -> Lie:
        """Let a card come to `rest` on a centre pile; returns it as it touched down."""
        luck, manner = self._luck, self._habits.of(gesture.seat)
        way = cmath.rect(1, cmath.phase(rest.xy - before.xy) + luck.gauss(0, 0.3))
        first, slide_s = rest, 0.0
        if luck.happens(manner.skids):
            length = min(manner.skid_length * luck.uniform(0.3, 1.2), abs(rest.xy - before.xy))
            spin = luck.gauss(0, 50 * length)
            first = replace(rest, xy=rest.xy - way * length, angle_deg=rest.angle_deg + spin)
            slide_s = luck.uniform(0.25, 0.5) * math.sqrt(length)
        self._slide(first, rest, gesture.t, slide_s)
        if luck.happens(manner.shoves):
            push, spin = way * manner.shove_length * luck.uniform(0.3, 1.3), luck.gauss(0, 40)
            grip, slide_s = luck.uniform(0.3, 1), max(slide_s, 0.08)
            for card in reversed(self._stacks[gesture.target][:-1]):
                if abs(push) < 0.01:
                    break
                lie = self._now(card, gesture.t)
                xy, angle = self._kept(lie, lie.xy + push), lie.angle_deg + spin * abs(push)
                self._slide(lie, replace(lie, xy=xy, angle_deg=angle, speed=0), gesture.t, slide_s)
                push *= grip
        return first

    def _kept(self, lie: Lie, xy: complex) -> complex:
        """`xy`, or the nearest point that still plainly belongs to the card's pile."""
        home = self._spots[lie.place].xy
        across, along = _FURTHEST[0] * self._habits.distances.pile_gap, _FURTHEST[1]
        x, y = (xy - home).real, (xy - home).imag
        return home + complex(min(max(x, -across), across), min(max(y, -along), along))

    def _slide(self, first: Lie, last: Lie, t: float, slide_s: float) -> None:
        """Friction slows it evenly."""
        way, spin = last.xy - first.xy, last.angle_deg - first.angle_deg
        for step in range(math.ceil(slide_s / _STEP_S)):
            left = 1 - step * _STEP_S / slide_s
            xy, angle = last.xy - way * left**2, last.angle_deg - spin * left**2
            lie = replace(last, xy=xy, angle_deg=angle, speed=2 * abs(way) * left / slide_s)
            self._set(last.card, t + step * _STEP_S, lie)
        self._set(last.card, t + slide_s, last)

    def _tremble(self, lie: Lie, until: float, tremor: float) -> None:
        for step in range(1, int((until - lie.t) / _TREMOR_S) + 1):
            angle = lie.angle_deg + self._luck.gauss(0, 60 * tremor)
            shaken = replace(lie, xy=lie.xy + self._luck.offset(tremor), angle_deg=angle)
            self._set(lie.card, lie.t + step * _TREMOR_S, shaken)

    def _now(self, card: Card, t: float) -> Lie:
        """As it lies at `t`, or as it lands if that is later."""
        latest = None
        for since, lie in reversed(self._history[card]):
            if lie is None:
                break
            latest = lie
            if since <= t:
                break
        assert latest, f"{card} is already in a hand"
        return latest

    def _set(self, card: Card, t: float, lie: Lie | None) -> None:
        """Whatever the card would have gone on to do after `t` no longer happens."""
        states = self._history[card]
        while states[-1][0] > t:
            states.pop()
        states.append((t, lie))
