"""Draws the faces and backs of a deck. Pictures are BGRA, upright, `CARD_WH` pixels."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from spitref.referee.cards import Card, Suit
from spitref.simulator.art.courts import draw_court
from spitref.simulator.art.lettering import Pen, letter_mask
from spitref.simulator.art.pips import PipShape, pip_mask

CARD_WH = (250, 350)
ENGLISH = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
Colour = tuple[int, int, int]

_CORNER_RADIUS_PX = 14
_SIDES = [(x, y) for x in (-1, 1) for y in (-1.0, 1.0)]
_SIX = [*_SIDES, (-1, 0), (1, 0)]
_EIGHT = [*_SIDES, *((x, y / 3) for x, y in _SIDES)]
_PIP_PLACES: dict[int, list[tuple[int, float]]] = {
    2: [(0, -1), (0, 1)],
    3: [(0, -1), (0, 0), (0, 1)],
    4: _SIDES,
    5: [*_SIDES, (0, 0)],
    6: _SIX,
    7: [*_SIX, (0, -0.5)],
    8: [*_SIX, (0, -0.5), (0, 0.5)],
    9: [*_EIGHT, (0, 0)],
    10: [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


@dataclass(frozen=True, slots=True)
class DeckStyle:
    """How a deck is printed. Lengths are in card lengths, and colours are BGR."""

    letters: tuple[str, ...] = ENGLISH
    pen: Pen = Pen()  # noqa: RUF009  (frozen)
    pips: PipShape = PipShape()  # noqa: RUF009
    corners: int = 2
    margin_xy: tuple[float, float] = (0.025, 0.04)
    rank_wh: tuple[float, float] = (0.072, 0.115)
    ten_widening: float = 1.2
    suit_wh: tuple[float, float] = (0.068, 0.08)
    suit_gap: float = 0.015
    pip_wh: tuple[float, float] = (0.135, 0.16)
    # Clear paper between the index and the large pips or the picture.
    gutter: float = 0.012
    pip_reach_y: float = 0.31
    ace_scale: float = 1.8
    # Jumbo decks print the pips of number cards in a tinted, framed panel.
    panel: Colour | None = None
    paper: Colour = (246, 250, 251)
    # Clubs, diamonds, hearts, spades.
    inks: tuple[Colour, ...] = ((28, 24, 24), (40, 30, 200), (40, 30, 200), (28, 24, 24))
    back: Colour = (140, 70, 30)


STANDARD = DeckStyle()
FOUR_CORNER = DeckStyle(corners=4, rank_wh=(0.065, 0.095), back=(40, 35, 170))
JUMBO = DeckStyle(
    rank_wh=(0.115, 0.19),
    suit_wh=(0.11, 0.125),
    pip_wh=(0.085, 0.1),
    pip_reach_y=0.2,
    panel=(205, 245, 250),
)


@dataclass(frozen=True, slots=True)
class Face:
    """`marks[i]` holds index i's rank box and suit box, each as centre x, y, width, height."""

    image: np.ndarray
    marks: np.ndarray


@dataclass(frozen=True, slots=True)
class Plates:
    """What one card is printed from: three ink masks and, for a court card, a BGR picture."""

    letter: np.ndarray
    small_pip: np.ndarray
    large_pip: np.ndarray
    picture: np.ndarray | None = None


@cache
def draw_face(card: Card, style: DeckStyle = STANDARD) -> Face:
    """The card in the deck's own art. The result is shared: do not write to it."""
    pip = pip_mask(card.suit, style.pips)
    picture = draw_court(card, pip, style.paper, _ink(card, style)) if card.rank > 10 else None
    letter = letter_mask(style.letters[card.rank - 1], style.pen)
    return print_face(card, style, Plates(letter, pip, pip, picture))


def print_face(card: Card, style: DeckStyle, plates: Plates) -> Face:
    """The card laid out as `style` says, from any art."""
    width, length = CARD_WH
    image, ink = blank_card(style.paper), _ink(card, style)
    rank_w, rank_h = np.multiply(style.rank_wh, length)
    suit_w, suit_h = np.multiply(style.suit_wh, length)
    column_w = max(rank_w, suit_w)
    x = style.margin_xy[0] * length + column_w / 2
    rank_y = style.margin_xy[1] * length + rank_h / 2
    suit_y = rank_y + rank_h / 2 + style.suit_gap * length + suit_h / 2
    _print_middle(image, card, style, plates, x + column_w / 2 + style.gutter * length)

    letter = style.letters[card.rank - 1]
    rank_w *= {"10": style.ten_widening, "J": 0.85, "1": 0.6, "Q": 1.08}.get(letter, 1)
    marks = []
    for column_x in (x, width - x)[: style.corners // 2]:
        upper = np.array([(column_x, rank_y, rank_w, rank_h), (column_x, suit_y, suit_w, suit_h)])
        lower = upper * (-1, -1, 1, 1) + (width, length, 0, 0)
        for boxes, turned in ((upper, False), (lower, True)):
            stamp(image, plates.letter, boxes[0], ink, turned)
            stamp(image, plates.small_pip, boxes[1], ink, turned)
            marks.append(boxes)
    return Face(image, np.array(marks, np.float32))


@cache
def draw_back(style: DeckStyle = STANDARD) -> np.ndarray:
    """A lattice with two medallions, inside a white border. Shared: do not write to it."""
    width, length = CARD_WH
    image, border = blank_card(style.paper), 14
    pale, dark = (*style.paper, 255), (*style.back, 255)
    field = np.full((length - 2 * border, width - 2 * border, 4), dark, np.uint8)
    for x in range(-length, width, 13):
        cv2.line(field, (x, 0), (x + length, length), pale, 1, cv2.LINE_AA)
        cv2.line(field, (x + length, 0), (x, length), pale, 1, cv2.LINE_AA)
    cv2.rectangle(field, (2, 2), (field.shape[1] - 3, field.shape[0] - 3), dark, 9)
    image[border:-border, border:-border, :3] = field[..., :3]
    for y in (length * 3 // 10, length * 7 // 10):
        for radius, colour in ((44, dark), (38, pale), (34, dark), (16, pale), (11, dark)):
            cv2.circle(image, (width // 2, y), radius, colour, cv2.FILLED, cv2.LINE_AA)
    return image


def draw_joker(style: DeckStyle = STANDARD, letter_height: float = 0.06) -> np.ndarray:
    """JOKER down two corners, around a star."""
    width, length = CARD_WH
    image, step = blank_card(style.paper), letter_height * length * 1.18
    for row, letter in enumerate("JOKER"):
        box = np.array([22, 14 + step * (row + 0.5), step * 0.7, step / 1.18])
        mask = letter_mask(letter, style.pen)
        stamp(image, mask, box, style.inks[0])
        stamp(image, mask, box * (-1, -1, 1, 1) + (width, length, 0, 0), style.inks[0], True)
    angles = np.arange(10) * np.pi / 5
    star = np.column_stack([np.sin(angles), -np.cos(angles)]) * np.tile([[70], [28]], (5, 1))
    points = (star + np.divide(CARD_WH, 2)).astype(np.int32)
    cv2.fillPoly(image, [points], (*style.inks[1], 255), cv2.LINE_AA)
    return image


def blank_card(paper: Colour) -> np.ndarray:
    """Bare paper with rounded corners."""
    alpha = _outline()
    return cv2.merge([*(np.full_like(alpha, level) for level in paper), alpha])


def stamp(
    image: np.ndarray, mask: np.ndarray, box: np.ndarray, ink: Colour, turned: bool = False
) -> None:
    """Print `mask` in `box` (centre x, y, width, height) on a BGRA picture."""
    width, height = max(round(box[2]), 1), max(round(box[3]), 1)
    left = min(max(round(box[0] - width / 2), 0), image.shape[1] - width)
    top = min(max(round(box[1] - height / 2), 0), image.shape[0] - height)
    occlusion = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA) * np.float32(
        1 / 255
    )
    occlusion = occlusion[::-1, ::-1] if turned else occlusion
    area = image[top : top + height, left : left + width]
    solid = np.tile(np.array([*ink, 255], np.uint8), width * height).reshape(area.shape)
    area[:] = cv2.blendLinear(solid, area, occlusion, 1 - occlusion)


def _ink(card: Card, style: DeckStyle) -> Colour:
    return style.inks[list(Suit).index(card.suit)]


def _print_middle(
    image: np.ndarray, card: Card, style: DeckStyle, plates: Plates, inset_x: float
) -> None:
    width, length = CARD_WH
    pip_w, pip_h = np.multiply(style.pip_wh, length)
    reach_y = style.pip_reach_y * length
    left, top = round(inset_x), max(round(length / 2 - reach_y - pip_h / 2 - 5), 4)
    if plates.picture is not None or style.panel:
        area = image[top:-top, left:-left]
        if plates.picture is not None:
            area[..., :3] = cv2.resize(plates.picture, area.shape[1::-1])
        else:
            area[..., :3] = style.panel
        if card.rank > 1:
            cv2.rectangle(image, (left, top), (width - left, length - top), (110, 60, 40, 255))
    if plates.picture is not None:
        return
    ink = _ink(card, style)
    if card.rank == 1:
        scale = min(style.ace_scale, (width - 2 * left) / pip_w)
        box = np.array([width / 2, length / 2, pip_w * scale, pip_h * scale])
        stamp(image, plates.large_pip, box, ink)
        return
    reach_x = max(width / 2 - inset_x - pip_w / 2 - (5 if style.panel else 0), pip_w * 0.55)
    for x, y in _PIP_PLACES[card.rank]:
        box = np.array([width / 2 + x * reach_x, length / 2 + y * reach_y, pip_w, pip_h])
        stamp(image, plates.large_pip, box, ink, turned=y > 0)


@cache
def _outline() -> np.ndarray:
    width, length = CARD_WH
    y, x = np.mgrid[:length, :width] + 0.5
    beyond_x = np.maximum(np.abs(x - width / 2) - (width / 2 - _CORNER_RADIUS_PX), 0)
    beyond_y = np.maximum(np.abs(y - length / 2) - (length / 2 - _CORNER_RADIUS_PX), 0)
    inside = np.clip(_CORNER_RADIUS_PX + 0.5 - np.hypot(beyond_x, beyond_y), 0, 1)
    alpha: np.ndarray = (inside * 255).astype(np.uint8)
    return alpha
