"""What has happened, numbered, so that a browser that reconnects misses nothing."""

import threading
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

_CALLS_KEPT = 1000
"""More than an evening's flags and results."""


class Topic(StrEnum):
    STATE = "state"
    """The snapshot. Only the newest is kept."""
    VIEW = "view"
    """The quickly changing part of the snapshot: `t`, `frame` and `view`. Only the newest."""
    CALL = "call"
    """A flag or result as the record has it, plus `game_id`, when first announced."""


@dataclass(frozen=True)
class Event:
    id: int
    topic: Topic
    data: Mapping[str, Any]
    """Plain JSON values, shared by all readers: never write to it."""


class EventBus:
    """Any number of threads may read; a slow reader holds nobody up."""

    def __init__(self) -> None:
        # Counting from the clock keeps ids rising across a restart of the server.
        self._last_id = time.time_ns() // 1000
        self._calls: deque[Event] = deque(maxlen=_CALLS_KEPT)
        self._newest: dict[Topic, Event] = {}
        self._changed = threading.Condition()
        self.closed = False

    def publish(self, topic: Topic, data: Mapping[str, Any]) -> None:
        with self._changed:
            self._last_id += 1
            event = Event(self._last_id, topic, data)
            if topic is Topic.CALL:
                self._calls.append(event)
            else:
                self._newest[topic] = event
            self._changed.notify_all()

    def read(self, after: int | None, timeout_s: float) -> list[Event]:
        """The events that follow id `after`, in order; empty if none came in time.

        A new reader passes None and gets the present state, without the calls already made.
        """
        with self._changed:
            if after is None or after > self._last_id:
                return sorted(self._newest.values(), key=lambda event: event.id)
            self._changed.wait_for(lambda: self._last_id > after or self.closed, timeout_s)
            missed = (n for n in (*self._calls, *self._newest.values()) if n.id > after)
            return sorted(missed, key=lambda event: event.id)

    def close(self) -> None:
        """Wake every reader; they should stop once they see `closed`."""
        with self._changed:
            self.closed = True
            self._changed.notify_all()
