"""A video file as a source."""

import threading
import time
from collections.abc import Iterator
from pathlib import Path

from spitref.media.errors import VideoError
from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.media.sources.containers import main_sound, open_video, stated_duration_s
from spitref.media.sources.decoding import Decoder

_SHORTFALL_S = 1.0
"""A file whose pictures end this long before its header says was cut short."""
_HOLE_S = 1.0
"""In a damaged file, frames further apart than this have lost what lay between them."""


class VideoFile:
    """Gives a file's frames and sound as fast as they are taken or, if `paced`, at its own speed.

    It can be iterated again, from the start. `warning` is set once damage has been met.
    """

    def __init__(
        self, path: Path | str, *, paced: bool = False, sound: bool = True, threads: int = 1
    ) -> None:
        self.path = Path(path)
        self.name = self.path.name
        self.warning: str | None = None
        self._paced, self._sound, self._threads = paced, sound, threads
        self._closed = threading.Event()
        with open_video(self.path) as (container, track):
            self.duration_s = stated_duration_s(container, track)
            self.has_sound = main_sound(container) is not None
            first = next(iter(Decoder(container, track, sound=False)), None)
            if not isinstance(first, Frame):
                raise VideoError(f"{self.path} is damaged: not one frame of it can be decoded")
            self.size_wh = first.size_wh

    def __iter__(self) -> Iterator[Frame | Sound | Gap]:
        started = time.monotonic()
        with open_video(self.path) as (container, track):
            track.codec_context.thread_count = self._threads
            track.codec_context.thread_type = "AUTO"
            decoder, last_t = Decoder(container, track, self._sound), 0.0
            for item in decoder:
                if isinstance(item, Frame):
                    if self._paced:
                        self._closed.wait(started + item.t - time.monotonic())
                    if decoder.damaged and item.t - last_t > _HOLE_S:
                        yield Gap(last_t, item.t, "the video is damaged here")
                    last_t = item.t
                if self._closed.is_set():
                    return
                yield item
        self._note_damage(decoder)

    def frames(self) -> Iterator[Frame]:
        """The pictures alone."""
        return (item for item in self if isinstance(item, Frame))

    def close(self) -> None:
        self._closed.set()

    def _note_damage(self, decoder: Decoder) -> None:
        if self.duration_s and max(decoder.t, decoder.reached_s) < self.duration_s - _SHORTFALL_S:
            self.warning = (
                f"{self.name} is cut short (truncated): only {decoder.t:.1f} s "
                f"of {self.duration_s:.1f} s could be read"
            )
        elif decoder.damaged:
            self.warning = f"{self.name} is damaged or truncated: some frames could not be read"
