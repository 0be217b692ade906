"""A game of Spit while it is being worked out from its log."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from spitref.referee.centre.flags import Flag, Kind
from spitref.referee.centre.moves import Move
from spitref.referee.centre.timeline import Timeline
from spitref.referee.seats import Seat
from spitref.referee.spit.rules import Rules
from spitref.referee.spit.table import Round

Event = dict[str, Any]


@dataclass(frozen=True)
class Bookmark:
    """A game as it stood before a round's first flip, or at the start: a place to go on from."""

    round: Round
    rules: Rules
    flip_id: str | None = None
    result: Event | None = None
    said: int = 0
    """How many events came before."""


class Match:
    """The round in play, and everything said since `start`."""

    def __init__(
        self, start: Bookmark, timeline: Timeline, starts: Mapping[int, Mapping[Seat, int]]
    ) -> None:
        self.rules = start.rules
        self.timeline = timeline
        self.starts = starts
        """The cards held at the start of a round, by its number, where people have said."""
        self.round = start.round.before_flips()
        self.first_round = start.round.number
        self.ended: Round | None = None
        self.result = start.result
        """How the last round came out."""
        self.winner: Seat | None = None
        self.events: list[Event] = []
        self.bookmarks: list[Bookmark] = []
        self.taken_back: dict[int, Move] = {}
        """The take-back that undoes a move, by the move's `id()`."""
        self._said_before = start.said

    def bookmark(self, flip: Move) -> None:
        said = self._said_before + len(self.events)
        round_ = self.round.before_flips()
        self.bookmarks.append(Bookmark(round_, self.rules, flip.id, self.result, said))

    def say(self, event: Event) -> None:
        """What happens between a round's end and the next deal belongs to the round that ended."""
        event["round"] = self.round.number - (not self.round.begun)
        self.events.append(event)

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
