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
from spitref.referee.super_spit.moves import BEFORE_THE_HAND, Act, Move, parse_move
from spitref.referee.super_spit.rules import MIN_PLAYERS, SEATS, Rules, Setup
from spitref.referee.super_spit.settlement import Split, total_payouts

GAME_END = "game_end"
"""The dealer says that the evening is over."""


@dataclass(frozen=True)
class Debt:
    debtor: str
    creditor: str
    chips: int


@dataclass(frozen=True)
class Start:
    """How things stood as a hand began."""

    stacks: Mapping[str, int]
    carried: int
    able_to_play: Sequence[str]


class Evening:
    """A hand that was never settled moves no chips."""

    def __init__(self, header: Header, entries: Sequence[Entry]) -> None:
        self.header = header
        self.setup = Setup.parse({k: v for k, v in header.setup.items() if k != "complete"})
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
        self.away: set[str] = set()
        self._carried: list[Split] = []
        """The pots that wait in the middle, as they are split if no hand follows."""
        self.hands: dict[int, Hand] = {}
        self.starts: dict[int, Start] = {}
        for number, moves in sorted(by_hand.items()):
            self._play(number, moves)
        self.able_to_play = self._able_to_play()
        # An evening that was ended goes on if another hand is dealt.
        deals = (m.t for moves in by_hand.values() for m in moves if m.act is Act.DEAL)
        last_deal = max(deals, default=0.0)
        self.ends = [e for e in self.standing if e.type == GAME_END and e.t >= last_deal]
        self.paid_at_the_end: list[Split] = []
        if self.ends:
            self.paid_at_the_end, self._carried = self._carried, []
            for seat, won in total_payouts(self.paid_at_the_end).items():
                self.stacks[seat] += won

    @property
    def by_tap(self) -> bool:
        return self.setup.chips == "tap"

    @property
    def last_hand(self) -> Hand | None:
        return next(reversed(self.hands.values()), None)

    @property
    def carried(self) -> int:
        return sum(split.chips for split in self._carried)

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
            elif move.act is Act.LEAVE:
                self.away.add(move.player)
            elif move.act is Act.JOIN:
                self.away.discard(move.player)
        self.starts[number] = Start(dict(self.stacks), self.carried, self._able_to_play())
        if (hand := self._deal(number, moves)) is None:
            return
        self.hands[number], betting = hand, hand.betting
        if hand.splits:
            # A count of real chips that is smaller than those carried cannot have included them.
            included = sum(split.chips for split in hand.splits) >= self.carried
            self._carried = ([] if included else self._carried) + hand.carried_as_split
            for seat, won in hand.payouts.items():
                self.stacks[seat] = (betting.stacks if betting else self.stacks)[seat] + won

    def _deal(self, number: int, moves: Sequence[Move]) -> Hand | None:
        start = self.starts[number]
        played = [move for move in moves if move.act not in BEFORE_THE_HAND]
        deals = sorted((m for m in played if m.act is Act.DEAL), key=lambda m: not m.by_camera)
        seats = (deals[-1].players if deals else ()) or start.able_to_play
        if not played or len(seats) < MIN_PLAYERS:
            return None
        # A deal that was later undone may have had a seat that the evening no longer has.
        names = tuple((seat, self.names.get(seat, f"Seat {seat}")) for seat in seats)
        stacks = tuple(start.stacks.get(seat, 0) for seat in seats) if self.by_tap else None
        own = tuple(f"{move.id}:" for move in played)
        dismissed = frozenset(flag for flag in self.dismissed if flag.startswith(own))
        rules = self.rules_at(played[0].t)
        return _hand(number, names, rules, stacks, start.carried, tuple(played), dismissed)

    def _able_to_play(self) -> list[str]:
        present = (seat for seat in self.names if seat not in self.away)
        return [seat for seat in present if self.stacks[seat] or not self.by_tap]


# The whole log is read again after each move, and all but its last hand is as it was.
@lru_cache(maxsize=500)
def _hand(
    number: int,
    seated: tuple[tuple[str, str], ...],
    rules: Rules,
    stacks: tuple[int, ...] | None,
    carried: int,
    moves: tuple[Move, ...],
    dismissed: frozenset[str],
) -> Hand:
    names = dict(seated)
    betting = stacks and Betting(dict(zip(names, stacks, strict=True)), names, rules, carried)
    return Hand(number, names, rules, betting or None, moves, dismissed)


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
