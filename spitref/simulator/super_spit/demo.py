"""An evening for the demo: a film of some hands, and what their dealer enters at each showdown."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from spitref.errors import SpitrefError
from spitref.media.frames.frame import Frame
from spitref.referee.cards import Card
from spitref.simulator.super_spit.film import Film
from spitref.simulator.super_spit.play import Deed, Do, Misdeal, play_hand

NAMES = ("Robo", "Otto", "Ada", "Hal", "Dot")
_MISDEALS = (None, Misdeal.EARLY_COMMON, None, Misdeal.MISSING_COMMON)
_SEED = 4
_CHIPS_A_BET = 5
_SMALL_RANK = 7

Enter = Callable[[list[dict[str, Any]]], object]
"""Takes moves as the dealer's page sends them."""


class DemoEvening(Film):
    """A camera sees neither fists nor chips, so those go to `enter`.

    That waits until `watched_t`, how far the referee has got, reaches the showdown.
    """

    def __init__(self, enter: Enter, watched_t: Callable[[], float]) -> None:
        hands = [
            play_hand(len(NAMES), _SEED + number, misdeal, first=number)
            for number, misdeal in enumerate(_MISDEALS)
        ]
        super().__init__(hands, len(NAMES), seed=_SEED, size_wh=(1600, 900), fps=15, paced=True)
        self._enter, self._watched_t = enter, watched_t

    def __iter__(self) -> Iterator[Frame]:
        showdowns = [
            (timed[-2][0], _dealers_moves(number, [deed for _, deed in timed]))
            for number, timed in enumerate(self.staging.timed, 1)
        ]
        for frame in super().__iter__():
            yield frame
            if showdowns and self._watched_t() >= showdowns[0][0]:
                # Whoever is trying the demo may have settled the hand first.
                with suppress(SpitrefError):
                    self._enter(showdowns.pop(0)[1])


def _dealers_moves(hand: int, deeds: Sequence[Deed]) -> list[dict[str, Any]]:
    dice = random.Random(hand)
    moves: list[dict[str, Any]] = []
    for player in (deed.player or 0 for deed in deeds if deed.do is Do.SHOW):
        cards = [deed.card for deed in deeds if deed.card and deed.player in (player, None)]
        said = "swing" if dice.random() < 0.2 else _declaration(cards)
        moves.append({"type": "declare", "player": str(player + 1), "declaration": said})
    bets = sum(deed.do is Do.BET for deed in deeds)
    moves.append({"type": "pots", "pots": [{"chips": len(NAMES) + _CHIPS_A_BET * bets}]})
    return [move | {"hand": hand} for move in moves]


def _declaration(cards: Sequence[Card]) -> str:
    small_ranks = {card.rank for card in cards if card.rank <= _SMALL_RANK}
    return "low" if len(small_ranks) >= 4 else "high"
