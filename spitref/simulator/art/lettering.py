"""Index letters drawn with an even pen, as most card makers cut them. Needs no font."""

from dataclasses import dataclass

import cv2
import numpy as np

_HEIGHT_PX = 72
_WIDTH_PX = 44
_SUBPIXEL_BITS = 4

# Strokes are split by "|". "x,y" is a point in the unit box, and "x,y,rx,ry,from,to" an arc in
# degrees clockwise from the right. A letter with several cuts lists each.
_STROKES = {
    "A": ["0.05,1 .5,0 .95,1 | .2,.7 .8,.7"],
    "2": [
        ".5,.24,.48,.24,170,385 .04,.85 0,1 1,1",
        ".5,.24,.48,.24,170,400 .5,.82,.5,.26,235,180 0,1 1,1 1,.85",
    ],
    "3": [
        ".05,.12 .05,0 .95,0 .4,.4 .5,.7,.5,.3,265,520",
        ".48,.23,.45,.23,195,450 .5,.73,.5,.27,270,525",
    ],
    "4": [".75,1 .75,0 0,.7 1,.7"],
    "5": [".92,0 .1,0 .05,.46 .5,.67,.5,.33,225,515"],
    "6": [
        ".5,.68,.5,.32,0,360 | .5,.28,.5,.28,325,180 0,.68",
        ".5,.68,.5,.32,0,360 | .8,.62,.8,.62,268,180",
    ],
    "7": ["0,.15 0,0 1,0 .35,1", "0,.15 0,0 1,0 1.4,1,1,1.15,235,180"],
    "8": [".5,.23,.44,.23,0,360 | .5,.73,.5,.27,0,360"],
    "9": [
        ".5,.32,.5,.32,0,360 | .5,.72,.5,.28,145,0 1,.32",
        ".5,.32,.5,.32,0,360 | .2,.38,.8,.62,88,0",
    ],
    "10": ["-.15,0 -.15,1 | .74,.26,.4,.26,180,360 .74,.74,.4,.26,0,180 .34,.26"],
    "J": [".8,0 .4,.74,.4,.26,0,185"],
    "Q": [
        ".5,.27,.5,.27,180,360 .5,.69,.5,.27,0,180 0,.27 | .5,.7 1.1,1.05",
        ".5,.27,.5,.27,180,360 .5,.71,.5,.27,0,180 0,.27 | -.1,.7 .4,.66 .85,1 1.15,1.02",
    ],
    "K": [".1,0 .1,1 | .9,0 .1,.62 | .42,.38 .92,1"],
    "O": [".5,.5,.5,.5,0,360"],
    "E": ["1,0 .1,0 .1,1 1,1 | .1,.5 .7,.5"],
    "R": [".1,1 .1,0 .5,.26,.42,.26,270,450 .1,.52 | .5,.52 .95,1"],
    "B": [".1,.47 .1,0 .5,.235,.42,.235,270,450 .1,.47 .5,.735,.5,.265,270,450 .1,1 .1,.47"],
    "D": [".1,0 .4,.5,.6,.5,270,450 .1,1 .1,0"],
    "V": [".05,0 .5,1 .95,0"],
    "H": [".1,0 .1,1 | .9,0 .9,1 | .1,.5 .9,.5"],
    "1": [".2,.2 .55,0 .55,1"],
}
# Where each serif is centred.
_SERIFS = {
    "A": [(0.05, 1), (0.95, 1)],
    "4": [(0.75, 1)],
    "J": [(0.8, 0)],
    "K": [(0.1, 0), (0.1, 1), (0.9, 0), (0.92, 1)],
    "R": [(0.1, 0), (0.1, 1), (0.95, 1)],
    "B": [(0.1, 0), (0.1, 1)],
    "D": [(0.1, 0), (0.1, 1)],
    "V": [(0.05, 0), (0.95, 0)],
    "H": [(0.1, 0), (0.1, 1), (0.9, 0), (0.9, 1)],
    "1": [(0.55, 1)],
}


@dataclass(frozen=True, slots=True)
class Pen:
    """`weight` is a fraction of a letter's height and `serif` of its width."""

    weight: float = 0.15
    serif: float = 0.2
    # 1 draws round bowls, and less draws squarer ones.
    roundness: float = 0.8
    cut: int = 0

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Pen":
        serif = rng.uniform(0.12, 0.28) if rng.random() < 0.75 else 0.0
        return cls(rng.uniform(0.09, 0.2), serif, rng.uniform(0.55, 1), int(rng.integers(256)))


def letter_mask(letter: str, pen: Pen) -> np.ndarray:
    """The letter as ink coverage, 0 to 255, cut close."""
    cuts = _STROKES[letter]
    cut = cuts[(pen.cut >> (ord(letter[0]) % 8)) % len(cuts)]
    strokes = [
        np.vstack([_points(part, pen) for part in stroke.split()]) for stroke in cut.split("|")
    ]
    if pen.serif:
        feet = _SERIFS.get(letter, [])
        strokes += [np.array([(x - pen.serif, y), (x + pen.serif, y)]) for x, y in feet]
    margin = _WIDTH_PX // 2
    mask = np.zeros((_HEIGHT_PX + 2 * margin, _WIDTH_PX + 2 * margin), np.uint8)
    lines = [
        np.rint((stroke * (_WIDTH_PX, _HEIGHT_PX) + margin) * 2**_SUBPIXEL_BITS).astype(np.int32)
        for stroke in strokes
    ]
    thickness = round(pen.weight * _HEIGHT_PX)
    cv2.polylines(mask, lines, False, (255,), thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
    return cut_close(mask)


def cut_close(mask: np.ndarray) -> np.ndarray:
    """`mask` without its empty margins."""
    x, y, width, height = cv2.boundingRect((mask > 64).astype(np.uint8))
    return mask[y : y + height, x : x + width]


def _points(part: str, pen: Pen) -> np.ndarray:
    numbers = np.array(part.split(","), float)
    if len(numbers) == 2:
        return numbers[None]
    angles = np.radians(np.linspace(numbers[4], numbers[5], 24))
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    points: np.ndarray = np.sign(ring) * np.abs(ring) ** pen.roundness * numbers[2:4] + numbers[:2]
    return points
