"""How five cards rank: for high, and for each of the three kinds of low."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cache, lru_cache
from itertools import combinations

from spitref.referee.cards import RANK_LETTERS, Card

HAND_SIZE = 5
_ACE, _HIGH_ACE = 1, 14
_RANK_NAMES = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king", "ace"),
)


class Ranking(StrEnum):
    HIGH = "high"
    ACE_TO_FIVE = "a5"
    ACE_TO_SIX = "a6"
    DEUCE_TO_SEVEN = "27"


class _Kind(IntEnum):
    NO_PAIR = 0
    ONE_PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8


_KIND_BY_GROUPS: dict[tuple[int, ...], _Kind] = {
    (): _Kind.NO_PAIR,
    (2,): _Kind.ONE_PAIR,
    (2, 2): _Kind.TWO_PAIR,
    (3,): _Kind.THREE_OF_A_KIND,
    (3, 2): _Kind.FULL_HOUSE,
    (4,): _Kind.FOUR_OF_A_KIND,
}

Strength = tuple[int, ...]
"""Comparable within one ranking. Greater is better, for low as well."""


@dataclass(frozen=True)
class BestFive:
    cards: tuple[Card, ...]
    """The most telling first."""
    strength: Strength
    name: str
    """As it is announced: "a pair of kings", "7-5-4-2-A"."""


def strength(five: Sequence[Card], ranking: Ranking) -> Strength:
    """How good exactly five cards are."""
    return _strength(tuple(sorted(card.rank for card in five)), _suited(five), ranking)


@lru_cache(maxsize=10_000)
def best_five(cards: tuple[Card, ...], ranking: Ranking) -> BestFive:
    """The best hand among five or more cards."""
    five = max(combinations(cards, HAND_SIZE), key=lambda some: strength(some, ranking))
    kind, ranks = _pattern([card.rank for card in five], _suited(five), ranking)
    in_order = sorted(five, key=lambda card: [rank % 13 for rank in ranks].index(card.rank % 13))
    return BestFive(tuple(in_order), strength(five, ranking), _name(kind, ranks, ranking))


def showing(cards: Sequence[Card]) -> Strength:
    """The high value of the cards a player has in view. Under five make no straight or flush."""
    if len(cards) > HAND_SIZE:
        cards = best_five(tuple(cards), Ranking.HIGH).cards
    kind, ranks = _pattern([card.rank for card in cards], _suited(cards), Ranking.HIGH)
    return (kind, *ranks)


def _suited(cards: Sequence[Card]) -> bool:
    return len(cards) == HAND_SIZE and len({card.suit for card in cards}) == 1


@cache
def _strength(ranks: tuple[int, ...], suited: bool, ranking: Ranking) -> Strength:
    if ranking is Ranking.ACE_TO_SIX:
        kind, telling = _pattern(ranks, suited, ranking)
        return tuple(-number for number in (kind, *telling))
    # PokerKit builds its tables on import, which takes a second that Spit need not wait for.
    from pokerkit import RegularLowHand, StandardHighHand, StandardLowHand

    # Sorted ranks repeat at most four times running, so these suits never make a duplicate.
    suits = "ccccc" if suited else "cdhsc"
    text = "".join(RANK_LETTERS[rank - 1] + suit for rank, suit in zip(ranks, suits, strict=True))
    if ranking is Ranking.HIGH:
        return (StandardHighHand(text).entry.index,)
    low = RegularLowHand if ranking is Ranking.ACE_TO_FIVE else StandardLowHand
    return (-low(text).entry.index,)


def _pattern(ranks: Sequence[int], suited: bool, ranking: Ranking) -> tuple[_Kind, list[int]]:
    """The kind of hand, and its ranks with the most telling first."""
    ace = _HIGH_ACE if ranking in (Ranking.HIGH, Ranking.DEUCE_TO_SEVEN) else _ACE
    counts = Counter(ace if rank == _ACE else rank for rank in ranks)
    telling = sorted(counts.elements(), key=lambda rank: (counts[rank], rank), reverse=True)
    groups = tuple(count for _, count in counts.most_common() if count > 1)
    if groups or len(telling) < HAND_SIZE or ranking is Ranking.ACE_TO_FIVE:
        # A misread can put five of a rank in view.
        return _KIND_BY_GROUPS.get(groups, _Kind.FOUR_OF_A_KIND), telling
    if ranking is Ranking.HIGH and telling == [_HIGH_ACE, 5, 4, 3, 2]:
        telling = [5, 4, 3, 2, _ACE]
    if telling[0] - telling[-1] == HAND_SIZE - 1:
        return (_Kind.STRAIGHT_FLUSH if suited else _Kind.STRAIGHT), telling
    return (_Kind.FLUSH if suited else _Kind.NO_PAIR), telling


def _name(kind: _Kind, ranks: Sequence[int], ranking: Ranking) -> str:
    if kind is _Kind.NO_PAIR and ranking is not Ranking.HIGH:
        return "-".join(RANK_LETTERS[(rank - 1) % 13].replace("T", "10") for rank in ranks)
    top = _RANK_NAMES[ranks[0] - 1]
    a_top = f"an {top}" if top in ("ace", "eight") else f"a {top}"
    # The fourth card always belongs to the lesser group of two pair or a full house.
    tops, seconds = _plural(ranks[0]), _plural(ranks[3])
    return {
        _Kind.NO_PAIR: f"{top} high",
        _Kind.ONE_PAIR: f"a pair of {tops}",
        _Kind.TWO_PAIR: f"{tops} and {seconds}",
        _Kind.THREE_OF_A_KIND: f"three {tops}",
        _Kind.STRAIGHT: f"{a_top}-high straight",
        _Kind.FLUSH: f"{a_top}-high flush",
        _Kind.FULL_HOUSE: f"{tops} full of {seconds}",
        _Kind.FOUR_OF_A_KIND: f"four {tops}",
        _Kind.STRAIGHT_FLUSH: f"{a_top}-high straight flush",
    }[kind]


def _plural(rank: int) -> str:
    name = _RANK_NAMES[rank - 1]
    return "sixes" if name == "six" else f"{name}s"
