"""Which hands have had their declarations shown, and what has changed in them since.

A correction rewrites what stands, so this reads the log in the order that it was written. Nothing
can be undone out of that.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from spitref.referee.log import CALL, UNDO, Entry
from spitref.referee.super_spit.evening import Evening
from spitref.referee.super_spit.hand import Hand
from spitref.referee.super_spit.moves import Act

OUT = "out"
"""In place of a declaration: the player has folded, or was not dealt in."""
_BEARING = frozenset({Act.DEAL, Act.BET, Act.REPLACE, Act.FOLD, Act.DECLARE})
"""The moves that can decide who is in a hand, or whether a declaration counts."""


@dataclass(frozen=True)
class Change:
    """The entry `seq` took `seat` from one declaration, `OUT` or None to another."""

    seq: int
    t: float
    seat: str
    was: str | None
    now: str | None


@dataclass
class Reveal:
    moves: set[str] = field(default_factory=set)
    """The ids of the declarations that are no longer secret."""
    changes: list[Change] = field(default_factory=list)


def reveals(evening: Evening) -> dict[int, Reveal]:
    """By number, each hand that is revealed now or ever was."""
    by_hand = _entries_by_hand(evening.entries)
    found = {number: _reveal(evening, number, by_hand.get(number, ())) for number in evening.hands}
    return {number: reveal for number, reveal in found.items() if reveal}


def _entries_by_hand(entries: Sequence[Entry]) -> dict[int, list[Entry]]:
    """With each move go its revisions, and whatever undoes those."""
    by_hand: dict[int, list[Entry]] = defaultdict(list)
    hands_of: dict[str, set[int]] = defaultdict(set)
    move_of = {entry.seq: entry.move_id for entry in entries}
    for entry in entries:
        move = move_of.get(entry.data.get("seq", 0), "") if entry.type == UNDO else entry.move_id
        if entry.type != CALL and isinstance(number := entry.data.get("hand"), int):
            hands_of[move].add(number)
        for number in hands_of.get(move, ()):
            by_hand[number].append(entry)
    return by_hand


def _reveal(evening: Evening, number: int, entries: Sequence[Entry]) -> Reveal | None:
    reveal = None
    for index in _irregular(entries):
        before = evening.hand_from(number, entries[:index])
        if reveal is None and not (before and before.revealed_by):
            continue
        reveal = reveal or Reveal()
        reveal.moves |= {move.id for move in before.declaring} if before else set()
        after = evening.hand_from(number, entries[: index + 1])
        # A revision keeps its move's time, which may be before the reveal.
        t = max(entry.t for entry in entries[: index + 1])
        reveal.changes += _differences(before, after, entries[index], t)
    hand = evening.hands[number]
    if reveal or hand.revealed_by:
        reveal = reveal or Reveal()
        reveal.moves |= {move.id for move in hand.declaring}
    return reveal


def _irregular(entries: Sequence[Entry]) -> Iterator[int]:
    """The places of the entries that might change a reveal. Most hands have none."""
    bearing = {entry.move_id for entry in entries if entry.type in _BEARING}
    seqs = {entry.seq for entry in entries if entry.move_id in bearing}
    seen: set[str] = set()
    declared: set[str] = set()
    regular = True
    for index, entry in enumerate(entries):
        seat = str(entry.data.get("player"))
        is_first = entry.type == Act.DECLARE and seat not in declared
        plain = entry.move_id not in seen and (is_first or entry.type == Act.BET)
        bears = entry.seq in seqs or (entry.type == UNDO and entry.data.get("seq") in seqs)
        if declared and bears and not (plain and regular):
            regular = False
            yield index
        seen.add(entry.move_id)
        if is_first:
            declared.add(seat)


def _differences(before: Hand | None, after: Hand | None, entry: Entry, t: float) -> list[Change]:
    was, now = _standings(before), _standings(after)
    changes = [
        Change(entry.seq, t, seat, was.get(seat, OUT), now.get(seat, OUT))
        for seat in sorted(was.keys() | now.keys())
        if was.get(seat, OUT) != now.get(seat, OUT)
    ]
    # A fold in the last round of betting is a move like any other, and is in the record as one.
    is_move = entry.type == Act.FOLD and entry.t >= t
    return [change for change in changes if not (is_move and change.now == OUT)]


def _standings(hand: Hand | None) -> Mapping[str, str | None]:
    """The declaration of each who is in the hand."""
    if hand is None:
        return {}
    said = {move.player: str(move.declaration) for move in hand.declaring}
    return {seat: said.get(seat) for seat in hand.live}
