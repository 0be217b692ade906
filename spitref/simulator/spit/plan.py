"""What kind of game to simulate."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from spitref.referee.cards import Card
from spitref.referee.centre.flags import Kind


@dataclass(frozen=True)
class Pace:
    """Typical times, in seconds."""

    reach_s: float
    carry_s: float
    reaction_s: float
    """From an opponent's card landing to one's own on top of it."""
    run_s: float
    """Between one's own cards on a pile."""
    pause_s: float
    """From both being stuck to the next flips."""


PACES = {
    "calm": Pace(reach_s=0.4, carry_s=0.4, reaction_s=1.5, run_s=1.0, pause_s=2.2),
    "brisk": Pace(reach_s=0.27, carry_s=0.28, reaction_s=0.9, run_s=0.5, pause_s=1.6),
    "frantic": Pace(reach_s=0.17, carry_s=0.18, reaction_s=0.55, run_s=0.2, pause_s=1.2),
}


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The same plan always gives the same game. Chances are for each opportunity."""

    seed: int = 0
    rules: Mapping[str, object] = field(default_factory=dict)
    top_cards: int = 26
    rounds: int = 60
    """The players stop after this many if nobody has won."""
    pace: Pace = PACES["brisk"]
    fouls: tuple[Kind, ...] = ()
    """Each is committed once a round, if the chance comes."""
    races: float = 0.5
    hidden: float = 0.0
    """That a card which can be covered at once is, without ever showing."""
    tidying: float = 0.1
    overlooking: float = 0.1
    contests: float = 0.6
    """That the opponent slaps too."""
    already_dealt: bool = False
    deck: tuple[Card, ...] = ()
    """For the first round, in the order dealt: the top player's cards, then the bottom's."""
