import json

import cv2
import numpy as np
import pytest

from spitref.app import disputes
from spitref.media.frames.frame import ArrayFrame
from spitref.media.recording.encoding import KEPT, Mp4Writer
from spitref.media.recording.seekable_video import SeekableVideo
from spitref.referee.seats import Pile, Seat
from spitref.simulator.filming.dispute_film import Dispute, DisputeFilm, Reach, Style

RACE = {Seat.BOTTOM: Reach(0.55), Seat.TOP: Reach(0.65)}


def filmed(folder, reaches, saving=None, **filming):
    path = folder / "clip.mp4"
    DisputeFilm(Dispute(reaches=reaches, seed=1, duration_s=1, **filming)).save(
        path, **saving or {}
    )
    return path


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    return filmed(tmp_path_factory.mktemp("race"), RACE, with_sound=True)


def test_a_verdict_is_printed_and_saved(cli, race, tmp_path):
    picture, slow = tmp_path / "finish é.png", tmp_path / "slow.mp4"
    status, out, _ = cli("dispute", race, "--json", "--picture", picture, "--slow-motion", slow)
    verdict = json.loads(out)
    assert (status, verdict["first"], verdict["shout"]) == (0, "bottom", True)
    assert abs(verdict["margin_ms"] - 100) <= verdict["uncertainty_ms"] <= 4
    height, width, _ = cv2.imread(str(picture.rename(tmp_path / "plain.png"))).shape
    assert width > 1.3 * height
    assert SeekableVideo(slow).duration_s == pytest.approx(8 * 0.7, abs=0.6)


def test_one_slap_says_so(cli, tmp_path):
    status, out, _ = cli("dispute", filmed(tmp_path, {Seat.TOP: Reach(0.55)}))
    assert status == 0
    assert "Only Top slapped" in out
    assert "shout" not in out


@pytest.mark.parametrize(
    "reaches", [{}, {Seat.TOP: Reach(0.55, with_card=True)}], ids=["idle", "play"]
)
def test_no_slap_is_bad_input(cli, tmp_path, reaches):
    status, out, err = cli("dispute", filmed(tmp_path, reaches), "--json")
    assert (status, out) == (2, "")
    assert "no slap" in err


def test_a_hand_that_only_hovers_over_the_other_pile_does_not_win(cli, tmp_path):
    reaches = {Seat.TOP: Reach(0.45, Pile.RIGHT, style=Style.HOVER), Seat.BOTTOM: Reach(0.6)}
    verdict = json.loads(cli("dispute", filmed(tmp_path, reaches), "--json")[1])
    assert verdict["first"] in ("bottom", "too_close")


def test_a_picture_with_no_cards_has_no_slap(cli, tmp_path):
    blots = cv2.resize(np.random.default_rng(0).integers(0, 256, (12, 40, 3), np.uint8), (800, 240))
    frames = [ArrayFrame(n, n / 15, blots[:, 20 * n : 20 * n + 320].copy()) for n in range(15)]
    writer = Mp4Writer(tmp_path / "pan.mp4", frames[0], KEPT, sound=False)
    for frame in frames:
        writer.write(frame)
    writer.close()
    status, _, err = cli("dispute", tmp_path / "pan.mp4")
    assert (status, "no slap" in err) == (2, True)


@pytest.mark.slow
def test_real_videos_of_other_things_have_no_slap(cli, shared):
    for clip in (shared / "real" / "devices").iterdir():
        status, _, err = cli("dispute", clip)
        assert (status, "no slap" in err) == (2, True), clip.name


@pytest.mark.slow
@pytest.mark.parametrize(
    ("saving", "options", "timed"),
    [
        ({"slowed_from_s": 0, "tagged": True}, [], True),
        ({"slowed_from_s": 0}, ["--speed", "1/4"], True),
        ({"slowed_from_s": 0}, [], False),
        ({"slowed_from_s": 0.2}, [], False),
    ],
    ids=["tagged", "stated", "no tag", "in part"],
)
def test_slow_motion_gives_a_real_margin_or_none(cli, tmp_path, saving, options, timed):
    clip, slow = filmed(tmp_path, RACE, saving, fps=120), tmp_path / "slow.mp4"
    verdict = json.loads(cli("dispute", clip, "--json", "--slow-motion", slow, *options)[1])
    assert verdict["first"] == "bottom"
    assert ("slowed by an unknown amount" in verdict["reason"]) is not timed
    if timed:
        assert abs(verdict["margin_ms"] - 100) <= verdict["uncertainty_ms"] < 34
        assert verdict["contacts"][0]["t"] == pytest.approx(4 * 0.55, abs=0.06)
        assert SeekableVideo(slow).duration_s == pytest.approx(8 * 0.7, abs=0.6)
    else:
        assert (verdict["margin_ms"], verdict["uncertainty_ms"]) == (None, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("filming", "hovers"),
    [({}, False), ({"tilt_deg": 45}, False), ({}, True)],
    ids=["level", "tilted", "from a hover"],
)
def test_two_grabs_on_different_piles(cli, tmp_path, filming, hovers):
    grabs = {
        Seat.TOP: Reach(0.5, style=Style.GRAB),
        Seat.BOTTOM: Reach(0.6, Pile.RIGHT, hovers, style=Style.GRAB),
    }
    verdict = json.loads(cli("dispute", filmed(tmp_path, grabs, **filming), "--json")[1])
    assert verdict["first"] == "top"
    assert abs(verdict["margin_ms"] - 100) <= verdict["uncertainty_ms"]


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
        ([race, "--speed", "fast"], "240fps"),
        ([race], "trim it"),
    ]:
        status, _, err = cli("dispute", *words)
        assert (status, err.count("\n")) == (2, 1)
        assert cause in err
