import numpy as np
import pytest

from spitref.referee.seats import Seat
from spitref.vision.slaps.stopping import Stop, fit_stop
from spitref.vision.slaps.weighing import weigh

TOP, BOTTOM = Seat


@pytest.mark.parametrize(
    ("top_lead_s", "underneath", "impacts", "first"),
    [
        (0.05, None, [], TOP),
        (-0.05, None, [], BOTTOM),
        (0.01, None, [], None),
        (0.01, BOTTOM, [], BOTTOM),
        (0.05, BOTTOM, [], None),
        (0.022, None, [1.04, 1.075], TOP),
        (0.002, None, [1.04, 1.06], None),
    ],
)
def test_a_winner_needs_decisive_evidence_and_none_against(top_lead_s, underneath, impacts, first):
    stops = {TOP: Stop(1.0, 0.008), BOTTOM: Stop(1.0 + top_lead_s, 0.008)}
    call = weigh(stops, underneath, impacts)
    assert call.first is first
    assert call.margin_s >= 0


def test_impacts_that_do_not_match_the_picture_are_ignored():
    stops = {TOP: Stop(1.0, 0.005), BOTTOM: Stop(1.05, 0.005)}
    assert weigh(stops, None, [1.0, 1.2]) == weigh(stops, None, [])


@pytest.mark.parametrize("power", [1, 1.5, 2])
@pytest.mark.parametrize("stop_t", [0.075, 0.085, 0.095])
def test_a_stop_is_found_between_frames(power, stop_t):
    times = np.arange(5) / 30
    stop = fit_stop(times, (np.maximum(stop_t - times, 0) / 0.07) ** power, 0.012)
    assert abs(stop.t - stop_t) < 2 * stop.sigma_s < 1 / 30
