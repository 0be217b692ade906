"""The library's files, any of which another process may remove at any moment."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

DATABASE = "library.sqlite"
RESERVE = "library.reserve"
VIDEOS = "videos"
OBSERVATIONS = "observations"
BACKUPS = "backups"
LATEST_BACKUP = f"{BACKUPS}/latest.sqlite"
JOBS = "jobs"
LOCKS = "live"
SCRATCH = "scratch"


def size_of(path: Path) -> int:
    """In bytes; 0 if it is not there."""
    try:
        return path.stat().st_size
    except OSError:
        return 0


def video_folders(library: Path) -> list[str]:
    """The ids of the games whose video is on the disk, whatever the database says."""
    files = (library / VIDEOS).glob("*/*.mp4")
    return sorted({path.parent.name for path in files if path.stem.isdecimal()})


def remove_old_drafts(library: Path) -> None:
    """Uploads and half-done imports, from where the first release left them."""
    for folder in library.glob(".import-*"):
        shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        for file in list((library / "transfers").iterdir()):
            if re.fullmatch("[0-9a-f]{16}", file.stem):
                file.unlink()
        (library / "transfers").rmdir()


def is_part_of(library: Path, file: Path) -> bool:
    """Whether writing this file would damage the library."""
    root, resolved = library.resolve(), file.resolve()
    first = resolved.relative_to(root).parts[0].lower() if root in resolved.parents else ""
    own = (RESERVE, VIDEOS, OBSERVATIONS, BACKUPS, JOBS, LOCKS, SCRATCH)
    return first in own or first.startswith(DATABASE)
