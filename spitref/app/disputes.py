"""A verdict for a short clip with no game around it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from spitref.errors import SpitrefError
from spitref.hearing.calls import AFTER_S, BEFORE_S, heard_call
from spitref.media.frames.frame import ArrayFrame, Frame
from spitref.media.frames.planes import retimed
from spitref.media.recording.seekable_video import SeekableVideo
from spitref.media.sources.slow_motion import Slowing, slowing_of
from spitref.media.sources.video_file import VideoFile
from spitref.referee.seats import Seat
from spitref.tracking.claims import Claim, Claims
from spitref.tracking.claims.contest import contest
from spitref.vision.hands import HandFinder
from spitref.vision.slaps import Attempt, Verdict, judge_finish
from spitref.vision.slaps.bearings import Bearings, find_bearings
from spitref.vision.slaps.close_up import SHARP_PX_PER_CARD, SHORTEST_STEP_S, CloseUp
from spitref.vision.slaps.pace import (
    FASTEST_CARDS_PER_S,
    SLOWEST_CARDS_PER_S,
    USUAL_CARDS_PER_S,
    Pace,
)

LONGEST_CLIP_S = 60
"""In real time where the slowing is known, and otherwise as the file plays."""

_SKIM_STEP_S = 1 / 16.5
_MOST_SKIMMED = 1000
_SKIM_SIDE_PX = 480
_LEAST_ODDS = -10.0
"""Far lower than in a game: to overlook one of the two hands is to name the other."""
_AROUND_S = 0.55
_MOST_FRAMES = 400


class DisputeError(SpitrefError):
    """A clip that holds nothing to judge."""


def judge_clip(
    path: Path, progress: Callable[[float], None] | None = None, speed: str | None = None
) -> Verdict:
    """Who slapped first. `progress` is told the share done, from 0 to 1.

    `speed` is as for `slowing_of`, and overrides what the file and the picture say.
    """
    tell = progress or (lambda _share: None)
    video, finder = VideoFile(path, sound=False, threads=2), HandFinder()
    seekable = SeekableVideo(path)
    slowing = slowing_of(path, seekable.times, speed)
    skimmed = _skim(video, seekable.duration_s, slowing.by or 1, tell)
    bearings = find_bearings(skimmed, finder)
    if bearings is None:
        raise DisputeError(f"no slap was found in {path.name}: no face-up pile can be seen")
    tell(0.6)
    no_slap = DisputeError(f"no slap was found in {path.name}: no hand lands on a pile")
    close_up = CloseUp(skimmed, bearings.to_table, bearings.spots, finder)
    claims, slowed_by, known = _claims_in_real_time(close_up, slowing)
    if not claims:
        raise no_slap
    tell(0.8)

    moments = [claim.t for claim in claims.values()]
    start, end = (min(moments) - _AROUND_S) * slowed_by, (max(moments) + _AROUND_S) * slowed_by
    step_s = max(SHORTEST_STEP_S * slowed_by, (end - start) / _MOST_FRAMES)
    frames, to_table = _sharp(seekable.between(start, end), step_s, skimmed[0], bearings)
    attempts = {
        seat: Attempt(claim.t, claim.pile, odds=claim.odds, dragged=claim.dragged)
        for seat, claim in claims.items()
    }
    # Slowed sound is stretched, left at its own speed or dropped, and no file says which.
    sounds = list(seekable.sounds(start, end)) if slowed_by == 1 else []
    in_real_time = [retimed(frame, frame.t / slowed_by) for frame in frames]
    verdict = judge_finish(in_real_time, to_table, bearings.spots, finder, attempts, sounds)
    if verdict is None:
        raise no_slap
    if sounds:
        t = verdict.contacts[0].t
        shout = heard_call(list(seekable.sounds(t - BEFORE_S, t + AFTER_S)), t)
        verdict = replace(verdict, shout=shout)
    tell(1)
    return verdict.slowed(slowed_by, known=known)


def _claims_in_real_time(
    close_up: CloseUp, slowing: Slowing
) -> tuple[dict[Seat, Claim], float, bool]:
    """Also how much the clip is slowed at the slap, and whether that is known or only guessed."""
    pace = Pace(close_up)
    slowed_by, known = _slowed_by(slowing, pace.speed())
    claims = contest(_claims(close_up, slowed_by))
    # In a clip that is slowed in part, the longest reach may be in another part than the slap.
    last_t = max((claim.t for claim in claims.values()), default=None)
    if last_t is not None and (speed := pace.speed(last_t * slowed_by)):
        again, known_again = _slowed_by(slowing, speed)
        if known_again != known:
            return contest(_claims(close_up, again)), again, known_again
    return claims, slowed_by, known


def _slowed_by(slowing: Slowing, speed: float | None) -> tuple[float, bool]:
    if speed is None or slowing.stated:
        return slowing.by or 1.0, slowing.by is not None
    if slowing.by == 1:
        plausible = speed >= SLOWEST_CARDS_PER_S
    else:
        plausible = slowing.by is not None and speed * slowing.by <= FASTEST_CARDS_PER_S
    if slowing.by and plausible:
        return slowing.by, True
    return max(1.0, USUAL_CARDS_PER_S / speed), False


def _claims(close_up: CloseUp, slowed_by: float) -> Sequence[Claim]:
    claims = Claims(_LEAST_ODDS)
    for index, t in enumerate(close_up.times.tolist()):
        claims.see(*close_up.look(index, t / slowed_by))
    return claims.found


def _skim(
    video: VideoFile, duration_s: float, slowed_by: float, tell: Callable[[float], None]
) -> list[Frame]:
    if duration_s / slowed_by > LONGEST_CLIP_S:
        raise DisputeError(
            f"{video.name} is longer than {LONGEST_CLIP_S} s: trim it to the slap, "
            "or have the whole game refereed with `spitref analyze`"
        )

    def counted() -> Iterable[Frame]:
        for frame in video.frames():
            if frame.t > duration_s + 1:
                return
            tell(0.5 * min(frame.t / max(duration_s, 1), 1))
            yield frame

    width = round(_SKIM_SIDE_PX * video.size_wh[0] / max(video.size_wh))
    # Tagged slow motion is skimmed closely enough to see whether the slap is in fact slowed.
    step_s = max(_SKIM_STEP_S * max(slowed_by / 4, 1), duration_s / _MOST_SKIMMED)
    return _thinned(counted(), step_s, width)


def _sharp(
    frames: Iterable[Frame], step_s: float, skimmed: Frame, bearings: Bearings
) -> tuple[list[Frame], np.ndarray]:
    """The frames as large as the verdict needs, since 4K would not fit in memory; and their map."""
    cards_per_px = float(np.hypot(*bearings.to_table[:2, 0]))
    width = round(skimmed.size_wh[0] * cards_per_px * 1.4 * SHARP_PX_PER_CARD)
    kept = _thinned(frames, step_s, width)
    shrink = np.divide(skimmed.size_wh, kept[0].size_wh) if kept else (1, 1)
    return kept, bearings.to_table @ np.diag([*shrink, 1])


def _thinned(frames: Iterable[Frame], step_s: float, width: int) -> list[Frame]:
    kept: list[Frame] = []
    for frame in frames:
        if not kept or frame.t - kept[-1].t >= step_s:
            picture = frame.thumbnail(max(1, min(width, frame.size_wh[0])))
            kept.append(ArrayFrame(frame.number, frame.t, picture))
    return kept
