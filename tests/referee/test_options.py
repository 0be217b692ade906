import subprocess
import sys

import pytest

from spitref.errors import SpitrefError
from spitref.referee.games import GAMES


def test_rules_are_read_however_they_are_typed():
    rules = GAMES["Spit"].rules({"Fill-Space": "Face Down", "hand_size": "4", "same_rank": True})
    assert (rules["fill_space"], rules["hand_size"], rules["same_rank"]) == ("face_down", 4, "yes")
    assert rules["stalemate"] == "fewer_cards"


@pytest.mark.parametrize(
    ("game", "given", "cause"),
    [
        ("snap", {}, "no game 'snap': choose spit"),
        ("spit", {"jokers": "yes"}, "the rules are stack_equal, fill_space"),
        ("spit", {"shout": "loud"}, "choose required, optional"),
        ("super_spit", {"ante": "-1"}, "whole number"),
    ],
)
def test_a_wrong_name_or_value_lists_the_choices(game, given, cause):
    with pytest.raises(SpitrefError, match=cause):
        GAMES[game].rules(given)


def test_spit_loads_neither_the_poker_library_nor_pydantics_models():
    code = "from spitref.referee.games import GAMES; import sys; GAMES['spit']; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"pokerkit", "pydantic"}.isdisjoint(loaded)
