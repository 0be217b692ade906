"""The fitting of the tracker's weights, on one game with no pixels."""

import math

import pytest

from spitref.evaluation.tracking import Tracking
from spitref.models.training.tracker import fitting
from spitref.models.training.tracker.games import fitted_on
from spitref.tracking.scoring import GUESSES, Weights, fitted_weights
from spitref.tracking.speed.tracker import SpeedTracker


def test_every_term_has_a_fitted_weight():
    assert fitted_weights().values.keys() == GUESSES.keys()


@pytest.mark.slow
def test_a_tiny_fit_gives_weights_that_a_tracker_can_use(tmp_path):
    game, examples = fitted_on(0, tmp_path), []
    assert len(fitted_on(0, tmp_path).observations) == len(game.observations)
    fitting.cut(game, Weights(GUESSES), examples)
    start = Weights({**GUESSES, **fitting.fit_tops(examples, GUESSES)})
    cut = fitting.cut(game, start)
    assert fitting.named_alike(cut)
    fitted = fitting.fit_steps([fitting.lattice(start, cut)], start, GUESSES)
    assert fitted.keys() == GUESSES.keys() and fitted != start.values
    assert all(map(math.isfinite, fitted.values()))
    run = Tracking(game.header, SpeedTracker(game.header, weights=Weights(fitted)))
    counts = run.see(game.observations).end().score(game.truth)
    assert counts["moves_right"] > counts["moves"] / 2
