import numpy as np
import pytest

from spitref.media.frames.frame import ArrayFrame
from spitref.referee.seats import Seat
from spitref.vision.cards.indices import Index, Spot
from spitref.vision.hands import HandView
from spitref.vision.observations import Surface
from spitref.vision.table.geometry import Table
from spitref.vision.table.observer import TableObserver
from support.card_photos import casino_face, photo, shipped_reader

TABLE = Table(np.array([[1 / 120, 0, -640 / 120], [0, 1 / 120, -3], [0, 0, 1]]), row_y=1.6)


class Reader:
    """Takes a faint mark for the index of a card whose middle is below it and to the right."""

    def locate(self, image):
        ys, xs = np.nonzero((image[..., 0] > 235) & (image[..., 0] < 248))
        inner = [(x, y) for x, y in zip(xs, ys, strict=True) if image[y, x, 1] > 252]
        return [Spot(xy, (xy[0], xy[1] + 12)) for xy in inner[:1]]

    def read(self, image, spots):
        certain = {"rank_p": np.eye(13)[0], "suit_p": np.eye(4)[0], "presence": 1.0}
        return [
            Index(
                rank_xy=spot.rank_xy,
                suit_xy=spot.suit_xy,
                centre_xy=(spot.rank_xy[0] + 34, spot.rank_xy[1] + 48),
                corners=np.zeros((4, 2)),
                **certain,
            )
            for spot in spots
        ]


class NoHands:
    def find(self, image):
        classes = np.zeros((5, image.shape[0] // 2, image.shape[1] // 2))
        classes[Surface.FACE] = 1
        return HandView(classes, {seat: [] for seat in Seat}, {seat: [] for seat in Seat})


def test_an_index_goes_with_its_card_though_its_own_place_hardly_changes():
    bare = np.full((720, 1280, 3), 255, np.uint8)
    card = bare.copy()
    card[310:316, 604:610, 0] = 240
    card[348:372, 628:652] = 0
    observer = TableObserver(TABLE, Reader(), NoHands())
    looks = [
        observer.look(ArrayFrame(number, number / 5, picture), layouts=True)
        for number, picture in enumerate((card, card, bare))
    ]
    assert [len(look.detections) for look in looks] == [1, 1, 0]


@pytest.mark.parametrize(
    ("y_px", "narrow", "read_at_once"), [(310, True, True), (470, False, True), (470, True, False)]
)
def test_a_narrow_look_reads_the_piles_and_leaves_a_layout_s_edge_for_later(
    y_px, narrow, read_at_once
):
    bare = np.full((720, 1280, 3), 255, np.uint8)
    card = bare.copy()
    card[y_px : y_px + 6, 604:610, 0] = 240
    card[y_px + 38 : y_px + 62, 628:652] = 0
    card[y_px - 2 : y_px + 8, 611:615] = 0
    observer = TableObserver(TABLE, Reader(), NoHands())
    for number in range(2):
        observer.look(ArrayFrame(number, number / 5, bare), layouts=True)
    first = observer.look(ArrayFrame(2, 0.4, card), layouts=False, narrow=narrow)
    assert bool(first.detections) is read_at_once
    assert observer.look(ArrayFrame(3, 0.6, card), layouts=True, narrow=narrow).detections


def test_a_change_at_a_rank_is_read_with_the_suit_that_stands_beside_it():
    laid = photo((casino_face("7H"), 640, 360, 0), size_wh=(1280, 720), length_px=120)
    shaded = laid.copy()
    shaded[308:326, 598:612] = shaded[308:326, 598:612] * 0.8
    observer = TableObserver(TABLE, shipped_reader(), NoHands())
    for number, picture in enumerate((laid, laid, shaded, shaded)):
        look = observer.look(ArrayFrame(number, number / 5, picture), layouts=False)
        headings = [each.heading for each in look.detections if each.presence > 0.8]
        assert sorted(headings) == pytest.approx([-np.pi / 2, np.pi / 2], abs=0.15)
