"""A game of Speed for a scripted app: see `scripted`."""

from dataclasses import replace

from spitref.referee.cards import RANK_LETTERS
from spitref.referee.log import VERDICT, Draft
from support.scripted import FPS, ROUND, ScriptedWatcher, move

FOUL_T = 1.0
LAST_CARDS_T = 4.0


def _run(seat, pile, suits, first, number, start_t):
    steps = enumerate(range(first, first + number))
    return [
        move(round(start_t + 0.2 * i, 2), "play", seat, RANK_LETTERS[n % 13] + suits[n // 13], pile)
        for i, n in steps
    ]


def _photo_finish(first, second):
    slaps = ROUND[-1].data
    contacts = [
        contact | {"t": card.t, "frame": round(card.t * FPS), "with_card": True}
        for contact, card in zip(slaps["contacts"], (first, second), strict=True)
    ]
    cards = {"kind": "cards", "contacts": contacts, "moves": [first.move_id, second.move_id]}
    return Draft(move_id="verdict-1", type=VERDICT, t=first.t, data=slaps | cards)


_TOP = _run("top", "left", "CS", 2, 14, FOUL_T)
_BOTTOM = _run("bottom", "right", "HD", 1, 14, FOUL_T + 0.1)
_LAST = (
    move(LAST_CARDS_T, "play", "bottom", "3D", "right"),
    move(LAST_CARDS_T + 0.1, "play", "top", "4S", "left"),
)
GAME = (
    move(0.6, "flip", "top", "AC", "left"),
    move(0.7, "flip", "bottom", "AH", "right"),
    *sorted((*_TOP, *_BOTTOM), key=lambda draft: draft.t),
    *_LAST,
    _photo_finish(*_LAST),
)
"""With 15 cards each: Top opens with 3♣ on A♣, and Bottom's last card is first by 100 ms."""


class SpeedWatcher(ScriptedWatcher):
    def __init__(self, script=GAME, other_game=None):
        super().__init__(script)
        self.other_game = other_game

    def view(self):
        view = super().view()
        zones = {pile: view.zones[pile] for pile in ("left", "right")}
        return replace(view, zones=zones, other_game=self.other_game)
