"""What the players of Spit and Speed can be seen to do."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from spitref.referee.cards import DECK, Card
from spitref.referee.seats import Pile, Seat


class Act(StrEnum):
    DEAL = "deal"
    """`player`'s layout lies ready, in `count` piles."""
    FLIP = "flip"
    PLAY = "play"
    """`origin` says where the card came from, if that was seen."""
    TAKE_BACK = "take_back"
    """A card that had landed on `pile` was lifted off again."""
    WITHDRAW = "withdraw"
    """A card lost the race to `pile` and went back without landing."""
    TIDY = "tidy"
    SLAP = "slap"
    """`shout` is None without sound."""
    STALEMATE = "stalemate"
    GATHER = "gather"
    """The centre piles were picked up; `player` took `pile`, if that was seen."""
    TURN = "turn"
    """`card` was turned face up in the layout."""
    STACK = "stack"
    """`card` was moved onto the face-up card `onto`."""
    FILL = "fill"
    """`card` started a new pile, which makes `count`; `face_up` is how it lay before."""
    PICK_UP = "pick_up"
    """What was left of the layout was taken into the hand."""
    JOIN = "join"
    """The camera came in mid-round, so no count is known; `card` tops `pile`."""


ACTS = frozenset(Act)
STATED = {
    Act.FLIP: ("player", "card", "pile"),
    Act.PLAY: ("player", "card", "pile"),
    Act.TAKE_BACK: ("player", "card", "pile"),
    Act.SLAP: ("player", "pile"),
}
"""The fields that a record always gives for these acts, if only as null."""
_CARDS = {str(card): card for card in DECK}


class Origin(StrEnum):
    LAYOUT = "layout"
    HAND = "hand"
    RESERVE = "reserve"


@dataclass(frozen=True, kw_only=True)
class Move:
    """One act. A field that was not seen, or does not apply, is None."""

    t: float
    act: Act
    player: Seat | None = None
    card: Card | None = None
    pile: Pile | None = None
    onto: Card | None = None
    origin: Origin | None = None
    count: int | None = None
    face_up: bool | None = None
    shout: bool | None = None
    doubt: str | None = None
    """Why the camera is unsure of this move. A flag raised on it is only a query."""
    rank_sure: bool = True
    """If not, a flag on this card, or on the next one played on it, is only a query."""
    suit_sure: bool = True
    """If not, the card cannot be called a duplicate."""
    id: str = ""

    @classmethod
    def from_data(cls, t: float, act: Act, data: Mapping[str, Any], move_id: str) -> "Move":
        """The inverse of `as_data`."""
        get = data.get
        return cls(
            t=t,
            act=act,
            player=Seat(player) if (player := get("player")) else None,
            card=_CARDS.get(get("card") or ""),
            pile=Pile(pile) if (pile := get("pile")) else None,
            onto=_CARDS.get(get("onto") or ""),
            origin=Origin(origin) if (origin := get("origin")) else None,
            count=get("count"),
            face_up=get("face_up"),
            shout=get("shout"),
            doubt=get("doubt") or None,
            rank_sure=get("rank_sure", True),
            suit_sure=get("suit_sure", True),
            id=move_id,
        )

    def as_data(self) -> dict[str, str | int | bool | None]:
        """The `data` of this move's log entry, whose type is `act`."""
        data: dict[str, str | int | bool | None] = {}
        for name in ("player", "card", "pile", "onto", "origin", "doubt"):
            if (text := getattr(self, name)) is not None:
                data[name] = str(text)
        for name in ("count", "face_up", "shout"):
            if (value := getattr(self, name)) is not None:
                data[name] = value
        if self.act in (Act.FLIP, Act.PLAY):
            data.setdefault("card", None)
        return data | {n: False for n in ("rank_sure", "suit_sure") if not getattr(self, n)}
