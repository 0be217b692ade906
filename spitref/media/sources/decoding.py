"""From packets to upright frames and mono sound, for files and streams alike."""

import math
from collections.abc import Iterator
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.sidedata.sidedata import Type as SideData

from spitref.media.frames.frame import Sound
from spitref.media.frames.planes import UPRIGHT, Planes, Turn, YuvFrame
from spitref.media.sources.containers import main_sound

_USUAL_FRAME_S = 1 / 30
_LEAP_S = 3600.0
"""A timestamp further ahead than this is damage, not a pause."""


def turn_of(picture: av.VideoFrame) -> Turn:
    """The rotation or mirroring that the display matrix asks for, to the nearest right angle."""
    matrix = picture.side_data.get(SideData.DISPLAYMATRIX)
    if matrix is None:
        return UPRIGHT
    a, b, _, c, d = (int(n) for n in np.frombuffer(bytes(matrix), np.int32)[:5])
    return Turn(True, c < 0, b < 0) if abs(b) > abs(a) else Turn(False, a < 0, d < 0)


class Shape:
    """Holds every picture of a track to the first one's size, with square pixels."""

    def __init__(self, track: av.VideoStream, first: av.VideoFrame) -> None:
        stretch = track.sample_aspect_ratio or 1
        square = math.isclose(stretch, 1, abs_tol=0.02) or not 0.25 < stretch < 4
        self._size = (first.width if square else 2 * round(first.width * stretch / 2), first.height)
        self._turn = turn_of(first)

    def planes(self, picture: av.VideoFrame) -> Planes:
        if (picture.width, picture.height) != self._size:
            picture = picture.reformat(*self._size)
        return Planes.of_video(picture, self._turn)


class Mono:
    """Mixes decoded sound of any format down to one channel, on the container's clock."""

    def __init__(self) -> None:
        self._converters: dict[tuple[str, str, int], av.AudioResampler] = {}

    def __call__(self, samples: av.AudioFrame) -> list[Sound]:
        kind = (samples.format.name, samples.layout.name, samples.sample_rate)
        if kind not in self._converters:
            self._converters[kind] = av.AudioResampler("fltp")
        return [
            Sound(part.time, part.to_ndarray().mean(axis=0, dtype=np.float32), part.sample_rate)
            for part in self._converters[kind].resample(samples)
            if part.time is not None
        ]


class Decoder:
    """Decodes an open container, timing everything from its first frame."""

    def __init__(self, container: InputContainer, track: av.VideoStream, sound: bool) -> None:
        self._container, self._track = container, track
        self._sound = main_sound(container) if sound else None
        self._shape: Shape | None = None
        self._origin = 0.0
        self._step_s = _USUAL_FRAME_S
        self._mono = Mono()
        self._early_sound: list[Sound] = []
        self.count = 0
        self.t = 0.0
        self.reached_s = 0.0
        """Where the last packet of any track ended, by the container's clock."""
        self.damaged = False
        """Whether some packet could not be read or decoded."""

    def __iter__(self) -> Iterator[YuvFrame | Sound]:
        tracks = [self._track, self._sound] if self._sound else [self._track]
        try:
            for packet in self._container.demux():
                if packet.pts is not None and packet.time_base:
                    end_s = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    self.reached_s = max(self.reached_s, end_s)
                if packet.size and packet.stream in tracks:
                    self.damaged |= packet.is_corrupt
                    yield from self._decode(packet.stream, packet)
        except (av.FFmpegError, OSError, IndexError):
            # PyAV raises IndexError when damage makes a new track appear in mid-file.
            self.damaged = True
        for track in tracks:
            yield from self._decode(track, None)

    def _decode(self, track: object, packet: "av.Packet[Any] | None") -> Iterator[YuvFrame | Sound]:
        try:
            if track is self._track:
                for picture in self._track.decode(packet):
                    yield self._frame(picture)
            elif self._sound:
                for samples in self._sound.decode(packet):
                    self._early_sound += self._mono(samples)
        except av.FFmpegError:
            self.damaged |= track is self._track
        if self.count:
            sounds, self._early_sound = self._early_sound, []
            yield from filter(None, map(self._on_frame_clock, sounds))

    def _frame(self, picture: av.VideoFrame) -> YuvFrame:
        stamp = stamp_s(picture, self._track)
        if self._shape is None:
            self._shape, self._origin = Shape(self._track, picture), stamp or 0.0
        elif stamp is not None and 0 < stamp - self._origin - self.t < _LEAP_S:
            self._step_s = min(stamp - self._origin - self.t, _USUAL_FRAME_S)
            self.t = stamp - self._origin
        elif stamp is not None and abs(stamp - self._origin - self.t) > 1:
            # Recordings joined end to end restart their clocks.
            self.t += self._step_s
            self._origin = stamp - self.t
        else:
            self.t += self._step_s if stamp is None else 0.001
        self.count += 1
        return YuvFrame(self.count - 1, self.t, self._shape.planes(picture))

    def _on_frame_clock(self, sound: Sound) -> Sound | None:
        t = sound.t - self._origin
        early = max(0, round(-t * sound.rate_hz))
        if early >= len(sound.samples):
            return None
        return Sound(max(t, 0.0), sound.samples[early:], sound.rate_hz)


def stamp_s(picture: av.VideoFrame, track: av.VideoStream) -> float | None:
    # AVI stores only the order of decoding, and FFmpeg's guess at the order of showing is wrong.
    ticks = picture.dts if track.container.format.name == "avi" else picture.best_effort_timestamp
    return None if ticks is None or not track.time_base else float(ticks * track.time_base)
