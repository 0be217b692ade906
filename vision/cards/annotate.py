"""Draws a reading on its photo."""

import cv2
import numpy as np

from spitref.vision.cards.photos import PhotoReading
from spitref.vision.cards.whole_cards import WholeCard

_SURE_BGR = (70, 150, 20)
_UNSURE_BGR = (0, 130, 230)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotated(image_bgr: np.ndarray, reading: PhotoReading) -> np.ndarray:
    """A copy with each card outlined and named: green if read, orange and "?" if left out.

    A mirrored photo is turned the right way round.
    """
    picture = reading.unmirrored(image_bgr).copy()
    marked = [(card, _UNSURE_BGR, "?") for card in reading.unsure]
    marked += [(card, _SURE_BGR, "") for card in (*reading.cards, *reading.repeats)]
    for card, colour, _ in marked:
        thickness = max(round(card.length_px / 120), 1)
        outline = np.rint(card.corners).astype(np.int32)
        cv2.polylines(picture, [outline], True, colour, thickness, cv2.LINE_AA)
    for card, colour, doubt in marked:
        _label(picture, card, str(card.card).replace("T", "10") + doubt, colour)
    return picture


def _label(picture: np.ndarray, card: WholeCard, text: str, colour: tuple[int, int, int]) -> None:
    """Just above the index, where it hides neither that nor a fanned neighbour."""
    index = card.indices[0]
    span_px = index.span_px / 2 if index.suit_beside else index.span_px
    scale = max(span_px / 45, 0.4)
    thickness = max(round(scale * 1.5), 1)
    size = np.array(cv2.getTextSize(text, _FONT, scale, thickness)[0])
    up = np.array([np.cos(index.heading), np.sin(index.heading)])
    middle = index.rank_xy + 1.3 * span_px * up
    left, top = np.clip(middle - size / 2, 2, picture.shape[1::-1] - size - 2).astype(int).tolist()
    right, bottom = left + int(size[0]), top + int(size[1])
    cv2.rectangle(picture, (left - 2, top - 2), (right + 2, bottom + 2), colour, cv2.FILLED)
    cv2.putText(
        picture, text, (left, bottom), _FONT, scale, (255, 255, 255), thickness, cv2.LINE_AA
    )
