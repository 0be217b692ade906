"""A little disk space, set aside so that the last moves can be saved when all the rest is full."""

import os
from contextlib import suppress
from pathlib import Path

from spitref.library.storage.files import size_of

_BYTES = 1 << 20
"""Room for a few thousand moves written at once."""


class Reserve:
    def __init__(self, path: Path) -> None:
        self._path = path

    def fill(self) -> None:
        if size_of(self._path) < _BYTES:
            with suppress(OSError):
                self._path.write_bytes(os.urandom(_BYTES))  # Some disks store zeros in no space.

    def spend(self) -> None:
        with suppress(OSError):
            self._path.unlink()
