import numpy as np
import pytest

from spitref.media.recording.seekable_video import SeekableVideo
from spitref.media.sources.slow_motion import Slowing, SpeedError, slowing_of
from spitref.simulator.filming.dispute_film import Dispute, DisputeFilm

AT_30_FPS = np.arange(10) / 30


@pytest.mark.parametrize("speed", ["8", " 8x", "8×", "1/8", "0.125", ".125", "240fps", "240 FPS"])
def test_a_speed_may_be_given_in_any_usual_way(tmp_path, speed):
    assert slowing_of(tmp_path, AT_30_FPS, speed) == Slowing(pytest.approx(8), stated=True)


@pytest.mark.parametrize("speed", ["", "0", "-8", "nan", "inf", "1e9", "240", "15fps", "1/0", "٨"])
def test_a_speed_that_cannot_be_is_refused(tmp_path, speed):
    with pytest.raises(SpeedError, match="from 1 to 40"):
        slowing_of(tmp_path, AT_30_FPS, speed)


@pytest.mark.parametrize(
    ("saving", "trailer", "by"),
    [
        ({"slowed_from_s": 0, "tagged": True}, b"", 8),
        ({"tagged": True}, b"", 1),
        ({"slowed_from_s": 0}, b"", 1),
        ({"slowed_from_s": 0, "tagged": True}, b"\0\0\0\x20sefdSlowMotion_Data88:879:2", None),
    ],
    ids=["stretched", "kept at its own rate", "no tag", "Samsung's stretches"],
)
def test_a_tag_counts_against_the_rate_of_the_frames(tmp_path, saving, trailer, by):
    path = tmp_path / "clip.mp4"
    DisputeFilm(Dispute(fps=240, duration_s=0.02, px_per_card=12)).save(path, **saving)
    path.write_bytes(path.read_bytes() + trailer)
    assert slowing_of(path, SeekableVideo(path).times).by == (by and pytest.approx(by, rel=0.01))


@pytest.mark.slow
def test_the_long_first_frame_of_a_real_android_clip_does_not_count(shared):
    path = shared / "real" / "devices" / "sample_android_slow_motion.mp4"
    assert slowing_of(path, SeekableVideo(path).times).by == pytest.approx(8, rel=0.01)
