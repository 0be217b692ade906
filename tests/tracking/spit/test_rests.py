import numpy as np

from spitref.referee.cards import SUITS, Card
from spitref.referee.seats import Seat
from spitref.tracking.sightings import Sighting
from spitref.tracking.spit.rests import Rests
from spitref.tracking.spit.stays import Stay


def stay(code, first_t, last_t, reads, xy=(0.5, -0.4)):
    card, centre = Card.parse(code), (0.8, 0.0)
    made = Stay(xy, 0.0, centre, first_t, last_t, first_t - 0.1, {Seat.TOP: 0.3, Seat.BOTTOM: 0})
    ranks, suits = np.eye(13)[card.rank - 1], np.eye(4)[SUITS.index(card.suit)]
    for _ in range(reads):
        made.vote(Sighting(xy, 0.0, centre, ranks, suits, 1.0), first_t)
    return made


def cards(*stays):
    return [str(rest.card) for rest in Rests().of(stays)]


def test_a_corner_with_its_suit_misread_belongs_to_its_card():
    assert cards(stay("QD", 1, 2, 5), stay("QH", 1, 2, 2, xy=(1.1, 0.4))) == ["QD"]


def test_a_card_laid_just_where_its_look_alike_lay_is_another_card():
    assert cards(stay("QH", 1, 2, 2), stay("QD", 2.3, 3, 3)) == ["QH", "QD"]
