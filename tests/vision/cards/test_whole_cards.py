from dataclasses import replace

import numpy as np
import pytest

from spitref.referee.cards import DECK
from spitref.simulator.art.cards import FOUR_CORNER, JUMBO, STANDARD
from spitref.vision.cards.whole_cards import whole_cards
from support.card_photos import names, photo, shipped_reader


def cards_in(image):
    return whole_cards(shipped_reader().find(image))


@pytest.mark.parametrize("style", [STANDARD, JUMBO, FOUR_CORNER])
def test_the_corners_of_a_card_make_one_card(style):
    (card,) = cards_in(photo(("9C", 180, 140, 30), style=style))
    assert (str(card.card), len(card.indices)) == ("9C", style.corners)
    assert card.centre_xy == pytest.approx((180, 140), abs=5)
    assert card.angle_deg == pytest.approx(30, abs=5)
    assert card.length_px == pytest.approx(130, rel=0.12)


def test_a_whole_card_beside_half_covered_ones_of_its_rank():
    image = photo(("5C", 150, 150, 0), ("5S", 172, 150, 0), ("5H", 194, 150, 0))
    assert names(cards_in(image)) == ["5C", "5H", "5S"]


def test_a_sure_corner_outvotes_a_doubtful_one():
    one, other = shipped_reader().find(photo(("4C", 200, 150, 0)))
    leaning_to_spades = replace(other, suit_p=np.array([0.3, 0, 0, 0.7]))
    assert names(whole_cards([leaning_to_spades, one])) == ["4C"]


def test_the_top_card_of_a_messy_pile_looks_most_on_top():
    rng = np.random.default_rng(0)
    wrong = 0
    for _ in range(30):
        codes = [str(DECK[number]) for number in rng.choice(52, 6, replace=False)]
        laid = [(code, *rng.normal(120, 12, 2), rng.uniform(0, 180)) for code in codes]
        cards = cards_in(photo(*laid, size_wh=(240, 240)))
        top = max(cards, key=lambda card: sum(each.on_top * each.presence for each in card.indices))
        wrong += str(top.card) != codes[-1]
    assert wrong <= 1
