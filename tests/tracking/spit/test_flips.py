import pytest

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules
from spitref.tracking.spit.arms import Arms, Visit
from spitref.tracking.spit.centre import Centre
from spitref.tracking.spit.flips import blame_the_reserve, mark_flips
from spitref.tracking.spit.landings import Evidence, Landing


def flipped(top, bottom, touches):
    """After 4♥ and 10♠ are flipped at 1 s, two more cards land at 2.5 s. Which are flips?"""
    landings = [
        Landing(
            card=Card.parse(code),
            evidence=Evidence.SEEN,
            earliest=t - 0.1,
            latest=t,
            pile=pile,
            player=seat,
        )
        for t, codes in ((1.0, ("4H", "TS")), (2.5, (top, bottom)))
        for code, pile, seat in zip(codes, Pile, Seat, strict=True)
    ]
    arms = Arms(Centre(1.6))
    arms.reserve_visits += [Visit(seat, 0.7, 0.8, 0.2) for seat in Seat]
    arms.reserve_visits += [Visit(seat, 2.2, 2.3, 0.2) for seat in touches]
    mark_flips(
        landings, arms, Rules.parse({}), lambda seat, t: True, joined=False, reserves_seen=True
    )
    return [landing.flip for landing in landings[2:]]


def test_a_flip_soon_after_the_last_is_a_flip_though_its_hand_was_not_seen_at_the_reserve():
    assert flipped("9C", "3D", touches=[Seat.TOP]) == [True, True]


def test_a_card_that_fits_is_no_flip_just_because_a_reserve_card_that_fits_came_with_it():
    assert flipped("5C", "JD", touches=[Seat.TOP]) == [True, False]


def by_top(code, t):
    times = {"earliest": t - 0.1, "latest": t}
    return Landing(
        card=Card.parse(code), evidence=Evidence.SEEN, pile=Pile.LEFT, player=Seat.TOP, **times
    )


@pytest.mark.parametrize("left_the_pile, from_reserve", [(1.1, True), (1.4, False)])
def test_only_a_hand_that_has_just_left_its_flip_is_passing_the_reserve_on_its_way_back(
    left_the_pile, from_reserve
):
    landings, arms = [by_top("4H", 1.0), by_top("5C", 1.65)], Arms(Centre(1.6))
    arms.visits[Pile.LEFT].append(Visit(Seat.TOP, 0.95, left_the_pile, 0.2))
    arms.reserve_visits += [Visit(Seat.TOP, 0.7, 0.8, 0.2), Visit(Seat.TOP, 1.45, 1.5, 0.2)]
    mark_flips(
        landings, arms, Rules.parse({}), lambda seat, t: True, joined=False, reserves_seen=True
    )
    assert landings[1].from_reserve is from_reserve


def test_a_card_too_many_is_the_one_that_came_soonest_after_the_reserve_and_only_a_query():
    plays, arms = [by_top("5C", 2.0), by_top("6C", 4.0), by_top("7C", 6.0)], Arms(Centre(1.6))
    arms.reserve_visits += [Visit(Seat.TOP, 1.4, 1.5, 0.2), Visit(Seat.TOP, 3.7, 3.8, 0.2)]
    arms.reserve_visits.append(Visit(Seat.BOTTOM, 5.8, 5.9, 0.2))
    blame_the_reserve(plays, arms)
    assert [play.from_reserve for play in plays] == [False, True, False]
    assert plays[1].doubt
