import cv2
import numpy as np
import pytest

from spitref.simulator.art.tables import Surface
from spitref.vision.cards.colour import greyed, is_colourless
from support.card_photos import spread


@pytest.mark.parametrize(
    ("gains", "offsets"),
    [((1, 1, 1), 0), ((0.65, 0.85, 1), 0), ((0.9, 0.9, 0.9), (18, 0, 12))],
    ids=["grey", "sepia", "night mode"],
)
def test_one_tint_is_no_colour_even_after_compression(gains, offsets):
    image = (greyed(spread(["5H", "KS"])[None])[0] * gains + offsets).astype(np.uint8)
    packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 70])[1]
    assert is_colourless(cv2.imdecode(packed, cv2.IMREAD_COLOR))


@pytest.mark.parametrize(("code", "surface"), [("5H", Surface.WHITE), ("5S", Surface.WOOD)])
def test_red_ink_or_a_coloured_table_is_colour_even_in_dim_light(code, surface):
    assert not is_colourless(spread([code], surface=surface) // 3)
