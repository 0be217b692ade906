"""Whose arm came to a place, and when."""

import numpy as np
import pytest

from spitref.referee.seats import Seat
from spitref.tracking.hands import AWAY, Arms, HandVisits, Reach
from spitref.vision.observations import OcclusionMap, Surface

PER_CARD, MIDDLE = 8, (0.0, 0.0)


def arm_from_the_top(until_y, hand=Surface.TOP_ARM):
    """On a table of six cards by six; the last card's length of it is labelled `hand`."""
    cells, end = np.zeros((6 * PER_CARD,) * 2, np.uint8), round((3 + until_y) * PER_CARD)
    cells[:end, 20:28] = Surface.TOP_ARM
    cells[end - PER_CARD : end, 20:28] = hand
    return Arms(OcclusionMap(cells, PER_CARD))


def visited(*depths):
    visits = HandVisits()
    for n, depth in enumerate(depths):
        visits.see(n / 10, Reach(depth, depth))
    return visits


def test_an_arm_is_deeper_the_further_it_reaches():
    far, near, over = (arm_from_the_top(y).reach(Seat.TOP, MIDDLE) for y in (-1.8, -0.6, 0.6))
    assert far == AWAY
    assert (near.share, over.share) == (0, pytest.approx(1, abs=0.05))
    assert 0 < near.depth < over.depth


def test_a_hand_belongs_to_the_shoulder_that_it_comes_from():
    arms = arm_from_the_top(0.6, hand=Surface.BOTTOM_ARM)
    assert arms.reach(Seat.BOTTOM, MIDDLE) == AWAY
    assert arms.reach(Seat.TOP, MIDDLE).share > 0.9


def test_a_speck_is_no_hand():
    cells = np.zeros((6 * PER_CARD,) * 2, np.uint8)
    cells[23:26, 23:26] = Surface.TOP_ARM
    assert Arms(OcclusionMap(cells, PER_CARD)).reach(Seat.TOP, MIDDLE) == AWAY


@pytest.mark.parametrize(
    ("depths", "deepest_at"),
    [
        ((0, 0.1, 0, 0.1), []),
        ((0, 0.5, 0.9, 0.5, 0), [0.2]),
        ((0, 0.8, 0.9, 0.8, 0.85, 0.8, 0), [0.2]),
        ((0, 0.9, 0.4, 0.9, 0), [0.1, 0.3]),
    ],
    ids=["idle", "once", "trembling", "draws back and comes again"],
)
def test_visits_are_counted(depths, deepest_at):
    assert [visit.deepest_t for visit in visited(*depths).visits(0, 1)] == deepest_at


def test_a_hand_that_comes_advances_and_one_that_leaves_does_not():
    visits = visited(0, 0, 0, 0.9, 0.9, 0.9, 0.9, 0, 0, 0)
    assert visits.advance(0.3) > 0 > visits.advance(0.7)
