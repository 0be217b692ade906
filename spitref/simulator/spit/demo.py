"""The game of Spit that `spitref demo` shows."""

from spitref.referee.centre.flags import Kind
from spitref.simulator.filming.film import Film
from spitref.simulator.habits import TIDY
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.playing import play

_DEMO = Plan(seed=76, habits=TIDY, fouls=(Kind.WRONG_RANK,), already_dealt=True)


def demo_film(*, paced: bool = True) -> Film:
    """A whole game of three rounds in under two minutes, with a wrong card in each."""
    return Film(play(_DEMO), paced=paced)
