"""Checks what people write about a game of Spit, and spells it as the log does."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from spitref.referee.cards import DECK_SIZE
from spitref.referee.centre.fields import check_seen, numbers_by
from spitref.referee.centre.moves import ACTS, Act
from spitref.referee.centre.timeline import COUNTS
from spitref.referee.fields import FieldError, shown, whole
from spitref.referee.log import GAP, VERDICT
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import LAYOUT_SIZE

_MOST_ROUNDS = 100_000


def check_entry(type_: str, data: Mapping[str, Any]) -> dict[str, Any]:
    """Fields that Spit does not use are dropped; null stands for "not seen"."""
    if type_ in (*ACTS, GAP, VERDICT):
        return check_seen(type_, data)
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
        name: numbers_by(name, data[name], keys, most)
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


def _shares(name: str, given: object, fewest: int) -> dict[str, int]:
    """How the deck is split; one player's share tells the other's."""
    numbers = numbers_by(name, given, Seat, DECK_SIZE)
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
