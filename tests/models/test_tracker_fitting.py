"""The fitting of the tracker's weights, on one game with no pixels."""

import math

import pytest

from spitref.evaluation.tracking import TRACKERS, Tracking
from spitref.models.training.tracker import fitting
from spitref.models.training.tracker.cutting import cut
from spitref.models.training.tracker.games import fitted_on
from spitref.models.training.tracker.guesses import GUESSES, LOOKS
from spitref.tracking.scoring import Weights, fitted_weights


@pytest.mark.parametrize("name", GUESSES)
def test_every_term_has_a_fitted_weight(name):
    assert fitted_weights(name).values.keys() == {*LOOKS, *GUESSES[name]}


@pytest.mark.slow
@pytest.mark.parametrize("name", GUESSES)
def test_a_tiny_fit_gives_weights_that_a_tracker_can_use(name, tmp_path):
    game, examples = fitted_on(name, 0, tmp_path), []
    assert len(fitted_on(name, 0, tmp_path).observations) == len(game.observations)
    cut(fitted_on("speed", 0, tmp_path), Weights(LOOKS), examples)
    start = Weights({**fitting.fit_tops(examples, LOOKS), **GUESSES[name]})
    episodes = cut(game, start)
    assert fitting.named_alike(episodes)
    fitted = fitting.fit_steps([fitting.lattice(start, episodes)], start, GUESSES[name])
    assert fitted.keys() == start.values.keys() and fitted != start.values
    assert all(map(math.isfinite, fitted.values()))
    run = Tracking(game.header, TRACKERS[name](game.header, weights=Weights(fitted)))
    counts = run.see(game.observations).end().score(game.truth)
    assert counts["moves_right"] > counts["moves"] / 2
