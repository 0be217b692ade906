"""Black bars at the ends of a picture, and what a screen capture has drawn on them."""

import cv2
import numpy as np

_CONTROLS_S = (1.0, 6.0)
"""A player's controls show for the first of these, in every stretch as long as the second."""
_WHITE, _GREY, _RED = (240, 240, 240), (120, 120, 120), (30, 20, 230)


def add_bars(picture: np.ndarray, share: float, t: float) -> None:
    """`share` of the picture's longer side goes black, half at each end."""
    height, width = picture.shape[:2]
    lengthwise = picture if height > width else picture.swapaxes(0, 1)
    bar = round(share * len(lengthwise) / 2)
    lengthwise[:bar] = lengthwise[len(lengthwise) - bar :] = 0
    unit = max(1, min(height, width) // 36)
    # A pale logo of about a card's shape, with letters that could be an index.
    left, top = width - 5 * unit, height - 10 * unit
    cv2.rectangle(picture, (left, top), (left + 4 * unit, top + 5 * unit), _WHITE, -1)
    _write(picture, "A4", (left + unit // 2, top + 2 * unit), unit, _RED)
    if t % _CONTROLS_S[1] < _CONTROLS_S[0]:
        y, played = height - 3 * unit, min(width - unit, round(unit * (4 + t / 4)))
        cv2.line(picture, (unit, y), (width - unit, y), _GREY, max(1, unit // 5))
        cv2.line(picture, (unit, y), (played, y), _RED, max(1, unit // 5))
        clock = f"> II   {int(t) // 60}:{int(t) % 60:02} / 9:47   KINGS AND QUEENS"
        _write(picture, clock, (unit, height - unit), unit, _WHITE)


def _write(
    picture: np.ndarray, text: str, xy: tuple[int, int], height_px: int, colour: tuple[int, ...]
) -> None:
    font, thickness = cv2.FONT_HERSHEY_SIMPLEX, max(1, height_px // 10)
    scale = cv2.getFontScaleFromHeight(font, height_px + 2, thickness)
    cv2.putText(picture, text, xy, font, scale, colour, thickness, cv2.LINE_AA)
