"""Files on their way in and out. They pass through the library's disk, never through memory."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Response, request, send_file
from werkzeug.exceptions import LengthRequired, RequestEntityTooLarge

from spitref.errors import SpitrefError
from spitref.web.context import RequestError, app

GIB = 2**30
_CHUNK_BYTES = 2**20
_LONGEST_NAME = 120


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
    path = app().library.scratch.path()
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
    path = app().library.scratch.path(Path(name).suffix)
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
