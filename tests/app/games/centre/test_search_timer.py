import numpy as np
import pytest

from spitref.app.games.centre.search_timer import SearchTimer
from spitref.media.frames.frame import ArrayFrame


def searched_at(until_s, moves_at):
    timer, before, after = SearchTimer(), *np.full((2, 54, 96, 3), 90, np.uint8)
    after[20:30, 40:48] = 250
    times = (number / 20 for number in range(20 * until_s))
    return [t for t in times if timer.due(ArrayFrame(0, t, before if t < moves_at else after))]


def test_a_still_table_is_searched_ever_more_seldom():
    waits = np.diff(searched_at(90, moves_at=100))
    assert waits == pytest.approx([3, 3, 3, 10, 30, 30], abs=0.25)


def test_a_card_is_searched_for_at_once_however_long_the_table_was_still():
    at_once, again = [t for t in searched_at(64, moves_at=60) if t >= 60]
    assert at_once <= 60.2 and again - at_once == pytest.approx(3, abs=0.25)
