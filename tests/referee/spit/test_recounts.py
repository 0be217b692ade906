"""Counts that people or the camera give, above all after a break."""

import pytest

from spitref.errors import SpitrefError
from support.spit_games import FLIPS, played, unseen_plays

ROUND = (*FLIPS, *unseen_plays("bottom", 15), "bottom slaps right")
CARDS = {"top": 40, "bottom": 12}
CAMERA = 'counts cards={"top":30,"bottom":22}'


def shown(game, name):
    """The top and the bottom player's count, as the board has it."""
    counts = (player[name] for player in game.table["players"].values())
    return [c["best"] if c["low"] == c["high"] else (c["low"], c["high"]) for c in counts]


def test_cards_counted_after_a_break_between_rounds_are_dealt_from():
    game = played(*ROUND, "gap seconds=120")
    result = game.result
    game.correct("counts", cards=CARDS, t=game.t)
    assert [shown(game, name) for name in ("cards", "left", "reserve")] == [
        [40, 12],
        [15, 12],
        [25, 0],
    ]
    assert game.result == result, "a whole round may have been played since"
    game.then("top flips 4H left", *unseen_plays("bottom", 12), "bottom slaps right")
    assert game.record["winner"] == "bottom"


def test_cards_counted_after_a_break_in_mid_round_limit_the_rest():
    game = played(*FLIPS, "gap seconds=20", *unseen_plays("bottom", 2))
    game.correct("counts", cards=CARDS, t=game.t + 1)
    assert [shown(game, name) for name in ("cards", "left", "reserve")] == [
        [40, 12],
        [(0, 15), (0, 10)],
        [(0, 25), 0],
    ]


def test_cards_counted_after_a_break_that_hid_the_slap_are_for_the_deal_that_follows():
    game = played(*FLIPS, "top plays 5S left", "gap seconds=60")
    game.correct("counts", cards=CARDS, t=game.t).then("top deals", "bottom deals")
    assert (game.table["round"], shown(game, "cards"), shown(game, "left")) == (
        2,
        [40, 12],
        [15, 12],
    )


@pytest.mark.parametrize("seconds", [3, 20])
def test_counts_given_during_a_break_hold_when_the_camera_is_back(seconds):
    game = played(*FLIPS)
    game.correct("counts", cards={"top": 30}, left={"top": 4, "bottom": 2}, t=game.t)
    game.then(f"+0 gap seconds={seconds}", "join 4H left", "+0.1 join 9C right")
    assert (shown(game, "cards"), shown(game, "left")) == ([30, 22], [4, 2])
    # They may have played on before the camera was back.
    assert game.then("top slaps left").flags == ["query early_slap by top"]


def test_counts_given_before_a_break_do_not_outlast_it():
    game = played(*FLIPS).correct("counts", left={"top": 4, "bottom": 2})
    assert shown(game.then("gap seconds=20"), "left") == [(0, 15), (0, 15)]


@pytest.mark.parametrize("before", [FLIPS, ROUND, (*FLIPS, "gap seconds=20")])
def test_a_persons_cards_outrank_the_cameras_whichever_came_first(before):
    assert shown(played(*before, CAMERA), "cards") == [30, 22]
    earlier = played(*before)
    earlier.correct("counts", cards=CARDS, t=earlier.t).then(CAMERA)
    later = played(*before, CAMERA).correct("counts", cards=CARDS)
    assert shown(earlier, "cards") == shown(later, "cards") == [40, 12]
    assert earlier.record["start_cards"] == later.record["start_cards"]


def test_the_camera_counts_only_what_people_have_not():
    game = played(*FLIPS).correct("counts", left={"top": 4})
    assert shown(game.then('counts left={"top":9,"bottom":8}'), "left") == [4, 8]


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({}, "fill in at least one count"),
        ({"left": {"top": 16}}, "the cards still to play must be a whole number from 0 to 15"),
        ({"reserve": {"top": -1}}, "the cards in a reserve must be"),
        ({"cards": {"top": 30, "bottom": 30}}, "the two players' cards must add up to 52"),
        ({"cards": {"top": 20, "bottom": 30}}, "change the house rule “Cards in the deck”"),
        ({"cards": CARDS, "left": {"bottom": 13}}, "began the round with 12 cards cannot hold 13"),
    ],
)
def test_counts_that_cannot_be_are_refused_in_the_players_words(counts, message):
    with pytest.raises(SpitrefError, match=message):
        played(*FLIPS).correct("counts", **counts)
