"""Files that take their real name only once they are whole and on the disk."""

import os
import re
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

DRAFT_PATTERN = r"\.spitref-[0-9a-f]{8}\.part"
_ABANDONED_S = 3600
"""A draft that has not grown for this long was left by a process that was killed."""


def draft_beside(path: Path) -> Path:
    """An unused name in the same folder. Drafts that were abandoned there are removed."""
    for old in path.parent.glob(".spitref-*.part"):
        with suppress(OSError):
            untouched_s = time.time() - old.stat().st_mtime
            if re.fullmatch(DRAFT_PATTERN, old.name) and untouched_s > _ABANDONED_S:
                old.unlink()
    return path.parent / f".spitref-{secrets.token_hex(4)}.part"


def publish(draft: Path, path: Path) -> None:
    """After a power cut `path` is what it was before, or all of the draft."""
    with draft.open("r+b") as file:
        sync(file)
    draft.replace(path)


def sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":
        import fcntl

        # There `fsync` reaches only the drive's cache. Network shares refuse to do more.
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
