"""Checks what people write about a game of Spit, and spells it as the log does."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any

from spitref.referee.cards import DECK_SIZE, Card
from spitref.referee.centre.moves import ACTS, STATED, Act, Origin
from spitref.referee.centre.timeline import COUNTS, TOO_CLOSE
from spitref.referee.fields import FieldError, choice, keyed, seconds, shown, text, truth, whole
from spitref.referee.log import GAP, VERDICT
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import LAYOUT_SIZE

_MOST_ROUNDS = 100_000
_UNKNOWN_CARD = ("", "?", "??")


def _card(name: str, value: object) -> str | None:
    if not isinstance(value, str):
        raise FieldError(f"{name} must be a card such as QH, not {shown(value)}")
    return None if value.strip() in _UNKNOWN_CARD else str(Card.parse(value))


_MOVE_FIELDS: dict[str, Callable[[str, object], object]] = {
    "player": lambda name, value: choice(name, value, Seat),
    "card": _card,
    "pile": lambda name, value: choice(name, value, Pile),
    "onto": _card,
    "origin": lambda name, value: choice(name, value, Origin),
    "count": lambda name, value: whole(name, value, 0, DECK_SIZE),
    "face_up": truth,
    "shout": truth,
    "doubt": text,
    "rank_sure": truth,
    "suit_sure": truth,
}


def check_entry(type_: str, data: Mapping[str, Any]) -> dict[str, Any]:
    """Fields that Spit does not use are dropped; null stands for "not seen"."""
    if type_ in ACTS:
        required = STATED.get(Act(type_), ())
        if missing := [name for name in required if name not in data]:
            raise FieldError(f"a {type_} needs its {missing[0]}")
        return {
            name: None if data[name] is None else check(name, data[name])
            for name, check in _MOVE_FIELDS.items()
            if data.get(name) is not None or name in required
        }
    if type_ == GAP:
        reason = text("reason", data.get("reason") or "")
        return {"until": seconds("until", data.get("until")), "reason": reason}
    if type_ == VERDICT:
        timing = {name: data.get(name) for name in ("margin_ms", "uncertainty_ms")}
        return {"first": choice("first", data.get("first"), (*Seat, TOO_CLOSE))} | {
            name: ms for name, ms in timing.items() if isinstance(ms, int | float)
        }
    if type_ == COUNTS:
        return _counts(data)
    raise FieldError(f"Spit has no event {shown(type_)}: choose {', '.join(Act)}")


def _counts(data: Mapping[str, Any]) -> dict[str, Any]:
    limits: dict[str, tuple[type[StrEnum], int]] = {
        "left": (Seat, LAYOUT_SIZE),
        "reserve": (Seat, DECK_SIZE),
        "piles": (Pile, DECK_SIZE),
    }
    counts: dict[str, Any] = {
        name: _numbers(name, data[name], keys, most)
        for name, (keys, most) in limits.items()
        if data.get(name)
    }
    if sum(sum(numbers.values()) for numbers in counts.values()) > DECK_SIZE:
        raise FieldError(f"those counts come to more than {DECK_SIZE} cards")
    if data.get("cards"):
        counts["cards"] = _shares("cards", data["cards"], fewest=0)
        if data.get("for_round") is not None:
            counts["for_round"] = whole("for_round", data["for_round"], 1, _MOST_ROUNDS)
    if not counts:
        raise FieldError("counts need cards, left, reserve or piles")
    return counts


def _numbers(name: str, given: object, keys: type[StrEnum], most: int) -> dict[str, int]:
    return {
        choice(f"each key of {name}", key, keys): whole(f"{name} for {key}", number, 0, most)
        for key, number in keyed(name, given).items()
    }


def _shares(name: str, given: object, fewest: int) -> dict[str, int]:
    """How the deck is split; one player's share tells the other's."""
    numbers = _numbers(name, given, Seat, DECK_SIZE)
    top = numbers.get(Seat.TOP, DECK_SIZE - numbers.get(Seat.BOTTOM, DECK_SIZE // 2))
    bottom = numbers.get(Seat.BOTTOM, DECK_SIZE - top)
    if top + bottom != DECK_SIZE:
        raise FieldError(f"{name} must add up to {DECK_SIZE}, but {top} and {bottom} do not")
    if min(top, bottom) < fewest:
        raise FieldError(f"{name} must give each player at least one card")
    return {"top": top, "bottom": bottom}


def start_cards(given: object) -> dict[Seat, int]:
    shares = _shares("start_cards", {} if given is None else given, fewest=1)
    return {seat: shares[seat] for seat in Seat}


def check_setup(setup: Mapping[str, Any]) -> dict[str, Any]:
    cards = start_cards(setup.get("start_cards"))
    return {"start_cards": {str(seat): number for seat, number in cards.items()}}
