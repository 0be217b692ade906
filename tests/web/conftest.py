import socket

import pytest

from spitref.web.server import network
from support.network.devices import LAN


@pytest.fixture
def _lan(monkeypatch):
    try:
        socket.create_server((LAN, 0)).close()
    except OSError:
        pytest.skip(f"{LAN} is not a loopback address on this system")
    monkeypatch.setattr(network, "lan_addresses", lambda: [LAN])


@pytest.fixture
def free_port():
    """Only a port that was asked for by number can be taken again at once."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]
