"""Putting a game right, live or saved, and the frames that show what happened."""

import secrets
from collections.abc import Iterable, Iterator
from typing import Any

import cv2
from flask import Blueprint, Response, request

from spitref.media.frames import Frame
from spitref.web.context import RequestError, body, desk

blueprint = Blueprint("corrections", __name__, url_prefix="/api/games/<game_id>")

_MAX_LOOP_S = 10
# A card in a burst shows for under a tenth of a second; a faster camera adds only bulk.
_MIN_STEP_S = 1 / 35
_LOOP_WIDTH_PX = 960
_LOOP_QUALITY = 75


@blueprint.post("/corrections")
def correct(game_id: str) -> dict[str, Any]:
    return dict(desk().correct(game_id, body()))


@blueprint.get("/loop")
def loop(game_id: str) -> Response:
    """A few seconds as JPEGs named by their times, in a form, which browsers can take apart."""
    start, end = (request.args.get(name, type=float) for name in ("start", "end"))
    if start is None or end is None or not 0 <= start <= end <= start + _MAX_LOOP_S < 1e9:
        raise RequestError(f"A loop needs a start and an end, at most {_MAX_LOOP_S} s apart.")
    boundary = secrets.token_hex(16)
    parts = [_part(frame, boundary) for frame in _thinned(desk().frames(game_id, start, end))]
    if not parts:
        return Response(status=204)
    parts.append(f"--{boundary}--\r\n".encode())
    return Response(parts, content_type=f"multipart/form-data; boundary={boundary}")


def _thinned(frames: Iterable[Frame]) -> Iterator[Frame]:
    due = 0.0
    for frame in frames:
        if frame.t >= due:
            due = frame.t + _MIN_STEP_S
            yield frame


def _part(frame: Frame, boundary: str) -> bytes:
    small = frame.thumbnail(min(_LOOP_WIDTH_PX, frame.size_wh[0]))
    _, jpeg = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, _LOOP_QUALITY))
    head = (
        f'--{boundary}\r\nContent-Disposition: form-data; name="{frame.t:.3f}"; '
        f'filename="{frame.number}.jpg"\r\nContent-Type: image/jpeg\r\n\r\n'
    )
    return head.encode() + jpeg.tobytes() + b"\r\n"
