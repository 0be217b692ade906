"""Deals cards from a real deck's art, or from a deck invented on the spot."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from typing import TypeVar

import cv2
import numpy as np

from spitref.models.training.cards.material import Material, text_mask
from spitref.models.training.cards.unusual import Beside, blackened, print_beside, star_mask
from spitref.referee.cards import SUITS, Card
from spitref.simulator.art import cards as card_art
from spitref.simulator.art.cards import ENGLISH, Colour, DeckStyle, Face, Plates
from spitref.simulator.art.courts import draw_court
from spitref.simulator.art.lettering import Pen, letter_mask
from spitref.simulator.art.pips import PipShape, pip_mask

_Item = TypeVar("_Item")
_FOREIGN_LETTERS = ("ABVH", "ABDK", "1VDR", "1BVH", "AVDR")


def pick(rng: np.random.Generator, items: Sequence[_Item]) -> _Item:
    return items[int(rng.integers(len(items)))]


def any_colour(rng: np.random.Generator, low: int = 0, high: int = 256) -> Colour:
    blue, green, red = rng.integers(low, high, 3).tolist()
    return blue, green, red


class Kind(StrEnum):
    USUAL = "usual"
    BLACK = "black"
    BESIDE = "beside"
    """The suit stands beside the rank."""


class Deck:
    """One scene's deck. `invented` is the chance that it is not one of the material's."""

    def __init__(
        self, material: Material, rng: np.random.Generator, invented: float, kind: Kind = Kind.USUAL
    ) -> None:
        self._rng, self.kind, self._objects = rng, kind, material.objects
        self._beside = Beside.random(rng) if kind is Kind.BESIDE else None
        self._black = _black_colours(rng) if kind is Kind.BLACK else None
        is_invented = rng.random() < invented or self._beside
        self._printed = None if is_invented else pick(rng, material.decks)
        self.style = DeckStyle() if self._printed else _invent_style(rng)
        self._font = pick(rng, material.fonts) if material.fonts and rng.random() < 0.6 else None
        self._boldening = pick(rng, [0, 0, 0, 3, 5])
        self._large_pips = {suit: pip_mask(suit, self.style.pips) for suit in SUITS}
        if rng.random() < 0.3:
            self._large_pips = pick(rng, material.pip_sets)
        self._small_pips = self._large_pips
        if rng.random() < 0.3:
            # Ink spreads, which closes the gaps between a small club's leaves.
            kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pick(rng, [5, 7, 9]),) * 2)
            self._small_pips = {
                suit: cv2.dilate(np.pad(cv2.resize(pip, (88, 88)), len(kernel) // 2), kernel)
                for suit, pip in self._large_pips.items()
            }
        galleries = [deck.pictures for deck in material.decks if deck.pictures]
        self._pictures = pick(rng, galleries) if galleries and rng.random() < 0.9 else {}

    def face(self, card: Card) -> Face:
        if self._printed:
            return self._finished(self._printed.faces[card])
        pip, picture = self._large_pips[card.suit], None
        if card in self._pictures and (card.rank > 1 or self._rng.random() < 0.4):
            picture = cv2.transform(self._pictures[card], np.diag(self.style.paper) / 255)
        elif card.rank > 10:
            picture = draw_court(
                card, pip, self.style.paper, self.style.inks[SUITS.index(card.suit)]
            )
        letter = self._letter(self.style.letters[card.rank - 1])
        plates = Plates(letter, self._small_pips[card.suit], pip, picture)
        if self._beside:
            return print_beside(card, self.style, self._beside, plates, self._rng)
        return self._finished(card_art.print_face(card, self.style, plates))

    def lettered_joker(self) -> Face:
        """J over a star, round a figure of any kind."""
        rng, star = self._rng, star_mask(self._rng)
        suit, chance = pick(rng, SUITS), rng.random()
        picture = None
        if chance < 0.3 and self._pictures:
            picture = pick(rng, list(self._pictures.values()))
        # An ace has no frame round its picture.
        card = Card(11 if chance < 0.1 and picture is not None else 1, suit)
        style = replace(self.style, letters=("J",) * 13, panel=None)
        face = card_art.print_face(card, style, Plates(self._letter("J"), star, star, picture))
        if chance > 0.45:
            width, length = int(rng.integers(90, 150)), int(rng.integers(110, 260))
            face.image[110:-110, 65:-65, :3] = style.paper
            figure = cv2.resize(pick(rng, self._objects), (width, length))
            left, top = (np.subtract(card_art.CARD_WH, (width, length)) // 2).tolist()
            area = face.image[top : top + length, left : left + width, :3]
            np.copyto(area, figure[..., :3], where=figure[..., 3:] > 127)
        return self._finished(face)

    def joker(self) -> np.ndarray:
        image = card_art.draw_joker(self.style, self._rng.uniform(0.04, 0.1))
        if self._pictures:
            image[60:-60, 55:-55, :3] = cv2.resize(
                pick(self._rng, list(self._pictures.values()))[70:-70], (140, 230)
            )
        return image

    def _finished(self, face: Face) -> Face:
        return replace(face, image=blackened(face.image, *self._black)) if self._black else face

    def _letter(self, letter: str) -> np.ndarray:
        # Many makers who use a typeface still draw the 1 of the 10 as a bare bar.
        if not self._font or (letter == "10" and self.style.pen.cut % 3 == 0):
            return letter_mask(letter, self.style.pen)
        mask = text_mask(self._font, letter)
        if self._boldening:
            return cv2.dilate(np.pad(mask, 2), np.ones((3, self._boldening), np.uint8))
        return mask


def _black_colours(rng: np.random.Generator) -> tuple[Colour, Colour, bool]:
    """The paper, the ink, and whether that ink, silver or gold, is the only one."""
    level, one_ink = int(rng.integers(4, 50)), rng.random() < 0.12
    gold = (int(rng.integers(60, 140)), 190, 230)
    silver = int(rng.integers(170, 244))
    ink = gold if one_ink and rng.random() < 0.5 else any_colour(rng, silver, silver + 12)
    return any_colour(rng, level, level + 8), ink, one_ink


def _invent_style(rng: np.random.Generator) -> DeckStyle:
    between = rng.uniform
    jumbo = rng.random() < 0.22
    rank_h = between(0.14, 0.22) if jumbo else between(0.075, 0.135)
    rank_w = min(rank_h * between(0.48, 0.85), 0.14)
    suit_h = rank_h * between(0.55, 0.85 if jumbo else 1)
    pip_h = between(0.08, 0.13) if jumbo else between(0.13, 0.19)
    pip_aspect = between(0.72, 1.02)
    letters: tuple[str, ...] = ENGLISH
    if rng.random() < 0.12:
        ace, *courts = list(pick(rng, _FOREIGN_LETTERS))
        letters = (ace, *ENGLISH[1:10], *courts)
    black = any_colour(rng, 10, 50)
    red = (int(between(15, 80)), int(between(10, 70)), int(between(125, 240)))
    four_colours = ((40, 120, 20), (190, 80, 20), red, black)
    return DeckStyle(
        letters=letters,
        pen=Pen.random(rng),
        pips=PipShape.random(rng),
        corners=4 if rng.random() < 0.25 else 2,
        margin_xy=(between(0.012, 0.045), between(0.022, 0.06)),
        rank_wh=(rank_w, rank_h),
        ten_widening=between(1, 1.45),
        suit_wh=(min(suit_h * pip_aspect, rank_w * 1.25), suit_h),
        suit_gap=between(0.005, 0.04),
        pip_wh=(pip_h * pip_aspect, pip_h),
        gutter=between(0.002, 0.03),
        pip_reach_y=between(0.16, 0.28) if jumbo else between(0.27, 0.34),
        ace_scale=between(1, 2.8),
        panel=(int(between(170, 250)), 245, 250) if jumbo and rng.random() < 0.6 else None,
        paper=(int(between(222, 256)), int(between(242, 256)), int(between(246, 256))),
        inks=four_colours if rng.random() < 0.03 else (black, red, red, black),
        back=any_colour(rng, 10, 190),
    )
