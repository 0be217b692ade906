"""Runs a game's watcher over frames and sound."""

from collections import deque
from collections.abc import Iterable
from functools import cache
from typing import Self

from spitref.app.games.registry import WATCHERS
from spitref.evaluation.runs import Run
from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.referee.log import Header
from spitref.vision.cards.reader import CardReader
from spitref.vision.observations import Observation

_RECALL_S = 3.0
"""The least that a watcher is promised."""

_reader = cache(CardReader)


class Watching(Run):
    """`Watching(header).watch(source).score(truth)`."""

    def __init__(self, header: Header) -> None:
        super().__init__(header)
        self.observations: list[Observation] = []
        self._frames: deque[Frame] = deque()
        self.watcher = WATCHERS[header.game](header, _reader(), self._recall)

    def see(self, seen: Frame | Sound | Gap) -> None:
        if isinstance(seen, Frame):
            self._frames.append(seen)
            while self._frames[0].t < seen.t - _RECALL_S:
                self._frames.popleft()
        self.log(self.watcher.watch(seen), seen.t)
        self.observations += self.watcher.take_observations()

    def watch(self, source: Iterable[Frame | Sound | Gap]) -> Self:
        for seen in source:
            self.see(seen)
        self.log(self.watcher.finish())
        self.observations += self.watcher.take_observations()
        return self

    def _recall(self, start_t: float, end_t: float) -> list[Frame]:
        return [frame for frame in self._frames if start_t <= frame.t <= end_t]
