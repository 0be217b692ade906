"""Counts that survive a break, and heal from what is seen later."""

from dataclasses import replace

import pytest

from spitref.evaluation.scoring import compare, of_type
from spitref.referee.games import GAMES
from spitref.referee.log import GAP, Draft, listed
from spitref.referee.seats import Seat
from spitref.simulator.habits import TIDY
from spitref.simulator.sensing.sighted import Sighted
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.playing import play
from spitref.tracking.spit.tracker import SpitTracker
from spitref.vision.observations import TableLost
from support.tracking.following import Following, truth_of
from support.tracking.staging import Stage, flags, plays


def stall(game, _t):
    """The frames just stop."""


def table_found_again(game, t):
    game.log(game.tracker.observe(TableLost(t)))


def restart(game, t):
    table_found_again(game, t)
    game.tracker = SpitTracker(game.header)


def broken(header, looks, start_t, end_t, how=stall):
    looks = list(looks)
    game = Following(header).see(look for look in looks if look.t < start_t)
    how(game, start_t)
    game.log([Draft(move_id="gap", type=GAP, t=start_t, data={"until": end_t})])
    if how is restart:
        game.tracker.corrected(game.header, game.entries)
    return game.see(look for look in looks if look.t >= end_t)


def board(game, name):
    players = GAMES["spit"].table_of(game.header, game.entries)["players"]
    return [(player[name]["low"], player[name]["high"]) for player in players.values()]


@pytest.fixture
def stage():
    stage = Stage(top="5S 6H 9C JD KS", bottom="5D 6C 7H 2D QC", left="4H", right="TS")
    stage.play("5D", "left")
    return stage


@pytest.mark.parametrize("how", [stall, table_found_again, restart])
def test_a_break_in_which_no_card_moved_costs_no_count_and_adds_one_line(stage, how):
    stage.play("JD", "right", after_s=14)
    game = broken(stage.table.script.header, stage.looks(), 4, 14, how)
    assert (board(game, "cards"), board(game, "left")) == ([(26, 26)] * 2, [(14, 14)] * 2)
    lines = [event["type"] for event in listed(game.events) if event["t"] >= 4]
    assert lines == ["gap", "play"]


@pytest.mark.parametrize("how", [stall, table_found_again, restart])
def test_a_break_widens_the_counts_only_by_what_the_table_allows(stage, how):
    stage.play("6H", "left", after_s=2.5)
    stage.play("7H", "left")
    stage.play("JD", "right", after_s=4)
    game = broken(stage.table.script.header, stage.looks(), 4, 7.5, how)
    for low, high in board(game, "left"):
        assert low <= 13 <= high <= low + 3
    assert (plays(game), flags(game)) == (["bottom 5D left", "top JD right"], [])


def simulated(**plan):
    script = play(Plan(habits=TIDY, rounds=1, already_dealt=True, **plan))
    return script, Sighted(script)


def test_a_round_with_four_seconds_missing_ends_within_two_cards_of_the_truth():
    script, looks = simulated(seed=3)
    game = broken(script.header, looks, 9, 13).end()
    [true], [said] = (of_type(events, "round_end") for events in (script.rulings, game.events))
    assert (said["out"], said["takes"], flags(game)) == (true["out"], true["takes"], [])
    assert abs(said["cards"]["top"] - true["cards"]["top"]) <= 2


@pytest.mark.parametrize("top_cards", [35, 9])
def test_a_start_that_nobody_gave_is_inferred(top_cards):
    script, looks = simulated(seed=2, top_cards=top_cards)
    game = Following(replace(script.header, setup={})).see(looks).end()
    counts = compare(truth_of(script), game.record)
    assert game.record["start_cards"]["top"] == top_cards
    assert (counts["results_right"], counts["false_accusations"]) == (counts["results"], 0)


@pytest.mark.slow
def test_a_break_that_hides_the_end_of_a_round_does_not_run_two_rounds_together():
    script = play(Plan(habits=TIDY, seed=3, rounds=2, already_dealt=True))
    end_t = of_type(script.rulings, "round_end")[0]["t"]
    flip_t = next(move.t for move in script.moves if move.act == "flip" and move.t > end_t)
    game = broken(script.header, Sighted(script), end_t - 3, flip_t + 1).end()
    assert [end["exact"] for end in of_type(game.events, "round_end")] == [False, False]
    assert "sure" not in [certainty for _, _, certainty in flags(game)]


def test_a_foul_in_a_layout_outlasts_finding_the_table_again(stage):
    stage.move("7H", slot=3)
    stage.play("JD", "right", after_s=7)
    game = broken(stage.table.script.header, stage.looks(), 7, 8, table_found_again)
    assert flags(game) == [("illegal_stack", "bottom", "sure")]


def test_piles_that_go_unread_after_a_break_have_not_been_gathered(stage):
    stage.play("JD", "right", after_s=9)
    looks = (
        replace(look, detections=[d for d in look.detections if abs(d.centre[1]) > 1.4])
        if 5 < look.t < 8.3
        else look
        for look in stage.looks()
    )
    game = broken(stage.table.script.header, looks, 5, 7, table_found_again)
    assert (of_type(game.events, "round_end"), board(game, "cards")) == ([], [(26, 26)] * 2)


def test_a_flip_that_is_answered_slowly_empties_no_reserve(stage):
    stage.table.flip(Seat.TOP, 6)
    stage.table.flip(Seat.BOTTOM, 10)
    game = stage.followed().end()
    assert (flags(game), board(game, "reserve")) == ([], [(9, 9)] * 2)
