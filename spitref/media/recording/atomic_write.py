"""Writing a file so that it is there in full or not at all."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

import av

from spitref.atomic_files import draft_beside, publish
from spitref.media.errors import VideoError


@contextmanager
def written_whole(
    path: Path, guard: Callable[[Path], AbstractContextManager[object]] = nullcontext
) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only if all goes well.

    `guard` is entered with the draft's name for as long as that may exist.
    """
    draft = draft_beside(path)
    with guard(draft):
        try:
            yield draft
            publish(draft, path)
        except (OSError, av.FFmpegError) as error:
            raise VideoError(f"{path} cannot be written: {error.strerror}") from error
        finally:
            with suppress(OSError):
                draft.unlink()
