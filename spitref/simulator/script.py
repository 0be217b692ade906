"""A simulated game as it truly happened."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Move
from spitref.referee.log import Entry, Header
from spitref.referee.seats import Pile, Seat
from spitref.simulator.spit.plan import Plan

LEFT_HAND, RIGHT_HAND = 0, 1


class Area(StrEnum):
    LAYOUT = "layout"
    CENTRE = "centre"
    RESERVE = "reserve"
    HAND = "hand"
    STOCK = "stock"
    """The cards being dealt."""
    AIR = "air"
    """Just short of a centre pile."""


class Place(NamedTuple):
    area: Area
    of: Seat | Pile
    slot: int = 0


@dataclass(frozen=True, kw_only=True, slots=True)
class Gesture:
    """A hand sets off at `start`, lifts `cards`, lands them at `t` and leaves at `until`."""

    seat: Seat
    hand: int
    cards: tuple[Card, ...]
    source: Place
    target: Place
    face_up: bool
    start: float
    lift: float
    t: float
    until: float
    palm: bool = False
    """The whole hand comes down on the target, not just the fingertips."""


@dataclass
class Script:
    plan: Plan
    stocks: dict[Seat, tuple[Card, ...]] = field(default_factory=dict)
    gestures: list[Gesture] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    """Everything that a perfect camera would log."""
    rulings: list[dict[str, Any]] = field(default_factory=list)
    """The planted fouls and the results, as a record's events."""
    hidden: set[str] = field(default_factory=set)
    """The ids of the plays that never showed."""

    @property
    def start_cards(self) -> dict[str, int]:
        return {str(seat): len(cards) for seat, cards in self.stocks.items()}

    @property
    def header(self) -> Header:
        setup = {"start_cards": self.start_cards}
        return Header(id=f"simulated-{self.plan.seed}", rules=self.plan.rules, setup=setup)

    def entries(self) -> list[Entry]:
        return [
            Entry(seq=seq, move_id=move.id, type=str(move.act), t=move.t, data=move.as_data())
            for seq, move in enumerate(self.moves, start=1)
        ]
