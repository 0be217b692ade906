"""Which card goes on which."""

from typing import Protocol

from spitref.referee.cards import Card
from spitref.referee.options import one_of

SAME_RANK = one_of(
    "same_rank", "Playing a card on one of the same rank", {"no": "Not allowed", "yes": "Allowed"}
)


class RankRules(Protocol):
    """The house rules of any game that has `SAME_RANK`."""

    @property
    def same_rank(self) -> str: ...


def fits(card: Card, top: Card, rules: RankRules) -> bool:
    """Whether `card` may be played on `top`; ace follows king."""
    gap = abs(card.rank - top.rank)
    return gap in (1, 12) or (gap == 0 and rules.same_rank == "yes")
