"""Cheroot's connection, closed so that a browser which has gone leaves no traceback."""

from cheroot.server import HTTPConnection


class Connection(HTTPConnection):
    def close(self) -> None:
        super().close()
        # Or what a browser left unread is flushed later, and Python 3.13 prints the failure.
        self.wfile.raw.close()
