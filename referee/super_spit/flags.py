"""What the referee points out. The players decide what follows."""

from dataclasses import dataclass
from enum import StrEnum

from spitref.referee.cards import Card
from spitref.referee.super_spit.moves import Move


class Kind(StrEnum):
    EARLY_COMMON = "early_common"
    MISSING_COMMON = "missing_common"
    THIRD_COMMON = "third_common"
    SKIPPED_CARD = "skipped_card"
    EXTRA_CARD = "extra_card"
    DUPLICATE_CARD = "duplicate_card"
    SWAPPED_CARD = "swapped_card"
    IMPOSSIBLE_MOVE = "impossible_move"


@dataclass(frozen=True)
class Flag:
    kind: Kind
    move: Move
    """The move that brought it to light."""
    reason: str
    sure: bool
    player: str | None = None
    card: Card | None = None

    @property
    def id(self) -> str:
        return ":".join(filter(None, [self.move.id, self.kind, self.player, str(self.card or "")]))
