"""Draws the cards that were read on a frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from spitref.referee.cards import Card
from spitref.vision.cards.indices import CORNER_SIGNS
from spitref.vision.observations import CARD_WIDTH, Point

_LAID_BGR, _LAY_THERE_BGR = (70, 150, 20), (200, 110, 30)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


@dataclass(frozen=True)
class Outline:
    card: Card
    centre: Point
    heading: float
    number: int | None
    """Its place among the cards that were laid, if it is one."""


def outlined(bgr: np.ndarray, outlines: Sequence[Outline], to_picture: np.ndarray) -> np.ndarray:
    """A copy. `to_picture` is 2×3, from the table; later outlines are drawn over earlier ones."""
    picture, card_px = bgr.copy(), float(np.hypot(*to_picture[0, :2]))
    scale, thickness = max(card_px / 200, 0.35), max(round(card_px / 90), 1)
    for each in outlines:
        colour = _LAID_BGR if each.number else _LAY_THERE_BGR
        turned = CORNER_SIGNS @ (0.5j * CARD_WIDTH, -0.5) * np.exp(1j * each.heading)
        on_table = complex(*each.centre) + turned
        corners = (to_picture @ [on_table.real, on_table.imag, np.ones(4)]).T
        cv2.polylines(picture, [np.rint(corners).astype(np.int32)], True, colour, thickness)
        text = f"{each.number}: " * bool(each.number) + str(each.card).replace("T", "10")
        width, height = cv2.getTextSize(text, _FONT, scale, thickness)[0]
        x, y = np.add(corners.mean(axis=0), (-width / 2, height / 2)).astype(int).tolist()
        cv2.rectangle(picture, (x - 3, y - height - 3), (x + width + 3, y + 3), colour, cv2.FILLED)
        cv2.putText(picture, text, (x, y), _FONT, scale, (255, 255, 255), thickness, cv2.LINE_AA)
    return picture
