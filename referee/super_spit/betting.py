"""The chips of one hand: antes, rounds of betting, all-ins and side pots."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum

from spitref.referee.super_spit.rules import Rules
from spitref.referee.super_spit.settlement import Pot, SuperSpitError

LAST_CARD_ROUND = 4
"""The round after the replacements. Only `bet_after_declare` brings a fifth."""


class Wager(StrEnum):
    CHECK = "check"
    CALL = "call"
    BET = "bet"
    RAISE = "raise"
    ALL_IN = "all_in"


class Betting:
    """Table stakes. A raise may be of any size up to `max_bet`, and reopens the betting."""

    def __init__(
        self, stacks: Mapping[str, int], names: Mapping[str, str], rules: Rules, carried: int = 0
    ) -> None:
        self._names, self._rules = names, rules
        self._rounds = LAST_CARD_ROUND + (rules.bet_after_declare == "yes")
        self.live = list(stacks)
        self.put = {seat: min(rules.ante, stack) for seat, stack in stacks.items()}
        self.stacks = {seat: stack - self.put[seat] for seat, stack in stacks.items()}
        self._dead = carried
        """Chips in the main pot that nobody has to match."""
        self._brought = dict(stacks)
        self.returned: Counter[str] = Counter()
        """What each player bet that nobody called."""
        self.round = 0
        self.to_act: set[str] = set()
        self.last_actor: str | None = None
        self._open_round()

    @property
    def over(self) -> bool:
        return self.round > self._rounds or len(self.live) == 1

    @property
    def pot(self) -> int:
        return sum(self.put.values()) + self._dead

    def staked(self, seat: str) -> int:
        """What this hand has cost the player so far."""
        return self._brought[seat] - self.stacks[seat]

    def owes(self, seat: str) -> int:
        """What a call would cost."""
        return min(self.stacks[seat], max(self.in_round.values()) - self.in_round[seat])

    def most(self, seat: str) -> int:
        """The most that this player may put in now."""
        if not any(self.stacks[other] for other in self.live if other != seat):
            return self.owes(seat)
        return min(self.stacks[seat], self.owes(seat) + (self._rules.max_bet or self.stacks[seat]))

    def turn(self, opener: str | None) -> str | None:
        """Who acts next; None if the round is yet to open and its opener is unknown."""
        start = self.last_actor or opener
        if self.over or start is None:
            return None
        seats = list(self.stacks)
        first = seats.index(start) + (self.last_actor is not None)
        return next(seat for seat in seats[first:] + seats[:first] if seat in self.to_act)

    def bet(self, seat: str, chips: int) -> Wager:
        name, owed = self._names[seat], self.owes(seat)
        if self.over or seat not in self.to_act:
            raise SuperSpitError(f"{name} has no bet to make now")
        if chips < owed:
            raise SuperSpitError(f"{name} must put in {owed} to call, or fold")
        if chips > self.most(seat):
            raise SuperSpitError(f"{name} can put in at most {self.most(seat)}, not {chips}")
        opened = any(self.in_round.values())
        self.stacks[seat] -= chips
        self.put[seat] += chips
        self.in_round[seat] += chips
        if chips > owed:
            self.to_act = {other for other in self.live if self.stacks[other]}
            wager = Wager.RAISE if opened else Wager.BET
        else:
            wager = Wager.CALL if chips else Wager.CHECK
        self.last_actor = seat
        self._acted(seat)
        return wager if self.stacks[seat] else Wager.ALL_IN

    def fold(self, seat: str, in_turn: bool) -> None:
        self.live.remove(seat)
        if in_turn:
            self.last_actor = seat
        self._acted(seat)

    def pay_for_replacement(self, seat: str) -> None:
        price = min(self._rules.replacement_price, self.stacks[seat])
        self.stacks[seat] -= price
        self._dead += price
        if not self.stacks[seat]:
            self._acted(seat)

    def pots(self) -> list[Pot]:
        """The main pot, then the side pots. A bet yet to be called is a pot of its own."""
        pots: list[Pot] = []
        below = 0
        levels = sorted({self.put[seat] for seat in self.live})
        for level in levels:
            # The last pot also takes whatever a player who folded had put in beyond it.
            top = level if level < levels[-1] else max(self.put.values())
            chips = sum(max(0, min(put, top) - below) for put in self.put.values())
            seats = tuple(seat for seat in self.live if self.put[seat] >= level)
            pots.append(Pot(chips + (0 if pots else self._dead), seats))
            below = level
        return pots

    def _return_uncalled(self) -> None:
        *_, second, most = sorted(self.put, key=self.put.__getitem__)
        if most in self.live and (uncalled := self.put[most] - self.put[second]):
            self.put[most] -= uncalled
            self.stacks[most] += uncalled
            self.returned[most] += uncalled

    def _open_round(self) -> None:
        self.round += 1
        self.in_round = dict.fromkeys(self.stacks, 0)
        self.to_act = {seat for seat in self.live if self.stacks[seat]}
        self.last_actor = None
        self._close_if_done()

    def _acted(self, seat: str) -> None:
        self.to_act.discard(seat)
        self._close_if_done()

    def _close_if_done(self) -> None:
        if len(self.live) == 1:
            self._return_uncalled()
        elif not self.over and not any(self.most(seat) for seat in self.to_act):
            self._return_uncalled()
            self._open_round()
