"""What is held of an uploaded dispute while its verdict is looked at: the slap, and no tags."""

import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from werkzeug.exceptions import NotFound

from spitref.media.frames.frame import Frame, Sound
from spitref.media.frames.planes import retimed
from spitref.media.recording import clips
from spitref.media.recording.seekable_video import SeekableVideo
from spitref.media.recording.transcode import keep

UNUSED_S = 600.0
"""For a page that could not say that it was closed."""
_AROUND_S = 0.6
"""Of the contacts: a little more than any view of a verdict shows."""


class JudgedClip:
    """A `Footage`, with the times and frame numbers of the whole upload."""

    def __init__(self, upload: Path, verdict: dict[str, Any], excerpt: Path) -> None:
        moments = [contact["t"] for contact in verdict["contacts"]]
        around_s = _AROUND_S * verdict.get("slowed_by", 1)
        span = max(0.0, min(moments) - around_s), max(moments) + around_s
        start_t = keep(upload, excerpt, lambda _share: None, *span)
        self.path, self.used_at = excerpt, time.monotonic()
        self._segments = [clips.Segment(1, excerpt, start_t, SeekableVideo(excerpt).duration_s)]
        self._verdict, self._first_number = verdict, SeekableVideo(upload).number_at(start_t)

    def frames(self, start: float, end: float) -> Iterable[Frame]:
        for frame in clips.frames_between(self._segments, start, end):
            yield retimed(frame, frame.t, self._first_number + frame.number)

    def sound(self, start: float, end: float) -> Sound | None:
        return clips.sound_between(self._segments, start, end)

    def verdict(self, verdict_id: str) -> tuple[dict[str, Any], Mapping[str, str]]:
        return self._verdict, {}


class JudgedClips:
    def __init__(self) -> None:
        self._held: dict[str, JudgedClip] = {}

    def add(self, clip: JudgedClip) -> str:
        """Gives its id."""
        self._held[clip.path.stem] = clip
        self._expire(clip.path.stem)
        return clip.path.stem

    def get(self, clip_id: str) -> JudgedClip:
        if (clip := self._held.get(clip_id)) is None:
            raise NotFound("That clip is no longer here. Upload it again.")
        clip.used_at = time.monotonic()
        return clip

    def remove(self, clip_id: str) -> None:
        if clip := self._held.pop(clip_id, None):
            # Windows refuses while it is being read; it then goes with the scratch folder.
            with suppress(OSError):
                clip.path.unlink()

    def _expire(self, clip_id: str) -> None:
        clip = self._held.get(clip_id)
        if clip and (left_s := clip.used_at + UNUSED_S - time.monotonic()) > 0:
            timer = threading.Timer(left_s, self._expire, [clip_id])
            timer.daemon = True
            timer.start()
        else:
            self.remove(clip_id)
