import pytest

from spitref.app.games.centre.photo_finish import PhotoFinish
from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act, Move
from spitref.referee.centre.wording import describe
from spitref.referee.seats import Pile, Seat
from spitref.simulator.filming.dispute_film import Dispute, DisputeFilm, Reach
from spitref.vision.hands import HandFinder
from spitref.vision.table.geometry import Table

TOP, BOTTOM = Seat
SEVEN, FIVE = Card.parse("7S"), Card.parse("5D")


def verdicts(*moves):
    """In the picture, the top player's card comes an eighth of a second before the other."""
    reaches = {TOP: Reach(0.5, with_card=True), BOTTOM: Reach(0.625, with_card=True)}
    film = DisputeFilm(Dispute(reaches=reaches, seed=1, duration_s=1))
    finish = PhotoFinish(HandFinder(), lambda _start, _end: film.frames)
    return finish.verdicts(moves, 1.5, Table(film.to_table, 1.7), film.spots)


def move(t, act, player, card):
    return Move(t=t, act=act, player=player, card=card, pile=Pile.LEFT, id=f"{act} {player}")


@pytest.mark.parametrize("game", ["spit", "speed"])
def test_a_race_names_the_player_and_the_card_that_landed_first(game):
    [draft] = verdicts(
        move(0.55, Act.PLAY, BOTTOM, FIVE),
        move(0.58, Act.PLAY, TOP, SEVEN),
        move(1.2, Act.TAKE_BACK, BOTTOM, FIVE),
    )
    said = describe(game, {"type": draft.type, **draft.data}, {"top": "Ann"})
    assert said.startswith("Ann's 7♠ landed first")


def test_a_card_that_was_withdrawn_never_wins():
    assert verdicts(move(0.5, Act.WITHDRAW, TOP, SEVEN), move(0.62, Act.PLAY, BOTTOM, FIVE)) == []
