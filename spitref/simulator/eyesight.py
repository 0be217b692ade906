"""How well simulated vision reads cards and finds hands."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Eyesight:
    """Chances are for each reading."""

    dropouts: float = 0.08
    wrong_ranks: float = 0.01
    wrong_suits: float = 0.02
    half_hidden_misreads: float = 0.1
    """That a half-hidden index is taken for another rank, for as long as it stays so."""
    wrong_overlaps: float = 0.05
    """That a card on top seems covered from one corner, or the reverse, while it stays so."""
    clubs_as_spades: bool = False
    looks_per_s: float = 15
