import pytest

from spitref.tracking.spit.arrivals import landing_of
from spitref.tracking.spit.centre import Centre
from spitref.tracking.spit.ghosts import from_its_laying, without_ghosts
from spitref.tracking.spit.rests import Rest, Rests
from support.stays import lain, stay

PILE = (0.8, 0.0)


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


def test_a_covered_corner_does_not_keep_on_the_pile_a_card_that_is_back_in_its_layout():
    ghost = lain("5D", 1.5, 2.0, PILE, corners=1, on_top=0.0)
    rest = Rest(lain("5D", 1.0, 1.3, PILE).stays + ghost.stays)
    assert without_ghosts(rest, []).last_t == 2.0
    assert without_ghosts(rest, [lain("5D", 1.5, 3.0, (2.0, 1.6))]).last_t == 1.3


def test_an_older_corner_misread_as_the_next_card_does_not_date_it():
    ghost = lain("3S", 1.4, 3.0, (0.9, -0.1), corners=1, on_top=0.0)
    ghost.stays[0].rivals = [stay("3C", 0.9, 1.2, 4)]
    assert landing_of([ghost, lain("3S", 1.8, 3.0, PILE)], [], set(), Centre(1.6)).latest == 1.8


def test_a_card_does_not_come_from_a_layout_where_it_was_only_guessed_at():
    guess = lain("AS", 0.0, 0.8, (0.0, -1.6), corners=1)
    trail = [lain("AS", 1.0, 3.0, PILE)]
    assert landing_of(trail, [guess], set(), Centre(1.6)).source is guess
    guess.rank_votes = guess.rank_votes * 0.2
    assert landing_of(trail, [guess], set(), Centre(1.6)).source is None


def test_a_third_corner_that_is_laid_later_belongs_to_another_card():
    whole = lain("2H", 1, 4, PILE).stays
    assert cards(*whole, stay("2D", 2.3, 2.5, 2, xy=(0.62, -0.3), on_top=0.9)) == ["2H", "2D"]


@pytest.mark.parametrize("between, laid_t", [("2H", 1.6), ("AH", None)])
def test_a_card_came_after_one_that_it_fits_but_before_one_that_it_raced(between, laid_t):
    trail = [lain("AS", 1.0, 1.1, PILE, corners=1, on_top=0.0), lain("AS", 1.6, 3.0, PILE)]
    later = from_its_laying(trail, 1.0, [*trail, lain(between, 1.0, 1.5, PILE)])
    assert (later and later[0].first_t) == laid_t
