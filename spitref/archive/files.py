"""Sizes of the library's files, which another process may remove at any moment."""

from pathlib import Path


def size_of(path: Path) -> int:
    """In bytes; 0 if it is not there."""
    try:
        return path.stat().st_size
    except OSError:
        return 0
