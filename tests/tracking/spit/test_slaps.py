import math

from spitref.referee.seats import Pile, Seat
from spitref.tracking.spit.arms import Arms, Press, Visit
from spitref.tracking.spit.centre import Centre
from spitref.tracking.spit.slaps import SlapFinder


def test_a_palm_whose_arm_is_covered_at_once_by_the_opponent_s_ends_the_round():
    arms, xy = Arms(Centre(1.6)), (-0.8, 0.0)
    arms.visits[Pile.LEFT] += [Visit(Seat.TOP, 2.67, 2.73, 0.6), Visit(Seat.BOTTOM, 2.73, 4.3, 0.9)]
    arms.presses += [Press(seat, Pile.LEFT, 2.8, 4.2, xy, 0.1, math.inf, [xy]) for seat in Seat]
    finder = SlapFinder(arms, [], lambda seat, t: seat is Seat.TOP, lambda *_: True, now=5)
    found = [(slap.player, slap.ends_round) for slap in finder.find(after_t=0)]
    assert found == [(Seat.TOP, True), (Seat.BOTTOM, False)]
