"""Corners become cards, and a card keeps its track from look to look."""

import math

import numpy as np

from spitref.referee.cards import SUITS, Card
from spitref.tracking.cards import CardTracks
from spitref.vision.observations import Detection, Look, OcclusionMap

BARE = OcclusionMap(np.zeros((8, 8), np.uint8), 1)


def corners(code, x=0.0, y=0.0, presence=1.0):
    """Both indices of an upright card."""
    card = Card.parse(code)
    return [
        Detection(
            xy=(x - 0.28 * side, y - 0.4 * side),
            heading=-side * math.pi / 2,
            centre=(x, y),
            rank_p=np.eye(13)[card.rank - 1],
            suit_p=np.eye(4)[SUITS.index(card.suit)],
            presence=presence,
        )
        for side in (1, -1)
    ]


def see(tracks, t, detections):
    return tracks.see(Look(t=t, detections=detections, occlusion=BARE, palms={}), detections)


def test_two_corners_are_one_card():
    [track] = see(CardTracks(), 0, corners("6C"))
    assert str(track.likeliest) == "6C"
    assert track.detection.diagonal


def test_twins_from_two_decks_are_two_cards():
    seen = see(CardTracks(), 0, corners("6C", -0.6) + corners("6C", 0.6))
    assert sorted(track.detection.centre for track in seen) == [(-0.6, 0), (0.6, 0)]


def test_a_card_that_slides_keeps_its_track():
    tracks = CardTracks()
    [first] = see(tracks, 0, corners("6C"))
    assert see(tracks, 1, corners("6C")[:1]) == [first]
    assert first.still_since_t == 0
    assert see(tracks, 1.1, corners("6C", 0.4, 0.2)) == [first]
    assert (first.came_from, first.still_since_t) == ((0, 0), 1.1)


def test_a_card_keeps_its_track_under_a_hand_but_not_for_ever():
    tracks = CardTracks()
    first = see(tracks, 0, corners("6C"))
    assert see(tracks, 0.1, []) == []
    assert see(tracks, 1, corners("6C")) == first
    see(tracks, 1.1, [])
    assert see(tracks, 20, corners("6C")) != first


def test_a_six_of_spades_on_a_six_of_clubs_is_another_card():
    tracks = CardTracks()
    [under] = see(tracks, 0, corners("6C"))
    [over] = see(tracks, 0.3, corners("6S", 0.05, 0.03))
    assert (str(under.likeliest), str(over.likeliest)) == ("6C", "6S")


def test_a_faint_reading_is_no_card():
    assert see(CardTracks(), 0, corners("6C", presence=0.05)) == []
