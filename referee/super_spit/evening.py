"""An evening of hands, worked out from the log: the stacks, and who owes whom."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from spitref.errors import SpitrefError
from spitref.referee.log import DISMISS, RULE, Author, Entry, Header, standing
from spitref.referee.super_spit.betting import Betting
from spitref.referee.super_spit.hand import Hand
from spitref.referee.super_spit.moves import Act, Move, parse_move
from spitref.referee.super_spit.rules import MIN_PLAYERS, SEATS, Rules, Setup

GAME_END = "game_end"
"""The dealer says that the evening is over."""


@dataclass(frozen=True)
class Debt:
    debtor: str
    creditor: str
    chips: int


class Evening:
    """A hand that was never settled moves no chips."""

    def __init__(self, header: Header, entries: Sequence[Entry]) -> None:
        self.header = header
        self.setup = Setup.parse(header.setup)
        self.entries = entries
        self.standing = standing(entries)
        self.dismissed = {str(e.data.get("flag")) for e in self.standing if e.type == DISMISS}
        self._rule_changes = [entry for entry in self.standing if entry.type == RULE]
        by_hand = _moves_by_hand(self.standing)
        dealt = {s for moves in by_hand.values() for m in moves for s in (*m.players, m.player)}
        self.names = {
            seat: header.players.get(seat) or f"Seat {seat}"
            for seat in SEATS
            if seat in header.players or seat in dealt
        }
        self.bought = dict.fromkeys(self.names, self.setup.stack if self.by_tap else 0)
        self.stacks = dict(self.bought)
        """With real chips, which are not counted going in, these are the winnings."""
        self.carried = 0
        self.hands: dict[int, Hand] = {}
        self._starts: dict[int, tuple[dict[str, int], int]] = {}
        """The stacks and the chips carried, as each hand began."""
        for number, moves in sorted(by_hand.items()):
            self._play(number, moves)

    @property
    def by_tap(self) -> bool:
        return self.setup.chips == "tap"

    @property
    def last_hand(self) -> Hand | None:
        return next(reversed(self.hands.values()), None)

    @property
    def able_to_play(self) -> list[str]:
        return self._with_chips(self.stacks)

    def hand_from(self, number: int, entries: Sequence[Entry]) -> Hand | None:
        """One of `hands` as it would be with only these entries, from the same stacks."""
        return self._deal(number, _moves_by_hand(standing(entries)).get(number, ()))

    def rules_at(self, t: float) -> Rules:
        """A hand is played by the rules at its start, so a change waits for the next."""
        changes = [entry.data for entry in self._rule_changes if entry.t <= t]
        chosen = {str(change.get("name")): change.get("value") for change in changes}
        return Rules.parse({**self.header.rules, **chosen})

    def debts(self) -> list[Debt]:
        """Payments that square the evening, the largest losers paying the largest winners."""
        if not self.by_tap:
            return []
        return _square({seat: self.stacks[seat] - self.bought[seat] for seat in self.names})

    def _play(self, number: int, moves: Sequence[Move]) -> None:
        for move in moves:
            if move.act is Act.BUY_IN and self.by_tap:
                self.bought[move.player] += move.chips or 0
                self.stacks[move.player] += move.chips or 0
        self._starts[number] = (dict(self.stacks), self.carried)
        if (hand := self._deal(number, moves)) is None:
            return
        self.hands[number], betting = hand, hand.betting
        if hand.splits:
            self.carried = sum(split.carried for split in hand.splits)
            for seat, won in hand.payouts.items():
                self.stacks[seat] = (betting.stacks if betting else self.stacks)[seat] + won

    def _deal(self, number: int, moves: Sequence[Move]) -> Hand | None:
        chips, carried = self._starts[number]
        played = [move for move in moves if move.act is not Act.BUY_IN]
        deals = sorted((m for m in played if m.act is Act.DEAL), key=lambda m: not m.by_camera)
        seats = (deals[-1].players if deals else ()) or self._with_chips(chips)
        if not played or len(seats) < MIN_PLAYERS:
            return None
        # A deal that was later undone may have had a seat that the evening no longer has.
        names = tuple((seat, self.names.get(seat, f"Seat {seat}")) for seat in seats)
        stacks = tuple(chips.get(seat, 0) for seat in seats) if self.by_tap else None
        return _hand(number, names, self.rules_at(played[0].t), stacks, carried, tuple(played))

    def _with_chips(self, stacks: Mapping[str, int]) -> list[str]:
        return [seat for seat in self.names if stacks[seat] or not self.by_tap]


# The whole log is read again after each move, and all but its last hand is as it was.
@lru_cache(maxsize=500)
def _hand(
    number: int,
    seated: tuple[tuple[str, str], ...],
    rules: Rules,
    stacks: tuple[int, ...] | None,
    carried: int,
    moves: tuple[Move, ...],
) -> Hand:
    names = dict(seated)
    betting = stacks and Betting(dict(zip(names, stacks, strict=True)), names, rules, carried)
    return Hand(number, names, rules, betting or None, moves)


@lru_cache(maxsize=20_000)
def _move(move_id: str, kind: str, t: float, author: Author, data_json: str) -> Move | None:
    """Gaps and dismissals are no moves, nor is a declaration that an export left out."""
    try:
        move = parse_move(kind, json.loads(data_json))
    except SpitrefError:
        return None
    return replace(move, t=t, id=move_id, by_camera=author is Author.CAMERA)


def _moves_by_hand(entries: Sequence[Entry]) -> dict[int, list[Move]]:
    by_hand = defaultdict(list)
    for e in entries:
        if move := _move(e.move_id, e.type, e.t, e.author, json.dumps(e.data)):
            by_hand[move.hand].append(move)
    return by_hand


def _square(nets: Mapping[str, int]) -> list[Debt]:
    left = dict(nets)
    debts = []
    while left:
        debtor, creditor = min(left, key=left.__getitem__), max(left, key=left.__getitem__)
        if (chips := min(-left[debtor], left[creditor])) <= 0:
            break
        debts.append(Debt(debtor, creditor, chips))
        left[debtor] += chips
        left[creditor] -= chips
    return debts
