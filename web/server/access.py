"""Gives each request its role, has the policy judge it, and limits what a browser may do."""

import itertools
from collections.abc import Callable, Iterable
from enum import StrEnum
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, g, request
from werkzeug.exceptions import Forbidden
from werkzeug.wsgi import ClosingIterator

from spitref.web.context import app
from spitref.web.server import policy
from spitref.web.server.guests import Guests
from spitref.web.server.roles import Caller, Role
from spitref.web.server.visitors import Link, Visitor

KEY = "key"
"""The query parameter that carries a link's key."""
AUDIENCE = "spitref.audience"
"""In the WSGI environment: whom the request's listener serves."""

_OWN_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
_READS = frozenset({"GET", "HEAD", "OPTIONS"})
_COOKIE_S = 7 * 24 * 3600
"""A player who closes the browser keeps their seat. The key in it usually ends sooner."""
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
        "img-src 'self' blob:; media-src 'self' blob:; connect-src 'self'; worker-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Audience(StrEnum):
    """A listener serves one of these, and no key opens another's."""

    THIS_COMPUTER = "this_computer"
    GUESTS = "guests"
    CAMERA = "camera"


class NoKeyError(Forbidden):
    """A request from another device with no key, or with one that has ended."""

    description = (
        "This table is private, and any link that you had to it has ended. "
        "Scan the QR code on its screen."
    )


class Access:
    def __init__(self) -> None:
        self.guests = Guests()
        self.camera = Link(polled=True)
        self.hosts: set[str] = set()
        """The addresses listened on, besides loopback."""

    def protect(self, flask_app: Flask) -> None:
        """Guard every route of `flask_app`, static files included."""
        flask_app.before_request(self._admit)
        flask_app.after_request(self._seal)

    def _admit(self) -> None:
        # A page elsewhere can point its own name at this computer (DNS rebinding).
        if _host_name() not in _OWN_NAMES | self.hosts:
            raise Forbidden("spitref does not answer to that name. Open the address it printed.")
        if _from_another_site():
            raise Forbidden("spitref takes no requests from other sites.")
        g.caller = self._identify()
        policy.check(g.caller)

    def _link(self) -> Link | None:
        links = {Audience.GUESTS: self.guests, Audience.CAMERA: self.camera}
        return links.get(request.environ.get(AUDIENCE, Audience.THIS_COMPUTER))

    def _identify(self) -> Caller:
        link, address = self._link(), request.remote_addr or ""
        if link is None:
            if not (address and ip_address(address).is_loopback):
                raise NoKeyError
            return Caller(Role.HOST)
        cookie, key = request.cookies.get(_cookie(), ""), request.args.get(KEY, "")
        visitor = link.admit(cookie, key, address, request.user_agent.string)
        if visitor is None:
            raise NoKeyError
        if link is self.camera:
            return Caller(Role.CAMERA, visitor)
        return self.guests.caller(visitor, app().snapshot().header)

    def _seal(self, response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        link, visitor = self._link(), g.caller.visitor if "caller" in g else None
        if link and visitor:
            _remember(visitor, response)
            # An event stream ends itself, with a last word.
            if response.is_streamed and response.mimetype != "text/event-stream":
                promoted = visitor.promoted
                _send_while(response, lambda: link.admits(visitor) and visitor.promoted >= promoted)
        elif link:
            response.call_on_close(link.refused)
        return response


def _remember(visitor: Visitor, response: Response) -> None:
    if request.cookies.get(_cookie()) != visitor.cookie:
        response.set_cookie(
            _cookie(),
            visitor.cookie,
            max_age=_COOKIE_S,
            httponly=True,
            samesite="Lax",
            secure=request.is_secure,
        )


def _send_while(response: Response, allowed: Callable[[], bool]) -> None:
    """A video that is still on its way stops with the right to see it."""
    body: Iterable[bytes] = response.response  # type: ignore[assignment]
    sent = itertools.takewhile(lambda _: allowed(), body)
    response.response = ClosingIterator(sent, getattr(body, "close", None))


def is_exposed() -> bool:
    """Whether this request came from another device, be it a promoted one."""
    return not g.caller.local


def _cookie() -> str:
    # Cookies ignore ports, and two tables may run on one computer.
    return f"spitref-{request.environ.get('SERVER_PORT')}"


def _host_name() -> str | None:
    try:
        return urlsplit(f"//{request.host}").hostname
    except ValueError:
        return None


def _from_another_site() -> bool:
    """Another site may link to a page, and no more: even a read can switch a camera on."""
    headers = request.headers
    if headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        is_link = request.method in _READS and headers.get("Sec-Fetch-Dest") == "document"
        return not is_link or request.path.startswith("/api/")
    origin = headers.get("Origin")
    return origin is not None and origin != f"{request.scheme}://{request.host}"
