import math
from dataclasses import replace
from itertools import islice, pairwise, takewhile

import pytest

from spitref.referee.seats import Pile
from spitref.simulator.habits import TIDY, Habits
from spitref.simulator.manner import Manner
from spitref.simulator.motion import Motion
from spitref.simulator.sensing.noise import HeadErrors, ReadingNoise
from spitref.simulator.sensing.sighted import Sighted
from spitref.simulator.speed.plan import SpeedPlan
from spitref.simulator.speed.playing import play
from spitref.vision.observations import ARM, Surface, likeliest

PERFECT = ReadingNoise(dropouts=0, wrong_ranks=0, wrong_suits=0, half_hidden_misreads=0)


def read(detection):
    return likeliest(detection.rank_p, detection.suit_p)


def test_speed_begins_with_four_backs_in_a_row_and_nothing_to_read_there():
    script = play(SpeedPlan(seed=1, habits=TIDY))
    sighted = Sighted(script)
    look = next(iter(sighted))
    for x in (-2.6, -0.85, 0.85, 2.6):
        assert look.occlusion.shares((x, 0), 0.2)[Surface.BACK] == 1
    assert look.detections == []
    assert 0 < math.dist(sighted.table.spots[Pile.RIGHT], (0.85, 0)) < 0.2


def test_nearly_every_card_is_read_on_its_pile_and_the_same_way_each_time():
    found = []
    for seed in range(3):
        script = play(SpeedPlan(seed=seed, hidden=0))
        sighted = Sighted(script)
        looks = list(sighted)
        for move in (move for move in script.moves if move.act in ("flip", "play")):
            spot, soon = sighted.table.spots[move.pile], looks[math.ceil(move.t * 15) :][:30]
            there = (s for look in soon for s in look.detections if math.dist(s.centre, spot) < 0.7)
            found.append(any(read(s).rank == move.card.rank for s in there))
    assert sum(found) > 0.95 * len(found)
    again = next(islice(sighted, 100, None))
    assert [s.xy for s in again.detections] == [s.xy for s in looks[100].detections] != []


@pytest.mark.parametrize("corners", [2, 4])
def test_a_card_at_rest_repeats_one_detection_for_each_index(corners):
    script = play(SpeedPlan(seed=1, habits=TIDY))
    *_, before, last = Sighted(script, replace(PERFECT, corners=corners))
    top = [move for move in script.moves if move.act == "play"][-1].card
    assert len([s for s in last.detections if read(s) == top]) == corners
    assert all(a is b for a, b in zip(before.detections, last.detections, strict=True))


@pytest.mark.parametrize(
    ("found", "errors", "surfaces"),
    [
        (False, HeadErrors(), {Surface.TABLE}),
        (True, HeadErrors(), {Surface.OTHER}),
        (True, HeadErrors(as_table=0.3, as_arm=0.3), {Surface.OTHER, Surface.TABLE, ARM["top"]}),
    ],
)
def test_a_head_hides_the_cards_whatever_the_mask_takes_it_for(found, errors, surfaces):
    nosy = Manner(leans_per_s=1, peers=1, head_radius=1.3)
    habits = replace(TIDY, top=nosy, head_errors=errors)
    script = play(SpeedPlan(seed=1, habits=habits, heads_found=found))
    motion, seen = Motion(script), set()
    for look in islice(Sighted(script), 300):
        for head in motion.heads(look.t):
            assert all(abs(complex(*s.xy) - head.xy) > 1.1 for s in look.detections)
            for on_a_pile in (xy for xy in (-0.7 - 0.3j, 0.7 - 0.3j) if abs(head.xy - xy) < 1.1):
                seen.update(look.occlusion.window((on_a_pile.real, -0.3), 0.05, 0.05).flat)
    assert seen == surfaces


def test_a_blackout_leaves_out_its_looks_and_changes_no_other():
    script = play(SpeedPlan(seed=1))
    whole, broken = (
        [(look.t, [s.xy for s in look.detections]) for look in takewhile(lambda x: x.t < 9, looks)]
        for looks in (Sighted(script), Sighted(script, blackout=(4, 7)))
    )
    assert broken == whole[:60] + whole[105:]


def test_mask_errors_change_the_cover_for_a_few_looks_at_a_time():
    clean, faulty = (
        islice(Sighted(play(SpeedPlan(seed=3, habits=Habits.drawn(3, **how)))), 300)
        for how in ({"without": ["mask_errors"]}, {"always": ["mask_errors"]})
    )
    wrong = [
        (a.occlusion.cells != b.occlusion.cells).any() for a, b in zip(clean, faulty, strict=True)
    ]
    assert 5 < sum(now and not before for before, now in pairwise(wrong)) < sum(wrong) < len(wrong)
