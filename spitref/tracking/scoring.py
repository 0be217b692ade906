"""A score is a weighted sum of named terms, in nats. The weights are fitted, and in one file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

Terms = tuple[tuple[str, float], ...]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

GUESSES: Mapping[str, float] = {
    # One look: the log-odds that a card is at rest on top of its pile.
    "top": -2.5,
    "top_whole": 1.5,
    "top_uncovered": 0.6,
    "top_legible": 0.5,
    "top_corner_missing": -2.0,
    "top_intruder": -2.5,
    "top_on_old_index": -1.5,
    "top_settled": 1.5,
    "top_off_pile": -3.0,
    # Reading and visibility: what a history's top card explains.
    "rank_seen": 4.0,
    "card_seen": 2.0,
    "plain": 5.0,
    "unread": -5.0,
    "unread_for": 3.0,
    # Novelty and conservation: whether the card is a new one that stayed.
    "legible": 5.0,
    "stayed": 2.0,
    "stale": -2.0,
    "off_pile": -3.0,
    "off_pile_in_hand": -4.0,
    "comes_later": -4.0,
    "other_suit": 1.0,
    "again": -4.5,
    # What else shows a card: an old one stirred, one held over the pile, the top one misread.
    "stirred": -2.0,
    "stirred_seen": 5.0,
    "stirred_plain": 2.0,
    "held": -4.0,
    "held_seen": 5.5,
    "held_released": -2.0,
    "held_plain": -6.0,
    "misread": -3.0,
    "misread_seen": 3.0,
    "misread_in_place": 3.0,
    "misread_visited": -4.0,
    "found": -1.0,
    # Hands.
    "hand_on_card": 4.0,
    "hand_advancing": 3.0,
    "hand_carried": 4.0,
    "hand_deep": 2.0,
    "hand_over": -1.0,
    "hand_fresh": 2.0,
    "hand_elsewhere": -3.0,
    "hand_other_only": -4.0,
    # The game.
    "play": -9.0,
    "play_early": -1.0,
    "wrong_rank": -4.0,
    "lost_race": -2.5,
    "race_stays": -5.0,
    "take_back": -8.0,
    "take_back_unfit": 5.0,
    "take_back_hand": 2.0,
    "flip": -16.0,
    "flip_first": -8.0,
    "flip_second": -8.0,
    "flip_pause": 4.0,
    "flip_hasty": -4.0,
    "flip_from_side": 6.0,
    "flip_sideways": 4.0,
    "flip_together": 4.0,
    "flip_late": -2.0,
    "flip_both": -4.0,
    "flip_again": -3.0,
    "flip_alone": -8.0,
    "flip_alone_late": -3.0,
    "after_the_end": -8.0,
    "out_at_the_end": 6.0,
    # Moves that did not show.
    "unseen": 1.0,
    "unseen_time": 1.5,
    "unseen_visit": 4.0,
    "unseen_covered": 2.0,
    "take_back_unseen": -3.0,
    "take_back_beaten": 3.0,
}
"""Every term. The fit starts from these, and stays near any that its games say little about."""


@dataclass(frozen=True)
class Weights:
    values: Mapping[str, float]

    def score(self, terms: Terms) -> float:
        values, total = self.values, 0.0
        for name, amount in terms:
            total += values[name] * amount
        return total


@cache
def fitted_weights() -> Weights:
    """As `python -m spitref.models.training.tracker` wrote them."""
    return Weights(json.loads(WEIGHTS_FILE.read_bytes()))
