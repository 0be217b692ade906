"""Responses that stay open. Each holds a thread, so there is a limit to how many."""

import itertools
import threading
from collections.abc import Iterable

from flask import Response, current_app, request
from werkzeug.exceptions import ServiceUnavailable

MAX_STREAMS = 32
CLOSING = "spitref.closing"
"""In the WSGI environment: an event that is set when the request's listener closes."""


def stream_places() -> threading.Semaphore:
    return threading.BoundedSemaphore(MAX_STREAMS)


def event_stream(chunks: Iterable[str]) -> Response:
    """Send `chunks` as server-sent events.

    They must keep coming, if only as comments: a write is the only way to learn that a browser
    has gone, and the only moment at which a closing listener can end the stream.
    """
    places: threading.Semaphore = current_app.extensions["stream_places"]
    if not places.acquire(blocking=False):
        raise ServiceUnavailable(f"{MAX_STREAMS} screens follow this table already. Close one.")
    closing = request.environ.get(CLOSING, threading.Event())
    response = Response(
        itertools.takewhile(lambda _: not closing.is_set(), chunks), mimetype="text/event-stream"
    )
    response.call_on_close(places.release)
    return response
