"""An uploaded dispute is held no longer, and no more of it, than its verdict needs."""

from unittest.mock import Mock

import av
import pytest

from spitref.library.library import Library
from spitref.web.app import create_app
from support.browser import expect, open_page, served
from support.scripted import FPS, ROUND, SLAP_T, scripted_app, wait_for, write_film

PLACE = "+51.5007-000.1246/"


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clip")
    with av.open(write_film(folder / "plain.mp4")) as plain, av.open(folder / "a.mov", "w") as out:
        out.metadata["comment"] = out.metadata["location"] = PLACE
        track = out.add_stream_from_template(plain.streams.video[0])
        for packet in filter(lambda packet: packet.size, plain.demux()):
            packet.stream = track
            out.mux(packet)
    assert PLACE.encode() in (folder / "a.mov").read_bytes()
    return folder / "a.mov"


@pytest.fixture
def app(tmp_path, monkeypatch):
    verdict = Mock(as_json=lambda: {**ROUND[-1].data, "t": SLAP_T})
    monkeypatch.setattr("spitref.app.disputes.judge_clip", lambda _path, speed: verdict)
    with Library(tmp_path) as library, scripted_app(library) as opened:
        yield opened


def held(app):
    return list(app.library.path.glob("scratch/*/*"))


def test_only_the_slap_is_held_without_its_place_and_until_it_is_let_go(app, clip):
    client = create_app(app).test_client()
    address = f"/api/disputes/{client.post('/api/disputes', data=clip.read_bytes()).json['id']}"
    (excerpt,) = held(app)
    assert b"51.5007" not in excerpt.read_bytes()
    assert client.get(f"{address}/frames?from=0&to=2").json["frames"] == []
    (frame,) = client.get(f"{address}/frames?from={SLAP_T}&to={SLAP_T + 0.01}").json["frames"]
    assert (frame["number"], frame["t"]) == (SLAP_T * FPS, pytest.approx(SLAP_T, abs=1e-3))
    assert client.delete(address).status_code == 200
    assert held(app) == []
    assert client.get(f"{address}/frames?from=0&to=2").status_code == 404


def test_it_goes_by_itself_when_nobody_looks(app, clip, monkeypatch):
    monkeypatch.setattr("spitref.web.judged_clips.UNUSED_S", 0.05)
    assert create_app(app).test_client().post("/api/disputes", data=clip.read_bytes()).json["id"]
    wait_for(lambda: not held(app))


@pytest.mark.browser
def test_it_goes_when_the_page_is_left(app, clip):
    with served(app) as server, open_page() as page:
        page.goto(f"{server.url}upload")
        page.locator("#dispute [name=file]").set_input_files(clip)
        page.get_by_role("button", name="Who was first?").click()
        expect(page.get_by_role("dialog")).to_contain_text("Frame ")
        assert held(app)
        page.goto(f"{server.url}library")
        wait_for(lambda: not held(app))
