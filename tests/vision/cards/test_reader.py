from dataclasses import replace

import cv2
import numpy as np
import pytest

from spitref.referee.cards import DECK, Card
from spitref.simulator.art.cards import ENGLISH, STANDARD, draw_back, draw_face
from spitref.vision.cards.indices import Spot
from spitref.vision.cards.letters import Letters, suggest_letters
from spitref.vision.cards.profiles import Profile
from spitref.vision.cards.reader import CardReader
from support.card_photos import names, photo, shipped_reader, spread


def sure(indices):
    return [index for index in indices if index.confidence > 0.8]


def test_all_52_cards_are_read_at_both_corners():
    codes = [str(card) for card in DECK]
    assert names(sure(shipped_reader().find(spread(codes)))) == sorted(codes * 2)


@pytest.mark.parametrize("angle_deg", range(0, 180, 25))
def test_an_index_places_its_card_at_any_angle(angle_deg):
    indices = sure(shipped_reader().find(photo(("7H", 200, 150, angle_deg))))
    assert names(indices) == ["7H", "7H"]
    for index in indices:
        assert np.hypot(*np.subtract(index.centre_xy, (200, 150))) < 15
        assert index.rank_p.sum() == pytest.approx(1)
        assert index.suit_p.sum() == pytest.approx(1)


def test_spots_are_answered_in_order_even_where_there_is_nothing():
    image = photo(("KS", 200, 150, 0))
    bare_table, outside = Spot((20, 20), (20, 34)), Spot((-90, -90), (-90, -76))
    spots = [bare_table, shipped_reader().locate(image)[0], outside]
    presences = [index.presence for index in shipped_reader().read(image, spots)]
    assert [round(presence) for presence in presences] == [0, 1, 0]


@pytest.mark.parametrize("shape", [(1, 1), (7, 300), (9, 13), (101, 67)])
def test_a_picture_may_have_any_size(shape):
    assert shipped_reader().find(np.full((*shape, 3), 200, np.uint8)) == []


@pytest.mark.parametrize("code", ["8S", "8C", "TH", "QC", "6D", "6S", "9S", "4H"])
def test_a_half_covered_rank_is_never_confidently_another(code):
    for shift_px in range(3, 16, 3):
        for occlusion in (draw_back(), draw_face(Card.parse("AD")).image):
            for x, y in ((100 + shift_px, 100), (7 + shift_px, 100), (100, -26 + shift_px)):
                image = photo((code, 100, 100, 0), (occlusion, x, y, 0), size_wh=(200, 200))
                for index in shipped_reader().find(image):
                    if index.presence * index.rank_p.max() > 0.9:
                        assert str(index.card)[0] in (code[0], "A")


def test_a_mirrored_picture_reads_worse():
    image = spread(["2C", "3D", "5H", "7S", "KC"])
    assert len(sure(shipped_reader().find(image))) == 10
    assert len(sure(shipped_reader().find(cv2.flip(image, 1)))) <= 2


@pytest.mark.parametrize("letters", [Letters.DUTCH, Letters.GERMAN, Letters.FRENCH])
def test_other_letters_are_suggested_and_then_read(letters):
    style = replace(STANDARD, letters=("1", *ENGLISH[1:10], *letters))
    codes = ["AC", "JD", "KS", "QH"]
    image = spread(codes, style=style)
    as_english = shipped_reader().find(image)
    assert set(names(sure(as_english))) <= set(codes)
    assert suggest_letters([index.letter for index in as_english], Letters.ENGLISH) is letters
    assert names(sure(CardReader(Profile(letters)).find(image))) == sorted(codes * 2)


def test_one_stray_letter_does_not_unseat_a_deck_that_fits():
    assert suggest_letters(["J", "Q", "K", "D", "7", ""], Letters.ENGLISH) is None
