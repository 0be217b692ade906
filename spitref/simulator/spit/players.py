"""What a player who keeps the rules does next."""

from dataclasses import replace
from functools import partial

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Seat
from spitref.simulator.script import CENTRE, HAND, Gesture, Place
from spitref.simulator.spit.seating import LAYOUT
from spitref.simulator.spit.slips import recovery, slipped
from spitref.simulator.spit.tabletop import SpitTabletop
from spitref.simulator.tabletop import Intent

_COVERED_S = 0.1


class Player:
    def __init__(self, table: SpitTabletop, seat: Seat) -> None:
        self.table, self.seat = table, seat
        self.slowness = table.rng.uniform(0.8, 1.2) * table.habits.of(seat).slowness
        self.overlooked: Card | None = None
        self.mood = self.slowness

    def acted(self) -> None:
        self.mood = self.slowness * self.table.rng.uniform(0.7, 1.5)

    def intent(self) -> Intent | None:
        """Their soonest play or layout move."""
        if self.seat in self.table.dropped:
            return recovery(self.table, self.seat)
        options = [self._play() if self.table.started else None, self._chore()]
        return min(filter(None, options), key=lambda option: option.gesture.t, default=None)

    def stack(self, gesture: Gesture) -> Move:
        onto = self.table.stacks[gesture.target][-1]
        self.table.make(gesture)
        return self.table.log(Act.STACK, self.seat, card=gesture.cards[0], onto=onto)

    def fill(self, gesture: Gesture) -> Move:
        table, (card,) = self.table, gesture.cards
        face_up = card in table.face_up
        table.make(gesture)
        piles = len(table.piles_of(self.seat))
        return table.log(Act.FILL, self.seat, card=card, count=piles, face_up=face_up)

    def pick_up(self) -> Move:
        table = self.table
        for place in table.piles_of(self.seat):
            table.make(self._scoop(place))
        table.changed[HAND[self.seat]] += table.pace.reaction_s / 2
        return table.log(Act.PICK_UP, self.seat)

    def filler(self, lay: str, space: Place) -> Gesture | None:
        """Moving a card that lies `face_up` or `face_down` to `space`, which frees a hidden one."""
        table = self.table
        for place in reversed(table.piles_of(self.seat)):
            stack = table.stacks[place]
            hidden = [card for card in stack[:-1] if card not in table.face_up]
            if hidden and lay == "face_down":
                return table.carry(self.seat, hidden[-1:], place, space)
            if hidden and stack[-1] in table.face_up and stack[-2] in hidden:
                return table.carry(self.seat, stack[-1:], place, space)
        return None

    def space(self) -> Place | None:
        if len(self.table.piles_of(self.seat)) >= self.table.rules.layout_piles:
            return None
        return next(place for place in LAYOUT[self.seat] if not self.table.stacks[place])

    def _play(self) -> Intent | None:
        table, pace = self.table, self.table.pace
        cards, best = table.playable(self.seat), None
        for pile in table.open_piles(self.seat):
            wait_s = pace.run_s if table.last_player[pile] is self.seat else pace.reaction_s
            at, top = table.changed[CENTRE[pile]] + wait_s * self.mood, table.top(pile)
            for card, place in cards:
                if table.goes_on(card, top) and card != self.overlooked:
                    gesture = table.carry(self.seat, [card], place, CENTRE[pile], at=at)
                    best = gesture if best is None or gesture.t < best.t else best
        return Intent(best, Act.PLAY, partial(self._land, best)) if best else None

    def _land(self, gesture: Gesture) -> None:
        table = self.table
        if slipped(table, gesture):
            return
        two_hands = table.habits.hidden and not table.one_handed(self.seat)
        covers = [
            (card, place)
            for card, place in (table.playable(self.seat) if two_hands else ())
            if place != gesture.source and table.goes_on(card, gesture.cards[0])
        ]
        if not covers or table.rng.random() >= table.habits.hidden:
            table.land(gesture)
            return
        (card, place), other_hand = covers[0], 1 - gesture.hand
        at = gesture.t + _COVERED_S
        occlusion = table.carry(self.seat, [card], place, gesture.target, at=at, hand=other_hand)
        covered = table.land(replace(gesture, palm=True, until=occlusion.t), linger=False)
        table.script.hidden.add(covered.id)
        table.land(occlusion)

    def _chore(self) -> Intent | None:
        table = self.table
        piles = table.piles_of(self.seat)
        if not piles:
            return None
        if table.started and table.left(self.seat) <= table.rules.hand_size and len(piles) > 1:
            return Intent(self._scoop(piles[0]), Act.PICK_UP, self.pick_up)
        for place in piles:
            if table.stacks[place][-1] not in table.face_up:
                turn = table.carry(self.seat, table.stacks[place][-1:], place, place, haste=1.2)
                return Intent(turn, Act.TURN, partial(self._turn, turn))
        return self._refill() or self._pair_up(piles)

    def _turn(self, gesture: Gesture) -> None:
        self.table.make(gesture)
        self.table.changed[gesture.target] += self.table.pace.run_s * self.mood
        self.table.log(Act.TURN, self.seat, card=gesture.cards[0])

    def _refill(self) -> Intent | None:
        if (space := self.space()) is None:
            return None
        lay = self.table.rules.fill_space
        if lay == "either":
            lay = "face_up" if self.mood < 1.2 * self.slowness else "face_down"
            gesture = self.filler(lay, space) or self.filler("face_down", space)
        else:
            gesture = self.filler(lay, space)
        return Intent(gesture, Act.FILL, partial(self.fill, gesture)) if gesture else None

    def _pair_up(self, piles: list[Place]) -> Intent | None:
        table, allowed = self.table, self.table.rules.stack_equal
        if allowed == "never" or (allowed == "setup" and table.started):
            return None
        for place in piles:
            stack = table.stacks[place]
            if len(stack) < 2 or stack[-2] in table.face_up:
                continue
            for other in piles:
                if other != place and table.stacks[other][-1].rank == stack[-1].rank:
                    at = max(table.changed[place], table.changed[other]) + table.pace.reaction_s
                    gesture = table.carry(self.seat, stack[-1:], place, other, at=at)
                    return Intent(gesture, Act.STACK, partial(self.stack, gesture))
        return None

    def _scoop(self, place: Place) -> Gesture:
        cards, hand = self.table.stacks[place], HAND[self.seat]
        return self.table.carry(
            self.seat,
            cards,
            place,
            hand,
            face_up=False,
            hand=self.table.main_hand[self.seat],
            haste=2,
        )
