"""What the camera works out about cards that it did not see move."""

import json

import pytest

from spitref.referee.games import GAMES
from spitref.referee.log import listed
from spitref.referee.records import RecordError, read_record
from support.spit_games import FLIPS, played, unseen_plays

NOTHING = 'piles={"left":[0,0,0]}'
TWO_OR_THREE = 'left={"bottom":[-2,-3,-2]} piles={"left":[2,2,3]}'
DEALT_34 = "estimate dealt=[34,34,34] instead_of=26"


def counts(game, name):
    return [tuple(player[name].values()) for player in game.table["players"].values()]


def test_a_long_break_in_which_nothing_moved_costs_no_count_and_no_top_card():
    game = played(*FLIPS, "gap seconds=40", f"+0 estimate {NOTHING}", "top plays 9S left")
    assert counts(game, "cards") == [(26, 26, 26)] * 2
    assert counts(game, "left") == [(14, 14, 14), (15, 15, 15)]
    assert game.flags == ["sure wrong_rank by top"]


def test_a_break_widens_the_counts_only_by_what_the_camera_allows_and_is_one_line():
    game = played(*FLIPS, "gap seconds=4", f"+0 estimate {TWO_OR_THREE}", "+0.1 join 6S left")
    assert counts(game, "left") == [(15, 15, 15), (13, 12, 13)]
    assert [event["type"] for event in listed(game.record["events"])] == ["flip", "flip", "gap"]


def test_a_player_who_is_found_to_be_out_slaps_in_time():
    game = played(*FLIPS, *unseen_plays("bottom", 14))
    game.then('estimate left={"bottom":[-1,-1,-1]} piles={"left":[1,0,1],"right":[0,0,1]}')
    game.then("+0.1 bottom slaps right")
    assert (game.flags, game.result) == ([], ("bottom", "right", (41, 11)))


def test_the_start_is_inferred_unless_people_have_counted():
    game = played(DEALT_34, *FLIPS)
    assert game.record["start_cards"] == {"top": 34, "bottom": 18}
    assert counts(game, "reserve") == [(18, 18, 18), (2, 2, 2)]
    game.correct("counts", cards={"top": 26, "bottom": 26}, t=game.t)
    assert game.record["start_cards"] == {"top": 26, "bottom": 26}
    assert counts(game, "reserve") == [(10, 10, 10)] * 2


def test_an_estimate_of_the_deal_lapses_if_the_log_has_changed_beneath_it():
    assert counts(played(DEALT_34, *FLIPS, bottom_cards=22), "cards")[0] == (30, 30, 30)


def test_a_record_with_estimates_is_checked_to_the_same_counts():
    game = played(DEALT_34, *FLIPS, "gap seconds=4", f"+0 estimate {TWO_OR_THREE}")
    again = GAMES["spit"].table_of(*read_record(json.dumps(game.record).encode()))
    assert again["players"] == game.table["players"]


@pytest.mark.parametrize("fields", [{"left": {"middle": [1, 1, 1]}}, {"dealt": [0, 0, 0]}])
def test_a_damaged_estimate_is_named(fields):
    record = {"game": "spit", "events": [{"t": 1, "type": "estimate", **fields}]}
    with pytest.raises(RecordError, match=f"event 1: an estimate's {next(iter(fields))}"):
        read_record(json.dumps(record).encode())
