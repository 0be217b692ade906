"""A break in the video is one line of the log, and costs no more than it could have hidden."""

import json

import pytest

from spitref.referee.games import GAMES
from spitref.referee.log import listed
from spitref.referee.records import read_record
from support.spit_games import FLIPS, played, played_speed

FOUND = ("+0.1 join 5H left", "+0 join 9C right")


def lines(game):
    record = game.record
    return [GAMES[record["game"]].describe(event, {}) for event in listed(record["events"])]


@pytest.mark.parametrize("play", [played, played_speed])
def test_a_stuttering_camera_makes_one_line(play):
    game = play(*FLIPS, 'gap seconds=1 reason=""', *FOUND, "+0.4 gap seconds=1")
    game.then("+0 gap seconds=0.5", *FOUND, "top plays 6S left")
    assert lines(game)[2:] == ["Nothing was seen for 3.0 s", "Top plays 6♠ on the left pile"]
    again = read_record(json.dumps(game.record).encode())
    assert GAMES[game.header.game].record_of(*again)["events"] == game.record["events"]


@pytest.mark.parametrize("play", [played, played_speed])
def test_the_cards_found_after_a_break_are_played_on_and_keep_the_count(play):
    game = play(*FLIPS, "gap seconds=0.4", *FOUND)
    assert game.table["piles"]["left"]["top"] == "5H"
    left = game.table["players"]["top"]["left"]
    assert left["high"] - left["low"] <= 3


def test_two_breaks_with_play_between_them_stay_two():
    game = played(*FLIPS, "gap seconds=1", "+0.5 top plays ? left", "+0.5 gap seconds=1")
    assert len(game.events("gap")) == 2


def test_joining_with_no_break_before_it_has_its_line():
    assert lines(played("join 4H left")) == [
        "The referee joins mid-round, with 4♥ on the left pile"
    ]


@pytest.mark.parametrize("play", [played, played_speed])
def test_cards_that_may_have_been_dealt_again_in_a_long_break_are_no_duplicates(play):
    game = play(*FLIPS, "top plays 5S left", "gap seconds=40")
    assert game.then("top plays 4H right", "bottom plays 5S right").flags == []
