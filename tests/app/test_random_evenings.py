"""After every random step, the board, the saved record and a fresh start agree."""

import json
import subprocess
import sys

import pytest

from support.random_evening import RandomEvening

GAMES = ("spit", "speed", "super_spit")


def run(evening, steps):
    for _ in range(steps):
        try:
            evening.step()
            evening.check()
        except Exception as error:
            error.add_note(f"after {' '.join(evening.story)}")
            raise


@pytest.mark.parametrize("game", GAMES)
def test_a_short_evening(tmp_path, game):
    with RandomEvening(tmp_path, game, seed=0) as evening:
        run(evening, 20)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_long_evening_that_another_process_reads_alike(tmp_path, game):
    with RandomEvening(tmp_path, game, seed=1) as evening:
        run(evening, 100)
        last = evening.library.games()[0].id
        show = ["show", last, "--json", "--library", evening.library.path]
        printed = subprocess.check_output([sys.executable, "-m", "spitref", *show])
        assert json.loads(printed) == json.loads(json.dumps(evening.app.record(last)))
    needed = {"_play", "_correct", "_undo", "_toggle_camera", "_restart", "_crash", "_rename"}
    needed |= {"hands paid"} if game == "super_spit" else {"_swap", "wins"}
    assert needed <= set(+evening.done)
