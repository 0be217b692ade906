"""Serves the dashboard on loopback, and on the home network when asked."""

import errno
import logging
import socket
import threading
import time
import webbrowser
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from cheroot import wsgi
from flask import Flask

from spitref.errors import SpitrefError
from spitref.web import network
from spitref.web.access import EXPOSED, KEY, Access
from spitref.web.app import MAX_REQUEST_BYTES, create_app
from spitref.web.streams import CLOSING, MAX_STREAMS
from spitref.web.tls import use_tls

if TYPE_CHECKING:
    from spitref.pipeline.desk import Desk

DEFAULT_PORT = 7748
LOOPBACK = "127.0.0.1"
# With every stream taken, these are still free for pages, pictures and uploads.
_SPARE_THREADS = 16
# Long enough for a phone's Wi-Fi to stall in mid-upload and recover.
_SOCKET_TIMEOUT_S = 20

_log = logging.getLogger(__name__)


class ListenError(SpitrefError):
    """An address that cannot be listened on."""


class _Gateway(wsgi.Gateway_10):
    def start_response(self, *args: Any, **kwargs: Any) -> Any:
        # To reuse the connection, Cheroot would read the rest of a refused upload into memory.
        if getattr(self.req.rfile, "remaining", 0) > MAX_REQUEST_BYTES:
            self.req.close_connection = True
        return super().start_response(*args, **kwargs)


class _Cheroot(wsgi.Server):
    max_request_header_size = 64 * 1024
    bind_error: OSError | None = None

    def bind(self, family: int, type: int, proto: int = 0) -> socket.socket:
        # Cheroot reports a failure as text, without its number.
        try:
            bound: socket.socket = super().bind(family, type, proto)
        except OSError as error:
            self.bind_error = error
            raise
        return bound

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        # Every phone drops a handshake or two over the home-made certificate; that is not news.
        _log.log(level if level >= logging.ERROR else logging.DEBUG, msg, exc_info=traceback)


class Listener:
    """One address being served. Requests to an `exposed` one always need the secret."""

    def __init__(
        self, app: Flask, host: str, port: int, *, exposed: bool, tls: tuple[Path, Path] | None
    ) -> None:
        def answer(environ: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
            environ[EXPOSED], environ[CLOSING] = exposed, self._closing
            return app(environ, start)

        self._closing = threading.Event()
        self._cheroot = _Cheroot(
            (host, port),
            answer,
            numthreads=MAX_STREAMS + _SPARE_THREADS,
            server_name=host,
            request_queue_size=128,
            timeout=_SOCKET_TIMEOUT_S,
            shutdown_timeout=1,
        )
        self._cheroot.gateway = _Gateway
        if tls:
            use_tls(self._cheroot, *tls)
        try:
            self._cheroot.prepare()
        except (OSError, OverflowError) as error:
            raise ListenError(_why_not(host, port, self._cheroot.bind_error or error)) from error
        self.host = host
        self.port = int(self._cheroot.bind_addr[1])
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.port}"
        self._thread = threading.Thread(target=self._cheroot.serve, name=self.origin, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._cheroot.stop()
        self._thread.join()


def _why_not(host: str, port: int, error: Exception) -> str:
    if getattr(error, "errno", None) == errno.EADDRINUSE:
        return (
            f"Port {port} is in use, perhaps by another spitref. "
            "Close that, or choose another port with --port."
        )
    return f"Cannot listen on {host}, port {port}: {getattr(error, 'strerror', None) or error}."


class Server:
    """Serves `app` from background threads until closed. Port 0 takes any free one."""

    def __init__(self, app: Flask, port: int = DEFAULT_PORT) -> None:
        self.app = app
        self._access: Access = app.extensions["access"]
        self._lock = threading.RLock()
        self._home = Listener(app, LOOPBACK, port, exposed=False, tls=None)
        self._others: list[Listener] = []
        self.lan: Listener | None = None
        app.extensions["server"] = self

    @property
    def port(self) -> int:
        return self._home.port

    @property
    def url(self) -> str:
        """Opens the dashboard on this computer."""
        return self.link(self._home) if self._access.shared else f"{self._home.origin}/"

    def link(self, listener: Listener, path: str = "/") -> str:
        """The address of `path` on `listener`, with the secret."""
        return f"{listener.origin}{path}?{KEY}={self._access.secret}"

    def listen(
        self, host: str | None = None, port: int = 0, tls: tuple[Path, Path] | None = None
    ) -> Listener:
        """Also serve `host`, by default the home network's address, to holders of the secret.

        `tls` is a certificate's file and its key's.
        """
        host = host or next(iter(network.lan_addresses()), None)
        if host is None:
            raise ListenError("This computer is on no network. Join the same Wi-Fi as the phone.")
        with self._lock:
            listener = Listener(self.app, host, port, exposed=True, tls=tls)
            self._access.hosts.add(host)
            self._others.append(listener)
            return listener

    def unlisten(self, listener: Listener) -> None:
        """Stop serving `listener`. Never call this from one of its own requests."""
        with self._lock:
            self._others.remove(listener)
            listener.close()

    def share(self, host: str | None = None) -> Listener:
        """Open the dashboard to the home network; from now on every request needs the secret."""
        with self._lock:
            if self.lan is None or host not in (None, self.lan.host):
                opened = self.listen(host, self.port)
                if self.lan:
                    self.unlisten(self.lan)
                self.lan, self._access.shared = opened, True
            return self.lan

    def unshare(self) -> None:
        with self._lock:
            if self.lan:
                self.unlisten(self.lan)
            self.lan, self._access.shared = None, False

    def close(self) -> None:
        for listener in (*self._others, self._home):
            listener.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def serve(
    desk: "Desk",
    *,
    port: int = DEFAULT_PORT,
    lan: bool = False,
    open_browser: bool = True,
    ready: Callable[[Server], None] | None = None,
    say: Callable[[str], None] = print,
) -> None:
    """Serve the dashboard until interrupted.

    `ready` runs once the port is held, so a busy port leaves no half-started game behind.
    """
    with Server(create_app(desk), port) as server:
        shared = server.share() if lan else None
        if ready:
            ready(server)
        say(f"The dashboard is at {server.url} (Ctrl+C stops it)")
        if shared:
            say(f"On a phone, open {server.link(shared)} or scan the QR code under Share")
        if open_browser:
            # A text browser would hold on to this thread.
            threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        while True:
            # Unlike a wait on a lock, a sleep can be interrupted on Windows too.
            time.sleep(3600)
