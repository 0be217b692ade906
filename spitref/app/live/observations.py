"""Stores what a tracker was told with its game, so that it can be told again with no video."""

import logging
from collections import deque
from collections.abc import Iterable

import numpy as np

from spitref.app.open_game import OpenGame
from spitref.tracking.storage import pack
from spitref.vision.observations import Look, Observation, TableFound, TableLost

CHUNK_S = 5.0
"""The most that a crash loses."""
MOST_WAITING = 36
"""Chunks held for a game that is not in the library yet: three minutes of movement."""
STILL_AFTER_S = 5.0
"""Trackers have settled every ruling when nothing has changed for this long."""
_BEFORE_CHANGE = 15
"""Looks of a still table that are kept before it changes: they show what lay there until then."""

_log = logging.getLogger(__name__)


class ObservationRecorder:
    """For one game. It never raises: refereeing matters more than what is kept of it."""

    def __init__(self, log: OpenGame) -> None:
        self._log = log
        self._in_play = self._failed = False
        self._unpacked: list[Observation] = []
        self._waiting: list[bytes] = []
        self._changed: Look | None = None
        """The last look that differed from the one before it."""
        self._still: deque[Look] = deque(maxlen=_BEFORE_CHANGE)

    def add(self, observations: Iterable[Observation]) -> None:
        """Call it after the moves that came of them have been logged."""
        if self._in_play and not self._log.open:
            self.flush()
        self._in_play = self._log.saved and self._log.open
        for each in observations:
            if isinstance(each, TableFound) and not self._in_play:
                self._unpacked, self._waiting = [], []
                self._still.clear()
            self._take(each)
            due = self._unpacked and each.t - self._unpacked[0].t >= CHUNK_S
            if due or isinstance(each, TableFound | TableLost):
                self.flush()

    def flush(self) -> None:
        observations, self._unpacked = self._unpacked, []
        try:
            if observations:
                self._waiting.append(pack(observations))
            if len(self._waiting) > MOST_WAITING:
                del self._waiting[1]  # The first says where the table is.
            while (
                self._in_play and self._waiting and self._log.store_observations(self._waiting[0])
            ):
                del self._waiting[0]
        except Exception:
            if not self._failed:
                _log.exception("Observations of game %s could not be stored", self._log.id)
            self._failed = True

    def _take(self, each: Observation) -> None:
        if isinstance(each, Look) and self._changed and _alike(each, self._changed):
            long_still = each.t - self._changed.t > STILL_AFTER_S
            (self._still if long_still else self._unpacked).append(each)
            return
        self._unpacked += [*self._still, each]
        self._still.clear()
        self._changed = each if isinstance(each, Look) else None


def _alike(one: Look, other: Look) -> bool:
    return (
        one.detections == other.detections
        and one.palms == other.palms
        and (
            one.occlusion is other.occlusion
            or np.array_equal(one.occlusion.cells, other.occlusion.cells)
        )
    )
