"""Loads other people's art for training: decks, backs, hands, tables, clutter and fonts."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from spitref.errors import SpitrefError
from spitref.referee.cards import DECK, SUITS, Card, Suit
from spitref.simulator.art.cards import CARD_WH, Face
from spitref.simulator.art.lettering import cut_close

# Never trained on, so that they can stand for a deck the networks have not met.
HELD_OUT_FAMILIES = frozenset({"bellot", "gnome-orell"})

_FONT_FOLDER = Path("/usr/share/fonts")
_LETTER_FONTS = """
    RobotoSlab-Bold RobotoSlab-Regular C059-Bold C059-Roman URWBookman-Demi cmunobx cmuntb cmunbx
    DejaVuSerifCondensed-Bold DejaVuSerif CharisSIL-Bold Go-Mono-Bold BerenisADFPro-Bold
    OldStandard-Bold RobotoCondensed-Bold RobotoCondensed-Medium RobotoCondensed-Regular
    LiberationSansNarrow-Bold LiberationSerif-Bold LiberationSerif-Regular LiberationSans-Regular
    NimbusSansNarrow-Bold NimbusRoman-Bold NimbusMonoPS-Bold P052-Bold URWGothic-Demi
    texgyreheroscn-bold OpenSans-CondBold PTN77F PTF75F cmunssdc DejaVuSansCondensed-Bold
    routed-gothic-narrow NotoSerif-Bold LiberationSans-Bold Roboto-Bold Roboto-Black OpenSans-Bold
""".split()  # noqa: SIM905
# Not FreeSerifBold, which has the spade and the club swapped.
_PIP_FONTS = """
    Symbola_hint NotoSansSymbols2-Regular DejaVuSans LiberationSans-Regular
    STIXGeneral-Regular LinLibertine_R Go-Regular PTM55F
""".split()  # noqa: SIM905
# Beyond this share of a card's width, an index reaches into the picture of a court card.
_NARROW_INDEX = 0.17


@dataclass(frozen=True)
class PrintedDeck:
    """A deck as its maker drew it, and parts of it for inventing others."""

    faces: dict[Card, Face]
    small_pips: dict[Suit, np.ndarray]
    large_pips: dict[Suit, np.ndarray]
    pictures: dict[Card, np.ndarray]


class Material:
    """Everything under one `material` folder, held in memory."""

    def __init__(self, folder: Path, held_out: bool = False) -> None:
        self.decks = []
        for path in sorted(folder.glob("decks/*/deck.json")):
            facts = json.loads(path.read_text())
            if (facts["family"] in HELD_OUT_FAMILIES) == held_out:
                self.decks.append(
                    _load_deck(path.parent, facts["index_box"], facts["index_corners"])
                )
        if not self.decks:
            raise SpitrefError(f"no decks in {folder / 'decks'}")
        self.backs = [_load_card(path) for path in sorted(folder.glob("backs/*.webp"))]
        self.hands = _load_all(folder, "hands/*.webp")
        self.objects = _load_all(folder, "clutter/*.webp")
        self.tables = _load_all(folder, "tables/*.jpg")
        self.clutter = _load_all(folder, "clutter/*.jpg")
        fonts = {path.stem: path for path in sorted(_FONT_FOLDER.rglob("*.[ot]tf"))}
        self.fonts = [fonts[name] for name in _LETTER_FONTS if name in fonts]
        self.pip_sets = [pips for deck in self.decks for pips in (deck.small_pips, deck.large_pips)]
        for font in (fonts[name] for name in _PIP_FONTS if name in fonts):
            pips = {suit: text_mask(font, sign) for suit, sign in zip(SUITS, "♣♦♥♠", strict=True)}
            # A font that lacks the signs draws the same box for all four.
            if not np.array_equal(pips[Suit.CLUBS], pips[Suit.HEARTS]):
                self.pip_sets.append(pips)


@cache
def text_mask(font: Path, text: str) -> np.ndarray:
    """`text` as ink coverage, cut close."""
    page = Image.new("L", (100 * len(text) + 40, 170))
    ImageDraw.Draw(page).text((20, 10), text, fill=255, font=ImageFont.truetype(font, 96))
    return cut_close(np.array(page)).copy()


def _load_all(folder: Path, pattern: str) -> list[np.ndarray]:
    mode = "RGBA" if pattern.endswith("webp") else "RGB"
    order = cv2.COLOR_RGBA2BGRA if mode == "RGBA" else cv2.COLOR_RGB2BGR
    paths = sorted(folder.glob(pattern))
    return [cv2.cvtColor(np.array(Image.open(path).convert(mode)), order) for path in paths]


def _load_card(path: Path) -> np.ndarray:
    return cv2.resize(_load_all(path.parent, path.name)[0], CARD_WH, interpolation=cv2.INTER_AREA)


def _load_deck(folder: Path, index_box: list[float], corners: int) -> PrintedDeck:
    images = {card: _load_card(folder / f"{card}.webp") for card in DECK}
    box = np.reshape(index_box, (2, 2)) * CARD_WH
    three = images[Card(3, Suit.SPADES)]
    marks = []
    for flip_x, flip_y in [(1, 1), (-1, -1), (-1, 1), (1, -1)][:corners]:
        boxes = _index_boxes(three[::flip_y, ::flip_x], box)
        boxes[:, :2] = np.where(np.less((flip_x, flip_y), 0), CARD_WH - boxes[:, :2], boxes[:, :2])
        marks.append(boxes)
    faces = {card: Face(image, np.array(marks, np.float32)) for card, image in images.items()}
    threes = {suit: images[Card(3, suit)] for suit in SUITS}
    pictures = {}
    if index_box[2] < _NARROW_INDEX:
        left, top = round(box[1, 0]) + 4, CARD_WH[1] // 10
        shown = [card for card in DECK if card.rank > 10 or card.rank == 1]
        pictures = {card: images[card][top:-top, left:-left, :3].copy() for card in shown}
    return PrintedDeck(
        faces,
        {suit: _blot_near(image, marks[0][1, :2]) for suit, image in threes.items()},
        {suit: _blot_near(image, np.divide(CARD_WH, 2)) for suit, image in threes.items()},
        pictures,
    )


def _blots(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ink's coverage, and each sizeable patch of it as centre x, y, width, height."""
    ink = np.where(image[..., 3] > 250, 255 - image[..., 1], 0).astype(np.uint8)
    _, _, stats, _ = cv2.connectedComponentsWithStats((ink > 110).astype(np.uint8))
    boxes = stats[(stats[:, 4] > 40) & (stats[:, 3] < CARD_WH[1] / 3), :4].astype(float)
    boxes[:, :2] += boxes[:, 2:] / 2
    return ink, boxes


def _index_boxes(image: np.ndarray, index_box: np.ndarray) -> np.ndarray:
    _, boxes = _blots(image)
    inside = boxes[((boxes[:, :2] > index_box[0]) & (boxes[:, :2] < index_box[1])).all(axis=1)]
    leftmost = inside[np.argsort(inside[:, 0])[:2]]
    ordered: np.ndarray = leftmost[np.argsort(leftmost[:, 1])]
    return ordered


def _blot_near(image: np.ndarray, xy: np.ndarray) -> np.ndarray:
    ink, boxes = _blots(image)
    x, y, width, height = boxes[np.linalg.norm(boxes[:, :2] - xy, axis=1).argmin()]
    rows = slice(round(y - height / 2), round(y + height / 2))
    blot = ink[rows, round(x - width / 2) : round(x + width / 2)]
    return cv2.normalize(blot, np.empty(0), 0, 255, cv2.NORM_MINMAX)
