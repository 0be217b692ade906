"""Two centre piles at one moment: what hands can do to them, and what the rules allow."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, Self

from spitref.referee.cards import DECK, Card
from spitref.referee.centre.moves import Act, Origin
from spitref.referee.centre.plays import RACE_S
from spitref.referee.centre.ranks import RankRules, fits
from spitref.referee.seats import Pile, Seat

_ANY_RANK = frozenset(range(1, 14))
_DEPTH = 2
"""Cards deeper in a pile than this bear on nothing but where they are."""


class Action(NamedTuple):
    """A move at a pile, or `card` found on top of it. None is a card not seen."""

    act: Act
    pile: Pile
    seat: Seat | None
    card: Card | None
    t: float
    origin: Origin | None = None
    ignored: bool = False
    """A slap after which play goes on."""


class Laid(NamedTuple):
    action: Action
    ranks: frozenset[int]
    """Those that it may have."""
    fitted: bool
    raced: bool
    """It lost a race to the pile."""


Stack = tuple[Laid, ...]


@dataclass(frozen=True, slots=True)
class CentrePosition(ABC):
    """Positions that are equal have the same future."""

    rules: RankRules = field(compare=False)
    left: Stack = ()
    right: Stack = ()
    """The upper cards of each pile, the top one first."""
    unanswered: Action | None = None
    """A flip that waits for the opponent's."""
    down: frozenset[Card] = field(default=frozenset(), compare=False)
    """Every card known to be in the piles."""

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @abstractmethod
    def possible_actions(self, pile: Pile, card: Card | None, t: float) -> Iterator[Action]:
        """Each way in which this card can come to lie on this pile, legal or not."""

    @abstractmethod
    def after(self, action: Action) -> Self: ...

    @property
    def cards_return(self) -> bool:
        """Whether cards come out of the centre piles, and so may be seen to land again."""
        return False

    def stack(self, pile: Pile) -> Stack:
        return self.left if pile is Pile.LEFT else self.right

    @property
    def last_t(self) -> float:
        """When the later of the two top cards landed."""
        return max(stack[0].action.t if stack else -math.inf for stack in (self.left, self.right))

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

    def _piles_after(self, action: Action) -> tuple[Stack, Stack, Action | None, frozenset[Card]]:
        """The fields from `left` to `down`, after a card has landed, been found or been lifted."""
        act, pile, card = action.act, action.pile, action.card
        stack, unanswered, down = self.stack(pile), self.unanswered, self.down
        if act is Act.TAKE_BACK:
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
                down = frozenset() if self.cards_return and not answers else down
                unanswered = None if answers else action
            down = down | {card} if card else down
        left, right = (stack, self.right) if pile is Pile.LEFT else (self.left, stack)
        return left, right, unanswered, down


class _RankRule(NamedTuple):
    same_rank: str


def _going_on(ranks: frozenset[int], rules: RankRules) -> frozenset[int]:
    return _neighbours(ranks, rules.same_rank)


@cache
def _neighbours(ranks: frozenset[int], same_rank: str) -> frozenset[int]:
    rules, tops = _RankRule(same_rank), [card for card in DECK if card.rank in ranks]
    return frozenset(card.rank for card in DECK if any(fits(card, top, rules) for top in tops))
