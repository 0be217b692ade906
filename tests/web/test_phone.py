import socket
import ssl
from http.client import HTTPSConnection
from urllib.parse import urlsplit

import pytest

from spitref.archive.library import Library
from spitref.media.phone_packets import HEAD, MAX_BATCH_BYTES, Kind
from spitref.pipeline.desk import Desk
from spitref.web import network
from spitref.web.app import create_app
from spitref.web.phone import invite
from spitref.web.server import Server
from support.phones import filmed


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "lan_addresses", list)
    desk = Desk(Library(tmp_path))
    yield create_app(desk)
    desk.close()


def frames_path(phone="ann", now=101):
    return f"/api/phone/frames?phone={phone}&page={phone}-1&now={now}"


def test_frames_need_the_secret_and_come_over_the_laptops_own_certificate(app, tmp_path):
    source = app.extensions["desk"].phone.open()
    with Server(app, port=0):
        link = urlsplit(invite(app))
        assert (link.scheme, link.path) == ("https", "/phone")
        assert invite(app) == link.geturl()
        trust = ssl.create_default_context(cafile=tmp_path / "phone-certificate.pem")
        trust.verify_flags &= ~ssl.VERIFY_X509_STRICT

        def post(path):
            connection = HTTPSConnection(link.hostname, link.port, context=trust, timeout=10)
            connection.request("POST", path, b"".join(filmed(2)))
            status = connection.getresponse().status
            connection.close()
            return status

        assert (post(frames_path()), post(f"{frames_path()}&key=guess")) == (403, 403)
        assert "Waiting" in source.warning
        # Wi-Fi that fails in mid-handshake leaves such a connection; it must hold up no other.
        with socket.create_connection((link.hostname, link.port)):
            assert post(f"{frames_path()}&{link.query}") == 200
    assert next(iter(source)).size_wh == (160, 96)


@pytest.mark.parametrize(
    ("path", "sent", "status", "cause"),
    [
        (frames_path("bob"), b"", 409, "Another phone"),
        (frames_path(), b"rubbish", 400, "damaged"),
        (frames_path(), HEAD.pack(Kind.H264, 1, 2, 101, 0, 2**30), 413, "large"),
        (frames_path(), bytes(MAX_BATCH_BYTES + 1), 413, "large"),
        (frames_path(now="nan"), b"", 400, "when"),
    ],
    ids=["second sender", "damaged", "oversized frame", "oversized request", "no clock"],
)
def test_a_refusal_names_its_cause_and_the_film_goes_on(app, path, sent, status, cause):
    client, packets = app.test_client(), filmed(4)
    frames = iter(app.extensions["desk"].phone.open())
    client.post(frames_path(), data=b"".join(packets[:2]))
    refusal = client.post(path, data=sent)
    assert refusal.status_code == status
    assert cause in refusal.json["error"]
    assert client.post(frames_path(), data=b"".join(packets[2:])).json["wanted"]
    assert [round(next(frames).t * 30) for _ in range(4)] == [0, 1, 2, 3]


def test_the_invitation_needs_a_network(app):
    client = app.test_client()
    with Server(app, port=0):
        assert "no network" in client.post("/api/phone/invitation").json["error"]
        assert client.get("/api/phone/qr/0.svg").mimetype == "image/svg+xml"
        assert client.get("/api/phone/qr/1.svg").status_code == 400
