"""What has happened, numbered, so that a browser that reconnects misses nothing."""

import json
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

_CALLS_KEPT = 1000
"""More than an evening's flags and results."""


class Topic(StrEnum):
    STATE = "state"
    """The snapshot, less the older moves of a long game. Only the newest is kept."""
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


class EventWriter:
    """Writes one reader's notices as JSON.

    Each state repeats the rulings of the whole game, so an event's text is kept for the next.
    """

    def __init__(self) -> None:
        # By `id`. The event is held too, so that no other can be given the same one.
        self._written: dict[int, tuple[object, str]] = {}

    def text(self, event: Event) -> str:
        if event.topic is not Topic.STATE:
            return json.dumps(event.data)
        fields = (
            f"{json.dumps(name)}: {self._events(value) if name == 'events' else json.dumps(value)}"
            for name, value in event.data.items()
        )
        return "{" + ", ".join(fields) + "}"

    def _events(self, events: Sequence[object]) -> str:
        written = [self._written.get(id(event)) or (event, json.dumps(event)) for event in events]
        self._written = {id(pair[0]): pair for pair in written}
        return "[" + ", ".join(text for _, text in written) + "]"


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
        """The notices that follow id `after`, in order; empty if none came in time.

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
