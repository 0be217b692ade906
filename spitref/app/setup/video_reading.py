"""Reads the cards that are laid down in a video, whatever the game."""

import bisect
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np

from spitref.media.frames.frame import ArrayFrame, Frame
from spitref.media.recording.atomic_write import written_whole
from spitref.media.recording.encoding import CLIP, Mp4Writer
from spitref.media.recording.seekable_video import SeekableVideo
from spitref.media.sources.video_file import VideoFile
from spitref.referee.cards import Card
from spitref.tracking.laid.landings import Landing, landings, lying, unsure
from spitref.tracking.laid.rests import Rest, Rests
from spitref.tracking.laid.stays import Stay, stays_of
from spitref.vision.cards.indices import as_point
from spitref.vision.cards.reader import CardReader
from spitref.vision.hands import HandFinder
from spitref.vision.observations import Point
from spitref.vision.video.card_size import usual_card_px
from spitref.vision.video.drawing import Outline, outlined
from spitref.vision.video.observer import VideoObserver

_PROBES = 15
_LEAST_STEP_S = 1 / 40
"""Faster video shows no more cards, and takes longer to read."""


@dataclass(frozen=True)
class LaidCard:
    t: float
    card: Card
    xy: Point
    """Its middle, in the upright pixels of the frame at `t`."""
    confidence: float


@dataclass
class VideoReading:
    card_px: float | None = None
    """None if no card was found."""
    landings: Sequence[Landing] = ()
    lying: Sequence[Stay] = ()
    """Every card that was read on the table, those that lay there from the start included."""
    unsure: Sequence[Stay] = ()
    views: list[tuple[float, np.ndarray]] = field(default_factory=list)
    """From each of these times on, the map from the table to the frame."""

    @property
    def laid(self) -> list[LaidCard]:
        return [
            LaidCard(
                each.t,
                each.stay.card,
                as_point(self.to_frame(each.t)[:2] @ (*each.stay.landing.centre, 1)),
                each.stay.confidence,
            )
            for each in self.landings
        ]

    def to_frame(self, t: float) -> np.ndarray:
        return self.views[max(bisect.bisect(self.views, t, key=lambda view: view[0]) - 1, 0)][1]


def read_video(
    video: VideoFile, reader: CardReader, progress: Callable[[float], None] = lambda _: None
) -> VideoReading:
    """`progress` is told the time of each frame that has been read."""
    return read_frames(video.frames(), _probes(SeekableVideo(video.path)), reader, progress)


def read_frames(
    frames: Iterable[Frame],
    probes: Iterable[Frame],
    reader: CardReader,
    progress: Callable[[float], None] = lambda _: None,
) -> VideoReading:
    """`probes` are a few of the frames, in which the size of the cards is measured."""
    if (card_px := usual_card_px(probes, reader)) is None:
        return VideoReading()
    first = next(frames := iter(frames))
    observer = VideoObserver(reader, HandFinder(), first.size_wh, card_px)
    rests, reading, last_t = Rests(observer.history.shown_since), VideoReading(card_px), -math.inf
    for frame in chain([first], frames):
        if frame.t - last_t >= _LEAST_STEP_S:
            rests.see(observer.look(frame))
            if not reading.views or reading.views[-1][1] is not observer.to_frame:
                reading.views.append((frame.t, observer.to_frame))
            progress(last_t := frame.t)
    stays = stays_of(rests.all)
    reading.lying = lying(stays)
    reading.landings = landings(reading.lying, stays)
    reading.unsure = unsure(reading.lying, stays)
    return reading


def write_annotated(video: VideoFile, reading: VideoReading, path: Path) -> None:
    """The video with each card outlined while it shows, and those that were laid numbered."""
    numbers = {landing.stay: number for number, landing in enumerate(reading.landings, 1)}
    waiting = [(rest, stay) for stay in reading.lying for rest in stay.rests]
    waiting.sort(key=lambda pair: -pair[0].first_t)
    showing: list[tuple[Rest, Stay]] = []
    scale = min(1.0, CLIP.longest_side / max(video.size_wh))

    def drawn(frame: Frame) -> Frame:
        while waiting and waiting[-1][0].first_t <= frame.t:
            showing.append(waiting.pop())
        showing[:] = [pair for pair in showing if pair[0].last_t + _LEAST_STEP_S > frame.t]
        outlines = [
            Outline(stay.card, rest.centre, rest.best.heading, numbers.get(stay))
            for rest, stay in showing
        ]
        picture = frame.thumbnail(round(frame.size_wh[0] * scale))
        if outlines:
            picture = outlined(picture, outlines, scale * reading.to_frame(frame.t)[:2])
        return ArrayFrame(frame.number, frame.t, picture)

    frames = map(drawn, video.frames())
    with written_whole(path) as draft:
        first = next(frames)
        writer = Mp4Writer(draft, first, CLIP, sound=False)
        try:
            writer.write(first)
            for frame in frames:
                writer.write(frame)
        finally:
            writer.close()


def _probes(video: SeekableVideo) -> Iterator[Frame]:
    """Frames from all over the video, the first few already far apart."""
    golden = (math.sqrt(5) - 1) / 2
    numbers = (int(len(video) * ((0.95 + golden * n) % 1)) for n in range(_PROBES))
    for t in dict.fromkeys(float(video.times[number]) for number in numbers):
        yield from video.between(t, t)
