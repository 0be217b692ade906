import pytest

from spitref.errors import SpitrefError
from support.spit_games import FLIPS, played, played_speed, unseen_plays

ONE_TO_GO = (*FLIPS, *unseen_plays("bottom", 14))


def test_correcting_a_card_changes_the_rulings_after_it_and_can_be_undone():
    game = played(*FLIPS, "bottom plays 8S left", "top plays 2D left")
    assert len(game.flags) == 2
    assert game.correct("change", move="m3", card="3♠").flags == []
    assert game.events("play")[0]["corrected"]
    assert len(game.correct("undo").flags) == 2


def test_a_persons_word_removes_the_cameras_doubt():
    game = played(*FLIPS, "bottom plays 8S left rank_sure=false")
    assert game.correct("change", move="m3", player="Top").flags == ["sure wrong_rank by top"]


def test_a_move_whose_player_was_not_seen_can_still_be_changed():
    game = played(*FLIPS, "plays 8S left")
    assert game.correct("change", move="m3", card="5S").flags == []


def test_adding_the_hidden_card_or_removing_the_false_one_clears_a_flag():
    lines = (*FLIPS, "bottom plays 6S left")
    added = played(*lines).correct("add", type="play", t=3, player="top", card="5d", pile="left")
    assert added.flags == played(*lines).correct("remove", move="m3").flags == []


def test_a_dismissed_flag_is_set_aside_not_lost():
    game = played(*FLIPS, "bottom plays 8S left")
    game.correct("dismiss", flag=game.flag["id"])
    assert (game.flags, game.table["last_call"]) == ([], None)
    assert [flag["kind"] for flag in game.record["dismissed"]] == ["wrong_rank"]


def test_we_allow_that_holds_for_the_whole_game():
    game = played(*FLIPS, "bottom plays 4S left", "top plays 4D left")
    game.correct("allow", flag=game.events("flag")[-1]["id"])
    assert (game.flags, game.record["rules"]["same_rank"]) == ([], "yes")


def test_allowing_a_slap_does_not_end_a_round_that_was_played_on():
    game = played(*ONE_TO_GO, "top slaps right", "bottom plays ? left", "bottom slaps right")
    game.correct("allow", flag=game.flag["id"])
    assert (game.flags, game.result) == ([], ("bottom", "right", (41, 11)))
    assert game.record["rules"]["who_may_slap"] == "either"


@pytest.mark.parametrize("slaps", [("top", "bottom"), ("bottom", "top")])
def test_allowing_the_slap_that_was_first_gives_its_player_the_round(slaps):
    game = played(*ONE_TO_GO, "bottom plays ? left")
    game.then(f"{slaps[0]} slaps right", f"+0.05 {slaps[1]} slaps right")
    game.correct("overrule", first="top").correct("allow", flag=game.flag["id"])
    assert (game.flags, game.events("round_end")[0]["chooser"]) == ([], "top")
    assert game.correct("undo").events("round_end")[0]["chooser"] == "bottom"


def test_counts_are_refused_by_a_game_that_would_ignore_them():
    with pytest.raises(SpitrefError, match="counts no cards"):
        played_speed(*FLIPS, cards_each="any").correct("counts", left={"top": 3})


def test_a_result_that_a_later_one_would_hide_is_refused():
    game = played_speed(*FLIPS).correct("winner", winner="top")
    with pytest.raises(SpitrefError, match="a later result stands"):
        game.correct("add", type="result", winner="bottom", t=0)


def test_a_rule_changed_mid_game_leaves_earlier_play_alone():
    game = played(*FLIPS, "bottom plays 4S left", same_rank="yes")
    game.correct("rule", name="same_rank", value="no").then("top plays 4D left")
    assert game.flags == ["sure wrong_rank by top"]


def test_setting_the_cards_held_reaches_back_to_the_start_of_the_round():
    game = played("top flips 4H left", *unseen_plays("bottom", 3), "bottom slaps right")
    assert game.flags == ["sure early_slap by bottom"]
    game.correct("counts", cards={"bottom": 3})
    assert (game.flags, game.record["winner"]) == ([], "bottom")
    assert game.record["start_cards"] == {"top": 49, "bottom": 3}


def test_counting_between_rounds_corrects_the_result():
    game = played(*ONE_TO_GO, "bottom plays ? left", "bottom slaps right")
    assert game.correct("counts", cards={"top": 40, "bottom": 12}).result[2] == (40, 12)


def test_setting_the_cards_left_makes_rulings_sure_again():
    game = played(*FLIPS, "gap seconds=20").correct("counts", left={"top": 4, "bottom": 2}, t=25)
    assert game.then("top slaps left").flags == ["sure early_slap by top"]


def test_the_players_may_overrule_for_a_hand_that_the_camera_never_saw():
    game = played(*ONE_TO_GO, "top slaps right", who_may_slap="either")
    assert game.correct("overrule", first="bottom").result == (None, "right", (40, 12))


@pytest.mark.parametrize(
    ("action", "fields", "cause"),
    [
        ("shuffle", {}, "action must be one of add, change"),
        ("change", {"move": "m9", "card": "5S"}, 'no move "m9"'),
        ("change", {"move": "m3", "card": "5X"}, "'5X' is not a card"),
        ("change", {"move": "m3", "colour": "red"}, 'no "colour"'),
        ("add", {"type": "play", "player": "top", "card": "5S"}, "needs its pile"),
        ("add", {"type": "slap", "player": "top", "pile": "left", "t": -1}, "t must be seconds"),
        ("add", {"type": "round_end"}, "no event"),
        ("dismiss", {"flag": ["m3"]}, "no flag"),
        ("allow", {"flag": "m3:wrong_rank"}, "no house rule allows that"),
        ("rule", {"name": "hand_size", "value": 7}, "choose 5, 4, 0"),
        ("counts", {"cards": {"top": 30, "bottom": 30}}, "add up to 52"),
        ("counts", {"left": {"top": 16}}, "from 0 to 15"),
        ("overrule", {"first": "top"}, "no slap"),
        ("undo", {}, "no correction to undo"),
    ],
)
def test_a_correction_that_cannot_be_made_names_the_cause(action, fields, cause):
    with pytest.raises(SpitrefError, match=cause):
        played(*FLIPS, "bottom plays 8S left").correct(action, **fields)
