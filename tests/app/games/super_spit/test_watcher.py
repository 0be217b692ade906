import json
from itertools import takewhile

import av
import pytest

from spitref.app.games.super_spit.watcher import SuperSpitWatcher
from spitref.app.games.watcher import ViewStatus
from spitref.app.setup.coach import advise
from spitref.media.frames.frame import ArrayFrame
from spitref.simulator.super_spit.film import Film
from spitref.simulator.super_spit.play import Do, Misdeal, play_hand
from support.card_photos import shipped_reader, spread
from support.footage.poker_films import HEADER, score


class CountingReader:
    calls = 0

    def __getattr__(self, name):
        self.calls += 1
        return getattr(shipped_reader(), name)


def stare(picture, reader, looks):
    watcher = SuperSpitWatcher(HEADER, reader, lambda *_: [])
    for number in range(looks):
        watcher.watch(ArrayFrame(number, number / 4, picture))
    return watcher


def test_a_still_table_is_not_read_again():
    picture, reader = spread(["AS", "7D", "KC"]), CountingReader()
    watcher = stare(picture, reader, 5)
    calls = reader.calls
    for number in range(5, 20):
        watcher.watch(ArrayFrame(number, number / 4, picture))
    assert reader.calls == calls
    assert sorted(mark.label for mark in watcher.view().marks) == ["7D", "AS", "KC"]


def test_the_coach_says_when_the_cards_are_too_small():
    picture = spread(["AS", "7D", "KC"], length_px=62)
    view = stare(picture, shipped_reader(), 3).view()
    assert view.sight is ViewStatus.POOR
    assert "too small" in advise(ArrayFrame(0, 0, picture), view, 30)[0].message


@pytest.mark.slow
def test_a_video_of_a_misdeal_is_analysed_and_saved(cli, tmp_path):
    deeds = play_hand(3, 2, Misdeal.MISSING_COMMON)
    film = Film([deeds], 3, size_wh=(1280, 720), card_px=110)
    last_t = next(t for t, deed in film.staging.timed[0] if deed.do is Do.GATHER) - 4
    with av.open(tmp_path / "hand.mp4", "w") as video:
        stream = video.add_stream("libx264", 5, {"preset": "ultrafast"}, width=1280, height=720)
        for frame in takewhile(lambda frame: frame.t < last_t, film):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(frame.bgr(), "bgr24")))
        video.mux(stream.encode())
    status, out, _ = cli("analyze", tmp_path / "hand.mp4", "--game", "super-spit", "--json")
    assert status == 0
    record = json.loads(out)
    called = {e["hand"]: e["t"] for e in record["events"] if e["type"] == "common_due"}
    assert score(film.staging.timed[0], Misdeal.MISSING_COMMON, record, called).faults == []
    assert "Second spit card due" in cli("show", record["id"])[1]
