"""One live picture for all browsers, encoded only when one of them asks."""

import threading
import time
from dataclasses import dataclass

import cv2

from spitref.media.frames.frame import Frame

_WIDTH_PX = 960
_QUALITY = 70
_INTERVAL_S = 1 / 12
"""Smooth enough to aim a camera by."""
_SPARING_INTERVAL_S = 1 / 2


@dataclass(frozen=True)
class Picture:
    serial: int
    t: float
    jpeg: bytes


class Preview:
    def __init__(self) -> None:
        self.sparing = False
        """Whether to make few pictures, because the machine is behind."""
        self._newest: tuple[int, Frame] | None = None
        self._serial = 0
        self._picture: Picture | None = None
        self._made_at = -_SPARING_INTERVAL_S
        self._shown = threading.Condition()
        self._encoding = threading.Lock()

    @property
    def frame(self) -> Frame | None:
        newest = self._newest
        return newest[1] if newest else None

    def show(self, frame: Frame | None) -> None:
        """Offer the newest frame, or None once there is none. This costs nothing."""
        with self._shown:
            self._serial += 1
            self._newest = (self._serial, frame) if frame else None
            self._shown.notify_all()

    def picture(self, after: int | None = None, timeout_s: float = 0) -> Picture | None:
        """A picture later than serial number `after`, or None if none comes in time."""
        # A number from the future is one that an earlier run of the server gave out.
        seen = after if after and after <= self._serial else 0
        with self._shown:
            if not self._shown.wait_for(lambda: self._newest and self._serial > seen, timeout_s):
                return None
        with self._encoding:
            interval_s = _SPARING_INTERVAL_S if self.sparing else _INTERVAL_S
            wait_s = self._made_at + interval_s - time.monotonic()
            if wait_s > 0 and self._picture and self._picture.serial > seen:
                return self._picture
            time.sleep(max(wait_s, 0))
            if (newest := self._newest) is None:
                return None
            if self._picture is None or self._picture.serial != newest[0]:
                self._made_at = time.monotonic()
                self._picture = _encoded(*newest)
            return self._picture


def _encoded(serial: int, frame: Frame) -> Picture:
    small = frame.thumbnail(min(_WIDTH_PX, frame.size_wh[0]))
    _, jpeg = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, _QUALITY))
    return Picture(serial, frame.t, jpeg.tobytes())
