"""The phone as the camera: its link, its page, and the route that its frames come in by."""

import threading
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from flask import Blueprint, Flask, Response, current_app, render_template, request
from werkzeug.exceptions import Conflict, RequestEntityTooLarge

from spitref.media.phone import PhoneBusyError, Sender
from spitref.media.phone_packets import MAX_BATCH_BYTES, OversizedPacketError
from spitref.web import network
from spitref.web.certificate import certificate_for
from spitref.web.context import RequestError, desk, server
from spitref.web.server import LOOPBACK, ListenError

blueprint = Blueprint("phone", __name__)

_MAX_ID = 64
_inviting = threading.Lock()


def invite(app: Flask) -> str:
    """Serve the phone's page over HTTPS, if that is not done yet, and give its link."""
    return _links(app)[0]


def _links(app: Flask) -> list[str]:
    """A link for each network that this computer is on, the likeliest first, then loopback."""
    with _inviting, app.app_context():
        hosts = [*network.lan_addresses(), LOOPBACK]
        known_hosts, listeners = app.extensions.get("phone", (None, []))
        if hosts != known_hosts:
            for listener in listeners:
                server().unlisten(listener)
            app.extensions.pop("phone", None)
            pem = certificate_for(hosts, desk().library.path)
            try:
                # The phone remembers the accepted warning and the camera's permission by port.
                home = server().listen(LOOPBACK, server().port + 1, (pem, pem))
            except ListenError:
                home = server().listen(LOOPBACK, 0, (pem, pem))
            listeners = []
            for host in hosts[:-1]:
                # An adapter may keep its address while it is down.
                with suppress(ListenError):
                    listeners.append(server().listen(host, home.port, (pem, pem)))
            listeners.append(home)
            app.extensions["phone"] = (hosts, listeners)
        return [server().link(listener, "/phone") for listener in listeners]


@blueprint.post("/api/phone/invitation")
def invitation() -> dict[str, Any]:
    *reachable, _loopback = _links(current_app._get_current_object())  # type: ignore[attr-defined]
    if not reachable:
        raise RequestError("This computer is on no network. Join the same Wi-Fi as the phone.")
    return {"links": reachable}


@blueprint.get("/api/phone/qr/<int:number>.svg")
def qr_code(number: int) -> Response:
    _, listeners = current_app.extensions.get("phone", (None, []))
    if number >= len(listeners):
        raise RequestError("Choose Use my phone first.")
    return network.qr_response(server().link(listeners[number], "/phone"))


@blueprint.get("/phone")
def page() -> str:
    return render_template("phone.html")


@blueprint.post("/api/phone/frames")
def frames() -> dict[str, Any]:
    request.max_content_length = MAX_BATCH_BYTES
    phone, load = request.args.get("phone", ""), request.args.get("page", "")
    now = request.args.get("now", type=float)
    if now is None or not abs(now) < 2**40 or not all(0 < len(i) <= _MAX_ID for i in (phone, load)):
        raise RequestError("Frames must say which phone and page sent them, and when.")
    try:
        return asdict(desk().phone.receive(Sender(phone, load, now), request.get_data()))
    except PhoneBusyError as error:
        raise Conflict(str(error)) from error
    except OversizedPacketError as error:
        raise RequestEntityTooLarge(str(error)) from error


@blueprint.get("/api/phone/coach")
def coach() -> dict[str, Any]:
    """What the phone shows over and beside its picture."""
    return {
        "zones": desk().snapshot().view.zones,
        "advice": [asdict(advice) for advice in desk().advice()],
    }
