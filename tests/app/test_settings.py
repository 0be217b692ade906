"""What the app remembers."""

import pytest

from spitref.app.settings import Settings, recalled
from spitref.errors import SpitrefError
from support.scripted import scripted_app

TRIANGLE = {"spit": {"left": [[0, 0], [1, 0], [1, 1]]}}


def test_the_next_evening_starts_as_this_one_was_set_up(app, library):
    app.change_settings({"players": {"spit": {"top": " Zoë\nB. "}}, "sound": False})
    app.change_settings({"rules": {"Spit": {"hand-size": "4"}}})
    assert app.snapshot().header.rules["hand_size"] == 4
    with scripted_app(library) as later:
        header = later.snapshot().header
        assert (header.players, header.rules["hand_size"]) == ({"top": "Zoë B."}, 4)
        assert later.settings.sound is False


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"colour": "red"}, "no setting 'colour'"),
        ({"sound": "loud"}, "sound: input should be a valid boolean"),
        ({"game": "snap"}, "no game 'snap'"),
        ({"rules": {"spit": {"jokers": "wild"}}}, "no rule 'jokers'"),
        ({"rules": {"spit": {"hand_size": 9}}}, "hand_size cannot be '9'"),
        ({"players": {"spit": {"top": "A" * 41}}}, "players.spit.top: .* at most 40"),
        ({"players": {"top": "Ann"}}, "top"),
        ({"players": None}, "players"),
        ({"zones": {"spit": {"left": [[0, 0]]}}}, "zones.spit.left"),
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(app, library, changes, cause):
    with pytest.raises(SpitrefError, match=cause):
        app.change_settings({"count_in": True} | changes)
    assert app.settings == recalled(library) == Settings()


def test_zones_are_forgotten_with_the_camera_they_were_drawn_for():
    drawn = Settings(camera="0").changed({"zones": TRIANGLE})
    assert drawn.changed({"camera": "0"}).zones
    assert not drawn.changed({"camera": "1"}).zones


def test_what_another_version_stored_is_left_out(library):
    library.set_setting("desk", {"sound": False, "hologram": True, "game": "snap"})
    assert recalled(library) == Settings(sound=False)
