"""`spitref analyze` and `spitref doctor`, with a scripted watcher in place of the real one."""

import json

import pytest

from spitref.app.games.watcher import View
from spitref.app.games.watcher_factory import WatcherFactory
from spitref.media.recording.transcode import keep
from support.scripted import ROUND, ScriptedWatcher, write_film
from support.scripted_speed import GAME


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return write_film(tmp_path_factory.mktemp("film") / "Zoë v Bob.mp4")


@pytest.fixture(autouse=True)
def watcher(monkeypatch):
    scripted = ScriptedWatcher(ROUND)
    monkeypatch.setattr(WatcherFactory, "watcher", lambda *_, **__: scripted)
    return scripted


def games(cli):
    return json.loads(cli("games", "--json")[1])


def test_the_record_that_is_printed_is_the_one_saved(cli, film):
    status, out, err = cli(
        "analyze", film, "--json", "--start-cards", "30, 22", "--rule", "same_rank=yes"
    )
    record = json.loads(out)
    assert (status, err) == (0, "")
    assert record["start_cards"] == {"top": 30, "bottom": 22}
    assert record["rules"]["same_rank"] == "yes"
    assert json.loads(cli("show", record["id"], "--json")[1]) == record
    (game,) = games(cli)
    assert (game["title"], game["status"]) == ("Zoë v Bob", "finished")
    assert game["video_bytes"] > 0


def test_speed_takes_start_cards_as_its_cards_each(cli, film, watcher):
    watcher.script = list(GAME)
    status, out, _ = cli("analyze", film, "--no-video", "--game", "speed", "--start-cards", "15,15")
    assert status == 0
    assert "House rules: cards_each=15" in out
    assert "Bottom's card landed first by 100 ms" in out
    assert "Bottom wins the game" in out


def test_a_person_reads_sentences(cli, film):
    status, out, _ = cli("analyze", film, "--no-video")
    assert status == 0
    assert "9♣ does not go on Q♣" in out
    assert games(cli)[0]["video_bytes"] == 0


def test_a_truncated_video_is_refereed_as_far_as_it_goes(cli, film, tmp_path):
    keep(film, tmp_path / "index-first.mp4", lambda _share: None)
    whole = (tmp_path / "index-first.mp4").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) // 2])
    status, out, err = cli("analyze", tmp_path / "cut.mp4", "--json")
    kinds = [event["type"] for event in json.loads(out)["events"]]
    assert status == 0
    assert "play" in kinds
    assert "slap" not in kinds
    assert "warning" in err
    assert "truncated" in err


@pytest.mark.parametrize(
    ("cards_seen", "cause"), [(False, "no cards were seen in Zoë"), (True, "but no game")]
)
def test_a_video_with_no_game_says_why_and_saves_nothing(cli, film, watcher, cards_seen, cause):
    watcher.script, watcher.view = [], lambda: View(cards_seen=cards_seen)
    status, out, err = cli("analyze", film, "--json")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert games(cli) == []


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "does not exist"), (b"", "empty"), (b"Dear Ann", "not a video")]
)
def test_a_file_that_is_no_video(cli, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "game.mp4").write_bytes(content)
    status, out, err = cli("analyze", tmp_path / "game.mp4")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        (("--start-cards", "26"), "two numbers"),
        (("--start-cards", "30,30"), "52"),
        (("--game", "speed", "--start-cards", "26,26"), "cards_each=any"),
        (("--game", "speed", "--start-cards", "15,15", "--rule", "cards_each=20"), "start cards"),
        (("--game", "snap"), "no game 'snap'"),
        (("--rule", "jokers=wild"), "no rule 'jokers'"),
    ],
)
def test_a_bad_option(cli, film, option, cause):
    status, _, err = cli("analyze", film, *option)
    assert (status, err.count("\n")) == (2, 1)
    assert cause in err


def test_the_doctor_examines_a_source(cli, film):
    status, out, _ = cli("doctor", "--source", film, "--json")
    checks = {check["check"]: check for check in json.loads(out)["checks"]}
    assert status == 0
    assert checks["frame_rate"]["measured"] == "30 fps"
    assert "closer" in checks["card_size"]["message"]
    assert "of a core" in checks["speed"]["measured"]
    assert "GB free" in checks["disk"]["measured"]


def test_the_doctor_says_what_to_do_without_a_camera(cli, monkeypatch):
    monkeypatch.setattr("spitref.app.setup.doctor.list_cameras", list)
    status, out, _ = cli("doctor")
    assert status == 0
    assert "--source phone" in out
