import pytest

pytestmark = pytest.mark.slow


def test_a_short_fit_tells_claims_from_their_lookalikes():
    pytest.importorskip("torch")
    from spitref.models.training.claims import fitting, recordings

    drills = [recordings.sighted(seed) for seed in range(6)]
    network = fitting.fit([*drills, recordings.disputed(0)], epochs=150)
    pairs = [pair for drill in drills for pair in fitting.outcomes(drill, network)]
    true = [bool(claim and claim.odds > 0) for claim, t in pairs if t is not None]
    false = [claim for claim, t in pairs if t is None and claim.odds > 0]
    assert sum(true) > 0.7 * len(true) > 3 * len(false)
