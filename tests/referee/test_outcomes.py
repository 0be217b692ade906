import re

import pytest

from spitref.referee.corrections import correction
from spitref.referee.outcomes import outcome
from support.spit_games import FLIPS, played, unseen_plays


def told(game, action, **fields):
    draft = correction(game.header, game.entries, {"action": action, **fields})
    result = outcome(game.header, game.entries, draft)
    game.correct(action, **fields)
    return result


@pytest.mark.parametrize(
    ("action", "fields", "did", "undid"),
    [
        ("change", {"move": "m3", "card": "5S"}, "^Changed .*8♠.* to .*5♠", "5♠.* is .*8♠.* again"),
        ("remove", {"move": "m3"}, "^Removed: .*8♠", "8♠.* stands"),
        ("dismiss", {"flag": "m3:wrong_rank"}, "^Dismissed: .*does not go", "does not go.* stands"),
        ("add", {"type": "flip", "player": "top", "card": "2D", "pile": "left"}, "2♦", "2♦"),
        ("counts", {"left": {"top": 3}}, "Top has 3 to play", "Top has 3 to play"),
    ],
)
def test_a_correction_and_its_undo_each_say_what_they_did(action, fields, did, undid):
    game = played(*FLIPS, "bottom plays 8S left")
    assert re.search(did, told(game, action, **fields).said)
    assert re.search(f"^Undone: .*{undid}", told(game, "undo").said)


def test_the_rulings_that_change_are_told_too():
    game = played(
        *FLIPS, *unseen_plays("bottom", 15), "bottom slaps right", "+0.05 top slaps right"
    )
    (foul,) = told(game, "overrule", first="top").changes
    assert re.search("^Now: .*Slapped with 15 cards left", foul)
    result, no_foul = told(game, "allow", flag=game.flag["id"]).changes
    assert (result[:4], no_foul) == ("Now:", foul.replace("Now", "No longer"))


def test_a_query_is_not_given_away_in_mid_round():
    game = played(*FLIPS, "bottom plays 5S left", "top plays 6D left rank_sure=false")
    assert told(game, "change", move="m3", card="3S").changes == []
    assert game.flags == ["query wrong_rank by top"]
