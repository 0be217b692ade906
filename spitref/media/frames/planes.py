"""Frames that stay in YUV, so that only the pixels somebody reads are ever converted."""

import copy
from abc import abstractmethod
from dataclasses import dataclass

import av
import cv2
import numpy as np

from spitref.media.frames.colour import BT601, BT709, UNSPECIFIED, Colour
from spitref.media.frames.frame import Box, Frame, Sound

_FULL_RANGE = 2
_SD_LINES = 576
"""Video that does not name its colours is taken for BT.601 up to this height, as players do."""
_BITS_BY_FORMAT = {
    f"yuv{j}{layout}p{depth}": bits
    for layout in ("420", "422", "444")
    for j, depth, bits in (("", "", 8), ("j", "", 8), ("", "10le", 10), ("", "12le", 12))
}


@dataclass(frozen=True)
class Turn:
    """How stored pixels are set upright: first transposed, then flipped."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def size(self, size_wh: tuple[int, int]) -> tuple[int, int]:
        return (size_wh[1], size_wh[0]) if self.transpose else size_wh

    def apply(self, image: np.ndarray) -> np.ndarray:
        if self.transpose:
            image = cv2.transpose(image)
        if self.flip_x or self.flip_y:
            image = cv2.flip(image, -1 if self.flip_x and self.flip_y else int(self.flip_x))
        return image

    def stored_box(self, box: Box, upright_wh: tuple[int, int]) -> Box:
        left, top, right, bottom = box
        if self.flip_x:
            left, right = upright_wh[0] - right, upright_wh[0] - left
        if self.flip_y:
            top, bottom = upright_wh[1] - bottom, upright_wh[1] - top
        return (top, left, bottom, right) if self.transpose else (left, top, right, bottom)


UPRIGHT = Turn()


@dataclass(frozen=True)
class Planes:
    """A picture as it is stored: Y, then U and V at full or half resolution."""

    yuv: tuple[np.ndarray, ...]
    colour: Colour
    bits: int = 8
    turn: Turn = UPRIGHT

    @classmethod
    def of_video(cls, picture: av.VideoFrame, turn: Turn = UPRIGHT) -> "Planes":
        """A view of a decoded picture; nothing is copied unless its format is unusual."""
        if picture.format.name not in _BITS_BY_FORMAT:
            return cls(cls.of_bgr(picture.to_ndarray(format="bgr24")).yuv, Colour(), 8, turn)
        name = picture.format.name
        kind = np.dtype(np.uint8 if _BITS_BY_FORMAT[name] == 8 else np.uint16)
        yuv = tuple(
            np.ndarray((p.height, p.width), kind, memoryview(p), 0, (p.line_size, kind.itemsize))
            for p in picture.planes
        )
        matrix = int(picture.colorspace)
        if matrix == UNSPECIFIED:
            matrix = BT709 if min(picture.width, picture.height) > _SD_LINES else BT601
        full_range = picture.color_range == _FULL_RANGE or "j" in name
        return cls(yuv, Colour(matrix, full_range, picture.color_trc), _BITS_BY_FORMAT[name], turn)

    @classmethod
    def of_bgr(cls, image: np.ndarray) -> "Planes":
        height, width = image.shape[:2]
        if height % 2 or width % 2:
            image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        rows, columns = image.shape[:2]
        packed = cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)
        u, v = packed[rows:].reshape(2, rows // 2, columns // 2)
        return cls((packed[:height, :width], u, v), Colour())

    @property
    def size_wh(self) -> tuple[int, int]:
        """Once upright."""
        height, width = self.yuv[0].shape
        return self.turn.size((width, height))

    @property
    def nbytes(self) -> int:
        return sum(plane.nbytes for plane in self.yuv)

    def region(self, box: Box) -> np.ndarray:
        """Upright BGR, pixel for pixel the same whichever box it is part of."""
        left, top, right, bottom = self.turn.stored_box(box, self.size_wh)
        luma, *chroma = self.yuv
        step_y, step_x = (1 + (a > b) for a, b in zip(luma.shape, chroma[0].shape, strict=True))
        # One sample more on each side, for the interpolation to lean on.
        x0, y0 = max(left // step_x - 1, 0), max(top // step_y - 1, 0)
        parts = [self.eight_bit(luma[top:bottom, left:right])]
        for plane in chroma:
            part = self.eight_bit(plane[y0 : bottom // step_y + 2, x0 : right // step_x + 2])
            part = cv2.resize(part, None, fx=step_x, fy=step_y)
            parts.append(part[top - y0 * step_y :, left - x0 * step_x :])
        cropped = (part[: bottom - top, : right - left] for part in parts)
        return self.turn.apply(self.colour.to_bgr(*cropped))

    def scaled(self, size_wh: tuple[int, int]) -> np.ndarray:
        """The whole picture as upright BGR of this size."""
        stored_wh = self.turn.size(size_wh)
        small = (self.eight_bit(shrink(plane, stored_wh)) for plane in self.yuv)
        return self.turn.apply(self.colour.to_bgr(*small))

    def eight_bit(self, plane: np.ndarray) -> np.ndarray:
        return plane if self.bits == 8 else cv2.convertScaleAbs(plane, alpha=2 ** (8 - self.bits))


def shrink(image: np.ndarray, size_wh: tuple[int, int]) -> np.ndarray:
    """Resize without aliasing. Halving is OpenCV's fast case, so halve as long as possible."""
    while image.shape[1] >= 2 * size_wh[0] and image.shape[0] >= 2 * size_wh[1]:
        height, width = image.shape[0] // 2, image.shape[1] // 2
        even = image[: 2 * height, : 2 * width]
        image = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
    return image if image.shape[1::-1] == size_wh else cv2.resize(image, size_wh)


class PlanarFrame(Frame):
    """A frame that converts its planes on demand, and keeps none of the results."""

    @property
    @abstractmethod
    def planes(self) -> Planes: ...

    def bgr(self) -> np.ndarray:
        return self.planes.region((0, 0, *self.size_wh))

    def region(self, box: Box) -> np.ndarray:
        width, height = self.size_wh
        left, top = max(box[0], 0), max(box[1], 0)
        right, bottom = min(box[2], width), min(box[3], height)
        if right <= left or bottom <= top:
            return np.zeros((max(bottom - top, 0), max(right - left, 0), 3), np.uint8)
        return self.planes.region((left, top, right, bottom))

    def thumbnail(self, width: int) -> np.ndarray:
        return self.planes.scaled((width, max(1, round(width * self.size_wh[1] / self.size_wh[0]))))


class YuvFrame(PlanarFrame):
    """A frame whose planes are at hand."""

    def __init__(self, number: int, t: float, planes: Planes) -> None:
        self.number, self.t, self._planes = number, t, planes
        self.size_wh = planes.size_wh

    @property
    def planes(self) -> Planes:
        return self._planes


def planes_of(frame: Frame) -> Planes:
    return frame.planes if isinstance(frame, PlanarFrame) else Planes.of_bgr(frame.bgr())


def retimed(frame: Frame, t: float, number: int | None = None) -> Frame:
    """The same pixels on another clock."""
    moved = copy.copy(frame)
    moved.t, moved.number = t, frame.number if number is None else number
    return moved


def shifted(item: Frame | Sound, by_s: float) -> Frame | Sound:
    if isinstance(item, Sound):
        return Sound(item.t + by_s, item.samples, item.rate_hz)
    return retimed(item, item.t + by_s)
