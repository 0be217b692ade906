"""A phone as a camera. The web app hands in what it sends; a game reads it as a source."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from spitref.errors import SpitrefError
from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.media.frames.planes import Planes, YuvFrame
from spitref.media.sources.phone_decoder import Decoder
from spitref.media.sources.phone_packets import DamagedPacketError, Kind, Packet, unpack

TAKEOVER_S = 15.0
"""Silence after which another phone may take over: longer than the phone's own buffer."""
GAP_S = 0.5
"""A hole in the frames that a whole play fits into."""
_SILENT_S = 2.0
"""Silence that is worth a warning; Wi-Fi jitter stays well below it."""
_AHEAD_S = 1.0
"""How far past the phone's own "now" a capture time may lie before it counts as damaged."""
_OLDEST_S = 60.0
"""The phone keeps 10 s, but a page that was frozen sends them late."""
_QUEUE_BYTES = 64 * 1024 * 1024
"""About 40 s at the best quality. Only a reader that has stalled lets so much gather."""


class PhoneBusyError(SpitrefError):
    """Another phone is the camera."""


@dataclass(frozen=True)
class Sender:
    phone: str
    """The same after a reload."""
    page: str
    """New with each load. A page has its own clock, and numbers its packets from zero."""
    now: float
    """That clock as the request left."""


@dataclass(frozen=True)
class Receipt:
    wanted: bool
    """Whether anything is reading the frames."""
    needs_key: bool
    damaged: int
    """Frames refused so far because they did not decode."""


class PhoneSource:
    """The frames and sound sent since it was opened, timed by the phone's capture clock."""

    name = "Phone"
    duration_s: float | None = None

    def __init__(self, warn: Callable[[], str | None]) -> None:
        self._warn = warn
        self._changed = threading.Condition()
        self._queue: deque[Packet] = deque()
        self._queued_bytes = 0
        self._decoder = Decoder()
        self._next_packet = 0
        self._zero: float | None = None
        self._last: Frame | None = None
        self._cause = ""
        self.closed = False
        self.damaged = 0

    @property
    def warning(self) -> str | None:
        return self._warn()

    @property
    def needs_key(self) -> bool:
        return self._decoder.needs_key

    def put(self, packet: Packet) -> None:
        """Packets wait compressed: the backlog of an outage would be a gigabyte as pixels."""
        with self._changed:
            self._queue.append(packet)
            self._queued_bytes += len(packet.payload)
            while self._queued_bytes > _QUEUE_BYTES:
                self._queued_bytes -= len(self._queue.popleft().payload)
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._queue.clear()
            self._changed.notify_all()

    def __iter__(self) -> Iterator[Frame | Sound | Gap]:
        while packet := self._take():
            if packet.number != self._next_packet:
                self._decoder.restart()
            self._next_packet = packet.number + 1
            if packet.kind is not Kind.SOUND:
                yield from self._frames(packet)
            elif self._zero is not None and packet.t >= self._zero:
                samples = np.frombuffer(packet.payload, "<i2").astype(np.float32) / 32768
                yield Sound(packet.t - self._zero, samples, packet.rate_hz)

    def _take(self) -> Packet | None:
        with self._changed:
            self._changed.wait_for(lambda: self._queue or self.closed)
            if self.closed:
                return None
            self._queued_bytes -= len(self._queue[0].payload)
            return self._queue.popleft()

    def _frames(self, packet: Packet) -> Iterator[Frame | Gap]:
        try:
            pictures = self._decoder.decode(packet)
        except DamagedPacketError:
            self.damaged += 1
            self._cause = "The phone sent damaged frames"
            return
        for captured, picture in pictures:
            if self._zero is None:
                self._zero = captured
            t, last, sized = captured - self._zero, self._last, picture
            if last:
                if t <= last.t:
                    continue
                if t - last.t > GAP_S:
                    yield Gap(last.t, t, self._cause or "The phone sent no pictures")
                # One size throughout, so that a phone that lowers its resolution moves no zone.
                sized = picture.reformat(*last.size_wh)
            self._last = YuvFrame(last.number + 1 if last else 0, t, Planes.of_video(sized))
            self._cause = ""
            yield self._last


class PhoneLink:
    """Admits one phone at a time, and outlives the games that it films."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._source: PhoneSource | None = None
        self._sender: Sender | None = None
        self._replaced_pages: deque[str] = deque(maxlen=32)
        self._heard_at = self._filmed_at = 0.0
        self._clock_shift = 0.0
        self._number_shift = 0
        self._next_number = 0

    def open(self) -> PhoneSource:
        """Start reading the phone. A source opened earlier ends."""
        with self._lock:
            if self._source:
                self._source.close()
            self._source = PhoneSource(self.warning)
            return self._source

    def warning(self) -> str | None:
        """Why no pictures are coming, or None while they are."""
        if self._sender is None:
            return "Waiting for the phone: open its link and tap Start camera"
        if self._clock() - self._heard_at > _SILENT_S:
            return "The phone is out of reach: wake it, and check its Wi-Fi"
        if self._clock() - self._filmed_at > _SILENT_S:
            return "The phone's camera has stopped: bring its page to the front"
        return None

    def receive(self, sender: Sender, batch: bytes) -> Receipt:
        """Take one request whole or not at all. Packets that were taken before are skipped."""
        packets = unpack(batch)
        if not all(-_AHEAD_S <= sender.now - packet.t <= _OLDEST_S for packet in packets):
            raise DamagedPacketError("A frame's capture time is impossible.")
        with self._lock:
            self._admit(sender)
            source = self._source if self._source and not self._source.closed else None
            for packet in packets:
                number = packet.number + self._number_shift
                if number < self._next_number:
                    continue
                self._next_number = number + 1
                if packet.kind is not Kind.SOUND:
                    self._filmed_at = self._heard_at
                if source:
                    source.put(replace(packet, number=number, t=packet.t + self._clock_shift))
        if source is None:
            return Receipt(wanted=False, needs_key=False, damaged=0)
        return Receipt(wanted=True, needs_key=source.needs_key, damaged=source.damaged)

    def _admit(self, sender: Sender) -> None:
        now, held = self._clock(), self._sender
        if held is None or sender.page != held.page:
            rival = held and (sender.phone != held.phone or sender.page in self._replaced_pages)
            if rival and now - self._heard_at < TAKEOVER_S:
                raise PhoneBusyError("Another phone is already the camera.")
            if held:
                self._replaced_pages.append(held.page)
            # The clocks are compared once for each page, so jitter cannot move one frame
            # against another. A number is left out, so that the decoder starts afresh.
            self._clock_shift = now - sender.now
            self._number_shift = self._next_number + 1
            self._sender, self._filmed_at = sender, now
        self._heard_at = now
