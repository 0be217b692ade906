from dataclasses import replace

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act, Move
from spitref.referee.log import RETRACT, Draft
from spitref.referee.seats import Pile, Seat
from spitref.tracking.report import MoveDiffer, differences

PLAY = Move(t=3.0, act=Act.PLAY, player=Seat.TOP, card=Card.parse("5S"), pile=Pile.LEFT)


def test_a_move_is_logged_once_however_its_time_wavers():
    differ = MoveDiffer()
    assert len(differ.update([PLAY], ())) == 1
    assert differ.update([replace(PLAY, t=3.1)], ()) == []


def test_a_second_thought_revises_the_move_under_its_old_id():
    differ = MoveDiffer()
    [first] = differ.update([PLAY], ())
    [second] = differ.update([replace(PLAY, card=Card.parse("5C"))], ())
    assert (second.move_id, second.data["card"]) == (first.move_id, "5C")


def test_a_move_that_did_not_happen_is_retracted_unless_a_person_has_ruled_on_it():
    differ = MoveDiffer()
    [first] = differ.update([PLAY], ())
    assert differ.update([], {first.move_id}) == []
    assert [(d.type, d.move_id) for d in differ.update([], ())] == [(RETRACT, first.move_id)]


def test_moves_that_swap_places_are_retimed_however_slightly():
    differ, next_one = MoveDiffer(), replace(PLAY, t=3.1, card=Card.parse("6S"))
    differ.update([PLAY, next_one], ())
    differ.update([replace(next_one, t=3.0), replace(PLAY, t=3.1)], ())
    assert [str(move.card) for move in sorted(differ.moves, key=lambda m: m.t)] == ["6S", "5S"]


def test_a_move_that_keeps_its_old_time_does_not_tie_with_one_that_now_comes_first():
    differ = MoveDiffer()
    differ.update([Move(t=5.0, act=Act.SLAP, player=Seat.TOP)], ())
    first, answer = (
        Move(t=t, act=Act.SLAP, player=seat) for t, seat in ((5.0, Seat.BOTTOM), (5.001, Seat.TOP))
    )
    differ.update([first, answer], ())
    assert [move.t for move in differ.moves] == [5.0, 5.001]


def test_entries_with_ids_of_their_own_are_retracted_revised_added_or_left_alone():
    gone, same, wrong, new = (Draft(move_id=name, type="up", t=1.0) for name in "abcd")
    right = replace(wrong, data={"card": "5S"})
    told = differences([gone, same, wrong], [same, right, new])
    assert told == [replace(gone, type=RETRACT), right, new]
