"""What happens in a hand of Super Spit, and how the log holds it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from spitref.referee.cards import DECK, Card
from spitref.referee.fields import items, keyed
from spitref.referee.options import MAX_NUMBER
from spitref.referee.super_spit.rules import MAX_PLAYERS, SEATS
from spitref.referee.super_spit.settlement import Declaration, Pot, SuperSpitError

_CARD_SEPARATORS = re.compile(
    r"[\s,;]+|(?<=[\dAJQKT][CDHS♣♦♥♠♧♢♡♤])[\ufe0e\ufe0f]?(?=[\dAJQKT])", re.IGNORECASE
)


class Act(StrEnum):
    DEAL = "deal"
    """A hand begins, for `players`."""
    UP = "up"
    DOWN = "down"
    """`player` got the last down card."""
    COMMON = "common"
    REPLACE = "replace"
    """`player` `gave` the card `old` and `got` `card`; down cards are not named."""
    KEEP = "keep"
    """`player` replaces nothing."""
    BET = "bet"
    """`player` puts in `chips` more: a check, call, bet or raise."""
    FOLD = "fold"
    DECLARE = "declare"
    SHOW = "show"
    """`cards` are `player`'s down cards, or all five."""
    POTS = "pots"
    """The dealer's count of real chips."""
    BUY_IN = "buy_in"
    """`player` adds `chips` to their stack before this hand."""
    LEAVE = "leave"
    """`player` is dealt out from this hand on. Their seat, chips and debts stay theirs."""
    JOIN = "join"
    """`player`, who had left, is dealt in again from this hand on."""


BEFORE_THE_HAND = frozenset({Act.BUY_IN, Act.LEAVE, Act.JOIN})
IN_TURN = frozenset({Act.BET, Act.FOLD, Act.REPLACE, Act.KEEP})


class Face(StrEnum):
    UP = "up"
    DOWN = "down"


@dataclass(frozen=True, kw_only=True)
class Move:
    """One act in the hand numbered `hand`. A field that does not apply keeps its default."""

    act: Act
    hand: int
    t: float = 0.0
    id: str = ""
    by_camera: bool = False
    player: str = ""
    players: tuple[str, ...] = ()
    card: Card | None = None
    old: Card | None = None
    gave: Face | None = None
    got: Face | None = None
    cards: tuple[Card, ...] = ()
    chips: int | None = None
    pots: tuple[Pot, ...] = ()
    declaration: Declaration | None = None
    doubt: str | None = None
    """Why the camera is unsure. A flag that rests on this move is only a query."""

    def as_data(self) -> dict[str, Any]:
        """The `data` of this move's log entry, whose type is `act`."""
        data: dict[str, Any] = {"hand": self.hand}
        for name in ("player", "card", "old", "gave", "got", "declaration", "doubt"):
            if text := getattr(self, name):
                data[name] = str(text)
        for name in ("players", "cards"):
            if several := getattr(self, name):
                data[name] = [str(item) for item in several]
        if self.chips is not None:
            data["chips"] = self.chips
        if self.pots:
            data["pots"] = [
                {"chips": pot.chips, "players": list(pot.seats) if pot.seats else None}
                for pot in self.pots
            ]
        return data


def parse_cards(given: object) -> tuple[Card, ...]:
    """Cards from a list, or from text with spaces, commas or nothing between them."""
    words = _CARD_SEPARATORS.split(given) if isinstance(given, str) else given
    if not isinstance(words, list | tuple) or len(words) > len(DECK):
        raise SuperSpitError(f"cards must be a list of at most {len(DECK)}, as in AS 10h 3C")
    return tuple(Card.parse(str(word)) for word in words if word != "")


def parse_chips(given: object, what: str = "chips") -> int:
    digits = str(given).strip()
    if not digits.isdecimal() or len(digits) > 12 or int(digits) > MAX_NUMBER:
        wanted = f"a whole number from 0 to {MAX_NUMBER:,}"
        raise SuperSpitError(f"{what} must be {wanted}, not {digits[:20]!r}")
    return int(digits)


def _seat(given: object) -> str:
    if str(given) not in SEATS:
        raise SuperSpitError(f"{str(given)[:20]!r} is not a seat: they are 1 to {MAX_PLAYERS}")
    return str(given)


def _seats(given: object) -> tuple[str, ...]:
    return tuple(sorted({_seat(seat) for seat in items("players", given, "a list of seats")}))


def _face(given: object) -> Face:
    if given not in tuple(Face):
        raise SuperSpitError(f"a card is up or down, not {str(given)[:20]!r}")
    return Face(str(given))


def _pots(given: object) -> tuple[Pot, ...]:
    pots = [keyed("a pot", pot) for pot in items("pots", given, "a list, each with its chips")]
    if len(pots) >= MAX_PLAYERS:
        raise SuperSpitError(f"there cannot be more than {MAX_PLAYERS - 1} pots")
    return tuple(
        Pot(parse_chips(pot.get("chips"), "a pot"), _seats(pot.get("players") or []) or None)
        for pot in pots
    )


_READERS: dict[str, Callable[[Any], Any]] = {
    "player": _seat,
    "players": _seats,
    "card": lambda given: Card.parse(str(given)),
    "old": lambda given: Card.parse(str(given)),
    "gave": _face,
    "got": _face,
    "cards": parse_cards,
    "chips": parse_chips,
    "pots": _pots,
    "declaration": lambda given: Declaration.parse(str(given)),
    "doubt": lambda given: str(given)[:200],
}
# For each act, the fields that it needs and those that it may have.
_FIELDS: dict[Act, tuple[tuple[str, ...], tuple[str, ...]]] = {
    Act.DEAL: ((), ("players",)),
    Act.UP: (("player", "card"), ("doubt",)),
    Act.DOWN: (("player",), ()),
    Act.COMMON: (("card",), ("doubt",)),
    Act.REPLACE: (("player", "gave", "got"), ("old", "card", "doubt")),
    Act.KEEP: (("player",), ()),
    Act.BET: (("player", "chips"), ()),
    Act.FOLD: (("player",), ()),
    Act.DECLARE: (("player", "declaration"), ()),
    Act.SHOW: (("player", "cards"), ("doubt",)),
    Act.POTS: (("pots",), ()),
    Act.BUY_IN: (("player", "chips"), ()),
    Act.LEAVE: (("player",), ()),
    Act.JOIN: (("player",), ()),
}


def parse_move(kind: object, data: Mapping[str, Any]) -> Move:
    """The move in an entry's type and data, with no time or id yet."""
    if kind not in tuple(Act):
        raise SuperSpitError(f"{str(kind)[:20]!r} is not a move: they are {', '.join(Act)}")
    act = Act(str(kind))
    needed, optional = _FIELDS[act]
    for name in ("hand", *needed):
        if data.get(name) in (None, "", []):
            raise SuperSpitError(f"the move {act} needs its {name}")
    given = (name for name in (*needed, *optional) if data.get(name) is not None)
    fields = {name: _READERS[name](data[name]) for name in given}
    move = Move(act=act, hand=parse_chips(data["hand"], "a hand's number"), **fields)
    if (move.gave is Face.UP and not move.old) or (move.got is Face.UP and not move.card):
        raise SuperSpitError("name the up card that is given, and the one that replaces it")
    return move
