"""How a round ends when a count is out, both are stuck, or it is given up."""

import pytest

from spitref.evaluation.scoring import of_type
from spitref.referee.corrections import correction
from support.tracking.following import Following
from support.tracking.staging import Stage, flags

RUN = ["5D", "6C", "7H", "8D"]


def staged(**rules):
    return Stage(top="9S 9H 9C KD KS", bottom=" ".join(RUN), left="4H", right="2S", rules=rules)


def followed(stage, *, left, reserve=0):
    """People set the counts 4 s in."""
    looks = list(stage.looks())
    game = Following(stage.table.script.header).see(look for look in looks if look.t < 4)
    piles = {"left": 10, "right": 42 - sum(left) - 2 * reserve}
    counts = {"left": dict(zip(("top", "bottom"), left, strict=True)), "piles": piles}
    request = {"action": "counts", "reserve": {"top": reserve, "bottom": reserve}, **counts}
    game.log([correction(game.header, game.entries, request, 4)])
    game.tracker.corrected(game.header, game.entries)
    return game.see(look for look in looks if look.t >= 4).end()


def sure(game):
    return [flag for flag in flags(game) if flag[2] == "sure"]


@pytest.mark.parametrize(("reserve", "stalemate"), [(5, "fewer_cards"), (0, "turn_over")])
def test_a_winner_whose_count_is_one_too_high_is_out_and_is_not_accused(reserve, stalemate):
    stage = staged(stalemate=stalemate)
    stage.table.rest(3)
    for card in RUN:
        stage.play(card, "left")
    stage.slap("bottom", "right")
    stage.take("bottom", "right")
    stage.take("top", "left")
    game = followed(stage, left=(5, 5), reserve=reserve)
    assert (flags(game), [end["out"] for end in of_type(game.events, "round_end")]) == (
        [],
        ["bottom"],
    )


def test_hands_that_turn_the_piles_over_slap_nothing():
    stage = staged(stalemate="turn_over")
    stage.play("5D", "left", after_s=4)
    stage.table.rest(3)
    stage.slap("bottom", "right")
    stage.take("bottom", "right", turned_over=True)
    stage.take("top", "left", turned_over=True)
    stage.flips(at=stage.table.now + 4)
    game = followed(stage, left=(5, 4))
    ends = of_type(game.events, "stalemate", "slap", "round_end", "flag")
    assert [event["type"] for event in ends] == ["stalemate"]


def test_at_a_stalemate_the_larger_layout_is_not_accused_for_touching_a_pile_first():
    stage = staged()
    stage.play("5D", "left", after_s=4)
    stage.table.rest(3)
    stage.slap("top", "left")
    stage.take("top", "left")
    stage.take("bottom", "right")
    game = followed(stage, left=(5, 4))
    assert (sure(game), len(of_type(game.events, "round_end"))) == ([], 1)


def test_a_round_that_is_given_up_accuses_nobody_and_keeps_its_start():
    stage = staged()
    stage.play("5D", "left")
    stage.table.rest(4)
    for seat, pile in (("bottom", "right"), ("top", "left")):
        stage.pick_up(seat)
        stage.table.rest(1)
        stage.take(seat, pile)
    game = stage.followed().end()
    assert (sure(game), game.record["start_cards"]["top"]) == ([], 26)
