"""Writing a file so that it is there in full or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av

from spitref.media.errors import VideoError


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only if all goes well."""
    draft = path.parent / f".{secrets.token_hex(4)}.part"
    try:
        yield draft
        draft.replace(path)
    except (OSError, av.FFmpegError) as error:
        raise VideoError(f"{path} cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
