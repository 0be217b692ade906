"""The recorder: writes what a source gives, in its own thread, so that a crash loses little."""

import errno
import logging
import shutil
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import av

from spitref.errors import SpitrefError
from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.media.recording.encoding import LIVE, LIVE_ECONOMY, Mp4Writer, Quality
from spitref.media.recording.frame_dropper import FrameDropper

RESERVE_BYTES = 200 << 20
"""Video stops with this much disk left, so that the log, and everything else, can go on."""
LATE_S = 0.7
"""An encoder that stays further behind than this skips frames. Twice this and the file's open
fragment are within the 2 s that a crash may lose."""
_GIVE_WAY_S = 0.3
"""How long a frame may wait for more urgent work. The rest of `LATE_S` is left for catching up."""
_STUCK = 4
"""At this many times late it is stuck, on a slow disk perhaps, and frames would fill the memory."""
_LISTEN_S = 0.3
"""A file cannot gain a sound track later, so it is not begun until sound has had time to come."""
_BREAK_S = 3.0
"""A longer stretch with no frames ends the segment, rather than freezing the picture."""
_ECONOMY_S = 30.0
"""Lowered quality is kept at least this long, so that a game does not fall into many files."""
_DISK_CHECK_S = 1.0

_log = logging.getLogger(__name__)


class Recorder:
    """Records into numbered segments. No method waits for the disk or raises, but `close` waits.

    `new_segment` is given the time of a segment's first frame, and answers with its path.
    `on_closed` is given the path of each one that has ended. `give_way` is called before each
    frame is encoded, and may take as many seconds as it is given.
    """

    def __init__(
        self,
        new_segment: Callable[[float], Path],
        on_closed: Callable[[Path], object] = lambda _path: None,
        give_way: Callable[[float], object] = lambda _spare_s: None,
        late_s: float = LATE_S,
    ) -> None:
        self.warning: str | None = None
        self.out_of_room = False
        """Whether it stopped because less than `RESERVE_BYTES` were free."""
        self.dropped = 0
        """Frames left out because the encoder could not keep up."""
        self._new_segment, self._on_closed = new_segment, on_closed
        self._give_way, self._late_s = give_way, late_s
        self._changed = threading.Condition()
        self._queue: deque[tuple[float, Frame | Sound | None]] = deque()
        """When each item was added, and the item; None ends a segment."""
        self._closing = self._economy = self._heard = False
        self._writer: Mp4Writer | None = None
        self._kind: tuple[tuple[int, int], bool, Quality] | None = None
        self._held: list[Frame | Sound] = []
        self._path = Path()
        self._checked_t = 0.0
        self._dropper = FrameDropper(late_s, time.monotonic())
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    def add(self, item: Frame | Sound | Gap) -> None:
        if isinstance(item, Gap) or self.warning:
            return
        with self._changed:
            now = time.monotonic()
            stuck = self._queue and now - self._queue[0][0] > _STUCK * self._late_s
            if isinstance(item, Frame) and stuck:
                self.dropped += 1
            elif not self._closing:
                self._queue.append((now, item))
                self._changed.notify()

    def pause(self) -> None:
        """End the segment. Whatever is added next begins another."""
        with self._changed:
            if not self._queue or self._queue[-1][1] is not None:
                self._queue.append((time.monotonic(), None))
            self._changed.notify()

    def economise(self, on: bool) -> None:
        """Record at half the size, for about a third of the work."""
        self._economy = on

    def close(self) -> None:
        """Write out all that was added."""
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join()

    def _run(self) -> None:
        try:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._queue or self._closing)
                    if not self._queue:
                        break
                    added, item = self._queue.popleft()
                    now = time.monotonic()
                    if isinstance(item, Frame) and self._dropper.skips(item.t, added, now):
                        self.dropped += 1
                        continue
                spare_s = added + _GIVE_WAY_S - now
                if isinstance(item, Frame) and spare_s > 0 and not self._closing:
                    self._give_way(spare_s)
                self._take(item)
            self._take(None)
        except Exception as error:
            self.warning = f"Video is no longer being recorded: {_cause(error)}. Refereeing goes on"
            with self._changed:
                self._queue.clear()
            self._held.clear()
            with suppress(Exception):
                self._end_segment()

    def _take(self, item: Frame | Sound | None) -> None:
        if item is None:
            self._begin_segment()
            self._end_segment()
            return
        self._heard |= isinstance(item, Sound)
        if isinstance(item, Frame) and self._writer and self._needs_new_segment(item, self._writer):
            self._end_segment()
        if self._writer:
            self._write(item, self._writer)
            return
        self._held.append(item)
        if item.t - self._held[0].t >= _LISTEN_S:
            self._begin_segment()

    def _needs_new_segment(self, frame: Frame, writer: Mp4Writer) -> bool:
        assert self._kind
        size_wh, heard, quality = self._kind
        if quality is LIVE:
            other_quality = self._economy
        else:
            other_quality = not self._economy and writer.duration_s > _ECONOMY_S
        pause_s = frame.t - writer.start_t - writer.duration_s
        return (
            other_quality or (frame.size_wh, self._heard) != (size_wh, heard) or pause_s > _BREAK_S
        )

    def _begin_segment(self) -> None:
        held, self._held = self._held, []
        first = next((item for item in held if isinstance(item, Frame)), None)
        if first is None:
            return
        quality = LIVE_ECONOMY if self._economy else LIVE
        self._path = self._new_segment(first.t)
        self._check_disk(first.t)
        self._writer = Mp4Writer(self._path, first, quality, sound=self._heard, crash_safe=True)
        self._kind = (first.size_wh, self._heard, quality)
        for item in held:
            self._take(item)

    def _write(self, item: Frame | Sound, writer: Mp4Writer) -> None:
        if item.t - self._checked_t > _DISK_CHECK_S:
            self._check_disk(item.t)
        writer.write(item)

    def _check_disk(self, t: float) -> None:
        self._checked_t = t
        if shutil.disk_usage(self._path.parent).free < RESERVE_BYTES:
            self.out_of_room = True
            raise OSError(errno.ENOSPC, "No space left on device")

    def _end_segment(self) -> None:
        if writer := self._writer:
            self._writer = None
            try:
                writer.close()
            finally:
                self._on_closed(self._path)


def _cause(error: Exception) -> str:
    if not isinstance(error, av.FFmpegError | OSError | SpitrefError):
        _log.error("The recorder failed", exc_info=error)
        return f"the recorder failed with {error!r}"
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full"
    return str(getattr(error, "strerror", None) or error)
