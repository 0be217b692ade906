"""How the tracker sees a game of Speed end, and the next begin."""

import json
from dataclasses import replace
from functools import cache

import pytest

from spitref.evaluation.scoring import of_type
from spitref.evaluation.tracking import Tracking
from spitref.referee.cards import RANK_LETTERS
from spitref.referee.centre.wording import describe
from spitref.referee.seats import Seat
from spitref.simulator.speed.dealing import gather
from spitref.tracking.scoring import Weights, fitted_weights
from spitref.tracking.speed.tracker import SpeedTracker
from support.tracking.speed_staging import SpeedStage, landings, sure_flags, winners


def top_plays_out(cards, **rules):
    """The top player has that many, and the bottom one answers every third."""
    own = [RANK_LETTERS[n % 13] + "CS"[n // 13] for n in range(1, cards + 1)]
    other = [f"{rank}H" for rank in RANK_LETTERS[1:]]
    stage = SpeedStage(" ".join(own), " ".join(other), "AC", "AH", **rules)
    for n, card in enumerate(own):
        if n % 3 == 2:
            stage.play(other[n // 3], "right", 0.7)
        stage.play(card, "left", 1.0)
    return stage


@cache
def misdealt(cards):
    stage = top_plays_out(cards, cards_each=15)
    stage.wait(5)
    return stage.script, stage.observations()


MISDEALS = pytest.mark.parametrize("cards", [14, 16], ids=["a card short", "a card over"])


@MISDEALS
def test_a_count_that_is_one_out_still_gives_the_winner(cards):
    script, observations = misdealt(cards)
    events = Tracking(script.header).see(observations).events
    [ending] = of_type(events, "game_end")
    assert (ending["winner"], ending["t"]) == ("top", pytest.approx(script.moves[-1].t, abs=0.6))
    assert sure_flags(events) == []


@MISDEALS
def test_a_recount_is_the_cameras_and_never_said_to_be_a_persons(cards, cli, tmp_path):
    script, observations = misdealt(cards)
    # Or the search may give a card to the other player, so that no recount is needed.
    by_sight = Weights({**fitted_weights("speed").values, "out_at_the_end": 0, "after_the_end": 0})
    tracker = SpeedTracker(script.header, weights=by_sight)
    record = Tracking(script.header, tracker).see(observations).record
    [ending] = of_type(record["events"], "game_end")
    assert (ending["winner"], ending["t"]) == ("top", pytest.approx(script.moves[-1].t, abs=0.6))
    assert of_type(record["events"], "flag") == []
    (tmp_path / "record.json").write_text(json.dumps(record), encoding="utf-8")
    checked = json.loads(cli("check", tmp_path / "record.json", "--json")[1])
    assert checked["winner"] == "top"
    for each in (record, checked):
        told = " ".join(describe("speed", e, {}) + e.get("reason", "") for e in each["events"])
        assert "Cards left: Top" in told and "by hand" not in told
        assert not any(event.get("corrected") for event in each["events"])


def test_a_pause_with_a_card_still_in_hand_is_no_win():
    stage = top_plays_out(15, cards_each=15)
    landed = [g for g in stage.script.gestures if g.face_up][-1]
    stage.script.gestures.remove(landed)
    stage.wait(7)
    assert winners(stage.followed().events) == []


def test_a_game_with_no_count_ends_at_the_gathering_with_no_winner():
    stage = top_plays_out(5, cards_each="any")
    gather(stage.table, Seat.BOTTOM)
    stage.wait(8)
    events = Tracking(stage.script.header).see(stage.observations()).events
    assert landings(events) == landings(stage.script.truth()["events"])
    assert (winners(events), of_type(events, "flag")) == ([None], [])


def test_the_piles_of_a_game_that_is_won_open_no_new_one_but_the_next_deal_does():
    old, new = top_plays_out(3), top_plays_out(4)
    won_t = old.script.moves[-1].t
    old.wait(3)
    gather(old.table, Seat.BOTTOM)
    table, *looks = old.observations()
    run = Tracking(old.script.header).see([replace(table, t=won_t + 1)])
    assert run.see(look for look in looks if look.t >= won_t + 1).entries == []
    run.see(replace(look, t=look.t + old.script.end_t) for look in new.observations()[1:])
    assert landings(run.events) == landings(new.script.truth()["events"])
    assert of_type(run.events, "flag", "join", "gather") == []
