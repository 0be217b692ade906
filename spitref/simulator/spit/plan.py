"""What kind of game of Spit to simulate."""

from dataclasses import dataclass

from spitref.simulator.plan import GamePlan


@dataclass(frozen=True, kw_only=True)
class Plan(GamePlan):
    """A stacked `deck` holds the top player's cards, then the bottom's."""

    game = "spit"
    top_cards: int | None = None
    """If None, half of the deck, rounded down."""
    rounds: int = 60
    """The players stop after this many if nobody has won."""
    already_dealt: bool = False
