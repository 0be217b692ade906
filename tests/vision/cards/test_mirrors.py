import cv2
import pytest

from spitref.vision.cards.mirrors import EitherWay
from spitref.vision.cards.photos import read_photo
from spitref.vision.cards.whole_cards import whole_cards
from support.card_photos import names, photo, shipped_reader, spread


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("codes", [["2C"], ["5H", "8D", "8S", "AC", "AH"]])
def test_a_photo_is_read_either_way_round_and_says_which(codes, mirrored):
    image = spread(codes)
    reading = read_photo(cv2.flip(image, 1) if mirrored else image, shipped_reader())
    assert (names(reading.cards), reading.mirrored) == (codes, mirrored)


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_camera_is_learnt_from_its_first_cards_and_places_stay_in_its_pixels(mirrored):
    reader = EitherWay(shipped_reader())
    for code in ("7S", "2D", "AH"):
        image = photo((code, 100, 150, 20))
        [card] = whole_cards(reader.find(cv2.flip(image, 1) if mirrored else image))
        assert (str(card.card), reader.mirrored) == (code, mirrored)
        assert card.centre_xy == pytest.approx((299 if mirrored else 100, 150), abs=5)
