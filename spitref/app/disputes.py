"""A verdict for a short clip with no game around it."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from spitref.errors import SpitrefError
from spitref.media.frames.frame import ArrayFrame, Frame
from spitref.media.recording.seekable_video import SeekableVideo
from spitref.media.sources.video_file import VideoFile
from spitref.referee.seats import Seat
from spitref.vision.hands import HandFinder
from spitref.vision.slaps import Verdict, judge_slaps
from spitref.vision.slaps.bearings import find_bearings
from spitref.vision.slaps.close_up import SHARP_PX_PER_CARD, SHORTEST_STEP_S, CloseUp
from spitref.vision.slaps.rests import find_rest

LONGEST_CLIP_S = 60

_SKIM_STEP_S = 1 / 16
_SKIM_SIDE_PX = 480
_BEFORE_S, _AFTER_S = 0.6, 0.7
_SAME_DISPUTE_S = 2.0
"""Hands that rest on the piles further apart than this were not racing."""


class DisputeError(SpitrefError):
    """A clip that holds nothing to judge."""


def judge_clip(path: Path, progress: Callable[[float], None] | None = None) -> Verdict:
    """Who slapped first. `progress` is told the share done, from 0 to 1."""
    tell = progress or (lambda _share: None)
    finder = HandFinder()
    skimmed = _skim(path, tell)
    bearings = find_bearings(skimmed, finder)
    if bearings is None:
        raise DisputeError(f"no slap was found in {path.name}: no face-up pile can be seen")
    tell(0.6)
    no_slap = DisputeError(f"no slap was found in {path.name}: no hand comes to rest on a pile")
    close_up = CloseUp(skimmed, bearings.to_table, bearings.spots, finder)
    rests = [rest for seat in Seat if (rest := find_rest(close_up, seat))]
    if not rests:
        raise no_slap
    tell(0.8)

    arrivals = sorted(float(close_up.times[rest.start]) for rest in rests)
    start = max(arrivals[0], arrivals[-1] - _SAME_DISPUTE_S) - _BEFORE_S
    end = arrivals[-1] + _AFTER_S
    # Full frames of 4K slow motion would not fit in memory, and the verdict needs far less.
    cards_per_px = float(np.hypot(*bearings.to_table[0, :2]))
    width = round(skimmed[0].size_wh[0] * cards_per_px * 1.4 * SHARP_PX_PER_CARD)
    seekable = SeekableVideo(path)
    frames = _thinned(seekable.between(start, end), SHORTEST_STEP_S, width)
    shrink = np.diag([*np.divide(skimmed[0].size_wh, frames[0].size_wh), 1])
    sounds = list(seekable.sounds(start, end))
    verdict = judge_slaps(frames, bearings.to_table @ shrink, bearings.spots, finder, sounds)
    if verdict is None:
        raise no_slap
    tell(1)
    return verdict


def _skim(path: Path, tell: Callable[[float], None]) -> list[Frame]:
    video = VideoFile(path, sound=False, threads=2)
    too_long = DisputeError(
        f"{path.name} is longer than {LONGEST_CLIP_S} s: trim it to the slap, "
        "or have the whole game refereed with `spitref analyze`"
    )
    if (video.duration_s or 0) > LONGEST_CLIP_S:
        raise too_long

    def counted() -> Iterable[Frame]:
        for frame in video.frames():
            if frame.t > LONGEST_CLIP_S:
                raise too_long
            tell(0.5 * min(frame.t / (video.duration_s or LONGEST_CLIP_S), 1))
            yield frame

    width = round(_SKIM_SIDE_PX * video.size_wh[0] / max(video.size_wh))
    return _thinned(counted(), _SKIM_STEP_S, width)


def _thinned(frames: Iterable[Frame], step_s: float, width: int) -> list[Frame]:
    kept: list[Frame] = []
    for frame in frames:
        if not kept or frame.t - kept[-1].t >= step_s:
            picture = frame.thumbnail(max(1, min(width, frame.size_wh[0])))
            kept.append(ArrayFrame(frame.number, frame.t, picture))
    return kept
