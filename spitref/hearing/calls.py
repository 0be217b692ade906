"""Whether the call was made, was not, or there is no telling."""

from collections.abc import Sequence

import numpy as np

from spitref.hearing.loudness import raised_voice, stands_out
from spitref.hearing.recogniser import HEARD, NOT_HEARD, call_odds
from spitref.media.frames.frame import Sound
from spitref.media.frames.sound import join

BEFORE_S, AFTER_S = 1.4, 1.0
"""The whole of the word must lie this near the claim."""

_NEEDED_BEFORE_S, _NEEDED_AFTER_S = 0.8, 0.5
"""Most calls are made within this, so one is not missing unless all of it was recorded."""
_LONGEST_HOLE_S = 0.05
_SHORTEST_WORD_S = 0.2
_DEAD_MICROPHONE = 1e-5


def heard_call(sounds: Sequence[Sound], t: float, *, any_word: bool = False) -> bool | None:
    """Whether “Spit!” or “Speed!” came with the claim at `t`; with `any_word`, any raised voice.

    None when there is no telling: sound is missing, the microphone is dead, the room is as loud
    as a shout, or something was said that may have been the word.
    """
    sound = join(sounds, t - BEFORE_S, t + AFTER_S)
    if sound is None or len(sound.samples) < _SHORTEST_WORD_S * sound.rate_hz:
        return None
    if not np.abs(sound.samples).max() >= _DEAD_MICROPHONE:
        return None
    odds = call_odds(sound)
    if odds > HEARD or (any_word and raised_voice(sound)):
        return True
    sure = odds < NOT_HEARD and stands_out(sound)
    return False if sure and _covered(sounds, t - _NEEDED_BEFORE_S, t + _NEEDED_AFTER_S) else None


def _covered(sounds: Sequence[Sound], start: float, end: float) -> bool:
    overlaps = (min(end, s.t + len(s.samples) / s.rate_hz) - max(start, s.t) for s in sounds)
    return sum(max(0, overlap) for overlap in overlaps) >= end - start - _LONGEST_HOLE_S
