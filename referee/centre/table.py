"""The two centre piles, and the flips that feed them, as far as the log tells."""

from collections import Counter, deque
from dataclasses import dataclass, field

from spitref.referee.cards import DECK_SIZE
from spitref.referee.centre.counts import NONE, Count
from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Pile, Seat


@dataclass
class Centre:
    """One centre pile: the moves that put cards on it, the top one last."""

    moves: deque[Move] = field(default_factory=lambda: deque(maxlen=DECK_SIZE))
    size: Count = NONE

    @property
    def top(self) -> Move | None:
        return self.moves[-1] if self.moves else None

    def lose_sight(self, t: float) -> None:
        self.moves.append(Move(t=t, act=Act.JOIN, doubt="the pile was out of view"))

    def as_json(self) -> dict[str, str | bool | None]:
        top = self.top
        return {"top": str(top.card) if top and top.card else None, "empty": top is None}


@dataclass(kw_only=True)
class CentreRound:
    """From a deal until the piles are gathered: a round of Spit, or a game of Speed."""

    piles: dict[Pile, Centre] = field(default_factory=lambda: {pile: Centre() for pile in Pile})
    unseen_until: float | None = None
    """When the last stretch of this round that the camera missed ended."""
    last_play_t: float | None = None
    unanswered_flip: Move | None = None
    early_flip_called: bool = False
    flips_owed: Counter[Seat] = field(default_factory=Counter)
    """How many each player's opponent is ahead by flipping early."""
    queried: set[str] = field(default_factory=set)

    def lose_sight(self, until: float) -> None:
        self.unseen_until, self.unanswered_flip = until, None
        for centre in self.piles.values():
            centre.lose_sight(until)

    def land(self, play: Move) -> None:
        if play.pile is None:
            for centre in self.piles.values():
                centre.lose_sight(play.t)
                centre.size = centre.size.widened(more=1)
            return
        centre = self.piles[play.pile]
        centre.moves.append(play)
        centre.size = centre.size.plus(1).widened(fewer=bool(play.doubt))
