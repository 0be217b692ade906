import pytest

from support.spit_games import FLIPS, played, unseen_plays

STACK = "top stacks 7S on 7D"


@pytest.mark.parametrize(
    ("stack_equal", "before_the_flips", "after_them"),
    [("always", 0, 0), ("setup", 0, 1), ("never", 1, 1)],
)
def test_when_equal_ranks_may_be_stacked(stack_equal, before_the_flips, after_them):
    foul = ["sure illegal_stack by top"]
    assert played(STACK, *FLIPS, stack_equal=stack_equal).flags == foul * before_the_flips
    assert played(*FLIPS, STACK, stack_equal=stack_equal).flags == foul * after_them


def test_different_ranks_are_never_stacked():
    game = played(*FLIPS, "top stacks 6S on 7D")
    assert (game.flags, game.flag["allow"]) == (["sure illegal_stack by top"], None)
    assert played("top stacks 6S on 7D rank_sure=false").flags == ["query illegal_stack by top"]


@pytest.mark.parametrize(
    ("fill_space", "up_is_foul", "down_is_foul"),
    [("either", 0, 0), ("face_down", 1, 0), ("face_up", 0, 1)],
)
def test_which_card_may_fill_a_space(fill_space, up_is_foul, down_is_foul):
    def flags(face_up):
        return played(f"top fills 7S count=5 face_up={face_up}", fill_space=fill_space).flags

    assert flags("true") == ["sure illegal_fill by top"] * up_is_foul
    assert flags("false") == ["sure illegal_fill by top"] * down_is_foul
    assert flags("null") == []


def test_a_sixth_pile_is_one_too_many():
    assert played("top fills 7S count=6").flags == ["sure too_many_piles by top"]


@pytest.mark.parametrize(
    ("hand_size", "left", "foul"),
    [(5, 5, 0), (5, 6, 1), (4, 4, 0), (4, 5, 1), (0, 1, 1)],
)
def test_how_few_cards_may_be_picked_up(hand_size, left, foul):
    game = played(*FLIPS, *unseen_plays("top", 15 - left), "top picks_up", hand_size=hand_size)
    assert game.flags == ["sure early_pickup by top"] * foul


def test_picking_up_five_offers_the_rule_that_allows_it():
    game = played(*FLIPS, *unseen_plays("top", 10), "top picks_up", hand_size=4)
    assert game.flag["allow"] == {"name": "hand_size", "value": 5}


def test_plays_lost_in_a_gap_explain_an_early_pick_up():
    assert played(*FLIPS, "gap seconds=9", "top picks_up").flags == []


def test_a_layout_of_the_wrong_number_of_piles_is_queried():
    assert played("top deals count=4", "bottom deals count=5").flags == ["query misdeal by top"]
    assert played("top deals count=5", "bottom deals count=3", bottom_cards=3).flags == []
