"""What kind of game of Speed to simulate."""

from dataclasses import dataclass

from spitref.errors import SpitrefError
from spitref.referee.centre.flags import Kind
from spitref.simulator.plan import GamePlan

FOULS = (Kind.WRONG_RANK, Kind.EARLY_FLIP, Kind.NO_SHOUT)


@dataclass(frozen=True, kw_only=True)
class SpeedPlan(GamePlan):
    """A wrong rank is committed as often as `fouls` lists it.

    A stacked `deck` holds the top player's single card, side pile and draw pile, each from the
    bottom up, and then the bottom player's.
    """

    game = "speed"
    heads_found: bool = False
    games: int = 1
    """Played one after another, with a gathering and a deal between."""
    already_dealt: bool = True
    gathered: bool = False
    """Whether the cards are gathered after the last game too."""

    def __post_init__(self) -> None:
        if others := [str(kind) for kind in self.fouls if kind not in FOULS]:
            raise SpitrefError(f"Speed's players commit {', '.join(FOULS)}, but not {others[0]}")
