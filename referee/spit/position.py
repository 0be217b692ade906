"""A round of Spit at one moment: what hands can do to it, and what the rules allow."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from spitref.referee.cards import Card
from spitref.referee.centre.flips import TOGETHER_S
from spitref.referee.centre.moves import Act, Origin
from spitref.referee.centre.position import Action, CentrePosition
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules
from spitref.referee.spit.table import Phase, Round

BySeat = tuple[int, int]
"""The top player's number, then the bottom one's."""


@dataclass(frozen=True, slots=True)
class Position(CentrePosition):
    """The counts take every move at its word, so one that is out may fall below zero."""

    rules: Rules = field(compare=False)
    held: BySeat = (0, 0)
    """In the layout and the hand."""
    reserves: BySeat = (0, 0)
    spent: frozenset[Seat] = frozenset()
    """Those whose opponent has flipped alone."""
    top_pile: Pile | None = None
    """The one that the top player flips on."""
    claim: Action | None = None
    """The slap or the gathering that ended the round."""
    counted: bool = True
    """False once other cards have been found on top after a break."""
    turned_over: bool = field(default=False, compare=False)
    """The reserves were made from the piles, and no card had been played since."""

    @classmethod
    def of_round(cls, round_: Round, rules: Rules) -> "Position":
        """As the log has it."""
        position, (top, bottom) = cls(rules), (round_.sides[seat] for seat in Seat)
        for pile, centre in round_.piles.items() if round_.phase is not Phase.DEALING else ():
            for move in centre.moves:
                position = position.after(Action(move.act, pile, move.player, move.card, move.t))
        return replace(
            position,
            unanswered=None,
            held=(top.left.best, bottom.left.best),
            reserves=(top.reserve.best, bottom.reserve.best),
            spent=frozenset(seat for seat in Seat if round_.sides[seat].closed_since),
            top_pile=top.pile,
            counted=True,
            turned_over=(round_.turned_over_at or -math.inf) > (round_.last_play_t or -math.inf),
        )

    @property
    def over(self) -> bool:
        return self.claim is not None

    def left_to_play(self, seat: Seat) -> int:
        return self.held[seat is Seat.BOTTOM]

    def reserve(self, seat: Seat) -> int:
        return self.reserves[seat is Seat.BOTTOM]

    def owner(self, pile: Pile) -> Seat | None:
        if self.top_pile is None:
            return None
        return Seat.TOP if pile is self.top_pile else Seat.BOTTOM

    def possible_actions(self, pile: Pile, card: Card | None, t: float) -> Iterator[Action]:
        for seat in Seat:
            if self.owner(pile) in (seat, None):
                yield Action(Act.FLIP, pile, seat, card, t)
            if self.stack(pile):
                yield Action(Act.PLAY, pile, seat, card, t)
            if self.stack(pile) and card:
                yield Action(Act.PLAY, pile, seat, card, t, Origin.RESERVE)

    def is_legal(self, action: Action) -> bool:
        seat, waiting = action.seat, self.unanswered
        if action.act is Act.SLAP and seat:
            if self.rules.who_may_slap == "finisher":
                return self.left_to_play(seat) <= 0
            return min(self.held) <= (self.rules.who_may_slap == "either")
        if action.origin is Origin.RESERVE:
            return False
        if waiting and seat and waiting.seat is seat and self.reserve(seat.other) <= 0:
            return replace(self, unanswered=None).is_legal(action)
        return CentrePosition.is_legal(self, action)

    def after(self, action: Action) -> "Position":
        act, seat = action.act, action.seat
        if act is Act.WITHDRAW or action.ignored:
            return self
        if act in (Act.SLAP, Act.GATHER):
            return self if self.claim else replace(self, claim=action, unanswered=None)
        held, reserves, top_pile = self.held, self.reserves, self.top_pile
        change = 1 if act is Act.TAKE_BACK else -1
        if act is Act.FLIP or action.origin is Origin.RESERVE:
            reserves = _changed(reserves, seat, change)
        elif act is not Act.JOIN:
            held = _changed(held, seat, change)
        if act is Act.FLIP and top_pile is None:
            top_pile = action.pile if seat is Seat.TOP else action.pile.other
        spent = self.spent - {seat} if act is Act.FLIP else self.spent
        if seat and self.flips_on_alone(action):
            spent |= {seat.other}
        counted = self.counted and act is not Act.JOIN
        piles = self._piles_after(action)
        return Position(
            self.rules,
            *piles,
            held,
            reserves,
            spent,
            top_pile,
            self.claim,
            counted,
            self.turned_over,
        )

    def flips_on_alone(self, action: Action) -> bool:
        """Whether a player flips again, having given the opponent time to answer."""
        waiting = self.unanswered
        again = action.act is Act.FLIP and waiting is not None and waiting.seat is action.seat
        return bool(again and waiting and action.t - waiting.t > TOGETHER_S)

    def after_lone_flip(self) -> "Position":
        """The flip that waited was never answered."""
        assert self.unanswered and self.unanswered.seat
        return replace(self, unanswered=None, spent=self.spent | {self.unanswered.seat.other})


def _changed(numbers: BySeat, seat: Seat | None, by: int) -> BySeat:
    return numbers[0] + by * (seat is Seat.TOP), numbers[1] + by * (seat is Seat.BOTTOM)
