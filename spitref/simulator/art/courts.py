"""The two-headed figure on a jack, queen or king."""

import cv2
import numpy as np

from spitref.referee.cards import SUITS, Card

_HALF_WH = (170, 140)
_GOLD, _RED, _BLUE, _LINE = (50, 195, 240), (45, 40, 200), (150, 75, 35), (60, 35, 30)
_HEADWEAR = {
    11: [(72, 34), (66, 12), (128, 8), (122, 34)],
    12: [(74, 32), (70, 12), (86, 22), (97, 6), (108, 22), (124, 12), (120, 32)],
    13: [(72, 32), (62, 3), (80, 16), (88, 3), (97, 16), (106, 3), (114, 16), (132, 3), (122, 32)],
}


def draw_court(
    card: Card, pip: np.ndarray, paper: tuple[int, int, int], ink: tuple[int, int, int]
) -> np.ndarray:
    """A BGR picture, different for each of the twelve court cards."""
    width, height = _HALF_WH
    half = np.full((height, width, 3), paper, np.uint8)
    colours = [_RED, _BLUE, _GOLD]
    turn = (card.rank + SUITS.index(card.suit)) % 3
    robe, sash, trim = colours[turn:] + colours[:turn]

    def patch(points: list[tuple[int, int]], colour: tuple[int, int, int]) -> None:
        cv2.fillPoly(half, [np.array(points, np.int32)], colour, cv2.LINE_AA)
        cv2.polylines(half, [np.array(points, np.int32)], True, _LINE, 1, cv2.LINE_AA)

    patch([(153, 10), (159, 22), (157, 110), (149, 110), (147, 22)], trim)
    patch([(4, 140), (12, 100), (66, 76), (128, 76), (162, 98), (168, 140)], robe)
    for x in range(14, 160, 12):
        for y in (108, 120, 132):
            cv2.circle(half, (x + y % 8, y), 3, paper if x % 24 == 2 else _LINE, cv2.FILLED)
    patch([(56, 82), (80, 78), (128, 140), (94, 140)], sash)
    patch([(114, 78), (136, 82), (84, 140), (62, 140)], trim)
    for step in range(6):
        cv2.line(half, (108 - 8 * step, 88 + 9 * step), (126 - 8 * step, 88 + 9 * step), _LINE, 2)
    patch([(72, 32), (122, 32), (132, 80), (62, 80)], _GOLD if card.rank != 12 else sash)
    cv2.ellipse(half, (97, 54), (18, 25), 0, 0, 360, paper, cv2.FILLED, cv2.LINE_AA)
    cv2.ellipse(half, (97, 54), (18, 25), 0, 0, 360, _LINE, 1, cv2.LINE_AA)
    for eye_x in (89, 104):
        cv2.ellipse(half, (eye_x, 48), (4, 2), 0, 0, 360, _LINE, cv2.FILLED, cv2.LINE_AA)
    cv2.polylines(half, [np.array([(96, 48), (93, 60), (98, 61)])], False, _LINE, 1, cv2.LINE_AA)
    cv2.line(half, (92, 67), (102, 67), _RED, 2, cv2.LINE_AA)
    if card.rank == 13:
        patch([(82, 70), (97, 73), (112, 70), (97, 94)], _GOLD)
    patch(_HEADWEAR[card.rank], _RED if card.rank == 11 else _GOLD)
    occlusion = cv2.resize(pip, (42, 50), interpolation=cv2.INTER_AREA)[..., None] / 255
    half[8:58, 8:50] = half[8:58, 8:50] * (1 - occlusion) + np.array(ink) * occlusion
    return np.vstack([half, half[::-1, ::-1]])
