from spitref.app.app import Desk
from spitref.app.tonight import EVENING_S, Tonight
from spitref.library.library import Library

FLIP = {"action": "add", "type": "flip", "player": "top", "card": "4H", "pile": "left"}


def test_a_game_joins_with_its_first_move_and_outlives_a_restart(tmp_path):
    with Library(tmp_path) as library, Desk(library) as desk:
        game_id = desk.new_game("spit").id
        assert desk.tonight.ids() == []
        desk.correct(game_id, FLIP)
    with Library(tmp_path) as library, Desk(library) as desk:
        assert desk.tonight.ids() == [game_id]


def test_correcting_an_old_game_does_not_make_it_tonights(tmp_path):
    with Library(tmp_path) as library, Desk(library) as desk:
        library.create(old := desk.settings.header("spit"))
        library.release(old.id)
        desk.correct(old.id, FLIP)
        assert desk.tonight.ids() == []


def test_last_nights_games_are_gone(tmp_path):
    now = 0.0
    with Library(tmp_path) as library:
        tonight = Tonight(library, lambda: now)
        tonight.add("first")
        now = EVENING_S - 1
        tonight.add("second")
        assert tonight.ids() == ["first", "second"]
        now = EVENING_S
        assert tonight.ids() == ["second"]
