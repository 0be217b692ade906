"""The table in a game of Spit: layouts, two busy hands each, and slaps."""

from dataclasses import replace

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules
from spitref.simulator.luck import Luck
from spitref.simulator.manner import Reserve
from spitref.simulator.script import (
    CENTRE,
    HAND,
    LEFT_HAND,
    RIGHT_HAND,
    STOCK,
    Area,
    Gesture,
    Place,
    Script,
    Spot,
)
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.seating import LAYOUT, seating
from spitref.simulator.tabletop import APART_S, Tabletop

SLAP_HELD_S = 1.4
_CROSSING_S = 0.15
"""What it costs to reach across with the far hand."""
_ON_THE_RIGHT = {Seat.TOP: Pile.LEFT, Seat.BOTTOM: Pile.RIGHT}


class SpitTabletop(Tabletop):
    def __init__(self, plan: Plan) -> None:
        self.plan, self.rules, habits = plan, Rules.parse(plan.rules), plan.chosen_habits()
        script = Script(plan, habits, seating(habits, plan.seed, self.rules.layout_piles))
        super().__init__(script, same_rank=self.rules.same_rank == "yes")
        self.closed: set[Seat] = set()
        self._reaching = Luck(plan.seed, "held out")
        self.handling = Luck(plan.seed, "handling")
        self.marking: Gesture | None = None
        """What put a marker on the empty spot, while it lies there."""
        self.dropped: dict[Seat, tuple[Gesture, float, bool]] = {}
        """A card's fall, when it will be lifted, and whether it then goes home even if it fits."""

    def give(self, seat: Seat, cards: list[Card]) -> None:
        """The cards that a player starts the game with, in the order that they will be dealt."""
        self.stacks[STOCK[seat]], self.script.stocks[seat] = cards[::-1], tuple(cards)
        self.script.start_cards[str(seat)] = len(cards)
        self.script.setup["start_cards"] = self.script.start_cards

    def loose(self, seat: Seat, xy: complex, angle_deg: float) -> Place:
        """A new place on the table, for this player's cards."""
        spots = self.script.seating.spots
        place = Place(Area.LOOSE, seat, len(spots))
        spots[place] = Spot(xy, angle_deg)
        return place

    def one_handed(self, seat: Seat) -> bool:
        return bool(self.stacks[HAND[seat]]) or self.habits.of(seat).reserve is Reserve.IN_HAND

    def piles_of(self, seat: Seat) -> list[Place]:
        return [place for place in LAYOUT[seat] if self.stacks[place]]

    def left(self, seat: Seat) -> int:
        placed = sum(len(self.stacks[place]) for place in (*LAYOUT[seat], HAND[seat]))
        return placed + (seat in self.dropped)

    def playable(self, seat: Seat) -> list[tuple[Card, Place]]:
        if held := self.stacks[HAND[seat]]:
            return [(card, HAND[seat]) for card in held]
        tops = ((self.stacks[place][-1], place) for place in self.piles_of(seat))
        return [(card, place) for card, place in tops if card in self.face_up]

    def open_piles(self, seat: Seat) -> list[Pile]:
        shut = self.own_pile[seat] if seat in self.closed else None
        return [pile for pile in Pile if self.stacks[CENTRE[pile]] and pile is not shut]

    def lose_race(self, beaten: Gesture, winner: Gesture) -> None:
        reaching, luck, (card,) = self.habits.reaching, self._reaching, beaten.cards
        near = beaten.target == winner.target and beaten.t - winner.t < reaching.within_s
        if not (near and luck.happens(reaching.chance)):
            super().lose_race(beaten, winner)
        elif not self.goes_on(card, self.top(pile := Pile(winner.target.of))):
            now, air, seat = self.now, Place(Area.AIR, pile), beaten.seat
            out = self.carry(seat, [card], beaten.source, air, at=beaten.t, hand=beaten.hand)
            until = out.t + luck.uniform(0.05, reaching.longest_s)
            self.make(replace(out, until=until, short=luck.uniform(reaching.nearest, 1.0)))
            self.log(Act.WITHDRAW, seat, card=card, pile=pile)
            shown, t = out.source.area is Area.LAYOUT, until + self.pace.carry_s
            back = replace(out, source=air, target=out.source, face_up=shown)
            self.make(replace(back, start=until, lift=until, t=t, until=t))
            self.now = now  # The opponent plays on meanwhile.

    def land_wrong(self, gesture: Gesture) -> Move:
        """Those who hold cards out mostly let go of one that they play, until it is noticed."""
        luck = self._reaching
        if not luck.happens(self.habits.reaching.chance):
            return super().land_wrong(gesture)
        move = self.land(gesture)
        if luck.happens(self.habits.of(gesture.seat).takes_back):
            self.rest(luck.uniform(0.4, 2) + self.pace.carry_s)
            self.take_back(gesture)
        return move

    def slap(self, seat: Seat, pile: Pile, at: float) -> Gesture:
        hand, swing_s = self.best_hand(seat, CENTRE[pile]), min(0.3, 1.2 * self.pace.reach_s)
        t = max(at, self.now + APART_S, self.free[seat, hand] + swing_s + 0.25)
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

    def best_hand(self, seat: Seat, place: Place) -> int:
        if self.one_handed(seat) or place.area in (Area.RESERVE, Area.STOCK):
            return self.main_hand[seat]
        on_right = place.slot > 1 if place.area is Area.LAYOUT else place.of is _ON_THE_RIGHT[seat]
        near, far = (RIGHT_HAND, LEFT_HAND) if on_right else (LEFT_HAND, RIGHT_HAND)
        busy_s = self.free[seat, near] - max(self.free[seat, far], self.now - self.pace.reach_s)
        return far if busy_s > _CROSSING_S else near
