import cv2
import numpy as np
import pytest

from spitref.referee.cards import Card, Suit
from spitref.referee.seats import Seat
from spitref.simulator.art.cards import draw_back, draw_face
from spitref.simulator.art.hands import Look, Pose, draw_arm
from spitref.simulator.art.heads import draw_head
from spitref.simulator.art.tables import Surface as Top
from spitref.simulator.art.tables import draw_table
from spitref.simulator.filming.canvas import Shadow, paste, placement
from spitref.vision.hands import PX_PER_CARD, HandFinder, brightened
from spitref.vision.observations import ARM, Surface

PALE, TAN, DARK = (195, 205, 240), (105, 145, 195), (35, 45, 70)


@pytest.fixture(scope="module")
def finder():
    return HandFinder()


def reach(picture, seat, palm, skin=TAN, cuff=5.0, shadow=None):
    arm = draw_arm(Look(skin, (120, 60, 40), cuff), Pose.FLAT, PX_PER_CARD)
    shoulder = (96, -90 if seat is Seat.TOP else 230)
    paste(picture, arm.bgra, arm.placement(palm, shoulder, PX_PER_CARD)[:2], shadow or Shadow())


def class_at(view, x, y):
    return view.classes[:, y // 2, x // 2].argmax()


@pytest.mark.parametrize("surface", Top)
@pytest.mark.parametrize("skin", [PALE, TAN, DARK])
@pytest.mark.parametrize("cuff", [0.8, 5.0])
def test_players_are_told_apart_by_the_arm_even_past_the_middle(finder, surface, skin, cuff):
    picture = draw_table((192, 144), surface)
    palms = {Seat.TOP: (66, 80), Seat.BOTTOM: (128, 64)}
    for seat, palm in palms.items():
        reach(picture, seat, palm, skin, cuff)
    view = finder.find(picture)
    for seat, palm in palms.items():
        assert class_at(view, *palm) == ARM[seat]
        assert view.palms[seat][0][:2] == pytest.approx(palm, abs=0.25 * PX_PER_CARD)
    assert view.fingertips[Seat.TOP][0][1] > 80 + 0.8 * PX_PER_CARD


def test_a_shadow_is_not_a_hand(finder):
    picture = draw_table((192, 144), Top.WHITE)
    reach(picture, Seat.TOP, (70, 60), shadow=Shadow((34, 10), 2.5, 0.45))
    view = finder.find(picture)
    assert class_at(view, 104, 70) == Surface.TABLE
    assert [score > 0.4 for _, _, score in view.palms[Seat.TOP]].count(True) == 1


def test_faces_are_told_from_backs_in_a_picture_of_any_size(finder):
    picture = draw_table((151, 107), Top.FELT)
    for x, card in ((50, draw_face(Card(12, Suit.CLUBS)).image), (100, draw_back())):
        paste(picture, card, placement(card, (x, 54), PX_PER_CARD), Shadow())
    view = finder.find(picture)
    assert view.classes.shape == (len(Surface), 53, 75)
    assert [class_at(view, x, 54) for x in (20, 50, 100)] == [
        Surface.TABLE,
        Surface.FACE,
        Surface.BACK,
    ]
    assert view.palms == {Seat.TOP: [], Seat.BOTTOM: []}


def test_darkness_holds_no_hands(finder):
    assert (finder.find(np.zeros((144, 192, 3), np.uint8)).classes[Surface.TABLE] > 0.5).all()


def lay(picture, xy, angle_deg=0, rank=8):
    card = draw_face(Card(rank, Suit.HEARTS)).image
    paste(picture, card, placement(card, xy, PX_PER_CARD, angle_deg), Shadow())


@pytest.mark.parametrize("top", [Top.FELT, Top.WHITE, Top.GINGHAM])
def test_a_head_is_neither_table_nor_an_arm(finder, top):
    picture = draw_table((192, 144), top)
    lay(picture, (30, 72))
    head, crown = draw_head(Look(TAN, (120, 60, 40), 1.0), 30)
    paste(picture, head, np.array([[1, 0, 96 - crown.real], [0, 1, 84 - crown.imag]]), Shadow())
    view = finder.find(picture)
    assert [class_at(view, *xy) for xy in ((96, 72), (30, 72))] == [Surface.OTHER, Surface.FACE]


@pytest.mark.parametrize(
    "light",
    [(0.3, 0.65, 1.1), (1.1, 0.8, 0.5), (0.2, 0.2, 0.22)],
    ids=["orange", "blue", "dim"],
)
def test_a_blurred_hand_shows_in_any_light(finder, light):
    picture = draw_table((192, 144), Top.WOOD)
    lay(picture, (130, 72))
    reach(picture, Seat.BOTTOM, (70, 70), PALE)
    picture[:, :110] = cv2.blur(picture[:, :110], (1, 7))
    view = finder.find(cv2.transform(picture, np.diag(light)))
    found = [class_at(view, x, 70) for x in (20, 70, 130)]
    assert found == [Surface.TABLE, Surface.BOTTOM_ARM, Surface.FACE]


def test_a_hand_that_shows_only_below_its_fan_is_found(finder):
    picture = draw_table((192, 144), Top.FELT)
    reach(picture, Seat.BOTTOM, (96, 134), PALE)
    for n in range(-2, 3):
        lay(picture, (96 + 4 * n, 116 + abs(n)), 14 * n, 5 + n)
    view = finder.find(picture)
    assert [class_at(view, 96, y) for y in (112, 139)] == [Surface.FACE, Surface.BOTTOM_ARM]


def test_a_well_lit_picture_is_not_brightened():
    picture = draw_table((96, 72), Top.FELT)
    lay(picture, (48, 36))
    assert np.array_equal(brightened(picture), picture)
