"""What players of Spit do with their cards that is no move.

Chances are for each opportunity. The defaults are those of players who do none of it.
"""

from dataclasses import dataclass
from enum import StrEnum

from spitref.referee.seats import Seat
from spitref.simulator.luck import Luck


@dataclass(frozen=True, kw_only=True)
class Dropping:
    chance: float = 0.0
    """That a card on its way to a pile is dropped face up."""
    longest_s: float = 1.0
    """That it lies there."""
    beside: float = 0.0
    """That it falls beside the pile, not short of it."""
    put_back: float = 0.0
    """That it goes home although it still fits."""

    @classmethod
    def drawn(cls, luck: Luck) -> "Dropping":
        return cls(
            chance=luck.spread(0.02, 0.12),
            longest_s=luck.uniform(0.8, 2.0),
            beside=luck.uniform(0.1, 0.6),
            put_back=luck.uniform(0.1, 0.5),
        )


@dataclass(frozen=True, kw_only=True)
class WrongSpot:
    chance: float = 0.0
    """That a card is put down off its pile, and then slid across."""
    longest_s: float = 0.5
    """Before the slide begins."""
    between: float = 0.0
    """That it is put between the piles, not on the other one."""
    lets_go: float = 0.0
    """That the hand leaves it meanwhile."""

    @classmethod
    def drawn(cls, luck: Luck) -> "WrongSpot":
        return cls(
            chance=luck.spread(0.02, 0.12),
            longest_s=luck.uniform(0.4, 0.8),
            between=luck.uniform(0.2, 0.7),
            lets_go=luck.uniform(0.2, 0.8),
        )


@dataclass(frozen=True, kw_only=True)
class Reaching:
    chance: float = 0.0
    """That a card which is beaten to a pile is held over it, where it can be read."""
    within_s: float = 0.4
    """A card due on the pile later than this after the winner's is not even picked up."""
    nearest: float = 0.5
    """To the pile's middle, in card lengths."""
    longest_s: float = 0.3

    @classmethod
    def drawn(cls, luck: Luck) -> "Reaching":
        return cls(
            chance=luck.uniform(0.5, 1),
            within_s=luck.uniform(0.4, 1.0),
            nearest=luck.uniform(0.2, 0.6),
            longest_s=luck.uniform(0.2, 0.8),
        )


@dataclass(frozen=True, kw_only=True)
class Shuffling:
    packets: int = 0
    """The most that a player's cards are moved in, one on another, before a deal."""
    flashes: float = 0.0
    """That a packet shows its face."""
    nearest_y: float = 1.0
    """The nearest that a player shuffles to the middle line, in card lengths."""
    slow_dealer: Seat | None = None
    pause_s: float = 0.0
    """The longest that the slow dealer waits with each face-up card."""

    @classmethod
    def drawn(cls, luck: Luck) -> "Shuffling":
        return cls(
            packets=luck.randint(4, 12),
            flashes=luck.uniform(0.15, 0.7),
            nearest_y=luck.uniform(0.1, 0.9),
            slow_dealer=luck.choice([None, *Seat]),
            pause_s=luck.uniform(0.6, 2.5),
        )


class Marker(StrEnum):
    """What lies on the empty spot when there is one centre pile. It is no card of the deck."""

    FACE_DOWN = "face_down"
    JOKER = "joker"
