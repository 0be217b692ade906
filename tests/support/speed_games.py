"""Fair play in a game of Speed, in the notation of `spit_games`."""

from spitref.referee.cards import RANK_LETTERS
from support.spit_games import played_speed

OPENING = ("top flips AC left", "+0.05 bottom flips AH right")


def run(seat, number, skip=0):
    """The cards that follow `OPENING` upwards: the top player's black, the bottom's red."""
    pile, suits = ("left", "CS") if seat == "top" else ("right", "HD")
    steps = range(1 + skip, 1 + skip + number)
    return [f"+0.6 {seat} plays {RANK_LETTERS[n % 13]}{suits[n // 13]} {pile}" for n in steps]


def down_to_one(*lines, **rules):
    """Each has one card of 15 left. The piles show 2S on the left and 2D on the right."""
    plays = [line for pair in zip(run("top", 14), run("bottom", 14), strict=True) for line in pair]
    return played_speed(*OPENING, *plays, *lines, cards_each=15, **rules)
