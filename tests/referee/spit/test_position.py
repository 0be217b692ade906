"""What hands can do to a round of Spit, against what the rules allow."""

import pytest

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act, Origin
from spitref.referee.centre.position import Action
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.position import Position
from spitref.referee.spit.rules import Rules


def action(line):
    """`"2.5 top play 5S left"`, with `-` for no card."""
    t, seat, act, card, pile = line.split()
    laid = None if card == "-" else Card.parse(card)
    return Action(Act(act), Pile(pile), Seat(seat), laid, float(t))


def position(*lines, held=(15, 15), reserves=(11, 11), **rules):
    reached = Position(Rules.parse(rules), held=held, reserves=reserves)
    for line in ("1 top flip 4H right", "1 bottom flip KS left", *lines):
        reached = reached.after(action(line))
    return reached


def test_flips_come_from_the_reserves_and_show_whose_pile_is_whose():
    reached = position("2 top play 5S right", "3 bottom play QD left", "4 bottom take_back QD left")
    assert (reached.held, reached.reserves) == ((14, 15), (10, 10))
    ways = reached.possible_actions(Pile.RIGHT, Card.parse("9C"), 5)
    assert [way.seat for way in ways if way.act is Act.FLIP] == [Seat.TOP]


def test_a_reserve_card_can_be_played_but_not_legally():
    play = action("2 top play 5S right")._replace(origin=Origin.RESERVE)
    assert play in position().possible_actions(Pile.RIGHT, play.card, 2)
    assert not position().is_legal(play)
    assert (position().after(play).held, position().after(play).reserves) == ((15, 15), (9, 10))


@pytest.mark.parametrize(
    ("who_may_slap", "held", "legal"),
    [
        ("finisher", (0, 3), True),
        ("finisher", (3, 0), False),
        ("once_out", (3, 0), True),
        ("once_out", (3, 1), False),
        ("either", (3, 1), True),
        ("either", (2, 2), False),
    ],
)
def test_who_may_slap(who_may_slap, held, legal):
    assert (
        position(held=held, who_may_slap=who_may_slap).is_legal(action("9 top slap - left"))
        is legal
    )


@pytest.mark.parametrize(("reserves", "legal"), [((11, 11), False), ((11, 1), True)])
def test_only_a_player_with_a_reserve_is_waited_for(reserves, legal):
    reached = position("5 top flip 9H right", reserves=reserves)
    assert reached.is_legal(action("6 top play TS right")) is legal


def test_flipping_on_alone_shows_that_the_opponent_has_no_reserve():
    assert position("5 top flip 9H right", "7 top flip 2C right").spent == {Seat.BOTTOM}
    assert position("5 top flip 9H right", "5.5 top flip 2C right").spent == set()


def test_the_first_claim_ends_the_round_unless_play_goes_on_after_it():
    first, second = action("9 top slap - left"), action("9.1 bottom slap - left")
    assert position().after(first).after(second).claim == first
    assert not position().after(first._replace(ignored=True)).over
