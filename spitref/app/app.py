"""The application: the one object that the dashboard and the serving commands talk to."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Self

from spitref.app.game_sequence import GameSequence, successor
from spitref.app.games.watcher_factory import WatcherFactory
from spitref.app.jobs.queue import Jobs
from spitref.app.live.preview import Picture
from spitref.app.live.source_control import SourceControl
from spitref.app.open_game import OpenGame, Writer
from spitref.app.playback import Playback
from spitref.app.publishing.events import EventBus
from spitref.app.publishing.publisher import SnapshotPublisher
from spitref.app.publishing.snapshot import Snapshot
from spitref.app.settings import Settings, SettingsStore, checked_names
from spitref.app.settings_policy import SettingsPolicy
from spitref.app.setup import coach
from spitref.app.tonight import Tonight
from spitref.library.library import Library
from spitref.media.frames.frame import Frame, Source
from spitref.referee.corrections import JUST_AFTER_S, correction
from spitref.referee.games import Json
from spitref.referee.log import Draft, Entry, Header
from spitref.referee.outcomes import ask_first, outcome

if TYPE_CHECKING:
    from spitref.vision.cards.reader import CardReader


class App:
    """Joins the parts, and lets one change happen at a time.

    Every method may be called from any thread; bad input raises a `SpitrefError`. There is always
    a game on the table, with or without a camera. It enters the library with its first move, and
    when it is won the next deal opens another.
    """

    def __init__(self, library: Library, watcher_factory: WatcherFactory | None = None) -> None:
        self.library, self.bus, self.tonight = library, EventBus(), Tonight(library)
        self._lock = threading.RLock()
        self._settings = SettingsStore(library)
        self._watcher_factory = watcher_factory or WatcherFactory(library)
        self._sequence = GameSequence(library, self.settings.header(), on_change=self._changed)
        self._publisher = SnapshotPublisher(
            library, self._sequence, lambda: self._sources.session, self.bus
        )
        self._sources: SourceControl = SourceControl(
            library, self._sequence, self._settings, self._watcher_factory, self._publisher.publish
        )
        self._policy = SettingsPolicy(self._settings, self._sequence, self._sources)
        self.phone = self._sources.phone
        self.jobs = Jobs(library, self._watcher_factory, lambda: self.settings)
        self._publisher.publish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop everything. The library is the caller's to close."""
        self.stop()
        self.jobs.close()
        self.bus.close()

    @property
    def settings(self) -> Settings:
        return self._settings.current

    def snapshot(self) -> Snapshot:
        return self._publisher.snapshot()

    def start(self, source: str | Source) -> None:
        """Referee a source: a camera's number or name, a URL, a file, `phone`, or any object.

        Changing from one camera to another goes on with the same game. A camera given as text
        is remembered.
        """
        with self._lock:
            opened = self._sources.open(source) if isinstance(source, str) else source
            self._sources.stop()
            if not self._sequence.watched.open:
                self._sequence.begin(self.settings.header(self._sequence.shown.header.game))
            self._sources.start(opened, source if isinstance(source, str) else None)

    def stop(self) -> None:
        """Stop the source. A game that nobody has won is left interrupted, to be continued."""
        with self._lock:
            self._sources.stop()
            if self._sequence.watched.saved:
                self._sequence.close()
            self._publisher.publish()

    def pause(self) -> None:
        """Neither referee nor record until `resume`. The log shows a gap."""
        self._sources.set_paused(True)

    def resume(self) -> None:
        self._sources.set_paused(False)

    def new_game(
        self,
        game: str | None = None,
        players: Mapping[str, str] | None = None,
        rules: Mapping[str, Any] | None = None,
        setup: Mapping[str, Any] | None = None,
    ) -> Header:
        """Leave this game and wait for another. What is not given comes from the settings."""
        return self._begin(self.settings.header(game, players, rules, setup))

    def rematch(self) -> Header:
        """A new game with this one's players, rules and set-up."""
        return self._begin(successor(self._sequence.shown, keep_setup=True))

    def continue_game(self, game_id: str) -> None:
        """Take up a saved game where it stopped, with the source that runs now or is next."""
        with self._lock:
            self._sequence.resume(game_id)
            self.resume()

    def swap_seats(self) -> None:
        with self._lock:
            self._policy.swap_seats()

    def change_settings(self, changes: Mapping[str, Any]) -> Settings:
        with self._lock:
            return self._policy.change(changes)

    def move_zones(self, zones: Mapping[str, Sequence[Sequence[float]]]) -> None:
        """Watch these outlines, in fractions of the picture; with none, find the table afresh."""
        with self._lock:
            self._policy.move_zones(zones)

    def correct(self, game_id: str, request: Mapping[str, Any]) -> Json:
        """Put a live or saved game right, as `referee.corrections` reads `request`.

        Gives the record, with the correction's `outcome`.
        """
        told: Json = {}

        def write(header: Header, log: Sequence[Entry], t: float) -> list[Draft]:
            draft = correction(header, log, request, t + JUST_AFTER_S)
            ask_first(header, log, [draft], request.get("confirm"))
            told["outcome"] = asdict(outcome(header, log, draft))
            return [draft]

        return self.append(game_id, write) | told

    def append(self, game_id: str, writer: Writer) -> Json:
        """Add what a person did to a live or saved game, and give its record.

        `writer` runs under the log's lock. If it raises, or the rules refuse, nothing is added.
        """
        with self._lock:
            log = self._sequence.log(game_id)
            rules = log.rules
            record = log.write(writer)
            self._policy.keep_agreed_rules(log, rules)
            self._sequence.reconsider()
            self._publisher.publish()
            return record

    def rename_players(self, game_id: str, players: Mapping[str, str]) -> Json:
        """Name the players of a live or saved game, and give its record."""
        with self._lock:
            return self._sequence.log(game_id).amend(players=checked_names(players))

    def record(self, game_id: str) -> Json:
        return self._sequence.log(game_id).ruling.record

    def log(self, game_id: str) -> tuple[Header, list[Entry]]:
        """The raw log, which may hold secrets: never send it to a browser."""
        return self._sequence.log(game_id).read()

    def playback(self, game_id: str) -> Playback:
        """The frames and sound of a live or saved game."""
        return Playback(self.library, game_id, self._sources.session)

    def preview(self, after: int | None = None, timeout_s: float = 0) -> Picture | None:
        """The live picture, once there is a later one than serial number `after`."""
        return self._sources.preview.picture(after, timeout_s)

    def latest_frame(self) -> Frame | None:
        return self._sources.preview.frame

    def advice(self) -> list[coach.Advice]:
        """What the coach makes of the set-up; empty with no picture."""
        frame, now = self.latest_frame(), self.snapshot()
        return coach.advise(frame, now.view, now.health.fps) if frame else []

    def reader(self) -> "CardReader":
        """The card reader for the chosen deck. The first call loads it."""
        return self._watcher_factory.reader(self.settings.deck)

    def _begin(self, header: Header) -> Header:
        with self._lock:
            self._sequence.begin(header)
            self.resume()
        return header

    def _changed(self, log: OpenGame, calls: Sequence[Json]) -> None:
        if log.saved:
            self.tonight.add(log.id)
        self._publisher.publish(log, calls)
