"""Spit's house rules, and which card goes on which."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from spitref.referee.centre.ranks import SAME_RANK
from spitref.referee.centre.ranks import fits as fits
from spitref.referee.options import one_of, parse_rules

LAYOUT_SIZE = 15
LAYOUT_PILES = 5

OPTIONS = (
    one_of(
        "stack_equal",
        "Stacking cards of the same rank in your layout",
        {"always": "At any time", "setup": "Only before the first flip", "never": "Never"},
    ),
    one_of(
        "fill_space",
        "Which card may fill an empty place",
        {"either": "Any card", "face_down": "A face-down card", "face_up": "A face-up card"},
    ),
    one_of(
        "hand_size",
        "Picking up your last cards",
        {5: "With five or fewer left", 4: "With four or fewer left", 0: "Never"},
    ),
    one_of(
        "who_may_slap",
        "Who may slap",
        {
            "finisher": "Only a player who is out",
            "either": "Both, once someone is down to one card",
        },
        steers_play=True,
    ),
    SAME_RANK,
    one_of(
        "spent_pile",
        "When your reserve is gone and your opponent flips alone",
        {"closed": "You play only on their pile", "open": "You may play on both piles"},
    ),
    one_of(
        "stalemate",
        "When both are stuck with no reserves",
        {
            "fewer_cards": "The smaller layout chooses a pile",
            "turn_over": "Each turns their pile into a new reserve",
        },
        steers_play=True,
    ),
    one_of("shout", "Shouting “Spit!”", {"required": "Required", "optional": "Optional"}),
)


@dataclass(frozen=True)
class Rules:
    """A value for each of `OPTIONS`."""

    stack_equal: str
    fill_space: str
    hand_size: int
    who_may_slap: str
    same_rank: str
    spent_pile: str
    stalemate: str
    shout: str

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> "Rules":
        values: dict[str, Any] = parse_rules(OPTIONS, given)
        return cls(**values)
