"""What the camera saw in each game, as chunks that only their writer can read.

A game's chunks are one file, `observations/GAME.bin`, each after its length. They are kept out of
the database so that it stays small enough to back up after every game.
"""

import io
import os
import struct
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from spitref.atomic_files import sync
from spitref.library.errors import LibraryError
from spitref.library.storage.files import size_of

MAX_BYTES = 256 << 20
"""Of one game. They are read into memory at once."""
MAX_CHUNKS = 100_000
_LENGTH = struct.Struct(">I")


class Observations:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()

    def add(self, game_id: str, chunks: Iterable[bytes]) -> None:
        """They are on the disk when it returns. An empty chunk is not kept."""
        added = [pack([chunk]) for chunk in chunks if chunk]
        if not added:
            return
        try:
            self._folder.mkdir(exist_ok=True)
            with self._lock, self._path(game_id).open("a+b") as file:
                spans = list(_spans(file))
                end = sum(spans[-1]) if spans else 0
                if end + sum(map(len, added)) > MAX_BYTES or len(spans) + len(added) > MAX_CHUNKS:
                    raise LibraryError(f"game {game_id} has as many observations as a game may")
                file.truncate(end)  # A crash or a full disk may have left half a chunk.
                file.writelines(added)
                sync(file)
        except OSError as error:
            raise LibraryError(f"observations cannot be saved: {error.strerror}") from error

    def read(self, game_id: str) -> list[bytes]:
        try:
            return unpack(self._path(game_id).read_bytes())
        except FileNotFoundError:
            return []
        except OSError as error:
            raise LibraryError(f"{error.filename} cannot be read: {error.strerror}") from error

    def remove(self, game_id: str) -> bool:
        """Whether they are gone."""
        try:
            self._path(game_id).unlink(missing_ok=True)
        except OSError:
            return False
        return True

    def total_bytes(self) -> int:
        return sum(size_of(path) for path in self._folder.glob("*.bin"))

    def _path(self, game_id: str) -> Path:
        return self._folder / f"{game_id}.bin"


def pack(chunks: Iterable[bytes]) -> bytes:
    return b"".join(_LENGTH.pack(len(chunk)) + chunk for chunk in chunks)


def unpack(packed: bytes) -> list[bytes]:
    """The chunks that are whole, up to `MAX_CHUNKS`."""
    return [packed[start : start + size] for start, size in _spans(io.BytesIO(packed))]


def _spans(file: BinaryIO) -> Iterator[tuple[int, int]]:
    """The start and size of each whole chunk."""
    end, start = file.seek(0, os.SEEK_END), _LENGTH.size
    for _ in range(MAX_CHUNKS):
        if start > end:
            return
        file.seek(start - _LENGTH.size)
        (size,) = _LENGTH.unpack(file.read(_LENGTH.size))
        if not size or start + size > end:
            return
        yield start, size
        start += size + _LENGTH.size
