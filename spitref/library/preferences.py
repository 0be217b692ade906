"""What is remembered between games: settings and deck profiles."""

import json
from dataclasses import dataclass
from typing import Any

from spitref.library.errors import LibraryError
from spitref.library.storage.database import Database

MAX_PROFILE_BYTES = 64 << 20


@dataclass(frozen=True)
class DeckProfile:
    """`version` is its maker's, who alone can read `profile`."""

    name: str
    version: int
    profile: bytes


class Decks:
    def __init__(self, database: Database) -> None:
        self._db = database

    def names(self) -> list[str]:
        return [row["name"] for row in self._db.read("SELECT name FROM decks ORDER BY name")]

    def get(self, name: str) -> DeckProfile | None:
        rows = self._db.read("SELECT name, version, profile FROM decks WHERE name = ?", name)
        return DeckProfile(*rows[0]) if rows else None

    def save(self, name: str, version: int, profile: bytes) -> None:
        if len(profile) > MAX_PROFILE_BYTES:
            raise LibraryError(f"a deck profile may take {MAX_PROFILE_BYTES >> 20} MB at most")
        self._db.write("INSERT OR REPLACE INTO decks VALUES (?, ?, ?)", name, version, profile)

    def delete(self, name: str) -> None:
        self._db.write("DELETE FROM decks WHERE name = ?", name)


class Settings:
    """JSON values by name."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, name: str, default: Any = None) -> Any:
        rows = self._db.read("SELECT value FROM settings WHERE name = ?", name)
        try:
            return json.loads(rows[0]["value"]) if rows else default
        except (TypeError, ValueError):
            return default  # Damaged, and as easily chosen again as mended.

    def set(self, name: str, value: Any) -> None:
        self._db.write("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))
