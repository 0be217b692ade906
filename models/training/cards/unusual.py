"""Decks unlike the usual: the suit beside the rank, black faces, and jokers with an index."""

from dataclasses import dataclass

import cv2
import numpy as np

from spitref.referee.cards import SUITS, Card
from spitref.simulator.art.cards import CARD_WH, Colour, DeckStyle, Face, Plates, blank_card, stamp

_WIDTHS = {"10": 1.35, "J": 0.8, "1": 0.55, "Q": 1.12, "A": 1.12}
_MIDDLES = ("barcode", "barcode", "barcode", "bare", "pip", "picture")


@dataclass(frozen=True)
class Beside:
    """How a deck with the suit to the right of the rank is printed. Lengths are in card lengths."""

    margin_xy: tuple[float, float] = (0.035, 0.04)
    rank_wh: tuple[float, float] = (0.2, 0.28)
    suit_wh: tuple[float, float] = (0.24, 0.27)
    # From the rank to the suit, as a share of the room that there is.
    gap: float = 1.0
    middle: str = "barcode"

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Beside":
        """Mostly a casino's, which a camera is meant to read: each sign fills a corner."""
        between = rng.uniform
        casino = rng.random() < 0.7
        rank_h = between(0.22, 0.34) if casino else between(0.13, 0.22)
        suit_h = rank_h * between(0.85 if casino else 0.7, 1.1)
        return cls(
            (between(0.02, 0.055), between(0.025, 0.06)),
            (min(rank_h * between(0.58, 0.9), 0.26), rank_h),
            (min(suit_h * between(0.8, 1.02), 0.29), suit_h),
            1.0 if rng.random() < (0.85 if casino else 0.3) else between(0.05, 0.4),
            _MIDDLES[rng.integers(0 if casino else 2, len(_MIDDLES))],
        )


def print_beside(
    card: Card, style: DeckStyle, layout: Beside, plates: Plates, rng: np.random.Generator
) -> Face:
    """`style` gives the letters, the paper and the inks."""
    width, length = CARD_WH
    image, ink = blank_card(style.paper), style.inks[SUITS.index(card.suit)]
    left, top = np.multiply(layout.margin_xy, length)
    rank_w, rank_h = np.multiply(layout.rank_wh, length)
    suit_w, suit_h = np.multiply(layout.suit_wh, length)
    room = width - 2 * left - suit_w - 4
    rank_w = min(rank_w * _WIDTHS.get(style.letters[card.rank - 1], 1), room)
    suit_x = left + rank_w + 4 + (room - rank_w) * layout.gap + suit_w / 2
    depth = max(rank_h, suit_h)
    _print_middle(image[round(top + depth) + 6 : -round(top + depth) - 6], layout, plates, ink, rng)
    y = top + depth / 2
    upper = np.array([(left + rank_w / 2, y, rank_w, rank_h), (suit_x, y, suit_w, suit_h)])
    lower = upper * (-1, -1, 1, 1) + (width, length, 0, 0)
    for boxes, turned in ((upper, False), (lower, True)):
        stamp(image, plates.letter, boxes[0], ink, turned)
        stamp(image, plates.large_pip, boxes[1], ink, turned)
    return Face(image, np.array([upper, lower], np.float32))


def _print_middle(
    band: np.ndarray, layout: Beside, plates: Plates, ink: Colour, rng: np.random.Generator
) -> None:
    height, width = band.shape[:2]
    middle = np.array([width, height]) / 2
    if plates.picture is not None and (layout.middle == "picture" or rng.random() < 0.25):
        inset = int(rng.integers(15, 80))
        band[:, inset:-inset, :3] = cv2.resize(plates.picture, (width - 2 * inset, height))
    elif layout.middle == "barcode":
        bars = (rng.random((40, 1)) < 0.55).astype(np.uint8) * 255
        size = rng.uniform(55, 130), height * rng.uniform(0.55, 1)
        stamp(band, bars if rng.random() < 0.6 else bars.T, np.append(middle, size), (35, 30, 30))
    elif layout.middle != "bare":
        side = min(height, 150) * rng.uniform(0.5, 0.95)
        stamp(band, plates.large_pip, np.append(middle, (side * 0.9, side)), ink)


def blackened(image: np.ndarray, paper: Colour, ink: Colour, one_ink: bool = False) -> np.ndarray:
    """A BGRA face with white turned to `paper` and black to `ink`. Red stays, unless `one_ink`."""
    blue, green, red, alpha = cv2.split(image)
    least = cv2.min(cv2.min(blue, green), red)
    darkness = 255 - cv2.max(cv2.max(blue, green), red)
    planes = []
    for plane, low, high in zip((blue, green, red), paper, ink, strict=True):
        turned = 255 - least if one_ink else cv2.add(cv2.subtract(plane, least), darkness)
        planes.append(cv2.convertScaleAbs(turned, alpha=(high - low) / 255, beta=low))
    return cv2.merge([*planes, alpha])


def star_mask(rng: np.random.Generator) -> np.ndarray:
    """The sign under a joker's J: mostly a plain star of five points."""
    points = 5 if rng.random() < 0.8 else int(rng.choice([6, 8]))
    angles = np.arange(2 * points) * np.pi / points
    reach = np.tile([[46], [46 * rng.uniform(0.36, 0.54)]], (points, 1))
    star = np.rint(np.column_stack([np.sin(angles), -np.cos(angles)]) * reach + 50).astype(np.int32)
    mask, chance = np.zeros((100, 100), np.uint8), rng.random()
    if chance < 0.1:
        cv2.polylines(mask, [star], True, 255, 8)
    elif chance < 0.2:
        cv2.circle(mask, (50, 50), 49, 255, cv2.FILLED)
        cv2.fillPoly(mask, [star], 0)
    else:
        cv2.fillPoly(mask, [star], 255)
        if chance < 0.3:
            cv2.circle(mask, (50, 50), 46, 255, 6)
    left, top, width, height = cv2.boundingRect(mask)
    return mask[top : top + height, left : left + width]
