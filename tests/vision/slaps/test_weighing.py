import numpy as np
import pytest

from spitref.referee.seats import Seat
from spitref.vision.slaps.stopping import fit_stop
from spitref.vision.slaps.weighing import Arrival, Evidence, Ground, weigh

TOP, BOTTOM = Seat


def race(top_lead_s, top_shows=0.0, gaps_s=(), top_waver=0.002):
    top, bottom = Arrival(1, 0.008, 3, top_waver), Arrival(1 + top_lead_s, 0.008, 3, 0.002)
    return weigh(Evidence({TOP: top, BOTTOM: bottom}, top_shows, gaps_s))


@pytest.mark.parametrize(
    ("top_lead_s", "top_shows", "gaps_s", "first"),
    [
        (0.05, 0, (), TOP),
        (-0.05, 0, (), BOTTOM),
        (0.005, 0, (), None),
        (0.002, 0.9, (), BOTTOM),
        (0.04, 0.9, (), None),
        (0.022, 0, (0.03,), TOP),
        (0.002, 0, (0.02,), None),
    ],
)
def test_a_winner_needs_decisive_evidence_and_none_against(top_lead_s, top_shows, gaps_s, first):
    call = race(top_lead_s, top_shows, gaps_s)
    assert (call.leader if call.decided else None) is first
    assert call.margin_s >= 0


def test_the_tails_are_heavy():
    """Five standard deviations would leave three chances in ten million."""
    assert 1e-4 < 1 - race(5 * 0.008 * 2**0.5).chance < 0.02


def test_only_impacts_that_match_the_picture_set_the_margin():
    matching, stray = race(0.05, gaps_s=(0.056,)), race(0.05, gaps_s=(0.2,))
    assert matching.margin_s == pytest.approx(0.056, abs=0.001)
    assert stray.margin_s == pytest.approx(0.05, abs=0.005)
    assert Ground.HEARD in matching.grounds
    assert Ground.HEARD not in stray.grounds


def test_a_hand_that_wavers_neither_wins_nor_is_ruled_out():
    call = race(0.1, top_waver=0.1)
    assert (call.decided, call.grounds) == (False, (Ground.HOVERED,))


@pytest.mark.parametrize("power", [1, 1.5, 2])
@pytest.mark.parametrize("stop_t", [0.075, 0.085, 0.095])
def test_a_stop_is_found_between_frames(power, stop_t):
    times = np.arange(5) / 30
    stop = fit_stop(times, (np.maximum(stop_t - times, 0) / 0.07) ** power, 0.012)
    assert abs(stop.t - stop_t) < 2 * stop.sigma_s < 1 / 30
