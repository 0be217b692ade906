"""Maps between a frame's pixels and the table's card lengths."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from spitref.media.frames.frame import Frame
from spitref.media.frames.planes import shrink

Area = tuple[float, float, float, float]
"""Left, top, right and bottom, in card lengths."""

HALF_WIDTH = 4.0
"""Five piles take about 4.6 card lengths, and a row is seldom centred."""
_BEYOND_ROW = 1.3
"""Room for the hands behind each row."""
_ALIASING = 1.4
"""Shrinking by more than this needs averaging first."""


def mapped(homography: np.ndarray, points: np.ndarray) -> np.ndarray:
    """`points` of any shape that ends in 2."""
    flat = np.asarray(points, np.float64).reshape(-1, 1, 2)
    return np.asarray(cv2.perspectiveTransform(flat, homography)).reshape(np.shape(points))


def corners_of(area: Area) -> np.ndarray:
    left, top, right, bottom = area
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float64)


@dataclass(frozen=True, eq=False)
class Table:
    """The layouts lie along y = ±`row_y`, the top seat's at negative y, and never mirrored."""

    to_table: np.ndarray
    row_y: float

    @cached_property
    def to_frame(self) -> np.ndarray:
        return np.linalg.inv(self.to_table)

    @property
    def area(self) -> Area:
        # Whole thirds of a card keep the hand mask's picture a multiple of 16 pixels.
        half_height = np.ceil((self.row_y + _BEYOND_ROW) * 3) / 3
        return -HALF_WIDTH, -half_height, HALF_WIDTH, half_height

    @cached_property
    def card_length_px(self) -> float:
        """In the middle of the table."""
        square = mapped(self.to_frame, corners_of((-0.5, -0.5, 0.5, 0.5)))
        return float(np.sqrt(cv2.contourArea(square.astype(np.float32))))

    def moved(self, motion: np.ndarray) -> "Table":
        """After the picture has undergone this homography."""
        return replace(self, to_table=self.to_table @ np.linalg.inv(motion))

    def rectified(self, frame: Frame, area: Area, px_per_card: float) -> np.ndarray:
        """The area seen from straight above; black where the frame does not reach."""
        outline = mapped(self.to_frame, corners_of(area))
        low = np.clip(np.floor(outline.min(axis=0)) - 1, 0, frame.size_wh).astype(int)
        high = np.clip(np.ceil(outline.max(axis=0)) + 2, 0, frame.size_wh).astype(int)
        if (high - low).min() < 4:
            return self.warped(np.zeros((1, 1, 3), np.uint8), (0, 0, 1, 1), area, px_per_card)
        box = (int(low[0]), int(low[1]), int(high[0]), int(high[1]))
        part = frame.region(box)
        if (surplus := self.card_length_px / px_per_card) > _ALIASING:
            width, height = np.maximum((high - low) * 1.15 / surplus, 1).astype(int)
            part = shrink(part, (int(width), int(height)))
        return self.warped(part, box, area, px_per_card)

    def warped(self, part: np.ndarray, box: Area, area: Area, px_per_card: float) -> np.ndarray:
        """As `rectified`, from a picture, at any scale, of the frame's pixels in `box`."""
        x_scale, y_scale = (box[2] - box[0]) / part.shape[1], (box[3] - box[1]) / part.shape[0]
        from_part = np.array(
            [
                [x_scale, 0, box[0] + (x_scale - 1) / 2],
                [0, y_scale, box[1] + (y_scale - 1) / 2],
                [0, 0, 1],
            ]
        )
        left, top, right, bottom = area
        to_picture = np.array(
            [[px_per_card, 0, -left * px_per_card], [0, px_per_card, -top * px_per_card], [0, 0, 1]]
        )
        size_wh = round((right - left) * px_per_card), round((bottom - top) * px_per_card)
        return cv2.warpPerspective(part, to_picture @ self.to_table @ from_part, size_wh)
