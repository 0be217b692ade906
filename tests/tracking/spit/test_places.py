import numpy as np
import pytest

from spitref.tracking.spit.places import BARE, HIDDEN, PILE, Places

PER_CARD = 12


def row(last):
    """Two piles, and a third place that shows `last`."""
    return np.array([s for seen in (PILE, PILE, last) for s in [BARE] * 4 + [seen] * 9], np.int8)


@pytest.mark.parametrize(("bare_s", "piles"), [(0.07, 3), (0.5, 2)])
def test_a_pile_whose_last_card_is_being_turned_is_still_a_pile(bare_s, piles):
    places = Places()
    for t, last in ((0, PILE), (0.9, HIDDEN), (1.1, BARE), (1.1 + bare_s, HIDDEN), (2, PILE)):
        places.note(t, row(last), PER_CARD)
    assert places.piles_at(1.0, []) == (piles, piles)
