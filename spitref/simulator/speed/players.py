"""What a player of Speed does next. One hand holds the fan, and the other does all the work."""

from dataclasses import replace
from functools import partial

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Pile, Seat
from spitref.simulator.script import CENTRE, HAND, Area, Gesture, Place
from spitref.simulator.speed.dealing import HAND_SIZE
from spitref.simulator.speed.seating import DRAW
from spitref.simulator.tabletop import NEVER, RELEASE_S, Intent, Tabletop

_NO_RACE_S = 1.2
"""A wrong card that fitted the pile as recently as this might pass for a lost race."""
_DROP_S = 0.1
"""From just over a pile to on it."""
_SHORT = (0.2, 0.9)
"""How far short of a pile a waiting card is held, in card lengths."""
_SHORTEST_WAIT_S = 0.25
_TURN_S = (0.1, 0.3)
"""From the opponent's hand leaving the centre to the landing of a card that waited for it."""


class Player:
    def __init__(self, table: Tabletop, seat: Seat) -> None:
        self.table, self.seat, self.manner = table, seat, table.habits.of(seat)
        self.hand, self.draw_pile = table.stacks[HAND[seat]], table.stacks[DRAW[seat]]
        self.overlooked: Card | None = None
        self.mood = self.manner.slowness
        self._noticed: dict[Card, float] = {}
        self._turn_s: float | None = None
        """None unless their next card will give way to the opponent's hand."""

    @property
    def left(self) -> int:
        return len(self.hand) + len(self.draw_pile)

    def acted(self) -> None:
        self.mood = self.manner.slowness * self.table.rng.lognormvariate(0, 0.3)
        luck = self.table.luck
        self._turn_s = luck.uniform(*_TURN_S) if luck.happens(self.manner.gives_way) else None

    def intent(self) -> Intent | None:
        """Their soonest play, or drawing cards if they are low or have no play."""
        play = self.soonest_play()
        if self.draw_pile and len(self.hand) <= (self.manner.refills_at if play else HAND_SIZE - 1):
            draw = self._drawing()
            if play is None or draw.t < play.t:
                return Intent(draw, Act.PICK_UP, partial(self._draw, draw))
        return Intent(play, Act.PLAY, partial(self._play, play)) if play else None

    def soonest_play(self) -> Gesture | None:
        plays = (
            self._playing(card, pile)
            for pile in Pile
            for card in self.hand
            if card != self.overlooked and self.table.goes_on(card, self.table.top(pile))
        )
        return min(plays, key=lambda play: play.t, default=None)

    def wrong_card(self) -> Gesture | None:
        """A play, at their usual pace, that nobody could take for a lost race."""
        plays = [self._playing(card, pile) for pile in Pile for card in self.hand]
        wrong = [play for play in plays if not self._fitted_lately(play)]
        return self.table.rng.choice(wrong) if wrong and self.left > 1 else None

    def _fitted_lately(self, play: Gesture) -> bool:
        table, pile = self.table, Pile(play.target.of)
        lately = [m for m in table.script.moves if m.pile is pile and play.t - m.t < _NO_RACE_S]
        tops = [*table.stacks[play.target][-1 - len(lately) :], *(move.card for move in lately)]
        return any(top and table.goes_on(play.cards[0], top) for top in tops)

    def _playing(self, card: Card, pile: Pile) -> Gesture:
        table, pace = self.table, self.table.pace
        wait_s = pace.run_s if table.last_player[pile] is self.seat else pace.reaction_s
        at = max(table.changed[CENTRE[pile]] + wait_s * self.mood, self._noticed.get(card, NEVER))
        if table.last_player[pile] is not self.seat:
            at = max(at, self._cleared_t(pile))
        if self._turn_s:
            at = max(at, self._opponent_left_t() + self._turn_s)
        return table.carry(self.seat, [card], HAND[self.seat], CENTRE[pile], at=at)

    def _opponent_left_t(self) -> float:
        """When their hand last left either pile."""
        theirs = (g for g in reversed(self.table.script.gestures) if g.seat is not self.seat)
        return next((g.until for g in theirs if g.target.area is Area.CENTRE), NEVER)

    def _cleared_t(self, pile: Pile) -> float:
        """When the fingers leave the top card."""
        gestures = reversed(self.table.script.gestures)
        return next(gesture.until for gesture in gestures if gesture.target == CENTRE[pile])

    def _drawing(self) -> Gesture:
        wanted = HAND_SIZE - len(self.hand) if self.mood < self.manner.slowness else 1
        cards, seat = self.draw_pile[-wanted:], self.seat
        haste = min(1.0, self.table.pace.carry_s / 0.2) / len(cards) ** 0.3
        return self.table.carry(seat, cards, DRAW[seat], HAND[seat], face_up=False, haste=haste)

    def _draw(self, draw: Gesture) -> None:
        self.table.make(draw)
        noticed_t = draw.t + self.table.pace.reaction_s * self.mood
        self._noticed |= dict.fromkeys(draw.cards, noticed_t)

    def _play(self, play: Gesture) -> Move:
        table, luck = self.table, self.table.luck
        self.feint(until=play.start)
        follows = [card for card in self.hand if table.goes_on(card, play.cards[0])]
        follows = [card for card in follows if card != play.cards[0]]
        covers = luck.happens(table.habits.hidden)
        if follows and (covers or luck.happens(self.manner.pairs)):
            return self._play_pair(play, follows[0], at_once=covers)
        spare_s = play.start - self._idle_since() - _DROP_S
        if self._turn_s and play.t - self._opponent_left_t() <= _TURN_S[1]:
            wait_s = min(spare_s, luck.uniform(0.05, 0.5))
        elif spare_s > _SHORTEST_WAIT_S and luck.happens(self.manner.hovers / 2):
            wait_s = min(spare_s, luck.spread(_SHORTEST_WAIT_S, self.manner.hover_s))
        else:
            wait_s = 0.0
        if wait_s <= 0:
            return table.land(play)
        waiting = self._hold_out(play, play.t - _DROP_S - wait_s, wait_s)
        return table.land(_dropped(waiting, play.cards[0], play.t))

    def _play_pair(self, first: Gesture, second: Card, *, at_once: bool) -> Move:
        """Carry two cards together, and let them go one after the other."""
        table, luck, (card,) = self.table, self.table.luck, first.cards
        both = replace(
            first,
            cards=(card, second) if at_once else (second, card),
            target=Place(Area.AIR, first.target.of),
            short=0.0 if at_once else luck.uniform(0.3, 0.9),
            t=first.t - 0.3 * (first.t - first.lift),
        )
        both = table.make(replace(both, until=both.t))
        dropped = replace(_dropped(both, card, first.t), until=first.t, palm=at_once)
        move = table.land(dropped, linger=False)
        if at_once:
            table.script.hidden.add(move.id)
        gap_s = (
            luck.uniform(0.04, 0.1) if at_once else luck.uniform(0.2, 0.2 + table.pace.run_s / 2)
        )
        dropped = _dropped(replace(both, until=first.t), second, first.t + gap_s)
        return table.land(replace(dropped, lift=first.t + gap_s / 2))

    def feint(self, until: float) -> None:
        """If there was time before `until`, a card was held out to a pile and taken home."""
        table, luck, pace = self.table, self.table.luck, self.table.pace
        earliest = self._idle_since() + pace.reach_s + pace.carry_s
        spare_s = until - pace.carry_s - earliest
        if not self.hand or spare_s < 0.1 or not luck.happens(self.manner.feints):
            return
        wait_s = min(spare_s, luck.spread(0.05, self.manner.hover_s))
        card, pile, home = luck.choice(self.hand), luck.choice(list(Pile)), HAND[self.seat]
        play = table.carry(self.seat, [card], home, CENTRE[pile])
        out = self._hold_out(play, earliest + luck.uniform(0, spare_s - wait_s), wait_s)
        t = out.until + pace.carry_s
        back = replace(out, source=out.target, target=home, face_up=False)
        table.make(replace(back, start=out.until, lift=out.until, t=t, until=t))

    def _hold_out(self, play: Gesture, t: float, wait_s: float) -> Gesture:
        """Bring the card of `play` to just short of its pile at `t`, and keep it there."""
        early_s, air = play.t - t, Place(Area.AIR, play.target.of)
        out = replace(play, target=air, short=self.table.luck.uniform(*_SHORT), t=t)
        start, lift = play.start - early_s, play.lift - early_s
        return self.table.make(replace(out, start=start, lift=lift, until=t + wait_s))

    def _idle_since(self) -> float:
        return self.table.free[self.seat, self.table.main_hand[self.seat]]


def _dropped(held: Gesture, card: Card, t: float) -> Gesture:
    """A card that `held` left in the air goes down on its pile at `t`."""
    return replace(
        held,
        cards=(card,),
        source=held.target,
        target=CENTRE[Pile(held.target.of)],
        start=held.until,
        lift=held.until,
        t=t,
        until=t + RELEASE_S,
    )
