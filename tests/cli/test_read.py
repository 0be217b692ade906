import json
from pathlib import Path

import pytest

from spitref.media.frames.pictures import open_picture
from spitref.media.sources.video_file import VideoFile
from support.card_photos import png, spread
from support.footage.deals import Deal, Move, write_film


@pytest.fixture
def pair(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pair é.png").write_bytes(png(spread(["QH", "TS"])))
    return "pair é.png"


def test_one_json_line_for_each_photo_in_order(cli, pair):
    Path("one.png").write_bytes(png(spread(["2C"])))
    status, out, err = cli("read", "--json", pair, "./one.png")
    lines = [json.loads(line) for line in out.splitlines()]
    assert (status, err) == (0, "")
    assert [line["image"] for line in lines] == [pair, "./one.png"]
    assert [sorted(c["card"] for c in line["cards"]) for line in lines] == [["QH", "TS"], ["2C"]]
    assert 0.9 < lines[1]["cards"][0]["confidence"] <= 1


def test_people_get_suit_signs(cli, pair):
    assert cli("read", pair) == (0, "pair é.png: Q♥ 10♠\n", "")


def test_annotating_overwrites_nothing(cli, pair):
    cli("read", "--annotate", pair, pair)
    assert sorted(path.name for path in Path().glob("*.jpg")) == [
        "pair é.read-2.jpg",
        "pair é.read.jpg",
    ]
    drawn = open_picture(Path("pair é.read.jpg")).astype(int)
    assert (drawn[..., 1] - drawn[..., 2] > 80).sum() > 200


def test_a_bad_file_does_not_lose_the_others(cli, pair):
    status, out, err = cli("read", "--json", "gone.jpg", pair)
    assert (status, err) == (2, "spitref: cannot open gone.jpg: no such file or directory\n")
    assert [len(json.loads(line)["cards"]) for line in out.splitlines()] == [0, 2]


def test_an_unknown_deck_is_named(cli, pair):
    status, out, err = cli("read", "--deck", "Oma's", pair)
    assert (status, out) == (2, "")
    assert 'no deck called "Oma\'s"' in err


def test_a_mirrored_photo_is_read_and_said_to_be_so(cli, pair):
    Path("selfie.png").write_bytes(png(spread(["7H", "KS"])[:, ::-1]))
    assert cli("read", "selfie.png")[1].splitlines() == [
        "selfie.png: 7♥ K♠",
        "  this photo is mirrored, so it was read the other way round",
    ]
    lines = cli("read", "--json", "selfie.png", pair)[1].splitlines()
    assert [json.loads(line).get("mirrored") for line in lines] == [True, None]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    deal = Deal([Move("3C", 0, -0.5), Move("TH", 0.5, 0.5)], 1.2, (240, 160), fps=10)
    return write_film(deal.frames(), tmp_path_factory.mktemp("film") / "deal.mp4")


def test_a_video_is_known_by_what_it_holds_and_gives_the_cards_laid(cli, pair, film):
    Path("film").write_bytes(film.read_bytes())
    status, out, err = cli("read", "--json", "film", pair)
    video, photo = map(json.loads, out.splitlines())
    assert (status, err, video["video"], photo["image"]) == (0, "", "film", pair)
    [laid] = video["laid"]
    assert (laid["card"], laid["t"]) == ("TH", pytest.approx(0.5, abs=0.2))
    assert laid["xy"] == pytest.approx([170, 80], abs=12)


def test_an_annotated_video_has_every_frame_and_the_card_drawn_once_it_is_laid(cli, tmp_path, film):
    _, out, _ = cli("read", "--out", tmp_path, film)
    assert "1 card laid" in out
    assert "also on the table: 3♣" in out
    frames = [frame.bgr().astype(int) for frame in VideoFile(tmp_path / "deal.read.mp4").frames()]
    greens = [(frame[..., 1] - frame[..., ::2].max(axis=2) > 60).sum() for frame in frames]
    assert (len(frames), greens[0], greens[-1] > 100) == (12, 0, True)


def test_a_video_that_was_cut_short_is_refused_as_a_video(cli, pair, film):
    Path("cut.mp4").write_bytes(film.read_bytes()[:60])
    status, out, err = cli("read", "--json", "cut.mp4", pair)
    assert (status, json.loads(out.splitlines()[0])["laid"]) == (2, [])
    assert err.startswith("spitref: cut.mp4 is not a video")
