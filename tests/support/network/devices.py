"""Other devices, as test clients that have come in by a link."""

from spitref.web.server.access import AUDIENCE, Audience

# Stands in for the address on the home network, and never leaves this computer.
LAN = "127.0.0.2"


def device(flask_app, audience=Audience.GUESTS):
    """One with no key."""
    client = flask_app.test_client()
    client.environ_base[AUDIENCE] = audience
    return client


def guest(flask_app, seat=None, promoted=False):
    guests, client = flask_app.extensions["access"].guests, device(flask_app)
    before = set(guests.visitors())
    client.get("/api/me", query_string={"key": guests.open()})
    assert client.get("/api/me").json["role"] == "guest"
    (visitor,) = set(guests.visitors()) - before
    visitor.promoted = promoted
    if seat:
        assert client.put(f"/api/seats/{seat}").json["seat"] == seat
    return client


def camera(flask_app):
    client = device(flask_app, Audience.CAMERA)
    answer = client.get(
        "/api/me", query_string={"key": flask_app.extensions["access"].camera.open()}
    )
    assert answer.json["role"] == "camera"
    return client
