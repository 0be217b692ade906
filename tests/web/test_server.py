import json
import socket
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from spitref.archive.library import Library
from spitref.web import network
from spitref.web.app import create_app
from spitref.web.server import ListenError, Server, serve
from spitref.web.streams import MAX_STREAMS
from support.browser import served
from support.scripted import END_T, FOUL_T, ScriptedCamera, play_to, scripted_desk, wait_for

# Stands in for the address on the home network, and never leaves this computer.
LAN = "127.0.0.2"


@pytest.fixture
def desk(tmp_path):
    with closing(Library(tmp_path / "library")) as library, scripted_desk(library) as desk:
        desk.change_settings({"record_video": False})
        yield desk


@pytest.fixture
def server(desk):
    with served(desk) as server:
        yield server


@pytest.fixture
def _lan(monkeypatch):
    try:
        socket.create_server((LAN, 0)).close()
    except OSError:
        pytest.skip(f"{LAN} is not a loopback address on this system")
    monkeypatch.setattr(network, "lan_addresses", lambda: [LAN])


@contextmanager
def opened(server, path, host="127.0.0.1", method="GET", body=None, **headers):
    with closing(HTTPConnection(host, server.port, timeout=60)) as connection:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body and json.dumps(body), headers)
        with connection.getresponse() as response:
            yield response


def status(server, path, **options):
    with opened(server, path, **options) as response:
        return response.status


def events(response):
    fields = {}
    for line in response:
        name, _, value = line.decode().rstrip("\n").partition(": ")
        if line.strip():
            fields[name] = value
        elif "data" in fields:
            yield SimpleNamespace(
                id=fields["id"], topic=fields["event"], data=json.loads(fields["data"])
            )
            fields = {}


def calls_until_round_end(stream):
    calls = []
    for event in stream:
        if event.topic == "call":
            calls.append(event.data["type"])
            if calls[-1] == "round_end":
                return calls
    raise AssertionError(f"the stream ended after {calls}")


def test_twenty_streams_all_follow_the_game_while_pages_answer(desk, server):
    with ExitStack() as stack:
        streams = [events(stack.enter_context(opened(server, "/api/events"))) for _ in range(20)]
        assert {next(stream).data["phase"] for stream in streams} == {"idle"}
        desk.start(camera := ScriptedCamera())
        # No stream is being read meanwhile, so the referee cannot be waiting on any.
        play_to(desk, camera, END_T)
        assert desk.snapshot().health.frames_lost == 0
        for path in ("/", "/setup", "/api/state", "/api/picture.jpg"):
            assert status(server, path) == 200
        for stream in streams:
            assert "flag" in calls_until_round_end(stream)


def test_streams_past_the_limit_are_refused_until_one_closes(server):
    with ExitStack() as stack:
        for _ in range(MAX_STREAMS - 1):
            assert stack.enter_context(opened(server, "/api/events")).status == 200
        with opened(server, "/api/events") as last, opened(server, "/api/events") as refused:
            assert (last.status, refused.status) == (200, 503)
            assert "Close one" in json.load(refused)["error"]
            assert status(server, "/") == 200
        wait_for(lambda: status(server, "/api/events") == 200)


@pytest.mark.parametrize("by_header", [True, False])
def test_a_browser_that_reconnects_misses_nothing_and_hears_nothing_twice(desk, server, by_header):
    desk.start(camera := ScriptedCamera())
    with opened(server, "/api/events") as response:
        stream = events(response)
        next(stream)
        play_to(desk, camera, FOUL_T + 0.2)
        foul = next(event for event in stream if event.topic == "call")
    assert foul.data["kind"] == "wrong_rank"
    play_to(desk, camera, END_T)
    path = "/api/events" if by_header else f"/api/events?after={foul.id}"
    with opened(server, path, **({"Last_Event_ID": foul.id} if by_header else {})) as response:
        missed = calls_until_round_end(events(response))
    assert "flag" not in missed


@pytest.mark.parametrize("last_id", ["", "soon", "9" * 30, "-1"])
def test_an_id_from_nowhere_gets_the_present_state(server, last_id):
    with opened(server, "/api/events", Last_Event_ID=last_id) as response:
        assert next(events(response)).topic == "state"


def test_a_refused_upload_is_answered_without_being_read(server):
    huge = {"Content_Length": str(2**40), "Origin": "https://other.example"}
    with opened(server, "/api/jobs", method="POST", **huge) as response:
        assert (response.status, response.headers["Connection"]) == (403, "close")


def test_a_busy_port_is_named_before_anything_starts(desk, server):
    started = []
    with pytest.raises(ListenError, match=f"Port {server.port} is in use.*--port"):
        serve(desk, port=server.port, open_browser=False, ready=started.append)
    assert not started


def test_a_port_that_cannot_exist_is_refused(desk):
    with pytest.raises(ListenError, match="70000"):
        Server(create_app(desk), 70000)


@pytest.mark.usefixtures("_lan")
def test_the_switch_opens_the_network_to_holders_of_the_secret_and_closes_it_again(server):
    with pytest.raises(ConnectionRefusedError):
        status(server, "/", host=LAN)

    with opened(server, "/api/share", method="PUT", body={"on": True}) as response:
        cookie = response.headers["Set-Cookie"].partition(";")[0]
        link = urlsplit(json.load(response)["link"])
    assert link.hostname == LAN
    for host in (LAN, "127.0.0.1"):
        for path in ("/", "/api/state", "/api/picture.jpg", "/api/share/qr.svg"):
            assert status(server, path, host=host) == 403
    assert status(server, f"/api/share/qr.svg?{link.query}", host=LAN) == 200

    off = {"method": "PUT", "body": {"on": False}, "Cookie": cookie}
    assert status(server, "/api/share", host=LAN, **off) == 403
    with opened(server, f"/api/events?{link.query}", host=LAN) as follower:
        followed = events(follower)
        assert next(followed).topic == "state"
        assert status(server, "/api/share", **off) == 200
        assert list(followed) == []
    assert status(server, "/") == 200
    with pytest.raises(ConnectionRefusedError):
        status(server, "/", host=LAN)


def test_sharing_with_no_network_says_so_and_locks_nobody_out(server, monkeypatch):
    monkeypatch.setattr(network, "lan_addresses", list)
    with opened(server, "/api/share", method="PUT", body={"on": True}) as response:
        assert "no network" in json.load(response)["error"]
    assert status(server, "/") == 200


def test_a_home_router_is_preferred_to_a_container_bridge(monkeypatch):
    found = ["127.0.0.1", "172.17.0.1", "169.254.3.4", "192.168.1.20", "10.8.0.2"]
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=ip, is_IPv4=True) for ip in found])
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: [adapter])
    assert network.lan_addresses() == ["192.168.1.20", "10.8.0.2", "172.17.0.1"]
