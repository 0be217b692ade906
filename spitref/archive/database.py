"""The SQLite file: its layout, its format version, and transactions on it."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from spitref.archive.errors import LibraryError

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"Spit", "big")
_BUSY_S = 10.0
"""How long to wait for another process; its transactions take milliseconds."""

_SCHEMA = """
CREATE TABLE games (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    header TEXT NOT NULL,
    started TEXT NOT NULL,
    title TEXT NOT NULL,
    starred INTEGER NOT NULL DEFAULT 0,
    finished INTEGER NOT NULL DEFAULT 0,
    deleted TEXT,
    search TEXT NOT NULL,
    summary TEXT
);
CREATE INDEX games_by_date ON games (started);
CREATE TABLE entries (
    game_id TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    move_id TEXT NOT NULL,
    type TEXT NOT NULL,
    t REAL NOT NULL,
    frame INTEGER,
    author TEXT NOT NULL,
    supersedes INTEGER,
    data TEXT NOT NULL,
    PRIMARY KEY (game_id, seq)
) WITHOUT ROWID;
CREATE TABLE seats (
    game_id TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    seat TEXT NOT NULL,
    name TEXT NOT NULL,
    person TEXT NOT NULL,
    won INTEGER NOT NULL,
    rounds_won INTEGER NOT NULL,
    plays INTEGER NOT NULL,
    fouls INTEGER NOT NULL,
    slaps_won INTEGER NOT NULL,
    PRIMARY KEY (game_id, seat)
) WITHOUT ROWID;
CREATE TABLE segments (
    game_id TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    start_t REAL NOT NULL,
    duration_s REAL,
    bytes INTEGER,
    PRIMARY KEY (game_id, number)
) WITHOUT ROWID;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE decks (name TEXT PRIMARY KEY, version INTEGER NOT NULL, profile BLOB NOT NULL)
"""


class Database:
    """One connection, shared by the threads of a process. Other processes have their own."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                path, timeout=_BUSY_S, isolation_level=None, check_same_thread=False
            )
            self._db.row_factory = sqlite3.Row
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def read(self, sql: str, *values: object) -> Sequence[sqlite3.Row]:
        with self._lock, self._explained():
            return self._db.execute(sql, values).fetchall()

    def write(self, sql: str, *values: object) -> int:
        """Run one statement; gives the number of rows it changed."""
        with self.transaction():
            return self._db.execute(sql, values).rowcount

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on the disk when it ends. An inner one joins the outer."""
        with self._lock, self._explained():
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.commit()
            except BaseException:
                self._db.rollback()
                raise

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _prepare(self) -> None:
        fresh = self._is_fresh()
        self._use_wal()
        self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute("PRAGMA foreign_keys = ON")
        if fresh:
            with self.transaction():
                if self._is_fresh():
                    for statement in _SCHEMA.split(";"):
                        self._db.execute(statement)
                    self._db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    self._db.execute(f"PRAGMA user_version = {FORMAT}")

    def _is_fresh(self) -> bool:
        application, version, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION_ID:
            raise LibraryError(f"{self._path} is a database of some other program")
        if version > FORMAT:
            raise LibraryError(
                f"{self._path} has format {version}, newer than this spitref knows ({FORMAT}): "
                "update spitref"
            )
        return not tables

    def _use_wal(self) -> None:
        # SQLite does not wait by itself when two processes switch a new file to WAL at once.
        deadline = time.monotonic() + _BUSY_S
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if not is_busy(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except sqlite3.DatabaseError as error:
            raise LibraryError(f"the library {self._path} cannot be used: {error}") from error
        except OSError as error:
            raise LibraryError(
                f"the library in {self._path.parent} cannot be used: {error.strerror}"
            ) from error


def is_busy(error: sqlite3.Error) -> bool:
    return error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
