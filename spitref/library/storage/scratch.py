"""Work in progress, which must not outlive the process that does it.

Each process has a folder `scratch/NAME`, and holds a lock of that name. However it ends, the lock
drops, and the next spitref to look clears away the folder and whatever the notes in it name.
"""

import os
import re
import secrets
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from spitref.atomic_files import DRAFT_PATTERN
from spitref.library.errors import LibraryError
from spitref.library.storage.locks import GameLocks

_NAME = r"scratch\.[0-9a-f]{16}"
"""With a dot, which no game's id has: the locks share a folder."""
_GAME, _DRAFT = ".game", ".draft"


class Scratch:
    def __init__(self, folder: Path, holds: GameLocks, abandon: Callable[[str], None]) -> None:
        """`abandon` is given the id of each game that a dead process had not completed."""
        self._folder, self._locks, self._abandon = folder.absolute(), holds, abandon
        self._name = f"scratch.{secrets.token_hex(8)}"
        self._lock = threading.RLock()

    def path(self, suffix: str = "") -> Path:
        """An unused name for a file or folder."""
        own = self._folder / self._name
        with self._lock:
            if not self._locks.mine(self._name):
                self._locks.take(self._name)
            try:
                own.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise LibraryError(f"{self._folder} cannot be written: {error.strerror}") from error
        return own / f"{secrets.token_hex(8)}{suffix}"

    @contextmanager
    def folder(self) -> Iterator[Path]:
        path = self.path()
        path.mkdir()
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)

    @contextmanager
    def incomplete_game(self, game_id: str) -> Iterator[None]:
        """If the process dies within this, what it had saved of the game is removed."""
        with self._note(_GAME, game_id):
            yield

    @contextmanager
    def outside_draft(self, draft: Path) -> Iterator[None]:
        """If the process dies within this, the draft is removed."""
        with self._note(_DRAFT, draft.absolute()):
            yield

    def sweep(self) -> None:
        """Clear up after every process that is gone."""
        with self._lock:
            for folder in self._folder.glob("scratch.*"):
                if re.fullmatch(_NAME, folder.name) and not self._locks.held(folder.name):
                    with suppress(LibraryError, OSError):
                        self._clear(folder)

    def close(self) -> None:
        with self._lock:
            if self._locks.mine(self._name):
                shutil.rmtree(self._folder / self._name, ignore_errors=True)
                self._locks.drop(self._name, for_good=True)

    @contextmanager
    def _note(self, kind: str, about: str | Path) -> Iterator[None]:
        note = None
        # A library that is full or read-only can still be exported from.
        with suppress(LibraryError, OSError):
            note = self.path(kind)
            note.write_bytes(os.fsencode(about))
        try:
            yield
        finally:
            if note:
                with suppress(OSError):
                    note.unlink()

    def _clear(self, folder: Path) -> None:
        for note in folder.glob(f"*{_GAME}"):
            self._abandon(os.fsdecode(note.read_bytes()))
        for note in folder.glob(f"*{_DRAFT}"):
            draft = Path(os.fsdecode(note.read_bytes()))
            if re.fullmatch(DRAFT_PATTERN, draft.name):
                with suppress(OSError, ValueError):
                    draft.unlink()
        shutil.rmtree(folder)
        self._locks.drop(folder.name, for_good=True)
