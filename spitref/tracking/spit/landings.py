"""A card that landed on a centre pile, or may have."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.trails import CARRY_S


class Evidence(IntEnum):
    """Why a card is thought to have landed, from the weakest reason to the strongest."""

    BURIED = 0
    """It was last seen long ago, and may lie under a stack or be held in the hand."""
    GLIMPSED = 1
    """It was read for a moment, or poorly, by a pile."""
    MISSING = 2
    """It has just left a layout and is nowhere else."""
    CARRIED = 3
    """It has just left a layout and was glimpsed by a pile."""
    RESTED = 4
    """One of its corners lay still on the pile."""
    SEEN = 5
    """It lay whole on the pile, or came from a layout and was plainly read there."""
    TOLD = 6
    """A person says so."""


@dataclass(eq=False, kw_only=True)
class Landing:
    """A card that landed, or may have, between `earliest` and `latest`."""

    card: Card | None
    evidence: Evidence
    earliest: float
    latest: float
    pile: Pile | None = None
    player: Seat | None = None
    rank_p: np.ndarray | None = None
    rest: Rest | None = None
    """Its best-seen place on the pile."""
    places: Sequence[Rest] = ()
    """That, and any other in which it lay there."""
    source: Rest | None = None
    """The place in a layout where it was last seen."""
    last_t: float = 0.0
    t: float = 0.0
    elsewhere: bool = False
    """The same card was plainly seen in another place."""
    peeps: bool = False
    """It was seen best under its hand, and later lay there with no hand near."""
    flip: bool = False
    from_reserve: bool = False
    """Its player's hand had just been to a reserve."""
    straight_from_reserve: bool = False
    """That hand had left the reserve, and had no time to fetch another card."""
    rank_sure: bool = False
    suit_sure: bool = False
    doubt: str | None = None

    @classmethod
    def unknown(cls, player: Seat, pile: Pile, earliest: float, latest: float) -> "Landing":
        """A card that must have landed, though nothing says which."""
        return cls(
            card=None,
            evidence=Evidence.BURIED,
            earliest=earliest,
            latest=latest,
            t=latest,
            pile=pile,
            player=player,
        )

    @property
    def let_go(self) -> bool:
        return self.rest is None or self.rest.released or self.peeps

    @property
    def left_layout(self) -> bool:
        """Whether it was seen in a layout just before."""
        if self.source is None:
            return False
        return self.latest - (self.source.gone_t or self.latest) <= CARRY_S


def seat_of(rest: Rest) -> Seat:
    return Seat.TOP if rest.centre[1] < 0 else Seat.BOTTOM
