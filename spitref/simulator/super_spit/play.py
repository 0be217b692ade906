"""Deals hands of Super Spit as a list of things done at the table, with misdeals on request.

It keeps its own count of when the second common card is due, so that it can test the referee's.
"""

import random
from dataclasses import dataclass
from enum import StrEnum

from spitref.referee.cards import DECK, Card

_FOLD_CHANCE = 0.1
_REPLACE_CHANCE = 0.35


class Misdeal(StrEnum):
    """Named as the flag that it should bring."""

    EARLY_COMMON = "early_common"
    MISSING_COMMON = "missing_common"
    THIRD_COMMON = "third_common"
    SKIPPED_CARD = "skipped_card"
    EXTRA_CARD = "extra_card"
    DUPLICATE_CARD = "duplicate_card"
    SWAPPED_CARD = "swapped_card"


class Do(StrEnum):
    DOWN = "down"
    UP = "up"
    COMMON = "common"
    DUE = "due"
    """Nothing moves: from here the second common card is due."""
    BET = "bet"
    FOLD = "fold"
    REPLACE = "replace"
    """`card` takes the place of `old`, lying the same way up."""
    SWAP = "swap"
    """The same, but face down for an up card."""
    SHOW = "show"
    GATHER = "gather"


@dataclass(frozen=True)
class Deed:
    do: Do
    player: int | None = None
    """Counted from 0, clockwise."""
    card: Card | None = None
    old: Card | None = None


def play_hand(
    players: int, seed: int, misdeal: Misdeal | None = None, first: int = 0
) -> list[Deed]:
    """A hand dealt from player `first` on. Deals are drawn until the misdeal fits one."""
    dice = random.Random(seed)
    while True:
        dealer = _Dealer(players, first, dice, misdeal)
        dealer.play()
        if dealer.misdeal is None:
            return dealer.deeds


class _Dealer:
    def __init__(
        self, players: int, first: int, dice: random.Random, misdeal: Misdeal | None
    ) -> None:
        self.deeds: list[Deed] = []
        self.misdeal = misdeal
        """Still to be made."""
        self._dice = dice
        self._stock = dice.sample(DECK, len(DECK))
        self._muck: list[Card] = []
        self._live = [(first + step) % players for step in range(players)]
        self._up: dict[int, list[Card]] = {player: [] for player in self._live}
        self._down: dict[int, list[Card]] = {player: [] for player in self._live}
        self._common: list[Card] = []
        self._paired = self._called = False

    def play(self) -> None:
        self._round(Do.DOWN)
        self._round(Do.UP)
        self._deal_common()
        self._note_pairs()
        self._betting()
        for street in (2, 3):
            self._street(street)
            self._betting()
        self._round(Do.DOWN)
        for player in self._live:
            self._replace(player)
        self._betting()
        self.deeds += [Deed(Do.SHOW, player) for player in self._live]
        self.deeds.append(Deed(Do.GATHER))

    def _makes(self, misdeal: Misdeal) -> bool:
        if self.misdeal is not misdeal:
            return False
        self.misdeal = None
        return True

    def _draw(self) -> Card:
        if not self._stock:
            self._stock, self._muck = self._dice.sample(self._muck, len(self._muck)), []
        return self._stock.pop()

    def _give(self, do: Do, player: int, card: Card) -> None:
        (self._up if do is Do.UP else self._down)[player].append(card)
        self.deeds.append(Deed(do, player, card))

    def _round(self, do: Do) -> None:
        for player in self._live:
            self._give(do, player, self._draw())

    def _deal_common(self) -> None:
        self._common.append(self._draw())
        self.deeds.append(Deed(Do.COMMON, card=self._common[-1]))

    def _note_pairs(self) -> None:
        for player in self._live:
            ranks = [card.rank for card in self._up[player][:3] + self._common[:1]]
            self._paired |= len(set(ranks)) < len(ranks)

    def _street(self, street: int) -> None:
        unlucky = self._dice.choice(self._live)
        # After these two the count of streets is off, so the second common card must be settled.
        last = street == 3 and self._called
        for player in self._live:
            if player == unlucky and last and self._makes(Misdeal.SKIPPED_CARD):
                continue
            twin = player == unlucky and street == 2 and self._makes(Misdeal.DUPLICATE_CARD)
            other = next(each for each in self._live if each != player)
            self._give(Do.UP, player, self._up[other][0] if twin else self._draw())
            if player == unlucky and last and self._makes(Misdeal.EXTRA_CARD):
                self._give(Do.UP, player, self._draw())
        self._note_pairs()
        if self._called:
            return
        if self._paired:
            self._called = True
            self.deeds.append(Deed(Do.DUE))
            if not self._makes(Misdeal.MISSING_COMMON):
                self._deal_common()
            if self._makes(Misdeal.THIRD_COMMON):
                self._deal_common()
        elif self._makes(Misdeal.EARLY_COMMON):
            self._called = True
            self._deal_common()

    def _betting(self) -> None:
        for player in self._live.copy():
            if len(self._live) > 2 and self._dice.random() < _FOLD_CHANCE:
                self._live.remove(player)
                self._muck += self._up[player] + self._down[player]
                self.deeds.append(Deed(Do.FOLD, player))
        self.deeds += [Deed(Do.BET, player) for player in self._dice.sample(self._live, 2)]

    def _replace(self, player: int) -> None:
        swap = self._makes(Misdeal.SWAPPED_CARD)
        if not swap and (self._dice.random() > _REPLACE_CHANCE or len(self._up[player]) != 3):
            return
        held = self._up[player] if swap or self._dice.random() < 0.7 else self._down[player]
        old = held.pop(self._dice.randrange(len(held)))
        new = self._draw()
        (self._down[player] if swap else held).append(new)
        self._muck.append(old)
        self.deeds.append(Deed(Do.SWAP if swap else Do.REPLACE, player, new, old))
