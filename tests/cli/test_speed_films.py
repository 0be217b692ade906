"""Films of Speed through the whole command."""

import json

import pytest

from spitref.evaluation.scoring import of_type
from spitref.media.frames.frame import ArrayFrame
from spitref.media.recording.encoding import KEPT, Mp4Writer
from spitref.referee.seats import Seat
from spitref.simulator.filming.camera import Camera
from spitref.simulator.filming.film import Film
from spitref.simulator.speed.dealing import gather
from support.films import speed_film
from support.tracking.speed_staging import SpeedStage, landings, sure_flags

pytestmark = pytest.mark.slow


def test_a_film_is_analysed_to_its_winner_and_rescored_alike(cli, tmp_path):
    film = speed_film(fps=15)
    film.save(tmp_path / "film.mp4")
    words = ("--game", "speed", "--rule", "cards_each=15", "--json", "--no-video")
    record = json.loads(cli("analyze", tmp_path / "film.mp4", *words)[1])
    again = json.loads(cli("rescore", record["id"], "--json")[1])["record"]
    truth = film.truth()["events"]
    [foul] = of_type(truth, "flag")
    for each in (record, again):
        assert (landings(each["events"]), each["winner"]) == (landings(truth), "top")
        assert sure_flags(each["events"]) == [("wrong_rank", foul["player"], foul["card"])]


def test_two_games_in_one_film_become_two_games(cli, tmp_path):
    first = SpeedStage("5S 9S", "QD 8D", "4H", "KC")
    second = SpeedStage("8S 2S", "3D 5D", "7H", "2C", flips_at=3.0)
    for stage, left, right in ((first, "5S", "QD"), (second, "8S", "3D")):
        stage.play(left, "left")
        stage.play(right, "right")
    gather(first.table, Seat.BOTTOM)
    first.wait(6)
    films = (Film(stage.script, Camera(fps=10)) for stage in (first, second))
    writer = None
    for number, frame in enumerate(frame for film in films for frame in film):
        timed = ArrayFrame(number, number / 10, frame.bgr())
        writer = writer or Mp4Writer(tmp_path / "film.mp4", timed, KEPT, sound=False)
        writer.write(timed)
    writer.close()
    words = ("--game", "speed", "--rule", "cards_each=any", "--json", "--no-video")
    status, _, _ = cli("analyze", tmp_path / "film.mp4", *words)
    games = json.loads(cli("games", "--json")[1])
    records = [json.loads(cli("show", game["id"], "--json")[1]) for game in games]
    assert status == 0
    assert sorted(landings(record["events"]) for record in records) == [
        landings(stage.script.truth()["events"]) for stage in (first, second)
    ]
