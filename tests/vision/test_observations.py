import numpy as np
import pytest

from spitref.vision.observations import ARM, OcclusionMap, Surface


def test_surfaces_keep_the_numbers_that_stored_observations_hold():
    names = ["TABLE", "FACE", "BACK", "TOP_ARM", "BOTTOM_ARM", "OUT_OF_VIEW", "OTHER"]
    assert [Surface(number).name for number in range(len(Surface))] == names


@pytest.mark.parametrize("xy", [(0, 0), (40, 0)], ids=["under a head", "off the map"])
def test_a_place_can_be_hidden_by_nobodys_arm(xy):
    occlusion = OcclusionMap(np.full((24, 24), Surface.OTHER, np.uint8), 12)
    assert occlusion.hidden(xy, 0.3) == 1
    assert [occlusion.shares(xy, 0.3)[arm] for arm in ARM.values()] == [0, 0]
