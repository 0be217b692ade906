"""Super Spit's house rules, and what else a table agrees before an evening."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from spitref.referee.options import Option, one_of, parse_rules

MIN_PLAYERS, MAX_PLAYERS = 2, 9
SEATS = tuple(str(number) for number in range(1, MAX_PLAYERS + 1))
"""Clockwise, from the first player dealt to."""
UP_CARDS = 3
COMMON_CARDS = 2

OPTIONS = (
    one_of(
        "low",
        "The best low hand",
        {
            "a5": "5-4-3-2-A: straights and flushes are ignored",
            "a6": "6-4-3-2-A: straights and flushes count",
            "27": "7-5-4-3-2: they count, and the ace is high",
        },
    ),
    one_of(
        "swing_tie",
        "A swinger who ties",
        {"loses": "Gets nothing", "shares": "Stays in and shares"},
    ),
    one_of(
        "all_swings_fail",
        "When everybody swings and fails",
        {"split": "The best high and low split", "carry": "The pot stays for the next hand"},
    ),
    one_of("bet_after_declare", "Betting after the declaration", {"no": "No", "yes": "Yes"}),
    Option("ante", "Ante", 1),
    Option("replacement_price", "Price of a replacement", 0),
    Option("max_bet", "Largest bet or raise", None, minimum=1),
)

SETUP_OPTIONS = (
    one_of("chips", "Chips", {"table": "Real chips on the table", "tap": "Bets by tap"}),
    one_of("declare", "Declarations", {"fist": "By fist", "phones": "From each player's phone"}),
    Option("stack", "Starting stack, for bets by tap", 100, minimum=1),
)


@dataclass(frozen=True)
class Rules:
    """A value for each of `OPTIONS`."""

    low: str
    swing_tie: str
    all_swings_fail: str
    bet_after_declare: str
    ante: int
    replacement_price: int
    max_bet: int | None

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> "Rules":
        values: dict[str, Any] = parse_rules(OPTIONS, given)
        return cls(**values)


@dataclass(frozen=True)
class Setup:
    """A value for each of `SETUP_OPTIONS`."""

    chips: str
    declare: str
    stack: int

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> "Setup":
        values: dict[str, Any] = parse_rules(SETUP_OPTIONS, given)
        return cls(**values)
