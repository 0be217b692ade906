"""Every card's true place, and how soon a hand can move it.

What is legal is decided here and by each game's players, never by the referee that is under test.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from spitref.referee.cards import Card
from spitref.referee.centre.flags import Kind
from spitref.referee.centre.moves import Act, Move, Origin
from spitref.referee.seats import Pile, Seat
from spitref.simulator.luck import Luck
from spitref.simulator.script import CENTRE, RESERVE, Area, Gesture, Place, Script
from spitref.simulator.seating import main_hand, own_pile

RELEASE_S = 0.06
APART_S = 0.02
NEVER = -1e9
BEFORE_THE_FILM = -1.0
_RACE_S = 0.4
"""A hand due on a pile this soon after the opponent's card cannot stop."""
_LINGERS = 0.7
"""How often a player who lingers on their cards does so."""


@dataclass(frozen=True)
class Intent:
    """The first gesture of what a player would do, and how to carry it out."""

    gesture: Gesture
    act: Act
    do: Callable[[], object]


class Tabletop:
    def __init__(self, script: Script, *, same_rank: bool) -> None:
        self.script, self.habits, self.pace = script, script.habits, script.habits.pace
        self.rng = random.Random(script.plan.seed)
        self.luck = Luck(script.plan.seed, "gestures")
        self.own_pile = {seat: own_pile(self.habits, seat) for seat in Seat}
        self.main_hand = {seat: main_hand(self.habits, seat) for seat in Seat}
        self.now = 0.0
        self.stacks: dict[Place, list[Card]] = defaultdict(list)
        self.face_up: set[Card] = set()
        self.changed: dict[Place, float] = defaultdict(lambda: NEVER)
        self.free: dict[tuple[Seat, int], float] = defaultdict(lambda: NEVER)
        self.last_player: dict[Pile, Seat | None] = dict.fromkeys(Pile)
        self.started = False
        self._same_rank = same_rank

    def goes_on(self, card: Card, below: Card) -> bool:
        above = below.rank + 1 if below.rank < 13 else 1
        under = below.rank - 1 if below.rank > 1 else 13
        return card.rank in (above, under) or (self._same_rank and card.rank == below.rank)

    def top(self, pile: Pile) -> Card:
        return self.stacks[CENTRE[pile]][-1]

    def best_hand(self, seat: Seat, place: Place) -> int:
        return self.main_hand[seat]

    def carry(
        self,
        seat: Seat,
        cards: Sequence[Card],
        source: Place,
        target: Place,
        *,
        at: float = NEVER,
        face_up: bool = True,
        hand: int | None = None,
        haste: float = 1.0,
    ) -> Gesture:
        """The soonest such gesture that lands no earlier than `at`. It is not yet made."""
        reach_s, carry_s = self.pace.reach_s / haste, self.pace.carry_s / haste
        hand = self.best_hand(seat, source) if hand is None else hand
        lift = max(self.free[seat, hand] + reach_s, self.changed[source])
        t = max(at, self.now + APART_S, self.changed[target] + APART_S, lift + carry_s)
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

    def make(self, gesture: Gesture, *, instantly: bool = False) -> Gesture:
        """If `instantly`, it was made before the film began."""
        if instantly:
            t = BEFORE_THE_FILM
            gesture = replace(gesture, start=t, lift=t, t=t, until=t)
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

    def land(self, gesture: Gesture, *, linger: bool = True, origin: Origin | None = None) -> Move:
        """Make a gesture that plays one card on a centre pile. A loose card needs its `origin`."""
        self.make(self._lingering(gesture) if linger else gesture)
        pile, area = Pile(gesture.target.of), gesture.source.area
        origin = origin or (Origin.HAND if area is Area.AIR else Origin(area))
        self.last_player[pile] = gesture.seat
        return self.log(Act.PLAY, gesture.seat, card=gesture.cards[0], pile=pile, origin=origin)

    def land_wrong(self, gesture: Gesture) -> Move:
        """Play a card that does not fit, and perhaps think better of it."""
        move = self.land(gesture)
        if self.rng.random() < self.habits.of(gesture.seat).takes_back:
            self.take_back(gesture)
        return move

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

    def lose_race(self, beaten: Gesture, winner: Gesture) -> None:
        """Carry on with a card that no longer fits, if it was already on its way."""
        if beaten.target != winner.target or beaten.t - winner.t > _RACE_S:
            return
        seat, pile, (card,) = beaten.seat, Pile(winner.target.of), beaten.cards
        if self.goes_on(card, self.top(pile)) or self.rng.random() >= self.habits.races:
            return
        lands = self.rng.random() < 0.5
        target = beaten.target if lands else Place(Area.AIR, pile)
        at = max(beaten.t, winner.t + 0.15)
        late = self.carry(seat, [card], beaten.source, target, at=at, hand=beaten.hand)
        if lands:
            self.land(late)
            self.take_back(late)
            return
        self.make(replace(late, until=late.t))
        self.log(Act.WITHDRAW, seat, card=card, pile=pile)
        shown, t = late.source.area is Area.LAYOUT, late.t + self.pace.carry_s
        back = replace(late, source=target, target=late.source, face_up=shown)
        self.make(replace(back, start=late.t, lift=late.t, t=t, until=t))

    def flip(self, seat: Seat, at: float, source: Place | None = None, wait_s: float = 0) -> Move:
        """From the reserve, unless another `source` is given, after up to `wait_s` of counting."""
        pile, source = self.own_pile[seat], source or RESERVE[seat]
        card = self.stacks[source][-1]
        flip = self.carry(seat, [card], source, CENTRE[pile], at=at, hand=self.main_hand[seat])
        wait_s = min(wait_s, max(0.0, flip.start - self.free[seat, flip.hand]))
        self.make(self._lingering(replace(flip, start=flip.start - wait_s, poised_s=wait_s)))
        self.started, self.last_player[pile] = True, None
        return self.log(Act.FLIP, seat, card=card, pile=pile)

    def tidy_at_times(self) -> None:
        """Square up a centre pile, as players do while both are stuck."""
        if not self.started or self.rng.random() >= self.habits.tidying:
            return
        seat = self.rng.choice(list(Seat))
        place = CENTRE[self.own_pile[seat]]
        if len(self.stacks[place]) > 3:
            at = self.rest() + self.pace.pause_s / 2
            self.make(self.carry(seat, self.stacks[place], place, place, at=at, haste=0.7))
            self.log(Act.TIDY, seat, pile=self.own_pile[seat])

    def foul(self, kind: Kind, move: Move) -> None:
        event = {"t": move.t, "type": "flag", "player": str(move.player), "kind": str(kind)}
        self.script.rulings.append(event | ({"card": str(move.card)} if move.card else {}))

    def rest(self, pause_s: float = 0.0) -> float:
        """Wait until every hand has let go, and then some."""
        self.now = max([self.now, *self.free.values()]) + pause_s
        return self.now

    def _lingering(self, gesture: Gesture) -> Gesture:
        longest_s = self.habits.of(gesture.seat).linger_s * self.luck.happens(_LINGERS)
        return replace(gesture, until=gesture.until + longest_s * self.luck.random())
