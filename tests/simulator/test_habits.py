from dataclasses import asdict

import pytest

from spitref.errors import SpitrefError
from spitref.simulator.filming.camera import Camera
from spitref.simulator.habits import SHARES, Habits
from spitref.simulator.speed.plan import SpeedPlan
from spitref.simulator.speed.playing import play


def flat(fields, prefix=""):
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def values(habits):
    return dict(flat(asdict(habits)))


def test_no_habit_is_the_same_for_every_seed():
    drawn = [values(Habits.drawn(seed)) for seed in range(100)]
    constant = [name for name in drawn[0] if len({each[name] for each in drawn}) == 1]
    assert constant == ["noise.looks_per_s"]


def test_a_seed_always_gives_the_same_game_and_draws_its_habits_by_default():
    first, again = play(SpeedPlan(seed=5)), play(SpeedPlan(seed=5, habits=Habits.drawn(5)))
    assert first.gestures == again.gestures != play(SpeedPlan(seed=6)).gestures


@pytest.mark.parametrize("name", SHARES)
def test_a_named_habit_is_switched_alone(name):
    others = [other for other in SHARES if other != name]
    on = Habits.drawn(3, always=[name], without=others)
    off = Habits.drawn(3, without=SHARES)
    changed = {key for key, value in values(on).items() if values(off)[key] != value} - {"named"}
    assert (on.named, off.named) == ({name}, set())
    assert 1 <= len(changed) <= 7


def test_an_unknown_habit_is_refused_with_the_choices():
    with pytest.raises(SpitrefError, match=r"no habit 'shove'.*shoving"):
        Habits.drawn(0, without=["shove"])


def test_drawn_cameras_show_cards_85_to_150_pixels_long():
    lengths = sorted(Camera.drawn(seed).card_px for seed in range(100))
    assert 84 < lengths[0] < 90 and 145 < lengths[-1] < 151
