"""Refereeing a saved game again: what the new version keeps of it, and which of them counts."""

from collections.abc import Sequence

from spitref.app.open_game import OpenGame
from spitref.errors import SpitrefError
from spitref.library.catalogue import Status
from spitref.library.library import Library
from spitref.referee.centre.timeline import COUNTS
from spitref.referee.corrections import undoable
from spitref.referee.log import RESULT, RULE, Author, Draft, Entry, in_force, standing

_KEPT = (COUNTS, RULE, RESULT)
"""What the players said and no camera can see. Their other corrections are of the old moves."""


class NewVersion:
    def __init__(self, library: Library, game_id: str) -> None:
        self._library, self._original = library, library.versions.original(game_id)
        self._game_id = game_id
        entries = library.entries(game_id)
        self._due = [
            Draft(move_id=f"kept-{entry.seq}", type=entry.type, t=entry.t, data=entry.data)
            for entry in in_force(standing(entries))
            if entry.author is Author.PERSON and entry.type in _KEPT
        ]
        self._games: list[OpenGame] = []
        self._warnings: list[str] = []

    def attend(self, log: OpenGame, t: float) -> None:
        """Say each thing when the video reaches it, as the players did."""
        if log.saved and log not in self._games:
            self._games.append(log)
            self._library.versions.add(log.id, self._original)
        while self._games and self._due and self._due[0].t <= t:
            draft = self._due.pop(0)
            try:
                _say(self._games[0], draft)
            except SpitrefError as error:
                self._warnings.append(f"what was set at {draft.t:.0f} s no longer fits: {error}")

    def settle(self, new_id: str) -> list[str]:
        """Make the new version count, unless that would lose something. Gives what to tell."""
        counting = self._library.versions.of(new_id)[0]
        if counting != new_id and (reason := self._reason_to_keep(counting, new_id)):
            return [*self._warnings, f"the earlier version still counts, since {reason}"]
        self._library.versions.choose(new_id)
        return self._warnings

    def _reason_to_keep(self, old_id: str, new_id: str) -> str | None:
        old, new = self._library.game(old_id), self._library.game(new_id)
        if old.status is Status.DAMAGED:
            return None
        if old.status is not Status.FINISHED:
            return "it is not over"
        if self._loses_corrections(old_id, self._library.entries(old_id)):
            return "it has corrections that this one lacks"
        if old.summary.winner and not new.summary.winner:
            return "this one has no winner"
        return None

    def _loses_corrections(self, old_id: str, entries: Sequence[Entry]) -> bool:
        kept = _KEPT if old_id == self._game_id and not self._warnings else ()
        return any(entry.type not in kept for entry in undoable(entries))


def _say(log: OpenGame, draft: Draft) -> None:
    log.write(lambda *_: [draft])
