"""The games' logs: append-only, and on the disk before anyone is told."""

import json
import threading
from collections.abc import Iterable, Sequence

from spitref.library.errors import DiskFullError, LibraryError
from spitref.library.rows import entry_of
from spitref.library.storage.database import Database
from spitref.referee.log import Draft, Entry


class EntryStore:
    """Reads and appends entries. What a full disk refuses waits in memory for the next try."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._lock = threading.RLock()
        self._waiting: dict[str, list[Entry]] = {}
        self._heads: dict[str, dict[str, int]] = {}
        """For each game that this process referees, the latest `seq` of every move."""
        self.warning: str | None = None

    def entries(self, game_id: str, after: int = 0) -> list[Entry]:
        with self._lock:
            rows = self._db.read(
                "SELECT * FROM entries WHERE game_id = ? AND seq > ? ORDER BY seq", game_id, after
            )
            waiting = [entry for entry in self._waiting.get(game_id, ()) if entry.seq > after]
        return [entry_of(row) for row in rows] + waiting

    def waiting(self) -> dict[str, int]:
        """How many entries of each game are not on the disk."""
        with self._lock:
            return {game_id: len(entries) for game_id, entries in self._waiting.items()}

    def append_live(self, game_id: str, drafts: Iterable[Draft]) -> list[Entry]:
        """Append to a game that this process holds; a failure to write is only a warning."""
        with self._lock:
            if game_id not in self._heads:
                self._heads[game_id] = self._stored_heads(game_id)
            entries = _numbered(drafts, self._heads[game_id])
            if entries:
                self._waiting.setdefault(game_id, []).extend(entries)
            self.flush()
            return entries

    def append(self, game_id: str, drafts: Iterable[Draft]) -> list[Entry]:
        """Append to a game that nobody holds, or fail with nothing changed."""
        with self._lock, self._db.transaction():
            entries = _numbered(drafts, self._stored_heads(game_id))
            self.insert(game_id, entries)
            return entries

    def insert(self, game_id: str, entries: Sequence[Entry]) -> None:
        with self._db.transaction():
            for e in entries:
                self._db.write(
                    "INSERT INTO entries (game_id, seq, move_id, type, t, author, supersedes, data)"
                    " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    *(game_id, e.seq, e.move_id, e.type, e.t, e.author, e.supersedes),
                    json.dumps(dict(e.data)),
                )
            self._db.write("UPDATE games SET summary = NULL WHERE id = ?", game_id)

    def flush(self) -> bool:
        """Try to write what is waiting; whether nothing is left."""
        with self._lock:
            try:
                for game_id in list(self._waiting):
                    self.insert(game_id, self._waiting[game_id])
                    del self._waiting[game_id]
            except LibraryError as error:
                cause = "the disk is full" if isinstance(error, DiskFullError) else error.__cause__
                self.warning = (
                    f"Moves cannot be saved just now ({cause or error}). "
                    "They are kept in memory: free some disk space before you quit"
                )
                return False
            self.warning = None
            return True

    def forget(self, game_id: str) -> None:
        """This process no longer holds the game, so others may append to it."""
        with self._lock:
            self._heads.pop(game_id, None)
            self._waiting.pop(game_id, None)

    def _stored_heads(self, game_id: str) -> dict[str, int]:
        rows = self._db.read(
            "SELECT move_id, max(seq) FROM entries WHERE game_id = ? GROUP BY move_id", game_id
        )
        return {row[0]: row[1] for row in rows}


def _numbered(drafts: Iterable[Draft], heads: dict[str, int]) -> list[Entry]:
    # Through JSON first: what is given back is then exactly what a later read gives, and a
    # draft that cannot be stored fails before any number is used up.
    plain = [(d, json.loads(json.dumps(dict(d.data), default=_plain))) for d in drafts]
    entries = []
    for seq, (draft, data) in enumerate(plain, max(heads.values(), default=0) + 1 if plain else 0):
        entries.append(
            Entry(
                seq=seq,
                supersedes=heads.get(draft.move_id),
                move_id=draft.move_id,
                type=str(draft.type),
                t=float(draft.t),
                author=draft.author,
                data=data,
            )
        )
        heads[draft.move_id] = seq
    return entries


def _plain(value: object) -> object:
    """NumPy's numbers and arrays, which evidence is apt to hold."""
    if to_list := getattr(value, "tolist", None):
        return to_list()
    raise TypeError(f"{type(value).__name__} cannot be stored in a log")
