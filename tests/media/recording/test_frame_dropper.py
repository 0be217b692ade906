import numpy as np

from spitref.media.recording.frame_dropper import FrameDropper

TIMES = np.arange(0, 60, 1 / 30)


def skipped(waited_s):
    """The times of the frames left out of a minute, where one of time t waits `waited_s(t)`."""
    dropper = FrameDropper(late_s=0.7, now=0)
    return [t for t in TIMES if dropper.skips(t, added=t, now=t + waited_s(t))]


def test_stalls_that_are_worked_off_cost_no_frame():
    assert skipped(lambda t: max(0.3, 1.3 - t % 15 / 4)) == []


def test_an_encoder_that_stays_behind_is_held_to_the_shorter_wait():
    lost = skipped(lambda t: 0.1 if t < 20 else 1.2)
    assert 24 < lost[0] < 26
    assert len(lost) > 0.8 * 30 * 34


def test_skipping_just_enough_to_keep_up_does_not_earn_the_longer_wait():
    lost = skipped(lambda t: 0.6 if int(t) % 2 else 0.8)
    assert {int(t) for t in lost} == set(range(6, 60, 2))


def test_frames_that_are_far_too_late_are_thinned_at_once_with_no_hole():
    lost = skipped(lambda t: 1.6 if 20 <= t < 22 else 0.1)
    assert lost[0] < 20.1
    assert np.diff(np.setdiff1d(TIMES, lost)).max() < 0.3
