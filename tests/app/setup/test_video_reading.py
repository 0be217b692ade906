import math

import cv2
import pytest

from spitref.app.setup.video_reading import read_frames
from spitref.media.frames.frame import ArrayFrame
from support.card_photos import shipped_reader
from support.footage.deals import Deal, Move


def read(frames):
    frames = list(frames)
    return read_frames(frames, frames[-1:], shipped_reader())


def laid(reading):
    return [str(each.card) for each in reading.laid]


def test_a_fast_deal_onto_one_pile():
    codes = ["7H", "8H", "QS", "2C"]
    moves = [Move(code, 0.4 + 0.3 * n, 0.05 * n, 4 * n, 0.15) for n, code in enumerate(codes)]
    reading = read(Deal(moves, 1.9, (240, 240), fps=20).frames())
    assert laid(reading) == codes
    for said, move in zip(reading.laid, moves, strict=True):
        assert said.t == pytest.approx(move.t, abs=0.2)
        assert math.dist(said.xy, (120 + 100 * move.to.real, 120)) < 15


def test_neither_a_card_from_the_start_nor_one_uncovered_nor_a_nudge_is_laid():
    moves = [
        Move("3D", 0, -0.7),
        Move("KS", 0, -0.68, 3),
        Move("KS", 0.8, 0.7),
        Move("KS", 1.6, 0.9),
    ]
    reading = read(Deal(moves, 2.3, (320, 200)).frames())
    assert laid(reading) == ["KS"]
    assert "3D" in [str(stay.card) for stay in reading.lying]


@pytest.mark.slow
def test_small_cards_that_a_hand_held_camera_turns_to_were_there_all_along():
    moves = [Move("9S", 0, -0.5), Move("5D", 0, 3.2), Move("4H", 1.2, 1.2)]
    reading = read(Deal(moves, 2.6, (272, 200), 60, 20, shake=0.2, pan_per_s=0.9).frames())
    assert laid(reading) == ["4H"]
    assert sorted(str(stay.card) for stay in reading.lying) == ["4H", "5D", "9S"]


@pytest.mark.slow
def test_a_card_that_is_first_read_when_the_lens_focuses_was_there_all_along():
    frames = [
        ArrayFrame(f.number, f.t, cv2.GaussianBlur(f.bgr(), (0, 0), 2.5)) if f.t < 0.7 else f
        for f in Deal([Move("JD", 0, 0j)], 1.5, (200, 200)).frames()
    ]
    reading = read(frames)
    assert (laid(reading), [str(stay.card) for stay in reading.lying]) == ([], ["JD"])
