"""A TCP proxy on loopback that delays what passes through it, and can go dead for a while."""

import queue
import random
import socket
import socketserver
import threading
import time
from contextlib import suppress


class BadWifi(socketserver.ThreadingTCPServer):
    """`with BadWifi(port) as wifi:` forwards `wifi.port` to `port`."""

    daemon_threads = True

    def __init__(self, port, jitter_s=0.2, seed=1):
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.port = self.server_address[1]
        self._target, self._jitter_s, self._random = port, jitter_s, random.Random(seed)
        self._dead_until = 0.0
        self._open = set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        self._cut()

    def outage(self, seconds, *, cut=False):
        """Nothing passes for `seconds`; with `cut`, the open connections are lost as well."""
        self._dead_until = time.monotonic() + seconds
        if cut:
            self._cut()

    def _cut(self):
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def finish_request(self, request, _address):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self._target)) as onward:
            self._open |= {request, onward}
            back = threading.Thread(target=self._carry, args=(onward, request), daemon=True)
            back.start()
            self._carry(request, onward)
            back.join()
            self._open -= {request, onward}

    def _carry(self, source, sink):
        under_way = queue.SimpleQueue()

        def take():
            with suppress(OSError):
                while data := source.recv(65536):
                    under_way.put(
                        (time.monotonic() + self._random.uniform(0, self._jitter_s), data)
                    )
            under_way.put(None)

        threading.Thread(target=take, daemon=True).start()
        with suppress(OSError):
            for due, data in iter(under_way.get, None):
                while (wait := max(due, self._dead_until) - time.monotonic()) > 0:
                    time.sleep(wait)
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
