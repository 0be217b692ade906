import cv2
import numpy as np
import pytest

from spitref.vision.table.steadying import Steadier


@pytest.fixture
def cloth():
    blots = np.random.default_rng(0).integers(40, 160, (24, 40), np.uint8)
    return cv2.resize(blots, (320, 180), interpolation=cv2.INTER_CUBIC)


@pytest.fixture
def steadier(cloth):
    steadier = Steadier()
    steadier.renew(cloth, 0.0, np.ones_like(cloth))
    return steadier


def test_a_bump_is_measured(steadier, cloth):
    motion = steadier.motion(np.roll(cloth, (3, -7), axis=(0, 1)))
    assert motion[:2, 2] == pytest.approx((-7, 3), abs=0.3)


def test_a_lamp_is_no_bump(steadier, cloth):
    assert steadier.motion(cv2.convertScaleAbs(cloth, alpha=1.5)) is None


def test_a_pile_that_is_pushed_is_no_bump(steadier, cloth):
    pushed = cloth.copy()
    pushed[60:120, 120:200] = cloth[60:120, 114:194]
    assert steadier.motion(pushed) is None


@pytest.mark.parametrize("shift_px", [0.6, 2, 20])
def test_a_slight_or_a_hard_bump_is_not_taken_for_stillness(steadier, cloth, shift_px):
    shifted = cv2.warpAffine(cloth, np.array([[1.0, 0, shift_px], [0, 1, 0]]), cloth.shape[::-1])
    assert steadier.motion(shifted)[0, 2] == pytest.approx(shift_px, abs=0.3)
