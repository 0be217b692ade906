"""The frame buffer, which lets capture run on while recognition is late."""

import math
import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.media.frames.jpeg import JpegFrame, Packed, pack
from spitref.media.frames.planes import PlanarFrame
from spitref.media.frames.sound import join

RECALL_S = 3.0
"""How far back from the reader's place frames are kept for a second look."""
_SELDOM_RECALLED_S = 2.2
"""Frames further back than this are let go if keeping them means compressing them. That is a third
more work, and would fall on a machine that is already behind."""
RAW_BYTES = 290 << 20
"""Holds `RECALL_S` of 1080p30 or 720p60, so nothing is compressed while the reader keeps up."""
PACKED_BYTES = 90 << 20
"""About ten seconds more of either."""
OVERFLOW = "the referee fell too far behind"


@dataclass
class _Slot:
    item: Frame | Packed | Sound | Gap
    nbytes: int
    gone: bool = False

    def get(self) -> Frame | Sound | Gap:
        return self.item.frame() if isinstance(self.item, Packed) else self.item


class FrameBuffer:
    """A queue between one thread that puts and one that iterates, bounded in bytes.

    Putting never waits. The newest frames are kept as they came and older ones as JPEG. When
    those too fill their share, the older half of what is unread gives way to one `Gap`.
    """

    def __init__(self, raw_bytes: int = RAW_BYTES, packed_bytes: int = PACKED_BYTES) -> None:
        self._raw_limit, self._packed_limit = raw_bytes, packed_bytes
        self._changed = threading.Condition()
        self._read: deque[_Slot] = deque()
        self._unread: deque[_Slot] = deque()
        self._raw: deque[_Slot] = deque()
        """The slots, read or not, whose frames are not compressed, oldest first."""
        self._raw_bytes = self._packed_bytes = 0
        self._latest: Frame | None = None
        self._read_t = -math.inf
        self._ended = False
        self._resting = threading.Event()

    def put(self, item: Frame | Sound | Gap) -> None:
        slot = _Slot(item, _weight(item))
        with self._changed:
            self._unread.append(slot)
            if isinstance(item, Frame):
                self._latest = item
                self._resting.clear()
                self._raw.append(slot)
                self._raw_bytes += slot.nbytes
            else:
                self._packed_bytes += slot.nbytes
            self._changed.notify()
        while self._pack_oldest():
            pass
        with self._changed:
            self._make_room()

    def end(self) -> None:
        """Nothing more will be put: the iteration stops once all has been read."""
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def __iter__(self) -> Iterator[Frame | Sound | Gap]:
        while (item := self.take()) is not None:
            yield item

    def take(self, timeout_s: float | None = None) -> Frame | Sound | Gap | None:
        """The next item; None if there is none in time, or the buffer has ended."""
        with self._changed:
            if not self._unread:
                self._resting.set()
            self._changed.wait_for(lambda: self._unread or self._ended, timeout_s)
            if not self._unread:
                return None
            slot = self._unread.popleft()
            self._read.append(slot)
            if isinstance(slot.item, Frame | Packed):
                self._read_t = slot.item.t
                while self._read[0].item.t < slot.item.t - RECALL_S:
                    self._discard(self._read.popleft())
            return slot.get()

    def wait_for_reader(self, timeout_s: float) -> bool:
        """Wait until the reader has done with every frame so far. Whether it has."""
        return self._resting.wait(timeout_s)

    def recall(self, start: float, end: float) -> list[Frame]:
        """The frames kept from between two times, both included."""
        return [item for item in self.recall_all(start, end) if isinstance(item, Frame)]

    def recall_sound(self, start: float, end: float) -> Sound | None:
        return join(
            (i for i in self.recall_all(start - 1, end) if isinstance(i, Sound)), start, end
        )

    def recall_all(self, start: float, end: float) -> list[Frame | Sound | Gap]:
        with self._changed:
            return [s.get() for s in (*self._read, *self._unread) if start <= s.item.t <= end]

    def latest(self) -> Frame | None:
        return self._latest

    @property
    def ended(self) -> bool:
        """Whether there will never be anything more to take."""
        return self._ended and not self._unread

    @property
    def lag_s(self) -> float:
        """How long a stretch of frames is waiting to be read."""
        with self._changed:
            first = next((s for s in self._unread if isinstance(s.item, Frame | Packed)), None)
            return self._latest.t - first.item.t if first and self._latest else 0.0

    @property
    def nbytes(self) -> int:
        return self._raw_bytes + self._packed_bytes

    def _pack_oldest(self) -> bool:
        with self._changed:
            if self._raw_bytes <= self._raw_limit:
                return False
            slot = self._raw[0]
            stale = slot.item.t < self._read_t - _SELDOM_RECALLED_S
            if stale and not isinstance(slot.item, JpegFrame):
                while not slot.gone:
                    self._discard(self._read.popleft())
                return True
        assert isinstance(slot.item, Frame)
        packed = pack(slot.item)  # Outside the lock: the reader does not wait for this.
        with self._changed:
            if not slot.gone:
                self._raw.popleft()
                self._raw_bytes -= slot.nbytes
                slot.item, slot.nbytes = packed, packed.nbytes
                self._packed_bytes += slot.nbytes
        return True

    def _make_room(self) -> None:
        while self._packed_bytes > self._packed_limit and self._read:
            self._discard(self._read.popleft())
        while self._packed_bytes > self._packed_limit and len(self._unread) > 2:
            start = self._unread[0].item.t
            for _ in range(max(2, len(self._unread) // 2)):
                self._discard(self._unread.popleft())
            self._unread.appendleft(_Slot(Gap(start, self._unread[0].item.t, OVERFLOW), 0))

    def _discard(self, slot: _Slot) -> None:
        slot.gone = True
        if isinstance(slot.item, Frame):
            self._raw.popleft()
            self._raw_bytes -= slot.nbytes
        else:
            self._packed_bytes -= slot.nbytes


def _weight(item: Frame | Sound | Gap) -> int:
    if isinstance(item, PlanarFrame):
        return item.planes.nbytes
    if isinstance(item, Frame):
        return 3 * item.size_wh[0] * item.size_wh[1]
    return item.samples.nbytes if isinstance(item, Sound) else 0
