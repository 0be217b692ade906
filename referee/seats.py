"""Where two players sit and where their piles lie, once the rows run across the picture."""

from enum import StrEnum


class Seat(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"

    @property
    def other(self) -> "Seat":
        return Seat.BOTTOM if self is Seat.TOP else Seat.TOP


class Pile(StrEnum):
    LEFT = "left"
    RIGHT = "right"

    @property
    def other(self) -> "Pile":
        return Pile.RIGHT if self is Pile.LEFT else Pile.LEFT
