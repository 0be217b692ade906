"""Decides which frames a late encoder leaves out, since a crash loses whatever is waiting."""

import math

_BACKLOG_S = 6.0
"""The time to work off a backlog while new frames come: a recording's lead-in, or what gathered
while the machine stalled. Meanwhile frames may wait twice as long."""
_SPARSE_S = 0.25
"""While it catches up it writes frames this far apart: a jerky picture, but no hole."""


class FrameDropper:
    def __init__(self, late_s: float, now: float) -> None:
        self._late_s, self._in_time_at = late_s, now
        self._kept_t = -math.inf

    def skips(self, t: float, added: float, now: float) -> bool:
        """Whether to leave out the frame of time `t`. `added` and `now` are by one clock."""
        waited_s = now - added
        if waited_s <= self._late_s / 2:
            self._in_time_at = now
        limit_s = self._late_s * (2 if now - self._in_time_at < _BACKLOG_S else 1)
        if waited_s > limit_s and t - self._kept_t < _SPARSE_S:
            return True
        self._kept_t = t
        return False
