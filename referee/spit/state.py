"""The counts as they stand, for a tracker that has moves in mind but not yet in the log."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from spitref.referee.centre.counts import Count
from spitref.referee.centre.timeline import Step
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.engine import opening, referee, settled_point
from spitref.referee.spit.match import Bookmark
from spitref.referee.spit.rules import Rules
from spitref.referee.spit.table import Phase


@dataclass(frozen=True, kw_only=True)
class State:
    """Once a round has ended, the counts are those of the next one."""

    round: int
    phase: Phase
    ended: bool
    """The last round is over, and neither a deal nor a flip has followed."""
    start: Mapping[Seat, Count]
    left: Mapping[Seat, Count]
    """In the layout and the hand."""
    reserve: Mapping[Seat, Count]
    own_pile: Mapping[Seat, Pile | None]
    winner: Seat | None
    start_again: Bookmark
    unsettled: list[Step]
    """From `start_again`, these steps give the same state as all of them."""


def state_of(
    moves: Iterable[Step],
    rules: Mapping[str, object] | None = None,
    cards: Mapping[str, int] | None = None,
    start: Bookmark | None = None,
) -> State:
    """`rules` and `cards` are a header's `rules` and `setup["start_cards"]`.

    With an earlier state's `start_again` as `start`, `moves` begin with its `unsettled`.
    """
    steps = sorted(moves, key=lambda move: move.t)
    start = start or opening(Rules.parse(rules or {}), cards)
    match = referee(steps, start)
    start, at, _ = settled_point(match, steps) or (start, 0, 0.0)
    sides = match.round.sides
    return State(
        round=match.round.number,
        phase=match.round.phase,
        ended=not match.round.begun,
        start={seat: side.start for seat, side in sides.items()},
        left={seat: side.left for seat, side in sides.items()},
        reserve={seat: side.reserve for seat, side in sides.items()},
        own_pile={seat: side.pile for seat, side in sides.items()},
        winner=match.winner,
        start_again=start,
        unsettled=steps[at:],
    )
