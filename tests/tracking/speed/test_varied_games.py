"""Whole games by players with habits that the weights were not fitted on."""

import pytest

from spitref.evaluation.tracking import Tracking
from spitref.models.training.tracker.games import LEFT_OUT, observed, speed_game
from spitref.simulator.habits import Habits


def scored(seed):
    habits = Habits.drawn(seed, always=LEFT_OUT if seed % 2 else ())
    game = observed(speed_game(seed, habits), filmed=False)
    return Tracking(game.header).see(game.observations).end().score(game.truth)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [10083, 10375])
def test_a_flip_whose_partner_is_not_seen_is_never_a_sure_wrong_card(seed):
    assert scored(seed)["shown_wrongly"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", [10052, 10210])
def test_empty_hands_outrank_a_loser_whose_count_comes_out(seed):
    assert scored(seed)["results_right"] == 1
