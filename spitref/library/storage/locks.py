"""Which games are being refereed just now, by this process or any other.

A referee holds a lock on a file. The system drops the lock however the process ends, so a crash
can never leave a game looking live, as a stored process id or heartbeat could. The file is an
empty SQLite database, because SQLite locks alike on Windows, macOS and Linux, and between threads.

`filelock` cannot do this. Its `FileLock` has no shared mode, so two processes that only look would
each take the other for a referee; and its `ReadWriteLock` must be released by the thread that took
it, while a game is started by the camera's thread and ended by a request's.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from spitref.library.errors import GameInUseError, LibraryError
from spitref.library.storage.database import is_busy

_PROBE_S = 0.5
"""Long enough to outwait somebody who is only looking whether the lock is held."""


class GameLocks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._mine: dict[str, sqlite3.Connection] = {}

    def mine(self, game_id: str) -> bool:
        return game_id in self._mine

    def take(self, game_id: str) -> None:
        lock = None
        try:
            self._folder.mkdir(exist_ok=True)
            lock = sqlite3.connect(
                self._path(game_id), timeout=_PROBE_S, isolation_level=None, check_same_thread=False
            )
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except (sqlite3.OperationalError, OSError) as error:
            if lock:
                lock.close()
            if isinstance(error, sqlite3.Error) and is_busy(error):
                raise GameInUseError(f"game {game_id} is being refereed just now") from None
            raise LibraryError(f"{self._folder} cannot be written: {error}") from error
        self._mine[game_id] = lock

    def drop(self, game_id: str, for_good: bool = False) -> None:
        if lock := self._mine.pop(game_id, None):
            lock.close()
        if for_good:
            with suppress(OSError):
                self._path(game_id).unlink()

    def drop_all(self) -> None:
        for game_id in list(self._mine):
            self.drop(game_id)

    def any_held(self) -> bool:
        return any(self.held(path.stem) for path in self._folder.glob("*.lock"))

    def held(self, game_id: str) -> bool:
        if self.mine(game_id):
            return True
        path = self._path(game_id)
        if not path.exists():
            return False
        try:
            with closing(sqlite3.connect(path, timeout=0)) as probe:
                probe.execute("PRAGMA schema_version")
        except sqlite3.DatabaseError as error:
            return is_busy(error)
        return False

    def _path(self, game_id: str) -> Path:
        return self._folder / f"{game_id}.lock"
