import pytest

from support.spit_games import FLIPS, played, unseen_plays

ONE_TO_GO = (*FLIPS, *unseen_plays("bottom", 14))
BOTTOM_OUT = (*ONE_TO_GO, "bottom plays ? left")
BOTH_OUT = (*BOTTOM_OUT, *unseen_plays("top", 15))
PHOTO_FINISH = (*BOTH_OUT, "top slaps right", "+0.02 bottom slaps right")


def test_the_player_who_is_out_takes_the_pile_they_slap():
    game = played(*BOTTOM_OUT, "bottom slaps right")
    assert (game.flags, game.result) == ([], ("bottom", "right", (41, 11)))
    assert played(*BOTTOM_OUT, "bottom slaps left").result == ("bottom", "left", (26, 26))


def test_a_slap_after_the_round_has_ended_is_kept_and_is_no_foul():
    game = played(*BOTTOM_OUT, "bottom slaps right", "+0.2 top slaps right")
    assert game.flags == []
    assert [slap["round"] for slap in game.events("slap")] == [1, 1]


def test_a_card_still_in_the_air_at_the_slap_does_not_count():
    game = played(*BOTTOM_OUT, "bottom slaps right", "+0.2 top plays 8S right")
    assert (game.flags, game.result) == ([], ("bottom", "right", (41, 11)))


def test_an_early_slap_is_flagged_and_the_round_goes_on():
    game = played(*ONE_TO_GO, "bottom slaps right")
    assert (game.flags, game.table["phase"]) == (["sure early_slap by bottom"], "playing")
    assert game.flag["reason"] == "Slapped with 1 card left."
    game.then("bottom plays ? left", "bottom slaps right")
    assert game.result == ("bottom", "right", (41, 11))


@pytest.mark.parametrize("sign", ["gather", "top deals count=5"])
def test_gathering_the_piles_after_an_early_slap_ends_the_round_and_keeps_the_flag(sign):
    game = played(*ONE_TO_GO, "bottom slaps right", sign)
    assert (game.flags, game.result) == (["sure early_slap by bottom"], (None, "right", (40, 12)))
    assert game.events("round_end")[0]["t"] == game.flag["t"]


def test_the_opponent_may_not_slap_first_unless_either_may():
    lines = (*BOTTOM_OUT, "top slaps right", "+0.1 bottom slaps right")
    assert played(*lines).flags == ["sure early_slap by top"]
    assert played(*lines).result == ("bottom", "right", (41, 11))
    either = played(*lines, who_may_slap="either")
    assert (either.flags, either.result) == ([], ("bottom", "left", (26, 26)))


def test_either_may_slap_only_once_someone_is_down_to_one_card():
    game = played(*ONE_TO_GO, "top slaps right", who_may_slap="either")
    assert (game.flags, game.result) == ([], (None, "left", (26, 26)))
    game = played(*ONE_TO_GO[:-1], "top slaps right", who_may_slap="either")
    assert game.flags == ["sure early_slap by top"]


def test_a_slap_on_an_uncertain_count_is_a_query():
    game = played(*FLIPS, "gap seconds=20", "bottom slaps right")
    assert game.flags == ["query early_slap by bottom"]
    (end,) = game.then("gather").events("round_end")
    assert (end["out"], end["exact"]) == ("bottom", False)


def test_the_second_slap_is_no_foul_if_the_first_may_have_ended_the_round():
    game = played(*ONE_TO_GO, "top plays ? left", 'top plays ? left doubt="blur"')
    game.then("bottom slaps right", "+0.2 top slaps right")
    assert game.flags == ["query early_slap by bottom"]


def test_a_doubted_play_that_fits_the_count_does_not_spoil_the_slap():
    game = played(*ONE_TO_GO, 'bottom plays ? left doubt="hidden"', "bottom slaps right")
    assert (game.flags, game.result) == ([], ("bottom", "right", (41, 11)))


def test_a_silent_slap_is_queried_only_with_sound_and_if_the_shout_is_required():
    silent = (*BOTTOM_OUT, "bottom slaps right shout=false")
    assert played(*silent).flags == ["query no_shout by bottom"]
    assert played(*silent, shout="any").flags == ["query no_shout by bottom"]
    assert played(*silent, shout="optional").flags == []
    assert played(*BOTTOM_OUT, "bottom slaps right").flags == []


def test_a_verdict_decides_whose_slap_was_first():
    assert played(*PHOTO_FINISH).result == ("top", "left", (11, 41))
    assert played(*PHOTO_FINISH, '+0 verdict first="bottom"').result == (
        "bottom",
        "right",
        (41, 11),
    )


def test_a_result_that_is_too_close_to_call_waits_for_the_players():
    game = played(*PHOTO_FINISH, '+0 verdict first="too_close"')
    assert game.events("round_end")[0]["too_close"]
    (end,) = game.correct("overrule", first="bottom").events("round_end")
    assert (end["chooser"], end["too_close"], end["exact"]) == ("bottom", False, True)


def test_the_next_round_is_dealt_from_the_result_and_won_on_the_empty_spot():
    game = played(*BOTTOM_OUT, "bottom slaps right", "+20 top flips 4H left")
    game.then(*unseen_plays("bottom", 11), "bottom slaps right")
    assert (game.flags, game.result) == ([], ("bottom", "right", (52, 0)))
    assert (game.record["winner"], game.table["phase"], game.table["round"]) == (
        "bottom",
        "over",
        2,
    )


def test_the_opponent_who_takes_the_empty_spot_keeps_the_game_going():
    game = played("top flips 4H left", *unseen_plays("top", 15), "top slaps right", bottom_cards=15)
    assert (game.result, game.events("game_end")) == (("top", "left", (21, 31)), [])


def test_the_next_round_follows_the_piles_that_the_players_really_took():
    game = played(*BOTTOM_OUT, "bottom slaps right", "bottom gathers left")
    assert game.table["players"]["bottom"]["cards"]["best"] == 26


def test_joining_the_last_round_still_finds_the_winner():
    game = played("join 4H left", "top flips KD left", "bottom plays AS left", "bottom slaps right")
    assert game.then("gather").record["winner"] == "bottom"
    assert game.flags == ["query early_slap by bottom"]


def test_a_short_deal_settles_an_uncertain_count():
    game = played(*FLIPS, "gap seconds=60", "bottom slaps right", "+9 bottom deals count=3")
    assert game.table["players"]["top"]["cards"] == {"best": 49, "low": 49, "high": 49}


ALL_FLIPPED = ["top flips ? left", "+0.1 bottom flips ? right"] * 11


def test_in_a_stalemate_the_smaller_layout_chooses():
    game = played(*ALL_FLIPPED, *unseen_plays("bottom", 2), "stalemate", "top slaps right")
    assert (game.flags, game.table["phase"]) == (["sure early_slap by top"], "choosing")
    assert game.then("bottom slaps right").result == (None, "right", (28, 24))


def test_in_a_stalemate_of_equal_layouts_each_takes_their_own_pile():
    game = played(*ALL_FLIPPED, "top plays ? left", "bottom plays ? left", "stalemate")
    assert (game.flags, game.result) == ([], (None, "right", (27, 25)))


def test_turning_over_makes_new_reserves_until_it_brings_no_play():
    game = played(*ALL_FLIPPED, "bottom plays ? left", "stalemate", stalemate="turn_over")
    assert [side["reserve"]["best"] for side in game.table["players"].values()] == [12, 11]
    game.then(*ALL_FLIPPED, "+4 top flips ? left", "stalemate", "bottom slaps right")
    assert (game.flags, game.result) == ([], (None, "right", (27, 25)))


def test_a_stalemate_with_cards_in_reserve_is_queried():
    assert played(*FLIPS, "stalemate").flags == ["query impossible_move by None"]


def test_pile_sizes_are_withheld_until_the_round_ends():
    game = played(*BOTTOM_OUT)
    assert game.table["piles"]["left"].keys() == {"top", "empty", "owner", "closed_to"}
    assert game.table["last_round"] is None
    assert game.then("bottom slaps right").table["last_round"]["piles"] == {"left": 16, "right": 1}
