from collections import Counter

import pytest

from spitref.referee.spit.flags import Kind
from spitref.simulator.spit.plan import PACES, Plan
from spitref.simulator.spit.playing import play
from spitref.simulator.spit.sighted import Sighted
from support.following import Following, tally


@pytest.mark.slow
def test_rounds_with_dropouts_and_misreads_are_followed_with_no_false_accusation():
    total = Counter()
    for seed, pace in enumerate([PACES["brisk"], PACES["frantic"]] * 3):
        plan = Plan(
            seed=seed,
            rounds=1,
            pace=pace,
            fouls=(Kind.WRONG_RANK,),
            hidden=0.15,
            already_dealt=True,
        )
        script = play(plan)
        total.update(tally(script, Following(script.header).see(Sighted(script)).end().events))
    assert total["false_accusations"] == 0
    assert total["moves_right"] >= 0.95 * total["moves"]
    assert total["fouls_called"] > total["fouls"] / 2
