"""Makes the app's snapshots, and tells the feed whenever one differs from the last."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from spitref.app.game_sequence import GameSequence
from spitref.app.games.watcher import View
from spitref.app.live.session import LiveSession
from spitref.app.open_game import OpenGame
from spitref.app.publishing.events import EventBus, Topic
from spitref.app.publishing.snapshot import Health, Phase, Snapshot, Trouble
from spitref.library.library import Library
from spitref.referee.games import GAMES, Json
from spitref.referee.log import GAP, VERDICT

_RECENT_EVENTS = 400
"""Several rounds. A state is sent after every move, so it must not grow with the game."""
_SIFTED_AT_ONCE = 100


class SnapshotPublisher:
    """Takes no lock but its own, so it may be called while any other is held."""

    def __init__(
        self,
        library: Library,
        sequence: GameSequence,
        session: Callable[[], LiveSession | None],
        bus: EventBus,
    ) -> None:
        self._library, self._sequence, self._session, self._bus = library, sequence, session, bus
        self._lock = threading.Lock()
        self._last: Snapshot | None = None
        self._old: list[Json] = []
        self._sifted: list[Json] = []

    def snapshot(self) -> Snapshot:
        log, live = self._sequence.shown, self._session()
        ruling = log.ruling
        health = live.health() if live else Health()
        if unsaved := self._library.warning:
            health = replace(health, troubles={**health.troubles, Trouble.NOT_SAVED: unsaved})
        return Snapshot(
            header=ruling.header,
            record=ruling.record,
            table=ruling.table,
            phase=_phase(log, live),
            camera=live.camera() if live else None,
            view=live.view if live else View(),
            health=health,
            t=log.now(),
            frame=live.frame_number if live else None,
            can_undo=ruling.can_undo,
        )

    def publish(self, log: OpenGame | None = None, calls: Sequence[Json] = ()) -> None:
        """Say what has changed, and then the `calls` just made in `log`."""
        with self._lock:
            last, now = self._last, self.snapshot()
            self._last = now
            if last is None or last.record is not now.record or _gist(last) != _gist(now):
                self._bus.publish(Topic.STATE, now.as_json() | {"events": self._abridged(now)})
            elif last.view != now.view or int(last.t) != int(now.t):
                self._bus.publish(Topic.VIEW, now.view_json())
            if log is self._sequence.shown:
                for call in calls:
                    self._bus.publish(Topic.CALL, call | {"game_id": log.id})

    def _abridged(self, snapshot: Snapshot) -> list[Json]:
        """The recent events; of the older ones, the rulings and the moves that were flagged."""
        events: list[Json] = snapshot.record["events"]
        if (rulings := GAMES[snapshot.header.game].rulings) is None:
            return events
        cut = max(len(events) - _RECENT_EVENTS, 0) // _SIFTED_AT_ONCE * _SIFTED_AT_ONCE
        # Events that have not changed are the same objects, so this comparison is quick.
        if (old := events[:cut]) != self._old:
            kept = {*rulings, GAP, VERDICT}
            flagged = {event.get("move") for event in events if event["type"] == "flag"}
            self._sifted = [e for e in old if e["type"] in kept or e["id"] in flagged]
        self._old = old
        return self._sifted + events[cut:]


def _gist(snapshot: Snapshot) -> tuple[object, ...]:
    """Leaves out the figures that change with every frame."""
    health = snapshot.health
    return (snapshot.phase, snapshot.camera, health.troubles, health.shed, health.idle)


def _phase(log: OpenGame, live: LiveSession | None) -> Phase:
    filming = live is not None and live.running
    if live and filming and live.paused:
        return Phase.PAUSED
    if log.ruling.over:
        return Phase.FINISHED
    if log.saved:
        return Phase.PLAYING if log.open else Phase.STOPPED
    return Phase.WAITING if filming else Phase.IDLE
