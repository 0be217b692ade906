"""Which hands have had their declarations shown, and what has changed in them since.

A correction rewrites what stands, so this reads the log in the order that it was written. Nothing
can be undone out of that.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache

from spitref.referee.log import CALL, RULE, UNDO, Entry
from spitref.referee.super_spit.evening import Evening
from spitref.referee.super_spit.hand import Hand
from spitref.referee.super_spit.moves import Act

OUT = "out"
"""In place of a declaration: the player has folded, or was not dealt in."""
_BEARING = frozenset({Act.DEAL, Act.BET, Act.REPLACE, Act.FOLD, Act.DECLARE})
"""The moves that can decide who is in a hand, or whether a declaration counts."""
_RULES = 0
"""In place of a hand's number, for changes of rule: like an earlier hand, they bear on the rest."""


@dataclass(frozen=True)
class Change:
    """The entry `seq` took `seat` from one declaration, `OUT` or None to another."""

    seq: int
    t: float
    seat: str
    was: str | None
    now: str | None


@dataclass(frozen=True)
class RuleChange:
    """The entry `seq` changed a rule that the hand was played by."""

    seq: int
    t: float
    rule: str
    was: object
    now: object


@dataclass
class Reveal:
    moves: set[str] = field(default_factory=set)
    """The ids of the declarations that are no longer secret."""
    changes: list[Change] = field(default_factory=list)
    rule_changes: list[RuleChange] = field(default_factory=list)


def reveals(evening: Evening) -> dict[int, Reveal]:
    """By number, each hand that is revealed now or ever was."""
    by_hand = _entries_by_hand(evening.entries)

    @cache
    def until(seq: int) -> Evening:
        return Evening(evening.header, [entry for entry in evening.entries if entry.seq <= seq])

    numbers = sorted(by_hand.keys() - {_RULES})
    found = {number: _reveal(evening, number, by_hand, until) for number in numbers}
    return {number: reveal for number, reveal in found.items() if reveal}


def _entries_by_hand(entries: Sequence[Entry]) -> dict[int, list[Entry]]:
    """With each move go its revisions, and whatever undoes those."""
    by_hand: dict[int, list[Entry]] = defaultdict(list)
    hands_of: dict[str, set[int]] = defaultdict(set)
    move_of = {entry.seq: entry.move_id for entry in entries}
    for entry in entries:
        move = move_of.get(entry.data.get("seq", 0), "") if entry.type == UNDO else entry.move_id
        if entry.type == RULE:
            hands_of[move].add(_RULES)
        elif entry.type != CALL and isinstance(number := entry.data.get("hand"), int):
            hands_of[move].add(number)
        for number in hands_of.get(move, ()):
            by_hand[number].append(entry)
    return by_hand


def _reveal(
    evening: Evening,
    number: int,
    by_hand: Mapping[int, Sequence[Entry]],
    until: Callable[[int], Evening],
) -> Reveal | None:
    own, outside = by_hand[number], _from_outside(evening, number, by_hand)
    hand = evening.hands.get(number)

    def hand_until(seq: int) -> Hand | None:
        if outside or hand is None:
            return until(seq).hands.get(number)
        # Its stacks and rules are as they were, so the other hands need not be played again.
        return evening.hand_from(number, [entry for entry in own if entry.seq <= seq])

    reveal = None
    suspects = {entry.seq: entry for entry in (*(own[i] for i in _irregular(own)), *outside)}
    for seq, entry in sorted(suspects.items()):
        before = hand_until(seq - 1)
        if reveal is None and not (before and before.revealed_by):
            continue
        reveal = reveal or Reveal()
        reveal.moves |= {move.id for move in before.declaring} if before else set()
        after = hand_until(seq)
        # A revision keeps its move's time, which may be before the reveal.
        t = max(earlier.t for earlier in own if earlier.seq <= seq)
        reveal.rule_changes += _rule_differences(before, after, seq, t)
        reveal.changes += _differences(before, after, entry, t)
    if hand and (reveal or hand.revealed_by):
        reveal = reveal or Reveal()
        reveal.moves |= {move.id for move in hand.declaring}
    return reveal


def _from_outside(
    evening: Evening, number: int, by_hand: Mapping[int, Sequence[Entry]]
) -> list[Entry]:
    """What may have changed a hand's rules or stacks since somebody declared in it."""
    own = by_hand[number]
    since = next((entry.seq for entry in own if entry.type == Act.DECLARE), None)
    if since is None:
        return []
    last_t = max(entry.t for entry in own)
    reaching = [entry for entry in by_hand.get(_RULES, ()) if entry.t <= last_t]
    for earlier, entries in by_hand.items():
        if evening.by_tap and _RULES < earlier < number and entries[-1].seq > since:
            reaching += entries
    return [entry for entry in reaching if entry.seq > since]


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


def _rule_differences(
    before: Hand | None, after: Hand | None, seq: int, t: float
) -> list[RuleChange]:
    if before is None or after is None:
        return []
    was, now = asdict(before.rules), asdict(after.rules)
    return [
        RuleChange(seq, t, name, was[name], now[name]) for name in was if was[name] != now[name]
    ]


def _standings(hand: Hand | None) -> Mapping[str, str | None]:
    """The declaration of each who is in the hand."""
    if hand is None:
        return {}
    said = {move.player: str(move.declaration) for move in hand.declaring}
    return {seat: said.get(seat) for seat in hand.live}
