"""The last seconds of a source that is not being recorded. They are kept in memory only.

A move may be believed only long after it was made, when its frames have left the buffer.
"""

import math
from collections import deque

from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.media.frames.jpeg import Packed, pack

_KEPT_S = 15.0
_STEP_S = 0.095
"""Ten frames a second: a fifth of the work of recording, and enough to follow a card."""


class LeadUp:
    def __init__(self) -> None:
        self._items: deque[Packed | Sound] = deque()
        self._frame_t = -math.inf

    def add(self, item: Frame | Sound | Gap) -> None:
        if isinstance(item, Sound):
            self._items.append(item)
        elif isinstance(item, Frame) and item.t - self._frame_t >= _STEP_S:
            self._frame_t = item.t
            self._items.append(pack(item))
        while self._items and self._items[0].t < item.t - _KEPT_S:
            self._items.popleft()

    def take(self, start: float, end: float) -> list[Frame | Sound]:
        """What was kept from `start` until before `end`. All the rest is forgotten."""
        wanted = [item for item in self._items if start <= item.t < end]
        self._items.clear()
        return [item.frame() if isinstance(item, Packed) else item for item in wanted]
