"""Each fault in a set-up gets its own advice, and no other."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from spitref.app.games.watcher import View
from spitref.app.setup.coach import advise, deck
from spitref.media.frames.frame import ArrayFrame
from spitref.referee.cards import DECK, Card
from spitref.simulator.art.cards import draw_face
from spitref.simulator.filming.canvas import paste, placement
from support.scripted import box

CARD_PX = 130
VIEW = View(card_length_px=CARD_PX, zones={"left": box(0.4, 0.5)})


@cache
def table():
    image = np.full((360, 640, 3), (60, 100, 40), np.uint8)
    for place, name in enumerate(("AS", "7H", "KD", "2C")):
        face = draw_face(Card.parse(name)).image
        paste(image, face, placement(face, (100 + 140 * place, 180), CARD_PX, 5 * place))
    return image


def faults(image, view=VIEW, fps=30):
    advice = advise(ArrayFrame(0, 0, image), view, fps)
    return {item.check: item.message for item in advice if item.ok is False}


def test_a_good_set_up_needs_no_change():
    assert all(item.ok for item in advise(ArrayFrame(0, 0, table()), VIEW, 30))


def test_cards_exposed_to_pure_white_are_no_glare():
    assert faults(cv2.convertScaleAbs(table(), alpha=1.4)) == {}


@pytest.mark.parametrize(
    ("spoil", "check", "remedy"),
    [
        (lambda image: cv2.GaussianBlur(image, (0, 0), 3), "sharpness", "focus"),
        (lambda image: image // 4, "light", "lamp"),
        (lambda image: cv2.circle(image.copy(), (320, 60), 55, (255,) * 3, -1), "glare", "lamp"),
    ],
)
def test_a_spoilt_picture(spoil, check, remedy):
    found = faults(spoil(table()))
    assert list(found) == [check]
    assert remedy in found[check]


def test_small_cards_a_slow_camera_and_a_table_out_of_view():
    assert "closer" in faults(table(), replace(VIEW, card_length_px=80))["card_size"]
    assert list(faults(table(), fps=15)) == ["frame_rate"]
    assert "bottom" in faults(table(), replace(VIEW, zones={"row": box(0.5, 0.95)}))["framing"]


def test_a_bare_table_is_not_judged_on_what_cannot_be_measured():
    advice = advise(ArrayFrame(0, 0, np.full((360, 640, 3), 150, np.uint8)), View(), None)
    unknown = [item.check for item in advice if item.ok is None]
    assert unknown == ["card_size", "sharpness", "frame_rate", "framing"]


def test_a_deck_is_judged_by_the_share_of_its_cards_that_are_unsure():
    assert deck([], 0).ok is None
    assert (deck(DECK[:2], 0).ok, deck(DECK[:2], 0).measured) == (True, "A♣ A♦")
    assert deck(DECK[:12], 1).ok
    assert "Decks page" in deck(DECK[:4], 3).message
