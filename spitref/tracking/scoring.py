"""A score is a weighted sum of named terms, in nats. The weights are fitted, and in one file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

Terms = tuple[tuple[str, float], ...]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Weights:
    values: Mapping[str, float]

    def score(self, terms: Terms) -> float:
        values, total = self.values, 0.0
        for name, amount in terms:
            total += values[name] * amount
        return total


@cache
def fitted_weights(game: str) -> Weights:
    """As `python -m spitref.models.training.tracker` wrote them."""
    fitted = json.loads(WEIGHTS_FILE.read_bytes())
    return Weights(fitted["looks"] | fitted[game])
