"""`spitref rescore`: a saved game is refereed again from its observations."""

import json
from pathlib import Path

import pytest

from spitref.app.open_game import OpenGame
from spitref.evaluation.scoring import of_type
from spitref.evaluation.tracking import Tracking
from spitref.library.library import Library
from spitref.referee.corrections import correction
from spitref.referee.log import RULE, Draft, Header
from spitref.tracking.storage import pack, unpack
from support.films import short_film
from support.scripted import move

ROUND = Path(__file__).parents[1] / "tracking/spit/fixtures/rounds/0.observations"
"""It has a wrong card at 7.7 s."""


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "default-library") as opened:
        yield opened


@pytest.fixture
def game(library):
    observations = [each for each in unpack(ROUND.read_bytes()) if each.t < 10]
    log = OpenGame(library, Header(id=library.new_id()))
    log.observe(Tracking(log.header).see(observations).end().entries)
    log.store_observations(pack(observations[:70]))
    log.store_observations(pack(observations[70:]))
    log.close(finished=True)
    return log


def correct(log, **request):
    log.write(lambda header, entries, now: [correction(header, entries, request, now)])


def rescored(cli, game_id, *options):
    status, out, err = cli("rescore", game_id, "--json", *options)
    assert (status, err) == (0, "")
    return json.loads(out)


def test_the_players_corrections_are_the_truth_and_are_left_as_they_are(cli, library, game):
    events = game.ruling.record["events"]
    [flag], last = of_type(events, "flag"), of_type(events, "play")[-1]
    correct(game, action="dismiss", flag=flag["id"])
    correct(game, action="remove", move=last["id"])
    entries = library.entries(game.id)
    counts = rescored(cli, game.id)["counts"]
    assert counts["moves_right"] == counts["moves"] > 5
    assert (counts["moves_wrong"], counts["fouls"], counts["false_accusations"]) == (1, 0, 1)
    assert library.entries(game.id) == entries


def test_a_person_reads_the_counts(cli, game):
    status, out, _ = cli("rescore", game.id)
    assert status == 0
    assert "Fouls called: 1 of 1" in out


def test_a_rule_that_was_changed_in_play_still_holds(cli, game):
    change = {"name": "same_rank", "value": "yes"}
    game.write(lambda *_: [Draft(move_id="rule-1", type=RULE, t=3, data=change)])
    [rule] = of_type(rescored(cli, game.id)["record"]["events"], "rule")
    assert (rule["t"], rule["name"], rule["value"]) == (3, "same_rank", "yes")


@pytest.mark.parametrize(
    ("chunk", "cause"), [(b"", "has no observations"), (b"SPOB\x01torn", "are damaged")]
)
def test_a_game_that_cannot_be_rescored_says_why(cli, library, chunk, cause):
    log = OpenGame(library, Header(id=library.new_id()))
    log.observe([move(1, "flip", "top", "4H", "left")])
    log.store_observations(chunk)
    status, out, err = cli("rescore", log.id)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.slow
def test_a_film_that_is_analysed_exported_and_rescored_gives_the_same_game(cli, tmp_path):
    def rulings(record):
        keys = ("type", "player", "card", "pile", "kind", "certainty", "first", "takes", "cards")
        return [[event.get(key) for key in keys] for event in record["events"]]

    short_film().save(tmp_path / "film.mp4")
    record = json.loads(cli("analyze", tmp_path / "film.mp4", "--json", "--no-video")[1])
    elsewhere = ("--library", tmp_path / "elsewhere")
    cli("export", record["id"], tmp_path / "game.spitref")
    cli("import", tmp_path / "game.spitref", *elsewhere)
    again = rescored(cli, record["id"], *elsewhere)
    assert rulings(again["record"]) == rulings(record)
    assert {"play", "flag", "verdict", "round_end"} <= {e["type"] for e in record["events"]}
    assert again["counts"]["moves_right"] == again["counts"]["moves"]
