"""Frames as JPEG: the way webcams send them, and the way the buffer keeps older ones."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import av
import cv2
import numpy as np

from spitref.media.errors import VideoError
from spitref.media.frames.frame import MAX_PIXELS, Frame
from spitref.media.frames.planes import PlanarFrame, Planes, YuvFrame, planes_of

_QUALITY = (cv2.IMWRITE_JPEG_QUALITY, 88)
"""High enough that a second look at a small index reads as the first would have."""
_of_thread = threading.local()


class JpegFrame(YuvFrame):
    """A frame that came as JPEG. It keeps those bytes, so that buffering it costs nothing."""

    def __init__(self, number: int, t: float, jpeg: bytes) -> None:
        super().__init__(number, t, _decode(jpeg))
        self.jpeg = jpeg


@dataclass(frozen=True)
class Packed:
    """A compressed frame."""

    number: int
    t: float
    size_wh: tuple[int, int]
    nbytes: int
    unpack: Callable[[], Planes]

    def frame(self) -> Frame:
        return _UnpackedFrame(self)


def pack(frame: Frame) -> Packed:
    if isinstance(frame, JpegFrame):
        jpeg = frame.jpeg
        return Packed(frame.number, frame.t, frame.size_wh, len(jpeg), lambda: _decode(jpeg))
    planes = planes_of(frame)
    # Plane by plane, as grey pictures: no colour is converted on the way in or out.
    parts = [cv2.imencode(".jpg", planes.eight_bit(p), _QUALITY)[1] for p in planes.yuv]
    hollow = replace(planes, yuv=(), bits=8)

    def unpack() -> Planes:
        greys = (cv2.imdecode(part, cv2.IMREAD_GRAYSCALE) for part in parts)
        return replace(hollow, yuv=tuple(map(np.asarray, greys)))

    return Packed(frame.number, frame.t, frame.size_wh, sum(p.nbytes for p in parts), unpack)


class _UnpackedFrame(PlanarFrame):
    """Decoded on first use, since most recalled frames are never looked at."""

    def __init__(self, packed: Packed) -> None:
        self.number, self.t, self.size_wh = packed.number, packed.t, packed.size_wh
        self._unpack = packed.unpack

    @property
    def planes(self) -> Planes:
        return self._planes

    @cached_property
    def _planes(self) -> Planes:
        return self._unpack()


def _decode(jpeg: bytes) -> Planes:
    if not hasattr(_of_thread, "decoder"):
        _of_thread.decoder = av.CodecContext.create("mjpeg", "r")
        _of_thread.decoder.options = {"max_pixels": str(MAX_PIXELS)}
        _of_thread.decoder.thread_count = 1
    try:
        # An empty packet would tell the decoder that the stream has ended.
        (picture,) = _of_thread.decoder.decode(av.Packet(jpeg or b"?"))
    except (av.FFmpegError, ValueError):
        raise VideoError("a frame is not a sound JPEG picture") from None
    return Planes.of_video(picture)
