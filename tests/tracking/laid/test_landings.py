import math

import numpy as np

from spitref.referee.cards import SUITS, Card
from spitref.tracking.laid.landings import landings, lying
from spitref.tracking.laid.rests import Rests
from spitref.tracking.laid.stays import stays_of
from spitref.vision.observations import Detection, Look, OcclusionMap, Surface

FPS = 20


def corners(code, x, sureness=1.0):
    card = Card.parse(code)
    rank_p, suit_p = np.eye(13)[card.rank - 1], np.eye(4)[SUITS.index(card.suit)]
    return [
        Detection((x - 0.28 * s, -0.4 * s), -s * math.pi / 2, (x, 0), rank_p, suit_p, sureness, 0.9)
        for s in (1, -1)
    ]


def laid(*scenes):
    """Each scene is its seconds, the cards that show by their x, and what the mask says."""
    looks = []
    for seconds, cards, surface in scenes:
        occlusion = OcclusionMap(np.full((48, 120), surface, np.uint8), 12)
        detections = [corner for code, x in cards.items() for corner in corners(code, x)]
        looks += [(detections, occlusion)] * round(seconds * FPS)
    rests = Rests(lambda _corner, _not_before_t: t or -math.inf)
    for number, (detections, occlusion) in enumerate(looks):
        t = number / FPS
        rests.see(Look(t=t, detections=detections, occlusion=occlusion, palms={}))
    stays = stays_of(rests.all)
    return [str(each.stay.card) for each in landings(lying(stays), stays)]


def free(seconds=0.5, **cards):
    return seconds, {code[::-1]: x for code, x in cards.items()}, Surface.FACE


def in_hand(seconds=0.5, **cards):
    return *free(seconds, **cards)[:2], Surface.TOP_ARM


BARE = (0.5, {}, Surface.TABLE)


def test_a_card_in_a_steady_hand_is_not_laid():
    assert laid(BARE, in_hand(3, H5=0), BARE) == []


def test_a_moment_in_which_the_mask_loses_the_hand_lays_nothing():
    assert laid(BARE, in_hand(0.3, H5=0), free(0.4, H5=0), in_hand(0.3, H5=0), BARE) == []


def test_a_pile_vouches_for_a_card_that_is_covered_before_the_hand_leaves():
    assert laid(BARE, free(H5=0), in_hand(0.2, S6=0.1), free(D7=0.2)) == ["5H", "6S", "7D"]


def test_a_card_carried_over_a_pile_is_laid_only_where_it_stops():
    assert laid(BARE, free(H5=0), in_hand(0.1, S6=0.2), free(H5=0, S6=2)) == ["5H", "6S"]
    assert laid(BARE, free(H5=0), in_hand(0.1, S6=0.2), free(H5=0)) == ["5H"]


def test_a_card_that_is_uncovered_again_is_laid_once():
    assert laid(BARE, free(H5=0), free(5, S6=0.1), in_hand(), free(H5=0)) == ["5H", "6S"]


def test_a_card_that_is_dealt_to_the_same_place_again_is_laid_again():
    assert laid(BARE, free(H5=0), BARE, free(H5=0.1)) == ["5H", "5H"]


def test_a_card_that_shows_again_exactly_as_it_lay_never_left():
    assert laid(BARE, free(H5=0), *[BARE] * 8, free(H5=0)) == ["5H"]


def test_a_card_turned_up_where_one_was_taken_is_laid_but_one_uncovered_is_not():
    back = (0.3, {}, Surface.BACK)
    assert laid(free(H5=0), back, free(H5=2, S6=0)) == ["5H", "6S"]
    assert laid(free(H5=0), in_hand(), free(H5=2, S6=0)) == ["5H"]


def test_a_card_swept_across_another_is_not_laid_on_it():
    sweep = [in_hand(0.05, S6=x) for x in (0.4, 0.3, 0.2, 0.1)]
    assert laid(free(H5=0, S6=2), *sweep, BARE) == []


def test_a_camera_that_jumps_lays_nothing():
    assert laid(free(H5=0, S6=1), in_hand(0.2), free(H5=2.5, S6=3.5)) == []


def test_corners_that_name_two_cards_at_once_name_none():
    assert laid(BARE, free(CJ=0, CQ=0)) == []
