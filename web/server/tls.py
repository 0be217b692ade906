"""TLS for Cheroot, with the handshake moved out of the thread that accepts connections.

There, one phone whose Wi-Fi fails in mid-handshake stops every connection until it times out.
"""

import socket
from pathlib import Path
from typing import Any

from cheroot.server import HTTPServer
from cheroot.ssl.builtin import BuiltinSSLAdapter

from spitref.web.server.connection import Connection


class _Adapter(BuiltinSSLAdapter):
    def wrap(self, sock: socket.socket) -> tuple[socket.socket, dict[str, Any]]:
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https", "HTTPS": "on"}


class _Connection(Connection):
    def communicate(self) -> bool:
        try:
            # Returns at once on a connection that has shaken hands before.
            self.socket.do_handshake()
        except OSError:
            return False
        return bool(super().communicate())  # type: ignore[no-untyped-call]


def use_tls(server: HTTPServer, certificate: Path, key: Path) -> None:
    server.ssl_adapter = _Adapter(str(certificate), str(key))
    server.ConnectionClass = _Connection
