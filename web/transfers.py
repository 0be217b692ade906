"""Files on their way in and out. They pass through the library's disk, never through memory."""

import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from flask import Response, request, send_file
from werkzeug.exceptions import LengthRequired, RequestEntityTooLarge

from spitref.errors import SpitrefError
from spitref.web.context import RequestError, desk

GIB = 2**30
_KEEP_S = 24 * 3600
"""Whatever has lain here so long was left by a crash, or is a dispute that is over."""
_CHUNK_BYTES = 2**20
_LONGEST_NAME = 120


def folder() -> Path:
    return desk().library.path / "transfers"


def receive(limit_bytes: int) -> Path:
    """Save the request's body as a file of its own, whose name owes nothing to the sender."""
    size = request.content_length
    if size is None:
        raise LengthRequired("An upload must state its size.")
    if size == 0:
        raise RequestError("That file is empty.")
    if size > limit_bytes:
        raise RequestEntityTooLarge(f"That file is larger than {limit_bytes // GIB} GiB.")
    request.max_content_length = limit_bytes
    path = _fresh_path()
    # The library keeps a copy of its own before this one goes.
    if 2 * size > shutil.disk_usage(path.parent).free:
        raise RequestError("The computer's disk has no room for that file.")
    try:
        with path.open("xb") as file:
            shutil.copyfileobj(request.stream, file, _CHUNK_BYTES)
    except BaseException as error:
        path.unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise RequestError(f"The upload failed: {error.strerror or error}.") from error
        raise
    return path


def sent_name() -> str:
    """What the sender calls the file; for showing only."""
    return request.args.get("name", "")[:_LONGEST_NAME] or "the upload"


@contextmanager
def named(path: Path) -> Iterator[None]:
    """Have errors speak of a received file by the name that its sender knows."""
    try:
        yield
    except SpitrefError as error:
        message = str(error).replace(str(path), path.name).replace(path.name, sent_name())
        raise RequestError(message) from error


def download(name: str, write: Callable[[Path], object]) -> Response:
    """Send the file that `write` makes, to be saved as `name`; it is removed afterwards."""
    path = _fresh_path().with_suffix(Path(name).suffix)
    try:
        write(path)
        response = send_file(path, as_attachment=True, download_name=name, conditional=False)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    # A response that is passed straight through never calls what was left for its closing.
    response.direct_passthrough = False
    response.call_on_close(lambda: path.unlink(missing_ok=True))
    return response


def _fresh_path() -> Path:
    place = folder().absolute()
    place.mkdir(exist_ok=True)
    for old in place.iterdir():
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _KEEP_S:
                old.unlink()
    return place / secrets.token_hex(8)
