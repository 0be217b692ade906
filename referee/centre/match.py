"""A game with two centre piles while it is being worked out from its log."""

from typing import Any

from spitref.referee.centre.flags import Flag, Kind
from spitref.referee.centre.moves import STATED, Move
from spitref.referee.centre.ranks import RankRules
from spitref.referee.centre.table import CentreRound
from spitref.referee.centre.take_backs import pair_take_backs
from spitref.referee.centre.timeline import Timeline
from spitref.referee.seats import Seat

Event = dict[str, Any]


class CentreMatch:
    """Everything said so far. Each game supplies its own kind of `rules` and `round`."""

    rules: RankRules
    round: CentreRound

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.winner: Seat | None = None
        self.events: list[Event] = []
        self.taken_back = pair_take_backs(timeline.steps)
        """The take-back that undoes a move, by the move's `id()`."""

    def say(self, event: Event) -> None:
        self.events.append(event)

    def state(self, move: Move) -> None:
        """Put the move itself in the record."""
        stated = dict.fromkeys(STATED.get(move.act, ())) | move.as_data()
        if id(move) in self.taken_back:
            stated["taken_back"] = True
        if move.id in self.timeline.after_gap:
            stated["after_gap"] = True
        self.say({"t": move.t, "type": str(move.act), **stated, "id": move.id})

    def flag(
        self,
        kind: Kind,
        move: Move,
        reason: str,
        *,
        doubt: str | None = None,
        since: Move | None = None,
        allow: tuple[str, str | int] | None = None,
    ) -> None:
        """A flag on a doubted move is a query, whatever else it rests on."""
        unknown = None if move.player else "it is not known whose move this was"
        undone = self.taken_back.get(id(move))
        flag = Flag(
            kind=kind,
            move=move,
            reason=reason,
            doubt=move.doubt or unknown or doubt,
            times=tuple(other.t for other in (since, undone) if other),
            taken_back=undone is not None,
            allow=allow,
        )
        self.say(flag.as_event())

    def impossible(self, move: Move, reason: str) -> None:
        """Said once a round: one thing that the camera missed explains all the repeats."""
        if reason not in self.round.queried:
            self.round.queried.add(reason)
            self.flag(Kind.IMPOSSIBLE_MOVE, move, reason)
