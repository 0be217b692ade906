"""Corners and cards for the Spit tracker, placed by the test and read beyond doubt."""

import numpy as np

from spitref.referee.cards import SUITS, Card
from spitref.referee.seats import Seat
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.stays import Stay
from spitref.vision.observations import Detection


def stay(code, first_t, last_t, reads, xy=(0.5, -0.4), on_top=0.5, centre=(0.8, 0.0)):
    card = Card.parse(code)
    made = Stay(xy, 0.0, centre, first_t, last_t, first_t - 0.1, {Seat.TOP: 0.3, Seat.BOTTOM: 0})
    ranks, suits = np.eye(13)[card.rank - 1], np.eye(4)[SUITS.index(card.suit)]
    for _ in range(reads):
        made.vote(Detection(xy, 0.0, centre, ranks, suits, 1.0, on_top), first_t)
    return made


def lain(code, first_t, last_t, centre, corners=2, on_top=0.9):
    """A card that lay with no hand on it, and was gone at the next look."""
    x, y = centre
    places = [(x - 0.3, y - 0.4), (x + 0.3, y + 0.4)][:corners]
    stays = [stay(code, first_t, last_t, 4, xy, on_top, centre) for xy in places]
    for each in stays:
        each.released, each.gone_t = True, last_t + 0.07
    return Rest(stays)
