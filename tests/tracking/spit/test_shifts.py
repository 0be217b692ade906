import numpy as np

from spitref.referee.seats import Seat
from spitref.tracking.spit.landings import Landing
from spitref.tracking.spit.layout import Layout
from spitref.tracking.spit.places import BARE, PILE
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.row import NewPile, Row
from spitref.tracking.spit.shifts import Shifts
from support.stays import lain

Y = 1.6


def moves(rests, on_piles=(), bare_x=None):
    """The bottom row is full of piles, but for the place at `bare_x`."""
    row, xs = Row(Y), np.arange(-30, 30) / 10
    bare = abs(xs - bare_x) < 0.4 if bare_x is not None else np.zeros(len(xs), bool)
    row.places.note(0.0, np.where(bare, BARE, PILE), 10)
    flip = Landing.unknown(Seat.BOTTOM, None, 0.1, 0.1)
    found = Shifts(Seat.BOTTOM, row, rests, [*rests, *on_piles], [flip], 9.0).moves()
    return [(move.act, str(move.card)) for move in found]


def test_a_stack_stays_a_stack_though_the_covered_card_is_misread_on_a_pile():
    rests = [lain("7S", 0, 3.07, (-1, Y)), lain("7H", 0, 2.9, (1, Y)), lain("7H", 3.13, 9, (-1, Y))]
    ghost = lain("7S", 3.8, 5, (0.9, 0), corners=1)
    assert moves(rests, [ghost]) == [("stack", "7H")]


def test_a_card_that_passes_a_bare_place_twice_has_not_filled_it():
    def passing(*spans):
        return Rest([lain("2S", *span, (0, Y - 0.4), corners=1).stays[0] for span in spans])

    home = lain("2S", 0, 2.9, (1, Y))
    assert moves([home, passing((3.0, 3.4))], bare_x=0) == [("fill", "2S")]
    assert moves([home, passing((3.0, 3.07), (3.33, 3.4))], bare_x=0) == []


def test_a_card_that_was_glimpsed_by_a_pile_may_only_have_come_back_to_its_place():
    def doubt(*elsewhere):
        row, rests = Row(Y), [lain("JH", 4.3, 6, (-2, Y))]
        row.places.note(0.0, np.full(60, PILE), 10)
        row.new_piles.append(NewPile(4.35, 4.1, -2))
        layout = Layout(Seat.BOTTOM, row, rests, [*elsewhere, *rests], 9.0)
        moves = layout.moves([Landing.unknown(Seat.BOTTOM, None, 0.1, 0.1)])
        return next(move.doubt for move in moves if move.act == "fill")

    assert doubt() is None
    assert doubt(lain("JH", 4.0, 4.05, (-0.8, 0.8), corners=1))
