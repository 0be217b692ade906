"""The table is found from its centre piles, in one rendered frame."""

from functools import cache

import numpy as np
import pytest

from spitref.media.frames.frame import ArrayFrame
from spitref.referee.seats import Pile
from spitref.simulator.filming.camera import Camera, project
from spitref.simulator.filming.painter import Painter
from spitref.simulator.script import CENTRE, HAND
from spitref.vision.cards.reader import CardReader
from spitref.vision.hands import HandFinder
from spitref.vision.table import zones
from spitref.vision.table.centre import centre_between_rows, find_centre
from spitref.vision.table.geometry import mapped
from spitref.vision.table.piles import PileSearch
from spitref.vision.table.search import TableSearch
from support.films import short_film
from support.tracking.speed_staging import SpeedStage

FACE_DOWN, FACE_UP = 0.0, 3.0
reader, hands = cache(CardReader), cache(HandFinder)


def dealt():
    return SpeedStage("5S 6S 7S 8S 9S 2S", "QD JD TD 5D 6D 2D", "4H", "KC").script


def searched(script, camera, t):
    frame = ArrayFrame(0, t, Painter(script, camera).paint(t))
    cards = TableSearch(reader())
    rows = cards.search(frame)
    heaps = PileSearch(hands()).search(frame, [outline for _, outline in cards.cards])
    return find_centre(heaps, frame.size_wh, mirrored=cards.mirrored), rows, heaps


def assert_is_the_table(centre, script, camera):
    """The piles are where they truly lie, and a step to the bottom seat is one."""
    true = np.array([(z.real, z.imag) for z in (script.seating.spots[CENTRE[p]].xy for p in Pile)])
    found = mapped(
        centre.table.to_table, project(camera.view(0), np.array([*true, (0, 0), (0, 1)]))
    )
    assert np.array([centre.spots[pile] for pile in Pile]) == pytest.approx(found[:2], abs=0.2)
    assert found[3] - found[2] == pytest.approx((0, 1), abs=0.25)


@pytest.mark.parametrize(
    ("t", "how"),
    [
        (FACE_DOWN, {}),
        (FACE_UP, {}),
        (FACE_DOWN, {"bars": 0.35, "zoom": 0.85}),
        (FACE_DOWN, {"tilt_deg": 35}),
        (FACE_UP, {"tilt_deg": 35}),
        (FACE_UP, {"mirror": True}),
        (FACE_DOWN, {"quarter_turns": 1}),
        (FACE_UP, {"quarter_turns": 3}),
    ],
    ids=str,
)
def test_the_centre_piles_are_found(t, how):
    script, camera = dealt(), Camera(**how)
    centre, _, _ = searched(script, camera, t)
    assert_is_the_table(centre, script, camera)
    assert (centre.face_up, centre.is_speed) == (t == FACE_UP, True)


def keeping(script, places):
    script.gestures = [gesture for gesture in script.gestures if gesture.target in places]
    kept = {card for gesture in script.gestures for card in gesture.cards}
    script.stocks = {s: tuple(c for c in cards if c in kept) for s, cards in script.stocks.items()}
    return script


@pytest.mark.parametrize("t", [FACE_DOWN, FACE_UP])
def test_two_piles_are_enough_but_are_not_plainly_speed(t):
    script = keeping(dealt(), CENTRE.values())
    centre, _, _ = searched(script, Camera(), t)
    assert_is_the_table(centre, script, Camera())
    assert not centre.is_speed


@pytest.mark.parametrize("places", [HAND.values(), [CENTRE[Pile.LEFT]]], ids=["none", "one"])
def test_fewer_piles_are_no_table(places):
    assert searched(keeping(dealt(), places), Camera(), FACE_UP)[0] is None


def test_in_a_game_with_layouts_the_piles_lie_between_the_rows():
    script = short_film().script
    plain, rows, heaps = searched(script, Camera(), script.moves[1].t + 0.5)
    assert rows.are_layouts and not (plain and plain.is_speed)
    assert_is_the_table(centre_between_rows(rows.table, heaps), script, Camera())


def test_zones_that_are_dragged_give_the_table_that_they_show():
    script, camera = dealt(), Camera(tilt_deg=20)
    found, _, _ = searched(script, camera, FACE_DOWN)
    shown = zones.pile_zones(found.table, found.spots, camera.frame_wh)
    assert_is_the_table(zones.centre_of(shown, camera.frame_wh), script, camera)


SQUARE = ((0.4, 0.4), (0.5, 0.4), (0.5, 0.6), (0.4, 0.6))


@pytest.mark.parametrize(
    "dragged",
    [
        {},
        {"left": SQUARE},
        {"left": SQUARE, "right": SQUARE},
        {"left": SQUARE, "right": tuple((x + 0.5, y) for x, y in SQUARE)},
        {"left": ((0.4, 0.4),) * 4, "right": ((0.5, 0.4),) * 4},
    ],
    ids=["none", "one", "on each other", "far apart", "no size"],
)
def test_zones_that_cannot_be_two_piles_give_no_table(dragged):
    assert zones.centre_of(dragged, (1280, 720)) is None
