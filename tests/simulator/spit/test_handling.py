from itertools import pairwise

import pytest

from spitref.errors import SpitrefError
from spitref.referee.seats import Pile, Seat
from spitref.simulator.filming.camera import Camera
from spitref.simulator.filming.painter import Painter
from spitref.simulator.habits import SHARES, Habits
from spitref.simulator.handling import Marker
from spitref.simulator.motion import Motion
from spitref.simulator.script import CENTRE, JOKER
from spitref.simulator.sensing.sighted import Sighted
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.playing import play
from spitref.vision.observations import Surface, likeliest


def with_only(*habits, seed, rounds=2, **plan):
    drawn = Habits.drawn(seed, always=habits, without=set(SHARES) - set(habits))
    return play(Plan(seed=seed, habits=drawn, rounds=rounds, **plan))


def misses(habit):
    """Each card that was put down loose, and the gesture that took it on from there."""
    for seed in range(8):
        script = with_only(habit, seed=seed)
        assert all(ruling["type"] != "flag" for ruling in script.rulings)
        for down in (g for g in script.gestures if g.target.area == "loose"):
            yield script, down, next(g for g in script.gestures if g.source == down.target)


def moves_of(script, down, onward):
    during = (m for m in script.moves if down.t - 0.001 < m.t < onward.t + 0.001)
    return [(m.act, m.pile, m.t) for m in during if m.card == down.cards[0]]


def from_piles(script, place):
    spots = script.seating.spots
    return {pile: abs(spots[place].xy - spots[CENTRE[pile]].xy) for pile in Pile}


def test_a_dropped_card_lies_clear_of_the_piles_and_is_no_move_until_it_is_played():
    ends, meanwhile = set(), 0
    for script, down, onward in misses("dropping"):
        assert down.face_up and min(from_piles(script, down.target).values()) >= 0.75
        assert onward.lift - down.t >= 0.3
        played = [("play", onward.target.of, round(onward.t, 4))]
        assert moves_of(script, down, onward) == (played if onward.target.area == "centre" else [])
        ends.add("back" if onward.target == down.source else onward.target.area)
        meanwhile += any(down.t < m.t < onward.lift for m in script.moves if m.act == "play")
    assert ends >= {"back", "centre"} and meanwhile


def test_a_card_put_on_the_wrong_spot_is_one_play_on_the_pile_where_it_ends():
    kinds = set()
    for script, down, slide in misses("wrong_spot"):
        assert moves_of(script, down, slide) == [("play", slide.target.of, round(slide.t, 4))]
        assert slide.t - down.t < 1.2 and down.until <= slide.start
        on_the_other = from_piles(script, down.target)[slide.target.of.other] < 0.2
        kinds.add((on_the_other, down.until == slide.start))
    assert len(kinds) == 4


def test_shuffling_shows_faces_over_the_centre_and_changes_no_card_of_the_game():
    plain, shuffled = with_only(seed=1), with_only("shuffling", seed=1)
    cards = ([m.card for m in script.moves if m.act == "flip"][:2] for script in (plain, shuffled))
    assert next(cards) == next(cards)
    flashed = set()
    for look in Sighted(shuffled):
        if look.t > shuffled.moves[0].t:
            break
        near = (d for d in look.detections if abs(d.centre[1]) < 0.9 and d.presence > 0.9)
        flashed |= {likeliest(d.rank_p, d.suit_p) for d in near}
    assert flashed


def test_a_slow_dealer_turns_cards_up_after_the_other_is_done():
    scripts = (with_only("shuffling", seed=seed, rounds=1) for seed in range(8))
    deals = ([m.t for m in script.moves if m.act == "deal"] for script in scripts)
    assert max(later - first for both in deals for first, later in pairwise(both)) > 5


def test_a_marker_lies_on_the_empty_spot_for_the_round_and_is_no_card_of_the_game():
    shown = {}
    for seed in range(4):
        script = with_only("marked_spot", seed=seed, rounds=1, top_cards=8, already_dealt=True)
        spot = script.seating.spots[CENTRE[script.habits.distances.bottom_pile.other]].xy
        shares = next(iter(Sighted(script))).occlusion.shares((spot.real, spot.imag), 0.1)
        shown[script.habits.marker] = Surface(shares.argmax())
        assert sum(script.rulings[0]["cards"].values()) == 52
        assert all(abs(lie.xy - spot) > 1 for lie in Motion(script).resting(script.end_t))
        assert JOKER not in (move.card for move in script.moves)
    assert shown == {Marker.JOKER: Surface.FACE, Marker.FACE_DOWN: Surface.BACK}


def test_a_joker_is_filmed():
    scripts = [
        with_only(*habit, seed=1, rounds=1, top_cards=8, already_dealt=True)
        for habit in ([], ["marked_spot"])
    ]
    assert scripts[1].habits.marker is Marker.JOKER
    bare, marked = (Painter(script, Camera(size_wh=(320, 180))).paint(0) for script in scripts)
    assert (marked.min(axis=2) > 170).sum() > (bare.min(axis=2) > 170).sum() + 200


def test_four_piles_and_a_short_deck_are_dealt():
    script = play(Plan(rounds=1, rules={"layout_piles": 4, "deck_size": 51}))
    assert script.start_cards == {Seat.TOP: 25, Seat.BOTTOM: 26}
    assert [move.count for move in script.moves if move.act == "deal"] == [4, 4]
    with pytest.raises(SpitrefError, match="45 cards of a deck of 40"):
        play(Plan(top_cards=45, rules={"deck_size": 40}))


def test_with_once_out_the_other_player_may_slap_first_but_only_then():
    slappers = set()
    for seed in range(30):
        script = play(Plan(seed=seed, rounds=1, rules={"who_may_slap": "once_out"}))
        if all(move.act != "stalemate" for move in script.moves):
            slap = next(move for move in script.moves if move.act == "slap")
            assert script.rulings[0]["out"]
            slappers.add(slap.player == script.rulings[0]["out"])
    assert slappers == {True, False}
