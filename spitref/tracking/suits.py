"""Learns, as a game goes, whether this deck's clubs are read as spades, or the like."""

import math
from collections import Counter

from spitref.referee.cards import SUITS, Card, Suit

_USUAL_SLIP = 0.03
_CONFUSED_DECKS = 0.04
_ONE_SIDED = 0.95
"""The share of a colour's cards that such a deck has read as one of its suits."""


def twin(card: Card) -> Card:
    """Of the other suit of its colour."""
    return Card(card.rank, SUITS[3 - SUITS.index(card.suit)])


class SuitSlips:
    def __init__(self) -> None:
        self._read: Counter[Suit] = Counter()

    def note(self, card: Card) -> None:
        """A card that lay on top in plain view."""
        self._read[card.suit] += 1

    def of(self, card: Card) -> float:
        """The probability that a card which is read as this one is its twin."""
        same, other = self._read[card.suit] + 1, self._read[twin(card).suit]
        log_odds = (
            math.log(_CONFUSED_DECKS / (1 - _CONFUSED_DECKS))
            + same * math.log(2 * _ONE_SIDED)
            + other * math.log(2 * (1 - _ONE_SIDED))
        )
        confused = (1 + math.tanh(log_odds / 2)) / 2
        return round(_USUAL_SLIP + confused * (0.5 - _USUAL_SLIP), 2)
