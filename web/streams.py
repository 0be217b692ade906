"""Responses that stay open. Each holds a thread, so there is a limit to how many."""

import threading
from collections.abc import Iterable, Iterator

from flask import Response, current_app
from werkzeug.exceptions import ServiceUnavailable

MAX_STREAMS = 32


class Streams:
    """Counts the open streams, and ends them when the server stops."""

    def __init__(self) -> None:
        self._places = threading.BoundedSemaphore(MAX_STREAMS)
        self._stopping = threading.Event()

    def respond(self, chunks: Iterable[str]) -> Response:
        """Send `chunks` as server-sent events. They must keep coming, if only as comments:
        a write is the only way to learn that a browser has gone."""
        if not self._places.acquire(blocking=False):
            raise ServiceUnavailable(f"{MAX_STREAMS} screens follow this table already. Close one.")
        response = Response(self._until_stopped(chunks), mimetype="text/event-stream")
        response.call_on_close(self._places.release)
        return response

    def stop(self) -> None:
        self._stopping.set()

    def _until_stopped(self, chunks: Iterable[str]) -> Iterator[str]:
        for chunk in chunks:
            if self._stopping.is_set():
                return
            yield chunk


def streams() -> Streams:
    found: Streams = current_app.extensions["streams"]
    return found
