"""Who may reach the dashboard, and what a browser may do with its pages."""

import secrets
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from flask import Flask, Response, g, request
from werkzeug.exceptions import Forbidden

KEY = "key"
"""The query parameter that carries the secret."""
EXPOSED = "spitref.exposed"
"""Set in the WSGI environment by each listener that other devices can reach."""

_OWN_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
_READS = frozenset({"GET", "HEAD", "OPTIONS"})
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


@dataclass
class Access:
    """Other devices always need the secret; while `shared`, so does this computer."""

    secret: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    shared: bool = False
    hosts: set[str] = field(default_factory=set)
    """The addresses listened on, besides loopback."""

    def protect(self, app: Flask) -> None:
        """Guard every route of `app`, static files included."""
        app.before_request(self._admit)
        app.after_request(self._seal)

    def remember_browser(self) -> None:
        """Have this request's response hand its browser the secret, as a cookie."""
        g.remember_browser = True

    def _admit(self) -> None:
        # A page elsewhere can point its own name at this computer (DNS rebinding).
        if _host_name() not in _OWN_NAMES | self.hosts:
            raise Forbidden("spitref does not answer to that name. Open the address it printed.")
        if _from_another_site():
            raise Forbidden("spitref takes no requests from other sites.")
        if self._is_secret(request.args.get(KEY)):
            self.remember_browser()
        elif (self.shared or is_exposed()) and not self._is_secret(request.cookies.get(_cookie())):
            raise Forbidden(
                "This table is private. Scan the QR code on its screen, "
                "or open the link that spitref printed."
            )
        g.admitted = True

    def _is_secret(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(), self.secret.encode())

    def _seal(self, response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        if g.get("remember_browser"):
            response.set_cookie(
                _cookie(), self.secret, httponly=True, samesite="Lax", secure=request.is_secure
            )
        return response


def is_exposed() -> bool:
    """Whether this request came in through a listener that other devices can reach."""
    return bool(request.environ.get(EXPOSED))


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
