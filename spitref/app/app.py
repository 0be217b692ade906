"""The referee's app: the one object that the dashboard and the serving commands talk to."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

from spitref.app import settings
from spitref.app.game_sequence import GameSequence, successor
from spitref.app.games.watcher_factory import WatcherFactory
from spitref.app.jobs import Jobs
from spitref.app.live.preview import Picture, Preview
from spitref.app.live.session import Hooks, LiveSession
from spitref.app.live.session_recorder import SessionRecorder
from spitref.app.open_game import OpenGame, Writer
from spitref.app.playback import Playback
from spitref.app.publishing.events import EventBus
from spitref.app.publishing.publisher import SnapshotPublisher
from spitref.app.publishing.snapshot import Snapshot
from spitref.app.setup import coach
from spitref.app.tonight import Tonight
from spitref.library.errors import LibraryError
from spitref.library.library import Library
from spitref.media.frames.buffer import FrameBuffer
from spitref.media.frames.frame import Frame, Sound, Source
from spitref.media.sources.cameras import find_camera
from spitref.media.sources.opening import open_source
from spitref.media.sources.phone import PhoneLink
from spitref.referee.corrections import JUST_AFTER_S, correction
from spitref.referee.games import GAMES, Json
from spitref.referee.log import Entry, Header

if TYPE_CHECKING:
    from spitref.vision.cards.reader import CardReader


def is_phone(source: str) -> bool:
    return source.strip().lower() == "phone"


class App:
    """Every method may be called from any thread; bad input raises a `SpitrefError`.

    There is always a game on the app, with or without a camera. It enters the library with its
    first move, and when it is won the next deal opens another.
    """

    def __init__(self, library: Library, watcher_factory: WatcherFactory | None = None) -> None:
        self.library = library
        self.settings = settings.recalled(library)
        self.bus = EventBus()
        self.phone = PhoneLink()
        self.tonight = Tonight(library)
        self._watcher_factory = watcher_factory or WatcherFactory(library)
        self.jobs = Jobs(library, self._watcher_factory, lambda: self.settings)
        self._lock = threading.RLock()
        self._preview = Preview()
        self._sequence = GameSequence(library, self.settings.header(), on_change=self._changed)
        self._publisher = SnapshotPublisher(library, self._sequence, self.bus)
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

    def snapshot(self) -> Snapshot:
        return self._publisher.snapshot()

    def start(self, source: str | Source) -> None:
        """Referee a source: a camera's number or name, a URL, a file, `phone`, or any object.

        Changing from one camera to another goes on with the same game. A camera given as text
        is remembered.
        """
        with self._lock:
            opened = self._open(source) if isinstance(source, str) else source
            self._stop_source()
            if not self._sequence.watched.open:
                self._sequence.begin(self.settings.header(self._sequence.shown.header.game))
            hooks = Hooks(
                observer=lambda header, recall: self._watcher_factory.watcher(
                    header, recall, self.settings.deck
                ),
                prepare=self.reader,
                wants_video=lambda: self.settings.record_video,
                wants_sound=lambda: self.settings.microphone,
                report=self._publisher.publish,
            )
            live = LiveSession(
                opened,
                self._sequence,
                SessionRecorder(self.library, FrameBuffer()),
                self._preview,
                hooks,
            )
            if isinstance(source, str) and opened.duration_s is None:
                self._remember({"camera": source})
                for game, zones in self.settings.zones.items():
                    live.move_zones(game, zones)
            self._publisher.live = live
            live.start()
            self._publisher.publish()

    def stop(self) -> None:
        """Stop the source. A game that nobody has won is left interrupted, to be continued."""
        with self._lock:
            self._stop_source()
            if self._sequence.watched.saved:
                self._sequence.close()
            self._publisher.publish()

    def pause(self) -> None:
        """Neither referee nor record until `resume`. The log shows a gap."""
        self._set_paused(True)

    def resume(self) -> None:
        self._set_paused(False)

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
        """The names change places: in the game under way, or else in the next."""
        with self._lock:
            header = self._sequence.watched.header
            names = dict.fromkeys(self._sequence.watched.ruling.table.get("players", ()), "")
            names |= header.players
            swapped = dict(zip(names, reversed(names.values()), strict=True))
            self.change_settings({"players": {header.game: swapped}})

    def change_settings(self, changes: Mapping[str, Any]) -> settings.Settings:
        """Check and remember these. Names and rules also apply to the game under way."""
        with self._lock:
            before, log = self.settings, self._sequence.watched
            asked = {"microphone_asked": True} if "microphone" in changes else {}
            self._remember({**changes, **asked})
            game = log.header.game
            if self.settings.game != before.game and not log.saved:
                self.new_game()
            elif log.open or not log.saved:
                if game in changes.get("players", ()):
                    log.amend(players=self.settings.players[game])
                was = GAMES[game].rules(before.rules.get(game, {}))
                rules = GAMES[game].rules(self.settings.rules.get(game, {}))
                log.change_rules({name: v for name, v in rules.items() if v != was[name]})
            if self.settings.microphone != before.microphone and (live := self._publisher.live):
                live.use_microphone(self.settings.microphone)
            if "deck" in changes:
                self._watcher_factory.forget()
                if live := self._publisher.live:
                    live.replace_watcher()
            return self.settings

    def move_zones(self, zones: Mapping[str, Sequence[Sequence[float]]]) -> None:
        """Watch these outlines, in fractions of the picture; with none, find the table afresh."""
        with self._lock:
            checked, game = settings.checked_zones(zones), self._sequence.watched.header.game
            live = self._publisher.live
            if live is None or live.source.duration_s is None:
                self._remember({"zones": {game: checked}})
            if live:
                live.move_zones(game, checked)

    def correct(self, game_id: str, request: Mapping[str, Any]) -> Json:
        """Put a live or saved game right, as `referee.corrections` reads `request`."""
        return self.append(
            game_id, lambda header, log, t: [correction(header, log, request, t + JUST_AFTER_S)]
        )

    def append(self, game_id: str, writer: Writer) -> Json:
        """Add what a person did to a live or saved game, and give its record.

        `writer` runs under the log's lock. If it raises, or the rules refuse, nothing is added.
        """
        with self._lock:
            log = self._sequence.log(game_id)
            before = log.rules
            record = log.write(writer)
            agreed = {name: value for name, value in log.rules.items() if before.get(name) != value}
            if agreed and log is self._sequence.shown:
                game = log.header.game
                self._remember({"rules": {game: self.settings.rules.get(game, {}) | agreed}})
                if log is not self._sequence.watched:
                    self._sequence.watched.change_rules(agreed)
            self._sequence.reconsider()
            self._publisher.publish()
            return record

    def rename_players(self, game_id: str, players: Mapping[str, str]) -> Json:
        """Name the players of a live or saved game, and give its record."""
        with self._lock:
            return self._sequence.log(game_id).amend(players=settings.checked_names(players))

    def record(self, game_id: str) -> Json:
        return self._sequence.log(game_id).ruling.record

    def log(self, game_id: str) -> tuple[Header, list[Entry]]:
        """The raw log, which may hold secrets: never send it to a browser."""
        return self._sequence.log(game_id).read()

    def preview(self, after: int | None = None, timeout_s: float = 0) -> Picture | None:
        """The live picture, once there is a later one than serial number `after`."""
        return self._preview.picture(after, timeout_s)

    def latest_frame(self) -> Frame | None:
        return self._preview.frame

    def advice(self) -> list[coach.Advice]:
        """What the coach makes of the set-up; empty with no picture."""
        frame, now = self._preview.frame, self.snapshot()
        return coach.advise(frame, now.view, now.health.fps) if frame else []

    def reader(self) -> "CardReader":
        """The card reader for the chosen deck. The first call loads it."""
        return self._watcher_factory.reader(self.settings.deck)

    def frames(self, game_id: str, start: float, end: float) -> Iterator[Frame]:
        """Every frame kept of a live or saved game between two times, both included."""
        return self._playback(game_id).frames(start, end)

    def frame(self, game_id: str, t: float) -> Frame:
        """The frame showing at `t`, or the nearest that was kept."""
        if live := self._publisher.live:
            # Once a camera is lost, its last moments are in the buffer but not yet on the disk.
            t = min(t, live.latest_t(game_id))
        return self._playback(game_id).frame(t)

    def sound(self, game_id: str, start: float, end: float) -> Sound | None:
        return self._playback(game_id).sound(start, end)

    def _playback(self, game_id: str) -> Playback:
        live = self._publisher.live
        recent = (
            live and game_id in live.clocks and (live.session_recorder.buffer, live.clocks[game_id])
        )
        return Playback(self.library, game_id, recent or None)

    def _open(self, text: str) -> Source:
        """A mistyped source leaves the old one running, but no device can be opened twice."""
        if is_phone(text) or text == self.settings.camera or find_camera(text):
            self._stop_source()
        if is_phone(text):
            return self.phone.open()
        return open_source(text, paced=True, microphone=self.settings.microphone)

    def _stop_source(self) -> None:
        if live := self._publisher.live:
            live.stop()
            if live.source.duration_s is not None and self._sequence.watched.id in live.clocks:
                self._sequence.close()  # No other source shows the rest of a film's game.
        self._publisher.live = None
        self._preview.show(None)
        self._publisher.publish()

    def _set_paused(self, paused: bool) -> None:
        if live := self._publisher.live:
            live.paused = paused
        self._publisher.publish()

    def _begin(self, header: Header) -> Header:
        with self._lock:
            self._sequence.begin(header)
            self.resume()
        return header

    def _remember(self, changes: Mapping[str, Any]) -> None:
        self.settings = self.settings.changed(changes)
        # A full disk must not stop the evening; the settings hold until it ends.
        with suppress(LibraryError):
            settings.remember(self.library, self.settings)

    def _changed(self, log: OpenGame, calls: Sequence[Json]) -> None:
        if log.saved:
            self.tonight.add(log.id)
        self._publisher.publish(log, calls)
