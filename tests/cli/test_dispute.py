import json

import cv2
import pytest

from spitref.app import disputes
from spitref.media.recording.seekable_video import SeekableVideo
from spitref.referee.seats import Seat
from spitref.simulator.filming.dispute_film import Dispute, DisputeFilm, Reach

RACE = {Seat.BOTTOM: Reach(0.55), Seat.TOP: Reach(0.65)}


def filmed(folder, reaches, **filming):
    path = folder / "clip.mp4"
    DisputeFilm(Dispute(reaches=reaches, seed=1, duration_s=1, **filming)).save(path)
    return path


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    return filmed(tmp_path_factory.mktemp("race"), RACE, with_sound=True)


def test_a_verdict_is_printed_and_saved(cli, race, tmp_path):
    picture, slow = tmp_path / "finish é.png", tmp_path / "slow.mp4"
    status, out, _ = cli("dispute", race, "--json", "--picture", picture, "--slow-motion", slow)
    verdict = json.loads(out)
    assert (status, verdict["first"]) == (0, "bottom")
    assert abs(verdict["margin_ms"] - 100) <= verdict["uncertainty_ms"] <= 4
    height, width, _ = cv2.imread(str(picture.rename(tmp_path / "plain.png"))).shape
    assert width > 1.4 * height
    assert SeekableVideo(slow).duration_s == pytest.approx(8 * 0.7, abs=0.6)


def test_one_slap_says_so(cli, tmp_path):
    status, out, _ = cli("dispute", filmed(tmp_path, {Seat.TOP: Reach(0.55)}))
    assert status == 0
    assert "Only the top player slapped" in out


def test_no_slap_is_bad_input(cli, tmp_path):
    status, out, err = cli("dispute", filmed(tmp_path, {}), "--json")
    assert (status, out) == (2, "")
    assert "no slap" in err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("turn_deg", "px_per_card", "first"),
    [
        (-90, 56, "bottom"),
        (90, 40, "top"),
        (180, 56, "top"),
        (35, 56, "bottom"),
        (-60, 90, "bottom"),
    ],
)
def test_seats_are_named_once_the_rows_are_level(cli, tmp_path, turn_deg, px_per_card, first):
    clip = filmed(tmp_path, RACE, turn_deg=turn_deg, px_per_card=px_per_card)
    assert json.loads(cli("dispute", clip, "--json")[1])["first"] == first


def test_bad_requests_name_the_cause(cli, race, tmp_path, monkeypatch):
    (tmp_path / "notes.mp4").write_text("not a video")
    monkeypatch.setattr(disputes, "LONGEST_CLIP_S", 0.5)
    for words, cause in [
        ([tmp_path / "notes.mp4"], "notes.mp4"),
        ([tmp_path / "missing.mp4"], "missing.mp4"),
        ([race, "--picture", "finish.doc"], ".png or .jpg"),
        ([race, "--slow-motion", race], "overwrite"),
        ([race], "trim it"),
    ]:
        status, _, err = cli("dispute", *words)
        assert (status, err.count("\n")) == (2, 1)
        assert cause in err
