import json
import math
import random
import runpy
from pathlib import Path

import pytest

from spitref.evaluation.runs import Run
from spitref.evaluation.scoring import compare, flag_delays
from spitref.referee.log import RETRACT, Draft, Header


def play(t, card, pile="left", player="top", **more):
    return {"t": t, "type": "play", "player": player, "card": card, "pile": pile, **more}


def flag(t, player="top", **more):
    return {"t": t, "type": "flag", "kind": "wrong_rank", "player": player, "card": "9C", **more}


def counts(true, said, *names):
    found = compare({"events": true}, {"events": said})
    return tuple(found[name] for name in names)


@pytest.mark.parametrize(
    ("said", "right", "wrong"),
    [
        pytest.param([play(1.9, "4H"), play(2, "5S")], 2, 0, id="a little late"),
        pytest.param([play(1, "4H"), play(2.6, "5S")], 1, 1, id="too late"),
        pytest.param([play(1, "5S"), play(1.5, "4H")], 1, 1, id="out of order"),
        pytest.param([play(1, "4H"), play(1.1, "4H")], 1, 1, id="said twice"),
        pytest.param([play(1, "4H", "right")], 0, 1, id="other pile"),
        pytest.param([play(1, "4H", player="bottom")], 0, 1, id="other player"),
        pytest.param([play(0.4, None)], 0, 1, id="a plain card left unknown"),
        pytest.param([play(1.5, None)], 1, 0, id="a hidden card left unknown"),
        pytest.param([play(1.5, "5C")], 0, 1, id="a hidden card guessed wrong"),
    ],
)
def test_moves(said, right, wrong):
    true = [play(1, "4H"), play(1.5, "5S", visible_frames=1)]
    assert counts(true, said, "moves", "moves_right", "moves_wrong") == (2, right, wrong)


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        pytest.param([flag(6, certainty="sure")], (1, 0, 0), id="called"),
        pytest.param([flag(5, certainty="query")], (0, 0, 1), id="only queried"),
        pytest.param([flag(5, "bottom")], (0, 1, 0), id="the innocent player"),
        pytest.param([flag(8)], (0, 1, 0), id="another time"),
        pytest.param([flag(5), flag(5.5)], (1, 1, 0), id="twice"),
    ],
)
def test_fouls(said, expected):
    assert counts([flag(5)], said, "fouls_called", "false_accusations", "queries") == expected


def test_an_invented_result_or_slap_counts_against_the_record():
    won = {"t": 9, "type": "game_end", "winner": "top"}
    said = [{"t": 8, "type": "slap", "player": "top", "pile": "left"}, won | {"winner": "bottom"}]
    names = "results", "results_right", "slaps", "slaps_right"
    assert counts([won], [*said, won], *names) == (2, 1, 1, 0)


def test_an_accusation_that_was_withdrawn_was_still_shown():
    def draft(name, act, t, card):
        data = {"player": "top", "card": card, "pile": "left"}
        return Draft(move_id=name, type=act, t=t, data=data)

    run = Run(Header(id="game"))
    run.log([draft("a", "flip", 1, "4H")], 1.2)
    run.log([draft("b", "play", 5, "9C")], 5.3)
    run.log([Draft(move_id="b", type=RETRACT, t=5)], 6)
    innocent = run.score({"events": []})
    assert (innocent["false_accusations"], innocent["shown_wrongly"]) == (0, 1)
    assert run.score({"events": [flag(5)]})["shown_wrongly"] == 0
    assert flag_delays([(5.1, "9C"), (20, "9C")], run.shown()) == [pytest.approx(0.2), math.inf]


def test_the_counts_are_those_of_the_script_that_scores_the_footage(shared):
    reference = runpy.run_path(str(shared / "score.py"))["compare"]
    luck = random.Random(0)

    def spoilt(event):
        key = luck.choice(["card", "player", "pile", "certainty", "winner", *["nothing"] * 10])
        wrong = luck.choice([None, "top", "left", "query", "4H"])
        return event | {key: wrong, "t": event["t"] + luck.gauss(0, 0.7)}

    truths = sorted((Path(__file__).parents[1] / "tracking/spit/fixtures/rounds").glob("*.json"))
    assert truths
    for path in truths:
        truth = json.loads(path.read_text(encoding="utf-8"))
        said = [spoilt(e) for e in truth["events"] for _ in range(luck.choice([0, 1, 1, 1, 2]))]
        record = {"events": sorted(said, key=lambda event: event["t"])}
        assert compare(truth, record) == reference(truth, record)
