"""What a person may say about a game, live or saved, and the log entries that say it."""

import math
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from spitref.errors import SpitrefError
from spitref.referee.log import CALL, RETRACT, UNDO, Author, Draft, Entry, standing


class CorrectionError(SpitrefError):
    """A correction that does not apply to this game."""


@dataclass(frozen=True)
class Add:
    """Something that the camera missed or cannot see: a move, a dismissal, a count, a bet."""

    type: str
    data: Mapping[str, Any] = field(default_factory=dict)
    t: float | None = None
    """None means now: after everything in the log."""


@dataclass(frozen=True)
class Change:
    """Put a move right. `data` is laid over the move's own, and settles the camera's doubts."""

    move_id: str
    data: Mapping[str, Any] = field(default_factory=dict)
    t: float | None = None
    type: str | None = None


@dataclass(frozen=True)
class Remove:
    move_id: str


@dataclass(frozen=True)
class Undo:
    """Cancel the person's entry numbered `seq`, by default the last that still holds."""

    seq: int | None = None


Correction = Add | Change | Remove | Undo

_CAMERA_DOUBTS = ("doubt", "rank_sure", "suit_sure")
_AFTER_S = 0.001


def undoable(entries: Sequence[Entry]) -> list[Entry]:
    """The people's entries that still hold, oldest first."""
    undone = {entry.data.get("seq") for entry in entries if entry.type == UNDO}
    return [
        entry
        for entry in entries
        if entry.author is Author.PERSON and entry.type != UNDO and entry.seq not in undone
    ]


def draft_of(correction: Correction, entries: Sequence[Entry], now: float) -> Draft:
    """The entry that records `correction`, made at `now` on the game's clock."""
    match correction:
        case Add(kind, data, t):
            if t is None:
                t = max(now, max((entry.t for entry in entries), default=0) + _AFTER_S)
            return _by_person(_new_id(), _move_type(kind), t, data)
        case Change(move_id, data, t, kind):
            old = _move(move_id, entries)
            kept = {name: value for name, value in old.data.items() if name not in _CAMERA_DOUBTS}
            t, frame = (old.t, old.frame) if t is None else (t, None)
            return _by_person(move_id, _move_type(kind or old.type), t, kept | dict(data), frame)
        case Remove(move_id):
            old = _move(move_id, entries)
            return _by_person(move_id, RETRACT, old.t, {}, old.frame)
        case Undo(seq):
            held = [entry for entry in undoable(entries) if seq in (None, entry.seq)]
            if not held:
                raise CorrectionError("There is no such correction to undo")
            return _by_person(_new_id(), UNDO, held[-1].t, {"seq": held[-1].seq})


def _by_person(
    move_id: str, kind: str, t: float, data: Mapping[str, Any], frame: int | None = None
) -> Draft:
    if isinstance(t, bool) or not isinstance(t, int | float) or not 0 <= t < math.inf:
        raise CorrectionError("A move's time must be a number of seconds, 0 or more")
    return Draft(
        move_id=move_id, type=kind, t=t, data=dict(data), author=Author.PERSON, frame=frame
    )


def _new_id() -> str:
    return f"p-{uuid.uuid4().hex[:10]}"


def _move_type(kind: str) -> str:
    if kind in (CALL, RETRACT, UNDO):
        raise CorrectionError(f"{kind!r} is not a move")
    return kind


def _move(move_id: str, entries: Sequence[Entry]) -> Entry:
    for entry in standing(entries):
        if entry.move_id == move_id:
            return entry
    raise CorrectionError(f"This game has no move {str(move_id)[:40]!r}")
