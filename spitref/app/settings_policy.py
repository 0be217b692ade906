"""What a change of settings does to the game and the camera, and the other way round."""

from collections.abc import Mapping, Sequence
from typing import Any

from spitref.app.game_sequence import GameSequence
from spitref.app.live.source_control import SourceControl
from spitref.app.open_game import OpenGame
from spitref.app.settings import Settings, SettingsStore, checked_zones
from spitref.referee.games import GAMES


class SettingsPolicy:
    """Use it from one thread at a time."""

    def __init__(
        self, settings: SettingsStore, sequence: GameSequence, sources: SourceControl
    ) -> None:
        self._settings, self._sequence, self._sources = settings, sequence, sources

    def change(self, changes: Mapping[str, Any]) -> Settings:
        """Check and remember these. Names and rules also apply to the game under way."""
        before, log = self._settings.current, self._sequence.watched
        asked = {"microphone_asked": True} if "microphone" in changes else {}
        now = self._settings.change({**changes, **asked})
        game = log.header.game
        if now.game != before.game and not log.saved:
            self._sequence.begin(now.header())
            self._sources.set_paused(False)
        elif log.open or not log.saved:
            if game in changes.get("players", ()):
                log.amend(players=now.players[game])
            was = GAMES[game].rules(before.rules.get(game, {}))
            rules = GAMES[game].rules(now.rules.get(game, {}))
            log.change_rules({name: v for name, v in rules.items() if v != was[name]})
        if now.microphone != before.microphone and (session := self._sources.session):
            session.use_microphone(now.microphone)
        if "deck" in changes:
            self._sources.reload_deck()
        return now

    def swap_seats(self) -> None:
        """The names change places: in the game under way, or else in the next."""
        log = self._sequence.watched
        names = dict.fromkeys(log.ruling.table.get("players", ()), "")
        names |= log.header.players
        swapped = dict(zip(names, reversed(names.values()), strict=True))
        self.change({"players": {log.header.game: swapped}})

    def move_zones(self, zones: Mapping[str, Sequence[Sequence[float]]]) -> None:
        """Those drawn on a film are not the camera's, so they are not remembered."""
        checked, game = checked_zones(zones), self._sequence.watched.header.game
        session = self._sources.session
        if session is None or session.source.duration_s is None:
            self._settings.change({"zones": {game: checked}})
        if session:
            session.move_zones(game, checked)

    def keep_agreed_rules(self, log: OpenGame, before: Mapping[str, Any]) -> None:
        """A rule that a correction changed in the game on show holds for later games too."""
        agreed = {name: value for name, value in log.rules.items() if before.get(name) != value}
        if agreed and log is self._sequence.shown:
            game = log.header.game
            held = self._settings.current.rules.get(game, {})
            self._settings.change({"rules": {game: held | agreed}})
            if log is not self._sequence.watched:
                self._sequence.watched.change_rules(agreed)
