"""Playing cards, and how people write them."""

from dataclasses import dataclass
from enum import StrEnum

from spitref.errors import SpitrefError

RANK_LETTERS = "A23456789TJQK"
_SUIT_SIGNS = "♣♦♥♠"
# Outlined signs count as filled ones; phones add a variation selector to either.
_SIGN_TO_LETTER = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")


class CardError(SpitrefError):
    """Text that names no card."""


class Suit(StrEnum):
    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"


SUITS = tuple(Suit)


@dataclass(frozen=True, order=True, slots=True)
class Card:
    """`rank` runs from 1, the ace, to 13, the king."""

    rank: int
    suit: Suit

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Read `TH`, `th`, `10h` or `10♥`."""
        code = text.strip().translate(_SIGN_TO_LETTER).upper().replace("10", "T")
        if len(code) != 2 or code[0] not in RANK_LETTERS or code[1] not in SUITS:
            raise CardError(f"{text[:20]!r} is not a card: write rank then suit, as in QH or 10s")
        return cls(RANK_LETTERS.index(code[0]) + 1, Suit(code[1]))

    def __str__(self) -> str:
        return RANK_LETTERS[self.rank - 1] + self.suit

    @property
    def pretty(self) -> str:
        """As people write it: `10♥`."""
        rank = RANK_LETTERS[self.rank - 1].replace("T", "10")
        return rank + _SUIT_SIGNS[SUITS.index(self.suit)]


DECK = tuple(Card(rank, suit) for rank in range(1, 14) for suit in SUITS)
DECK_SIZE = len(DECK)
