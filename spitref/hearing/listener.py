"""Keeps the last few seconds of a game's sound, and listens to it only around a claim."""

from collections import deque
from collections.abc import Sequence

from spitref.hearing.calls import AFTER_S, heard_call
from spitref.media.frames.frame import Sound
from spitref.referee.log import RULE, Entry, Header, in_force, standing

_KEPT_S = 8.0
_SAME_CLAIM_S = 0.3
"""A tracker may move a claim by this much as it learns more."""


class Listener:
    def __init__(self, header: Header) -> None:
        self.follow_rules(header, ())
        self.sounds: deque[Sound] = deque()
        self._answers: dict[float, bool | None] = {}

    def follow_rules(self, header: Header, entries: Sequence[Entry]) -> None:
        """Take up the house rule that holds now, which says what counts as a call."""
        changes = (entry.data for entry in in_force(standing(entries)) if entry.type == RULE)
        rules = {**header.rules, **{change["name"]: change["value"] for change in changes}}
        self._any_word = rules.get("shout") == "any"

    def hear(self, sound: Sound) -> None:
        self.sounds.append(sound)
        while self.sounds[0].t < sound.t - _KEPT_S:
            self.sounds.popleft()

    def called(self, t: float) -> bool | None:
        """Whether the claim at `t` came with a call; None until that would be over."""
        for known_t, answer in self._answers.items():
            if abs(known_t - t) < _SAME_CLAIM_S:
                return answer
        if not self.sounds or self.sounds[-1].t < t + AFTER_S:
            return None
        self._answers[t] = heard_call(self.sounds, t, any_word=self._any_word)
        return self._answers[t]
