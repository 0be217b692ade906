"""Pictures of cards on a table, in the simulator's art."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from spitref.models.training.cards.unusual import Beside, blackened, print_beside, star_mask
from spitref.referee.cards import Card
from spitref.simulator.art.cards import STANDARD, Plates, draw_face, print_face
from spitref.simulator.art.lettering import letter_mask
from spitref.simulator.art.pips import pip_mask
from spitref.simulator.art.tables import Surface, draw_table
from spitref.simulator.filming.canvas import Shadow, paste, placement
from spitref.vision.cards.reader import CardReader


@cache
def shipped_reader():
    return CardReader()


def photo(*laid, size_wh=(400, 300), length_px=130, style=STANDARD, surface=Surface.WOOD):
    """Each of `laid` is (card or BGRA picture, x, y, angle), the lowest first."""
    table = draw_table(size_wh, surface)
    for what, x, y, angle_deg in laid:
        picture = draw_face(Card.parse(what), style).image if isinstance(what, str) else what
        paste(table, picture, placement(picture, (x, y), length_px, angle_deg), Shadow())
    return cv2.GaussianBlur(table, (0, 0), 0.5)


def spread(codes, **options):
    """The cards side by side, five to a row, each turned a little."""
    laid = [
        (code, 70 + 125 * (n % 5), 85 + 160 * (n // 5), 7 * (n % 3 - 1))
        for n, code in enumerate(codes)
    ]
    size_wh = (125 * min(len(laid), 5) + 15, 160 * int(np.ceil(len(laid) / 5)) + 10)
    return photo(*laid, size_wh=size_wh, **options)


def png(image):
    return cv2.imencode(".png", image)[1].tobytes()


def names(cards):
    return sorted(str(found.card) for found in cards)


def black_face(code):
    return blackened(draw_face(Card.parse(code)).image, (22, 20, 20), (230, 230, 230))


def casino_face(code):
    """A huge rank, with its suit in the other corner."""
    card = Card.parse(code)
    pip = pip_mask(card.suit, STANDARD.pips)
    plates = Plates(letter_mask(STANDARD.letters[card.rank - 1], STANDARD.pen), pip, pip)
    return print_beside(card, STANDARD, Beside(), plates, np.random.default_rng(0)).image


def starred_joker(suit, seed):
    """J over a star, in the ink of `suit`."""
    star = star_mask(np.random.default_rng(seed))
    style = replace(STANDARD, letters=("J",) * 13)
    return print_face(Card(1, suit), style, Plates(letter_mask("J", style.pen), star, star)).image
