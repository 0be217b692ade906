import numpy as np

from spitref.referee.cards import SUITS, Card
from spitref.referee.seats import Seat
from spitref.tracking.sightings import Sighting
from spitref.tracking.spit.rests import Rests
from spitref.tracking.spit.stays import Stay


def stay(code, first_t, last_t, reads, xy=(0.5, -0.4), on_top=0.5):
    card, centre = Card.parse(code), (0.8, 0.0)
    made = Stay(xy, 0.0, centre, first_t, last_t, first_t - 0.1, {Seat.TOP: 0.3, Seat.BOTTOM: 0})
    ranks, suits = np.eye(13)[card.rank - 1], np.eye(4)[SUITS.index(card.suit)]
    for _ in range(reads):
        made.vote(Sighting(xy, 0.0, centre, ranks, suits, 1.0, on_top), first_t)
    return made


def cards(*stays):
    return [str(rest.card) for rest in Rests().of(stays)]


def test_a_corner_with_its_suit_misread_belongs_to_its_card():
    assert cards(stay("QD", 1, 2, 5), stay("QH", 1, 2, 2, xy=(1.1, 0.4))) == ["QD"]


def test_a_card_laid_just_where_its_look_alike_lay_is_another_card():
    assert cards(stay("QH", 1, 2, 2), stay("QD", 2.3, 3, 3)) == ["QH", "QD"]


def test_a_look_alike_that_lay_plainly_on_top_for_a_moment_is_another_card():
    brief = stay("4C", 1, 1.13, 2, xy=(0.56, -0.33), on_top=0.8)
    assert cards(brief, stay("4S", 1.45, 2, 9, on_top=0.8)) == ["4C", "4S"]


def test_a_look_alike_that_peeps_out_under_a_card_on_top_is_another_card():
    peeping = stay("JD", 1, 2, 4, xy=(1.1, 0.4), on_top=0.0)
    assert cards(peeping, stay("JH", 1.2, 2, 9, on_top=0.8)) == ["JD", "JH"]


def test_a_covered_corner_misread_long_before_does_not_date_the_card():
    ghost = stay("6C", 1, 8, 15, xy=(1.1, 0.4), on_top=0.0)
    [real] = [r for r in Rests().of([ghost, stay("6C", 6, 8, 4, on_top=0.8)]) if not r.buried]
    assert real.first_t == 6
