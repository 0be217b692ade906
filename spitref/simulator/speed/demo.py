"""The game of Speed that `spitref demo --game speed` shows."""

from dataclasses import replace

from spitref.referee.centre.flags import Kind
from spitref.simulator.filming.film import Film
from spitref.simulator.habits import TIDY, Distances
from spitref.simulator.manner import Fan, Manner
from spitref.simulator.speed.plan import SpeedPlan
from spitref.simulator.speed.playing import play

_MANNER = Manner(elbows=2.5, slip=0.05, twist_deg=8, fan=Fan(y=2.0, sway=0.06), takes_back=0)
_HABITS = replace(
    TIDY, distances=Distances(pile_gap=1.4, side_gap=1.3), top=_MANNER, bottom=_MANNER, races=0
)
_DEMO = SpeedPlan(seed=175, habits=_HABITS, fouls=(Kind.WRONG_RANK,))


def demo_film(*, paced: bool = True) -> Film:
    """A whole game in under a minute, with one wrong card."""
    return Film(play(_DEMO), paced=paced)
