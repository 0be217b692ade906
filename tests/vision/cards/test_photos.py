from dataclasses import replace

import cv2
import numpy as np
import pytest

from spitref.simulator.art.cards import draw_back, draw_joker
from spitref.simulator.art.tables import Surface
from spitref.vision.cards.photos import _of_likely_size, read_photo
from spitref.vision.cards.whole_cards import whole_cards
from support.card_photos import names, photo, shipped_reader, spread


def read(image):
    return names(read_photo(image, shipped_reader()).cards)


@pytest.mark.parametrize("length_px", [90, 250, 680])
def test_cards_from_small_to_filling_the_frame(length_px):
    assert read(photo(("QD", 260, 350, 2), size_wh=(520, 700), length_px=length_px)) == ["QD"]


@pytest.mark.parametrize("surface", Surface)
def test_any_table_in_dim_light(surface):
    image = photo(("6S", 110, 150, 20), ("9H", 280, 140, -70), surface=surface)
    assert read((image * (0.2, 0.27, 0.33)).astype(np.uint8)) == ["6S", "9H"]


def test_a_camera_tilted_by_45_degrees():
    image = photo(("TC", 110, 150, 50), ("JH", 290, 150, 0), length_px=160)
    assert read(cv2.resize(image, None, fx=1, fy=0.7, interpolation=cv2.INTER_AREA)) == ["JH", "TC"]


def test_one_very_small_outline_does_not_hide_the_cards_round_it():
    cards = whole_cards(shipped_reader().find(spread(["2C", "5H", "7D", "9S"])))
    lone = replace(cards[0], indices=cards[0].indices[:1])
    small = replace(cards[1], corners=(lone.corners - lone.centre_xy) / 2 + lone.indices[0].rank_xy)
    assert lone in _of_likely_size([lone, small, *cards[2:]])


def test_the_same_card_from_two_decks_is_named_once():
    assert read(photo(("3S", 110, 150, 0), ("3S", 280, 150, 40))) == ["3S"]


def test_backs_jokers_and_print_are_not_cards():
    image = photo((draw_back(), 70, 90, 10), (draw_joker(), 200, 90, -5), surface=Surface.WHITE)
    for row, words in enumerate(["A QUICK JACK 10 9 8", "K2 Q4 A7 J3 65 AKQ"]):
        cv2.putText(
            image, words, (10, 220 + 24 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (20, 20, 20), 2
        )
    assert read(image) == []


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 1)])
def test_a_sliver_of_a_picture_holds_no_cards(shape):
    assert read(np.zeros((*shape, 3), np.uint8)) == []
