"""Runs a game's tracker over observations, with no pixels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol, Self

from spitref.evaluation.runs import Run
from spitref.referee.log import Draft, Entry, Header
from spitref.tracking.speed.tracker import SpeedTracker
from spitref.tracking.spit.tracker import SpitTracker
from spitref.vision.observations import Observation, TableLost


class Tracker(Protocol):
    def observe(self, observation: Observation) -> list[Draft]:
        """New, revised and retracted moves. A table found or lost settles whatever was waiting."""

    def corrected(self, header: Header, entries: Sequence[Entry]) -> None:
        """A person changed the log or the rules."""


TRACKERS: Mapping[str, Callable[[Header], Tracker]] = {
    "spit": SpitTracker,
    "speed": SpeedTracker,
}


class Tracking(Run):
    """`Tracking(header).see(observations).end().score(truth)`."""

    def __init__(self, header: Header, tracker: Tracker | None = None) -> None:
        super().__init__(header)
        self.tracker = tracker or TRACKERS[header.game](header)
        self._now = 0.0

    def see(self, observations: Iterable[Observation]) -> Self:
        for observation in observations:
            self._now = observation.t
            self.log(self.tracker.observe(observation), observation.t)
        return self

    def end(self) -> Self:
        return self.see([TableLost(self._now)])
