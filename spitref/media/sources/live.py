"""What cameras and streams share: a thread that drains them, one clock, and reconnecting."""

import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Generator, Iterator

from spitref.media.errors import SourceError
from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.media.frames.planes import retimed
from spitref.media.sources.microphone import Microphone

Connection = Generator[Frame | Sound, None, None]
"""Frames and sound timed by `time.monotonic`. It ends when the picture is lost."""

HOLE_S = 0.5
"""Frames further apart than this could hide a play between them, so they make a gap."""
_STALL_S = 1.5
_RETRY_S = 0.5
_QUEUE_S = 1.0
"""The reader only hands frames on; if even that stops, the oldest are let go."""
_RELEASE_S = 2.0


class LiveSource(ABC):
    """A source with no end. The first connection is made at once, so that its errors are seen."""

    def __init__(self, name: str, kind: str) -> None:
        self.name = name
        self.duration_s: float | None = None
        self._kind = kind
        self._changed = threading.Condition()
        self._queue: deque[Frame | Sound] = deque()
        self._closed = threading.Event()
        self._ended = self._lost = self._was_lost = False
        self._microphone: Microphone | None = None
        self._microphone_trouble: str | None = None
        connection = self._connect()
        first = next((item for item in connection if isinstance(item, Frame)), None)
        if first is None:
            raise SourceError(self._no_picture())
        self._put(first)
        self._thread = threading.Thread(
            target=self._drain, args=(connection,), name=kind, daemon=True
        )
        self._thread.start()

    @abstractmethod
    def _connect(self) -> Connection:
        """A generator, which raises `SourceError` if there is nothing to read."""

    @abstractmethod
    def _no_picture(self) -> str:
        """What to say of a source that opens and then gives nothing."""

    @property
    def warning(self) -> str | None:
        if self._ended:
            return None
        if self._lost:
            return f"The {self._kind} was lost. Trying to reconnect"
        if time.monotonic() - self._arrived > _STALL_S:
            return f"The {self._kind} has stopped sending pictures"
        microphone = self._microphone
        return microphone.warning if microphone else self._microphone_trouble

    def listen(self, microphone: str = "") -> None:
        """Add a microphone's sound. A game is not held up for want of it: that is a warning."""
        try:
            self._microphone = Microphone(microphone, self._put)
        except SourceError as error:
            self._microphone_trouble = f"Playing without sound: {error}"

    def stop_listening(self) -> None:
        microphone, self._microphone, self._microphone_trouble = self._microphone, None, None
        if microphone:
            microphone.close()

    def __iter__(self) -> Iterator[Frame | Sound | Gap]:
        origin, last_t, number = None, 0.0, 0
        while (item := self._take()) is not None:
            if isinstance(item, Sound):
                if origin is not None and item.t >= origin:
                    yield Sound(item.t - origin, item.samples, item.rate_hz)
                continue
            origin = item.t if origin is None else origin
            t = max(item.t - origin, last_t + 0.001) if number else 0.0
            if t - last_t > HOLE_S:
                what = "was lost" if self._was_lost else "stalled"
                self._was_lost = False
                yield Gap(last_t, t, f"the {self._kind} {what}")
            yield retimed(item, t, number)
            last_t, number = t, number + 1

    def close(self) -> None:
        self._closed.set()
        with self._changed:
            self._changed.notify_all()
        self.stop_listening()
        # So that the device is free for whoever opens it next.
        self._thread.join(_RELEASE_S)

    def _take(self) -> Frame | Sound | None:
        with self._changed:
            self._changed.wait_for(lambda: self._queue or self._ended or self._closed.is_set())
            return self._queue.popleft() if self._queue and not self._closed.is_set() else None

    def _put(self, item: Frame | Sound) -> None:
        with self._changed:
            if isinstance(item, Frame):
                self._arrived, self._lost = time.monotonic(), False
            self._queue.append(item)
            while item.t - self._queue[0].t > _QUEUE_S:
                self._queue.popleft()
            self._changed.notify()

    def _drain(self, connection: Connection) -> None:
        try:
            self._read(connection)
            while self.duration_s is None and not self._closed.is_set():
                self._lost = self._was_lost = True
                if not self._closed.wait(_RETRY_S):
                    self._read(self._connect())
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify_all()

    def _read(self, connection: Connection) -> None:
        try:
            for item in connection:
                if self._closed.is_set():
                    return
                if isinstance(item, Frame) or not self._microphone:
                    self._put(item)
        except SourceError:
            return
        finally:
            connection.close()
