from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from spitref.referee.cards import DECK
from spitref.referee.centre.flags import Kind
from spitref.simulator.habits import PACES, SHARES, TIDY, Habits
from spitref.simulator.manner import Manner
from spitref.simulator.motion import Motion
from spitref.simulator.script import LEFT_HAND, RIGHT_HAND
from spitref.simulator.speed import playing as speed
from spitref.simulator.speed.plan import SpeedPlan
from spitref.simulator.spit import playing as spit
from spitref.simulator.spit.plan import Plan

FOULS = (Kind.WRONG_RANK, Kind.EARLY_FLIP)


@pytest.fixture(scope="module")
def scripts():
    games = []
    for seed in range(12):
        plan = {"seed": seed, "fouls": FOULS, "hidden": 0.3, "races": 1}
        games += [speed.play(SpeedPlan(games=2, **plan)), spit.play(Plan(rounds=2, **plan))]
        habits = Habits.drawn(seed, always=["shuffling", "dropping", "wrong_spot", "marked_spot"])
        games.append(spit.play(Plan(rounds=2, habits=habits, top_cards=12 + seed, **plan)))
    return games


def with_only(*habits, seed=2):
    others = set(SHARES) - set(habits)
    return speed.play(
        SpeedPlan(seed=seed, habits=Habits.drawn(seed, always=habits, without=others))
    )


def plays(script):
    return [move for move in script.moves if move.act == "play"]


def lie_of(motion, card, t):
    return next((lie for lie in motion.resting(t) if lie.card == card), None)


def test_no_hand_or_card_is_in_two_places_at_once(scripts):
    for script in scripts:
        for hand in {(gesture.seat, gesture.hand) for gesture in script.gestures}:
            own = [gesture for gesture in script.gestures if (gesture.seat, gesture.hand) == hand]
            times = [t for g in own for t in (g.start, g.lift - g.poised_s, g.t, g.until)]
            assert all(a <= b + 1e-9 for a, b in pairwise(times)), script.plan
        for card in DECK:
            trips = [gesture for gesture in script.gestures if card in gesture.cards]
            pairs = pairwise(trips)
            assert all(a.target == b.source and a.t <= b.lift + 1e-9 for a, b in pairs), script.plan


def test_a_played_card_lies_face_up_on_top_of_its_pile_when_the_truth_says(scripts):
    for script in scripts:
        motion = Motion(script)
        for move in (move for move in script.moves if move.act in ("flip", "play")):
            lies = motion.resting(move.t + 0.001)
            top = [lie for lie in lies if lie.place[:2] == ("centre", move.pile)][-1]
            assert (top.card, top.face_up) == (move.card, True), script.plan


def test_a_card_slides_after_landing_only_with_skids():
    def furthest_slide(script):
        motion = Motion(script)
        ends = ([lie_of(motion, m.card, m.t + s) for s in (0.001, 0.14)] for m in plays(script))
        return max(abs(a.xy - b.xy) for a, b in ends if b)

    assert furthest_slide(with_only()) == 0
    assert furthest_slide(with_only("skids")) > 0.1


def test_the_card_beneath_moves_only_with_shoving():
    def shoved(script):
        motion, count = Motion(script), 0
        for move in plays(script):
            before = [lie for lie in motion.resting(move.t - 0.001) if lie.place.area == "centre"]
            after = {lie.card: lie.xy for lie in motion.resting(move.t + 0.1)}
            count += any(after.get(lie.card, lie.xy) != lie.xy for lie in before)
        return count

    assert shoved(with_only()) == 0
    assert shoved(with_only("shoving")) > 5


@pytest.mark.parametrize("left_handed", [False, True])
def test_a_hand_that_holds_a_card_by_its_edge_lands_beside_it(left_handed):
    manner = Manner(side_grips=1, left_handed=left_handed)
    script = speed.play(SpeedPlan(seed=2, habits=replace(TIDY, bottom=manner)))
    motion, hand = Motion(script), ("bottom", LEFT_HAND if left_handed else RIGHT_HAND)
    for move in (move for move in plays(script) if move.player == "bottom"):
        t = move.t + 0.001
        beside = motion.fingertips(hand, t) - lie_of(motion, move.card, t).xy
        assert beside.real == pytest.approx(-0.55 if left_handed else 0.55)


def test_a_player_who_gives_way_holds_a_card_short_until_the_other_hand_has_left():
    def waits(gives_way):
        manner = Manner(gives_way=gives_way, linger_s=0.5)
        habits = replace(TIDY, pace=PACES["frantic"], races=0, top=manner, bottom=manner)
        gestures = speed.play(SpeedPlan(seed=2, habits=habits)).gestures
        landings = [g for g in gestures if g.target.area == "centre" and g.t > 0]
        return [b.t - a.until for a, b in pairwise(landings) if b.source.area == "air"]

    assert waits(0) == []
    assert len(waits(1)) > 2 and all(0 < after_s <= 0.3 for after_s in waits(1))


def test_a_fan_shows_faces_only_with_open_hands():
    def faces(script):
        reaches = Motion(script).reaches(0.2).values()
        return [card.face_up for reach in reaches for card in (*reach.cards, *reach.cards_above)]

    assert faces(with_only()) == [False] * 10
    assert faces(with_only("open_hands")) == [True] * 10


def test_heads_lean_over_the_table_only_with_that_habit():
    def nearest(script):
        motion = Motion(script)
        heads = [head for t in np.arange(0, script.end_t, 0.2) for head in motion.heads(t)]
        return min((abs(head.xy.imag) - head.radius for head in heads), default=None)

    assert nearest(with_only()) is None
    assert nearest(with_only("heads")) < 2
