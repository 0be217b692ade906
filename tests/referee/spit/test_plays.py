import pytest

from support.spit_games import FLIPS, played, unseen_plays


def test_a_card_goes_one_up_or_down_in_any_suit_on_either_pile():
    game = played(*FLIPS, "bottom plays 5S left", "top plays 4D left", "top plays 8H right")
    assert game.flags == []


def test_ace_and_king_follow_each_other():
    game = played("top flips KH left", "+0 bottom flips AC right")
    assert game.then("top plays AS left", "top plays KS right").flags == []


def test_a_wrong_rank_is_explained_and_play_goes_on_from_it():
    game = played(*FLIPS, "bottom plays 9D left", "top plays TS left")
    assert game.flags == ["sure wrong_rank by bottom"]
    assert game.flag["reason"] == "9♦ does not go on 4♥."
    assert (game.flag["move"], game.flag["card"], game.flag["allow"]) == ("m3", "9D", None)
    assert game.flag["span"][0] < game.flag["t"] < game.flag["span"][1]


def test_a_wrong_card_that_is_taken_back_keeps_its_flag_and_says_so():
    game = played(*FLIPS, "bottom plays 9D left", "bottom takes_back 9D left", "top plays 5S left")
    assert game.flags == ["sure wrong_rank by bottom"]
    assert game.flag["taken_back"] and "taken back" in game.flag["reason"]
    assert game.table["players"]["bottom"]["left"]["best"] == 15


def test_an_equal_rank_needs_the_same_rank_rule():
    lines = (*FLIPS, "bottom plays 4S left")
    assert played(*lines).flag["allow"] == {"name": "same_rank", "value": "yes"}
    assert played(*lines, same_rank="yes").flags == []


def test_nothing_is_wrong_on_an_unknown_card_or_with_one():
    assert played(*FLIPS, "top plays ? left", "bottom plays KS left").flags == []


@pytest.mark.parametrize(
    ("below", "above"),
    [("rank_sure=false", ""), ("", "rank_sure=false"), ('doubt="blur"', ""), ("", 'doubt="blur"')],
)
def test_doubt_about_either_card_makes_a_wrong_rank_a_query(below, above):
    game = played(*FLIPS, f"top plays 5S left {below}", f"bottom plays KS left {above}")
    assert game.flags == ["query wrong_rank by bottom"]


def test_a_doubtful_suit_does_not_excuse_a_wrong_rank():
    game = played(*FLIPS, "bottom plays KS left suit_sure=false")
    assert game.flags == ["sure wrong_rank by bottom"]


def test_no_rank_is_judged_across_a_gap():
    game = played(*FLIPS, "gap seconds=0.5", "bottom plays KS left", "top plays 2D left")
    assert game.flags == ["sure wrong_rank by top"]


RACE = (*FLIPS, "bottom plays 5S left", "+0.2 top plays 5D left")


def test_losing_a_race_is_no_foul():
    assert played(*RACE, "+0.8 top takes_back 5D left").flags == []
    assert played(*FLIPS, "bottom plays 5S left", "+0.1 top withdraws 5D left").flags == []


def test_a_beaten_card_is_a_query_until_it_has_clearly_stayed():
    game = played(*RACE)
    assert game.flags == ["query wrong_rank by top"]
    first_id = game.flag["id"]
    assert game.then("+3 top plays 8H right").flags == ["sure wrong_rank by top"]
    assert game.flag["id"] == first_id


def test_the_winner_of_a_race_may_run_on_over_the_losers_card():
    game = played(*FLIPS, "bottom plays 5S left", "+0.2 top plays 3D left")
    game.then("+0.2 bottom plays 6S left", "+0.5 top takes_back 3D left")
    assert game.flags == []
    assert game.table["piles"]["left"]["top"] == "6S"


def test_a_card_that_comes_long_after_the_winner_was_in_no_race():
    game = played(*FLIPS, "bottom plays 5S left", "top plays 5D left", "top takes_back 5D left")
    assert game.flags == ["sure wrong_rank by top"]


def test_tidying_a_pile_is_no_foul():
    assert played(*FLIPS, "top tidies left", "top plays 5S left").flags == []


def test_a_reserve_card_may_not_be_played():
    game = played(*FLIPS, 'top plays 5S left origin="reserve"')
    assert game.flags == ["sure reserve_play by top"]
    top = game.table["players"]["top"]
    assert (top["left"]["best"], top["reserve"]["best"]) == (15, 9)


def test_a_card_seen_twice_is_queried_unless_its_suit_is_in_doubt():
    lines = (*FLIPS, "top plays 5S left")
    assert played(*lines, "top plays 4H left").flags == ["query duplicate_card by top"]
    assert played(*lines, "top plays 4H left suit_sure=false").flags == []


@pytest.mark.parametrize(
    ("lines", "bottom_cards", "reason"),
    [
        (["bottom plays 5S left"], 26, "before the first flip"),
        (["bottom slaps left"], 26, "before the first flip"),
        (["top flips 4H left", "bottom plays 5S right"], 9, "on the empty spot"),
        (["top flips 4H left", *unseen_plays("bottom", 3)], 2, "no cards left"),
        (["top flips 4H left", "bottom flips 5S right"], 9, "no reserve left"),
        ([*FLIPS, "bottom flips 5S left"], 26, "opponent's pile"),
        ([*FLIPS, "bottom takes_back 5S left"], 26, "not seen on the pile"),
    ],
)
def test_a_move_that_the_table_does_not_admit_is_queried(lines, bottom_cards, reason):
    game = played(*lines, bottom_cards=bottom_cards)
    assert game.flags == ["query impossible_move by bottom"]
    assert reason in game.flag["reason"]
