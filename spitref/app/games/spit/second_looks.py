"""Reads buffered frames again for the tracker, without holding up the frames that are coming."""

from collections import deque
from dataclasses import dataclass, field

from spitref.app.games.watcher import Recall
from spitref.media.frames.frame import Frame
from spitref.vision.observations import Detection, Point, SecondLook
from spitref.vision.table.observer import TableObserver

Readings = list[tuple[float, Detection]]

_FRAMES_A_SECOND = 40
"""A little more than a webcam gives, so that every frame of one is read."""
_FRAMES_AT_ONCE = 2
"""Together they cost about as much as an ordinary look."""


@dataclass
class _Job:
    xy: Point
    frames: deque[Frame]
    readings: Readings = field(default_factory=list)

    def read(self, observer: TableObserver, most: int) -> None:
        for _ in range(min(most, len(self.frames))):
            frame = self.frames.popleft()
            self.readings += [(frame.t, each) for each in observer.look_closely(frame, self.xy)]


class SecondLooks:
    """Work is shared out by frames, not by the clock, so that a film always gets one ruling."""

    def __init__(self, recall: Recall) -> None:
        self._recall = recall
        self._waiting: deque[_Job] = deque()

    def ask(self, wanted: SecondLook, observer: TableObserver) -> Readings:
        """An urgent one is answered at once; any other by `go_on`."""
        frames = self._recall(wanted.start_t, wanted.end_t)
        job = _Job(wanted.xy, deque({round(f.t * _FRAMES_A_SECOND): f for f in frames}.values()))
        if not wanted.urgent:
            self._waiting.append(job)
            return []
        job.read(observer, len(job.frames))
        return job.readings

    def go_on(self, observer: TableObserver) -> Readings:
        """Call it for each frame. A request's readings come together, once it is finished."""
        if not self._waiting:
            return []
        self._waiting[0].read(observer, _FRAMES_AT_ONCE)
        return [] if self._waiting[0].frames else self._waiting.popleft().readings

    def clear(self) -> None:
        self._waiting.clear()
