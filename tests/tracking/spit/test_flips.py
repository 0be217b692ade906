from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules
from spitref.tracking.spit.arms import Arms, Visit
from spitref.tracking.spit.centre import Centre
from spitref.tracking.spit.flips import mark_flips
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
