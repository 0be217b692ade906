"""The whole command on measuring footage, which the product's own simulator did not make."""

import json
import shlex
import subprocess
import sys

import pytest


def scored(shared, folder):
    command = shlex.join([sys.executable, "-m", "spitref"])
    scorer = [sys.executable, shared / "score.py", "matches", folder, "--command", command]
    return json.loads(subprocess.check_output(scorer, text=True).splitlines()[-1])


@pytest.mark.slow
def test_a_film_with_fouls_and_hidden_plays_is_refereed_rightly(shared, tmp_path):
    for name in ("brisk.mp4", "brisk.json"):
        (tmp_path / name).write_bytes((shared / "footage" / name).read_bytes())
    score = scored(shared, tmp_path)
    assert score["moves_right"] >= 0.95 * score["moves"]
    assert score["false_accusations"] == 0
    assert (score["fouls_called"], score["results_right"]) == (score["fouls"], score["results"])


@pytest.mark.slow
def test_a_real_game_of_speed_is_followed(shared):
    score = scored(shared, shared / "real" / "speed")
    assert (score["moves"], score["false_accusations"]) == (16, 0)
    assert score["moves_right"] >= 15
    assert score["moves_wrong"] <= 1
