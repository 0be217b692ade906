"""Four piles, a deck that has lost cards, and slapping once anyone is out."""

import json

import pytest

from spitref.errors import SpitrefError
from spitref.referee.log import Header
from spitref.referee.records import read_record
from support.spit_games import FLIPS, SPIT, Game, played, unseen_plays

TEN_PLAYED = (*FLIPS, *unseen_plays("bottom", 10))
ONE_TO_GO = (*FLIPS, *unseen_plays("bottom", 14))
BOTTOM_OUT = (*FLIPS, *unseen_plays("bottom", 15))


def dealt_evenly(*lines, **rules):
    return Game(Header(id="test", rules=rules)).then(*lines)


def held(game, what="cards"):
    return tuple(player[what]["best"] for player in game.table["players"].values())


def checked(record, **rules):
    return SPIT.record_of(*read_record(json.dumps(record).encode(), rules))


def test_four_piles_take_ten_cards_so_the_tenth_play_goes_out():
    game = played("top deals count=4", "bottom deals count=4", layout_piles=4)
    assert (held(game, "left"), held(game, "reserve")) == ((10, 10), (16, 16))
    game.then(*TEN_PLAYED, "bottom slaps right")
    assert (game.flags, game.result) == ([], ("bottom", "right", (36, 16)))


def test_with_four_piles_eleven_cards_leave_a_reserve_and_ten_do_not():
    assert held(played(bottom_cards=11, layout_piles=4), "reserve") == (31, 1)
    game = played("top flips 4H left", bottom_cards=10, layout_piles=4)
    game.then(*unseen_plays("bottom", 10), "bottom slaps right")
    assert (game.flags, game.record["winner"]) == ([], "bottom")


def test_a_fifth_pile_is_one_too_many_for_four():
    game = played(*FLIPS, "top fills 7D count=5", layout_piles=4)
    assert game.flag["reason"] == "The layout has 5 piles, and four is the most."


def test_allowing_a_four_pile_deal_puts_the_whole_round_right():
    game = played("top deals count=4", "bottom deals count=4", *TEN_PLAYED, "bottom slaps right")
    assert game.flags[-1] == "sure early_slap by bottom"
    game.correct("allow", flag=game.events("flag")[0]["id"])
    assert (game.flags, game.result) == ([], ("bottom", "right", (36, 16)))


def test_a_round_in_play_keeps_its_five_piles_and_the_next_has_four():
    game = played(*FLIPS).correct("rule", name="layout_piles", value=4)
    game.then("top fills 7D count=5", *unseen_plays("bottom", 15), "bottom slaps right")
    assert (game.flags, game.result) == ([], ("bottom", "right", (41, 11)))
    assert (held(game, "left"), held(game, "reserve")) == ((10, 10), (31, 1))


@pytest.mark.parametrize(("deck_size", "shares"), [(51, (25, 26)), (50, (25, 25)), (40, (20, 20))])
def test_a_short_deck_is_halved_and_the_bottom_player_gets_the_odd_card(deck_size, shares):
    game = dealt_evenly(deck_size=deck_size)
    assert held(game) == shares
    game.then(*BOTTOM_OUT, "bottom slaps right")
    assert game.result == ("bottom", "right", (shares[0] + 15, shares[1] - 15))


def test_a_card_found_missing_in_the_second_round_was_missing_all_along():
    game = played(*BOTTOM_OUT, "bottom slaps right", "gather")
    game.correct("counts", cards={"top": 42, "bottom": 10})
    game.correct("rule", name="deck_size", value=51)
    assert game.record["start_cards"] == {"top": 25, "bottom": 26}
    assert held(game) == (41, 10)
    again = checked(game.record)
    assert (again["start_cards"], again["rules"]) == (
        {"top": 25, "bottom": 26},
        game.table["rules"],
    )


def test_counts_are_held_to_the_deck_that_is_in_use():
    game = dealt_evenly(*FLIPS, deck_size=50).correct("counts", cards={"top": 30})
    assert held(game) == (30, 20)
    with pytest.raises(SpitrefError, match=r"add up to 50.*deck of 52, change the house rule"):
        game.correct("counts", cards={"top": 26, "bottom": 26})


def test_a_long_gap_never_gives_a_player_more_than_the_deck():
    game = dealt_evenly(*FLIPS, "gap seconds=600", deck_size=40)
    assert game.table["players"]["top"]["cards"]["high"] == 39


def test_start_cards_must_fit_the_deck_and_the_error_names_the_rule():
    short = {"start_cards": {"top": 30, "bottom": 21}}
    assert SPIT.check_setup(short, {"deck_size": 51}) == short
    with pytest.raises(SpitrefError, match="set the rule deck_size=51"):
        SPIT.check_setup(short, {})


@pytest.mark.parametrize("size", [39, 53, "many"])
def test_a_deck_has_40_to_52_cards(size):
    with pytest.raises(SpitrefError, match="a whole number from 40 to 52"):
        SPIT.rules({"deck_size": size})


def test_a_record_of_a_full_deck_can_be_checked_as_a_short_one():
    record = played(*BOTTOM_OUT, "bottom slaps right").record
    assert checked(record, deck_size="51")["events"][-1]["cards"] == {"top": 40, "bottom": 11}


def test_once_a_player_is_out_the_other_may_slap_first():
    game = played(
        *BOTTOM_OUT, "top slaps right", "+0.1 bottom slaps right", who_may_slap="once_out"
    )
    assert (game.flags, game.result) == ([], ("bottom", "left", (26, 26)))


def test_with_one_card_to_go_nobody_is_out_yet():
    game = played(*ONE_TO_GO, "top slaps right", who_may_slap="once_out")
    assert game.flags == ["sure early_slap by top"]
    assert game.flag["allow"] == {"name": "who_may_slap", "value": "either"}


def test_a_slap_as_the_opponents_last_card_lands_is_only_a_query():
    lines = (*ONE_TO_GO, "top slaps right", "+0.1 bottom plays ? left")
    assert played(*lines, who_may_slap="once_out").flags == ["query early_slap by top"]


def test_slapping_when_only_the_opponent_is_out_offers_the_narrowest_rule():
    game = played(*BOTTOM_OUT, "top slaps right")
    assert game.flag["allow"] == {"name": "who_may_slap", "value": "once_out"}
