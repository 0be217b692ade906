from dataclasses import replace

import cv2
import numpy as np
import pytest

from spitref.vision.cards.whole_cards import whole_cards
from support.card_photos import photo, shipped_reader


def reconsidered(code, **opinion):
    """The card, had its indices been read as `opinion` says."""
    image, reader = photo((code, 200, 150, 25)), shipped_reader()
    card = replace(whole_cards(reader.find(image))[0], **opinion)
    return reader.faces.reconsider(image, [card])[0]


@pytest.mark.parametrize("code", ["2C", "AS", "3C", "7S"])
def test_the_large_pips_settle_a_doubt_between_clubs_and_spades(code):
    card = reconsidered(code, suit_p=np.array([0.5, 0, 0, 0.5]))
    assert (str(card.card), card.confidence > 0.9) == (code, True)


@pytest.mark.parametrize("code", ["6H", "8H"])
def test_the_number_of_pips_settles_a_doubt_between_six_and_eight(code):
    card = reconsidered(code, rank_p=np.eye(13)[[5, 7]].mean(axis=0))
    assert (str(card.card), card.confidence > 0.9) == (code, True)


def test_a_face_cannot_overturn_a_plain_index():
    plain_nine = np.eye(13)[8] * 0.9987 + 0.0001
    assert str(reconsidered("4D", rank_p=plain_nine).card) == "9D"


def test_a_page_of_print_counts_against_a_card():
    image, reader = photo(("7D", 200, 150, 0)), shipped_reader()
    card = replace(whole_cards(reader.find(image))[0], presence=0.9)
    page = np.full_like(image, 235)
    for y in range(20, 300, 22):
        cv2.putText(page, "7 DAYS 3C +& RQ 92 K" * 2, (0, y), 0, 0.7, (40, 30, 200), 2)
    assert reader.faces.reconsider(image, [card])[0].presence > 0.9
    assert reader.faces.reconsider(page, [card])[0].presence < 0.5
