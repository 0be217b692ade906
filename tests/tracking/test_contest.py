import pytest

from spitref.referee.seats import Pile, Seat
from spitref.tracking.claims import Claim
from spitref.tracking.claims.contest import contest

TOP, BOTTOM = Seat


def claim(player, t, odds, held_s=0.5, dragged=False):
    return Claim(t, t + held_s, player, Pile.LEFT, odds, dragged, settled=True)


@pytest.mark.parametrize(
    ("claims", "times"),
    [
        ([claim(TOP, 1, -3), claim(BOTTOM, 1.1, -4)], {}),
        ([claim(TOP, 1, -8), claim(BOTTOM, 1.1, 4)], {TOP: 1, BOTTOM: 1.1}),
        ([claim(TOP, 0.6, -4, held_s=0.1), claim(BOTTOM, 1.1, 4)], {BOTTOM: 1.1}),
        (
            [claim(TOP, 1, 0, held_s=2), claim(BOTTOM, 1.4, 3), claim(TOP, 1.5, 4)],
            {TOP: 1.5, BOTTOM: 1.4},
        ),
        (
            [claim(TOP, 1, 2), claim(BOTTOM, 1.1, 3), claim(TOP, 2.5, 5, dragged=True)],
            {TOP: 1, BOTTOM: 1.1},
        ),
        ([claim(TOP, 1, 5), claim(BOTTOM, 9, 3), claim(TOP, 9.1, 3)], {BOTTOM: 9, TOP: 9.1}),
    ],
    ids=["none", "a doubtful rival", "an earlier play", "a hover", "gathering", "the raced one"],
)
def test_each_players_claim_in_the_contest_is_picked(claims, times):
    assert {seat: each.t for seat, each in contest(claims).items()} == times
