"""A game of Speed at one moment: what hands can do to it, and what the rules allow."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from spitref.referee.cards import DECK, Card
from spitref.referee.centre.moves import Act
from spitref.referee.centre.plays import RACE_S
from spitref.referee.centre.timeline import PHOTO_FINISH_S
from spitref.referee.seats import Pile, Seat
from spitref.referee.speed.match import Round
from spitref.referee.speed.rules import FLIPS_DEALT, Rules, fits

_ANY_RANK = frozenset(range(1, 14))
_DEPTH = 2
"""Cards deeper in a pile than this bear on nothing but where they are."""


class Action(NamedTuple):
    """A flip, play, take-back or withdrawal, or `card` found on top. None is a card not seen."""

    act: Act
    pile: Pile
    seat: Seat | None
    card: Card | None
    t: float


class Laid(NamedTuple):
    action: Action
    ranks: frozenset[int]
    """Those that it may have."""
    fitted: bool
    raced: bool
    """It lost a race to the pile."""


@dataclass(frozen=True, slots=True)
class Position:
    """Positions that are equal have the same future."""

    rules: Rules = field(compare=False)
    left: tuple[Laid, ...] = ()
    right: tuple[Laid, ...] = ()
    """The upper cards of each pile, the top one first."""
    played: tuple[int, int] = (0, 0)
    """By the top player and by the bottom one."""
    flips: int = field(default=0, compare=False)
    unanswered: Action | None = None
    """A flip that waits for the opponent's."""
    out: Action | None = None
    """The play that was someone's last card."""
    down: frozenset[Card] = field(default=frozenset(), compare=False)
    """Every card known to be in the piles."""

    @classmethod
    def of_round(cls, round_: Round, rules: Rules) -> "Position":
        """As the log has it."""
        position = cls(rules)
        for pile, centre in round_.piles.items():
            for move in centre.moves:
                position = position.after(Action(move.act, pile, move.player, move.card, move.t))
        if (dealt := rules.cards_each) != "any":
            top, bottom = (dealt - round_.left[seat].best for seat in Seat)
            position = replace(position, played=(top, bottom))
        return replace(position, unanswered=None, out=None)

    def stack(self, pile: Pile) -> tuple[Laid, ...]:
        return self.left if pile is Pile.LEFT else self.right

    @property
    def last_t(self) -> float:
        """When the later of the two top cards landed."""
        return max(stack[0].action.t if stack else -math.inf for stack in (self.left, self.right))

    @property
    def over(self) -> bool:
        return self.out is not None

    @property
    def side_piles_spent(self) -> bool:
        """From then on, cards come out of the centre piles and may be seen again."""
        return self.flips >= 2 * FLIPS_DEALT

    def possible_actions(self, pile: Pile, card: Card | None, t: float) -> Iterator[Action]:
        """Each way in which this card can come to lie on this pile, legal or not."""
        for seat in Seat:
            yield Action(Act.FLIP, pile, seat, card, t)
            if self.stack(pile):
                yield Action(Act.PLAY, pile, seat, card, t)

    def take_back(self, pile: Pile, t: float) -> Action | None:
        """Lifting the top card off again, if it was played there."""
        stack = self.stack(pile)
        if len(stack) < 2 or stack[0].action.act is not Act.PLAY:
            return None
        return stack[0].action._replace(act=Act.TAKE_BACK, t=t)

    def accepts(self, pile: Pile, card: Card | None, depth: int = 0) -> bool:
        """Whether the card goes on the pile, or would with `depth` cards lifted off."""
        stack = self.stack(pile)
        if len(stack) <= depth:
            return False
        return card is None or card.rank in _going_on(stack[depth].ranks, self.rules)

    def lost_race(self, play: Action) -> bool:
        """Whether the card fitted until the opponent's landed, a moment before."""
        if not self.accepts(play.pile, play.card, depth=1):
            return False
        top = self.stack(play.pile)[0].action
        return top.seat is not play.seat and play.t - top.t <= RACE_S

    def is_legal(self, action: Action) -> bool:
        if action.act not in (Act.FLIP, Act.PLAY):
            return True
        if self.unanswered and self.unanswered.seat is action.seat:
            return False
        return action.act is Act.FLIP or self.accepts(action.pile, action.card)

    def disproves_end(self, action: Action) -> bool:
        """Whether play goes on after a last card, which then was none: a count was one too high."""
        if self.out is None or action.act not in (Act.FLIP, Act.PLAY):
            return False
        return action.seat is self.out.seat or action.t - self.out.t > PHOTO_FINISH_S

    def after(self, action: Action) -> "Position":
        act, pile, seat, card, _ = action
        if act is Act.WITHDRAW:
            return self
        stack, flips, unanswered, down = self.stack(pile), self.flips, self.unanswered, self.down
        (top, bottom), out = self.played, self.out
        if out and self.disproves_end(action):
            top, bottom = top - (out.seat is Seat.TOP), bottom - (out.seat is Seat.BOTTOM)
            out = None
        spent = (act is Act.PLAY) - (act is Act.TAKE_BACK)
        played = top + spent * (seat is Seat.TOP), bottom + spent * (seat is Seat.BOTTOM)
        if act is Act.PLAY and not out and played[seat is Seat.BOTTOM] == self.rules.cards_each:
            out = action
        if act is Act.TAKE_BACK:
            out = None if out and stack and out == stack[0].action else out
            stack, down = stack[1:], down - {card}
        else:
            ranks = frozenset((card.rank,)) if card else _ANY_RANK
            if act is Act.PLAY and card is None and stack:
                ranks = _going_on(stack[0].ranks, self.rules)
            fitted = act is not Act.PLAY or self.accepts(pile, card)
            laid = Laid(action, ranks, fitted, not fitted and self.lost_race(action))
            stack = (laid, *stack[: _DEPTH - 1]) if act is Act.PLAY else (laid,)
            if act is Act.FLIP:
                answers = unanswered is not None and unanswered.pile is not pile
                down = frozenset() if self.side_piles_spent and not answers else down
                flips, unanswered = flips + 1, None if answers else action
            down = down | {card} if card else down
        left, right = (stack, self.right) if pile is Pile.LEFT else (self.left, stack)
        return Position(self.rules, left, right, played, flips, unanswered, out, down)


def _going_on(ranks: frozenset[int], rules: Rules) -> frozenset[int]:
    return _neighbours(ranks, rules.same_rank)


@cache
def _neighbours(ranks: frozenset[int], same_rank: str) -> frozenset[int]:
    rules = Rules.parse({"same_rank": same_rank})
    tops = [card for card in DECK if card.rank in ranks]
    return frozenset(card.rank for card in DECK if any(fits(card, top, rules) for top in tops))
