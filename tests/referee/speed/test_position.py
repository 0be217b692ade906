"""What hands can do to a game of Speed, against what the rules allow."""

import pytest

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act, Move
from spitref.referee.centre.position import Action
from spitref.referee.seats import Pile, Seat
from spitref.referee.speed.engine import referee
from spitref.referee.speed.position import Position
from spitref.referee.speed.rules import Rules

OPENING = ("1 top flip 4H left", "1 bottom flip KS right")


def action(line):
    """`"2.5 top play 5S left"`, with `?` for a card not seen."""
    t, seat, act, card, pile = line.split()
    return Action(
        Act(act), Pile(pile), Seat(seat), None if card == "?" else Card.parse(card), float(t)
    )


def position(*lines, opening=OPENING, **rules):
    reached = Position(Rules.parse(rules))
    for line in (*opening, *lines):
        reached = reached.after(action(line))
    return reached


def top_plays(cards):
    return [f"{2 + n} top play ? left" for n in range(cards)]


@pytest.mark.parametrize(
    ("play", "rules", "legal"),
    [
        ("5S left", {}, True),
        ("3S left", {}, True),
        ("AD right", {}, True),
        ("? left", {}, True),
        ("9S left", {}, False),
        ("4S left", {}, False),
        ("4S left", {"same_rank": "yes"}, True),
    ],
)
def test_any_card_is_possible_and_only_one_that_fits_is_legal(play, rules, legal):
    now, played = position(**rules), action(f"2 top play {play}")
    assert played in now.possible_actions(played.pile, played.card, played.t)
    assert now.is_legal(played) is legal


def test_nothing_can_be_played_on_a_pile_that_is_face_down():
    actions = position(opening=()).possible_actions(Pile.LEFT, Card.parse("5S"), 1.0)
    assert {each.act for each in actions} == {Act.FLIP}


def test_whoever_has_flipped_waits_for_the_other():
    waiting = position(opening=OPENING[:1])
    assert not waiting.is_legal(action("2 top play 5S left"))
    assert not waiting.is_legal(action("2 top flip 9S left"))
    assert waiting.is_legal(action("2 bottom flip 9S right"))


def test_a_card_not_seen_is_taken_to_have_fitted():
    now = position("2 top play ? left")
    assert [rank for rank in "234567" if now.accepts(Pile.LEFT, Card.parse(f"{rank}S"))] == [*"246"]


def test_a_card_taken_back_leaves_the_pile_and_the_count_as_they_were():
    wrong = position("2 top play 9S left")
    back = wrong.after(wrong.take_back(Pile.LEFT, 3.0))
    assert (wrong.played, back) == ((1, 0), position())
    assert Card.parse("9S") not in back.down
    assert back.take_back(Pile.LEFT, 4.0) is None


def test_a_race_is_lost_only_to_the_opponent_and_only_just():
    now = position("2 top play 5S left")
    assert now.lost_race(action("2.2 bottom play 5D left"))
    assert not now.lost_race(action("2.2 top play 5D left"))
    assert not now.lost_race(action("6 bottom play 5D left"))
    assert not now.lost_race(action("2.2 bottom play 9D left"))


def test_the_last_card_ends_the_game_unless_it_is_taken_back():
    out = position(*top_plays(15), cards_each=15)
    assert (out.over, out.out.seat) == (True, Seat.TOP)
    assert not out.after(out.take_back(Pile.LEFT, 17.0)).over
    assert not position(*top_plays(14), cards_each=15).over
    assert not position(*top_plays(25), cards_each="any").over


def test_play_that_goes_on_shows_that_the_count_was_too_high():
    late = position(*top_plays(15), "16.3 bottom play AD right", cards_each=15)
    later = position(*top_plays(15), "19 bottom play AD right", cards_each=15)
    assert (late.over, later.over, later.played) == (True, False, (14, 1))


def test_positions_are_equal_if_only_buried_cards_differ():
    rest = ("3 top play 4S left", "4 top play 5D left")
    one, other = position("2 top play 5S left", *rest), position("2 top play 3S left", *rest)
    assert (one, hash(one)) == (other, hash(other))
    assert one != position("2 bottom play 5S left", *rest)


def test_a_log_gives_the_position_that_its_moves_do():
    lines = ("2 top play 5S left", "3 bottom play AD right", "4 top play 6S left")
    moves = [
        Move(t=t, act=act, player=seat, card=card, pile=pile, id=f"m{n}")
        for n, (act, pile, seat, card, t, *_) in enumerate(map(action, (*OPENING, *lines)))
    ]
    match = referee(moves, Rules.parse({}))
    assert Position.of_round(match.round, match.rules) == position(*lines)
