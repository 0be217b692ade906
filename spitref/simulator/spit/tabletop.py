"""Every card's true place, and how soon a hand can move it.

What is legal is decided here and in `players`, never by the referee that is under test.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from spitref.referee.cards import Card
from spitref.referee.centre.flags import Kind
from spitref.referee.centre.moves import Act, Move, Origin
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules
from spitref.simulator.script import LEFT_HAND, RIGHT_HAND, Area, Gesture, Place, Script
from spitref.simulator.spit.plan import Plan

OWN_PILE = {Seat.TOP: Pile.LEFT, Seat.BOTTOM: Pile.RIGHT}
CENTRE = {pile: Place(Area.CENTRE, pile) for pile in Pile}
RESERVE = {seat: Place(Area.RESERVE, seat) for seat in Seat}
HAND = {seat: Place(Area.HAND, seat) for seat in Seat}
STOCK = {seat: Place(Area.STOCK, seat) for seat in Seat}
# The sixth place is used only by a player who makes too many piles.
LAYOUT = {seat: tuple(Place(Area.LAYOUT, seat, slot) for slot in range(6)) for seat in Seat}

RELEASE_S = 0.06
SLAP_HELD_S = 1.4
_APART_S = 0.02
_CROSSING_S = 0.15
"""What it costs to reach across with the far hand."""
_NEVER = -1e9


class Tabletop:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.pace = plan, plan.pace
        self.rules = Rules.parse(plan.rules)
        self.rng = random.Random(plan.seed)
        self.script = Script(plan)
        self.now = 0.0
        self.stacks: dict[Place, list[Card]] = defaultdict(list)
        self.face_up: set[Card] = set()
        self.changed: dict[Place, float] = defaultdict(lambda: _NEVER)
        self.free: dict[tuple[Seat, int], float] = defaultdict(lambda: _NEVER)
        self.last_player: dict[Pile, Seat | None] = dict.fromkeys(Pile)
        self.closed: set[Seat] = set()
        self.started = False

    def piles_of(self, seat: Seat) -> list[Place]:
        return [place for place in LAYOUT[seat] if self.stacks[place]]

    def left(self, seat: Seat) -> int:
        return sum(len(self.stacks[place]) for place in (*LAYOUT[seat], HAND[seat]))

    def playable(self, seat: Seat) -> list[tuple[Card, Place]]:
        if held := self.stacks[HAND[seat]]:
            return [(card, HAND[seat]) for card in held]
        tops = ((self.stacks[place][-1], place) for place in self.piles_of(seat))
        return [(card, place) for card, place in tops if card in self.face_up]

    def open_piles(self, seat: Seat) -> list[Pile]:
        shut = OWN_PILE[seat] if seat in self.closed else None
        return [pile for pile in Pile if self.stacks[CENTRE[pile]] and pile is not shut]

    def goes_on(self, card: Card, below: Card) -> bool:
        above = below.rank + 1 if below.rank < 13 else 1
        under = below.rank - 1 if below.rank > 1 else 13
        equal = self.rules.same_rank == "yes" and card.rank == below.rank
        return card.rank in (above, under) or equal

    def top(self, pile: Pile) -> Card:
        return self.stacks[CENTRE[pile]][-1]

    def carry(
        self,
        seat: Seat,
        cards: Sequence[Card],
        source: Place,
        target: Place,
        *,
        at: float = _NEVER,
        face_up: bool = True,
        hand: int | None = None,
        haste: float = 1.0,
    ) -> Gesture:
        """The soonest such gesture that lands no earlier than `at`. It is not yet made."""
        reach_s, carry_s = self.pace.reach_s / haste, self.pace.carry_s / haste
        hand = self._best_hand(seat, source) if hand is None else hand
        lift = max(self.free[seat, hand] + reach_s, self.changed[source])
        t = max(at, self.now + _APART_S, self.changed[target] + _APART_S, lift + carry_s)
        return Gesture(
            seat=seat,
            hand=hand,
            cards=tuple(cards),
            source=source,
            target=target,
            face_up=face_up,
            start=t - carry_s - reach_s,
            lift=t - carry_s,
            t=t,
            until=t + RELEASE_S,
        )

    def slap(self, seat: Seat, pile: Pile, at: float) -> Gesture:
        hand, swing_s = self._best_hand(seat, CENTRE[pile]), min(0.3, 1.2 * self.pace.reach_s)
        t = max(at, self.now + _APART_S, self.free[seat, hand] + swing_s + 0.25)
        return Gesture(
            seat=seat,
            hand=hand,
            cards=(),
            source=CENTRE[pile],
            target=CENTRE[pile],
            face_up=True,
            start=t - swing_s,
            lift=t,
            t=t,
            until=t + SLAP_HELD_S,
            palm=True,
        )

    def make(self, gesture: Gesture) -> Gesture:
        for card in gesture.cards:
            self.stacks[gesture.source].remove(card)
            self.stacks[gesture.target].append(card)
        (self.face_up.update if gesture.face_up else self.face_up.difference_update)(gesture.cards)
        if gesture.cards:
            self.changed[gesture.source] = gesture.lift + self.pace.carry_s / 2
            self.changed[gesture.target] = gesture.t
        self.free[gesture.seat, gesture.hand] = gesture.until
        self.now = max(self.now, gesture.t)
        self.script.gestures.append(gesture)
        return gesture

    def log(self, act: Act, seat: Seat | None, t: float | None = None, **fields: Any) -> Move:
        moves = self.script.moves
        t = round(max(0.0, self.now if t is None else t), 4)
        moves.append(Move(t=t, act=act, player=seat, id=f"m{len(moves) + 1}", **fields))
        return moves[-1]

    def land(self, gesture: Gesture) -> Move:
        """Make a gesture that plays one card on a centre pile."""
        self.make(gesture)
        pile, origin = Pile(gesture.target.of), Origin(gesture.source.area)
        self.last_player[pile] = gesture.seat
        return self.log(Act.PLAY, gesture.seat, card=gesture.cards[0], pile=pile, origin=origin)

    def take_back(self, play: Gesture) -> None:
        at = play.t + self.pace.reaction_s * 0.6 + self.pace.carry_s
        shown = play.source.area is not Area.HAND
        back = self.carry(
            play.seat, play.cards, play.target, play.source, at=at, face_up=shown, hand=play.hand
        )
        self.make(back)
        pile = Pile(play.target.of)
        self.changed[play.target], self.last_player[pile] = back.t, None
        self.log(Act.TAKE_BACK, play.seat, back.lift, card=play.cards[0], pile=pile)

    def flip(self, seat: Seat, at: float) -> Move:
        pile, card = OWN_PILE[seat], self.stacks[RESERVE[seat]][-1]
        self.make(self.carry(seat, [card], RESERVE[seat], CENTRE[pile], at=at, hand=RIGHT_HAND))
        self.started, self.last_player[pile] = True, None
        return self.log(Act.FLIP, seat, card=card, pile=pile)

    def foul(self, kind: Kind, move: Move) -> None:
        event = {"t": move.t, "type": "flag", "player": str(move.player), "kind": str(kind)}
        self.script.rulings.append(event | ({"card": str(move.card)} if move.card else {}))

    def rest(self, pause_s: float = 0.0) -> float:
        """Wait until every hand has let go, and then some."""
        self.now = max([self.now, *self.free.values()]) + pause_s
        return self.now

    def _best_hand(self, seat: Seat, place: Place) -> int:
        if self.stacks[HAND[seat]] or place.area in (Area.RESERVE, Area.STOCK):
            return RIGHT_HAND
        on_right = place.slot > 1 if place.area is Area.LAYOUT else place.of is OWN_PILE[seat]
        near, far = (RIGHT_HAND, LEFT_HAND) if on_right else (LEFT_HAND, RIGHT_HAND)
        busy_s = self.free[seat, near] - max(self.free[seat, far], self.now - self.pace.reach_s)
        return far if busy_s > _CROSSING_S else near
