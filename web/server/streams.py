"""Responses that stay open. Each holds a thread, so there is a limit to how many."""

import itertools
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack

from flask import Response, current_app, request
from werkzeug.exceptions import ServiceUnavailable

from spitref.web.context import access, caller
from spitref.web.server.visitors import Visitor

MAX_STREAMS = 32
MAX_GUEST_STREAMS = 26
"""Of those, so that guests cannot crowd this computer out."""
_PING_S = 2.0
_ANSWER_S = 5.0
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
    taken = sum(visitor.streams for visitor in access().guests.visitors())
    if not caller().local and taken >= MAX_GUEST_STREAMS:
        raise ServiceUnavailable(f"{taken} guests' screens follow this table already. Close one.")
    if not places.acquire(blocking=False):
        raise ServiceUnavailable(f"{MAX_STREAMS} screens follow this table already. Close one.")
    visitor = caller().visitor
    if visitor and "ping" in request.args:
        chunks = _while_answered(chunks, visitor)
    closing = request.environ.get(CLOSING, threading.Event())
    response = Response(
        itertools.takewhile(lambda _: not closing.is_set(), chunks), mimetype="text/event-stream"
    )
    held = ExitStack()
    held.callback(places.release)
    if visitor:
        held.enter_context(access().guests.streaming(visitor))
    response.call_on_close(held.close)
    return response


def _while_answered(chunks: Iterable[str], visitor: Visitor) -> Iterator[str]:
    """Writes to a phone that has left the Wi-Fi go on succeeding for many minutes.

    So a silent one is sent a `ping`, which any request answers.
    """
    pinged_at = None
    for chunk in chunks:
        yield chunk
        if pinged_at is None or visitor.heard_at >= pinged_at:
            pinged_at = time.monotonic() if visitor.silent_s >= _PING_S else None
            if pinged_at is not None:
                yield "event: ping\ndata: {}\n\n"
        elif time.monotonic() - pinged_at >= _ANSWER_S:
            return
