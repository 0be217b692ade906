import shutil
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest

from spitref.media.errors import VideoError
from spitref.media.recording.clips import Segment, cut, frame_at, frames_between, sound_between
from spitref.media.recording.encoding import LIVE, Mp4Writer
from spitref.media.recording.recorder import Recorder
from spitref.media.recording.seekable_video import SeekableVideo
from spitref.media.sources.video_file import VideoFile
from support.footage.videos import click_time, click_track, number_of, numbered, with_sound
from support.scripted import wait_for


def record(folder, *steps):
    """Each step is a list of things to add, or something to do to the recorder."""
    starts = []

    def new_segment(t):
        starts.append(t)
        return folder / f"{len(starts)}.mp4"

    recorder = Recorder(new_segment, late_s=600)
    for step in steps:
        if callable(step):
            step(recorder)
        else:
            for item in step:
                recorder.add(item)
    recorder.close()
    paths = [folder / f"{n}.mp4" for n in range(1, len(starts) + 1)]
    found = [(path, t) for path, t in zip(paths, starts, strict=True) if path.exists()]
    return recorder, [Segment(int(p.stem), p, t, SeekableVideo(p).duration_s) for p, t in found]


@pytest.mark.parametrize("rate_hz", [48_000, 44_100, 16_000])
def test_picture_and_sound_come_back_at_the_game_s_times(tmp_path, rate_hz):
    frames = numbered(90, start_t=100)
    _, segments = record(tmp_path, with_sound(frames, click_track(3, 2.5, rate_hz), rate_hz))
    back = list(frames_between(segments, 0, 999))
    assert [number_of(frame) for frame in back] == list(range(90))
    assert [frame.t for frame in back] == pytest.approx([frame.t for frame in frames], abs=1e-4)
    assert click_time(sound_between(segments, 102, 103)) == pytest.approx(102.5, abs=0.002)
    with av.open(segments[0].path) as file:
        picture, sound = (track.codec_context for track in file.streams)
        assert (picture.name, picture.pix_fmt, sound.name) == ("h264", "yuv420p", "aac")
        assert file.start_time == 0


def test_sound_stays_in_step_across_a_hole_in_it(tmp_path):
    items = with_sound(numbered(90), click_track(3, 2.5))
    _, segments = record(tmp_path, [i for i in items if hasattr(i, "bgr") or not 0.5 < i.t < 2])
    assert click_time(sound_between(segments, 0, 3)) == pytest.approx(2.5, abs=0.002)


def test_a_silent_source_gets_no_sound_track(tmp_path):
    _, segments = record(tmp_path, numbered(20))
    assert not VideoFile(segments[0].path).has_sound
    assert sound_between(segments, 0, 1) is None


def test_what_is_on_disk_at_any_moment_plays_and_lacks_about_a_second_at_most(tmp_path):
    frames = numbered(150)
    writer = Mp4Writer(tmp_path / "a.mp4", frames[0], LIVE, sound=True, crash_safe=True)
    # The sound stops early, which is when the muxer holds pictures back longest.
    for item in with_sound(frames, click_track(2, 1)):
        writer.write(item)
        if getattr(item, "number", 0) in (40, 77, 103, 149):
            copy = Path(shutil.copy(tmp_path / "a.mp4", tmp_path / f"{item.number}.mp4"))
            seekable = SeekableVideo(copy)
            assert item.t - seekable.duration_s < 1.2
            assert number_of(seekable.frame(len(seekable) - 1)) == len(seekable) - 1
    writer.close()


def test_idle_time_is_left_out_and_a_clip_joins_what_is_left(tmp_path):
    before = numbered(30)
    after = with_sound(numbered(30, first=30, start_t=60), click_track(1, 0.2))
    _, segments = record(tmp_path, before, Recorder.pause, after)
    assert [(s.start_t, round(s.duration_s)) for s in segments] == [(0, 1), (60, 1)]
    assert [number_of(frame_at(segments, t)) for t in (-1, 0.5, 10, 60.5, 99)] == [
        0,
        15,
        29,
        45,
        59,
    ]
    cut(segments, 0.5, 60.5, tmp_path / "clip.mp4")
    clip = [Segment(1, tmp_path / "clip.mp4", 0, 9)]
    assert [number_of(frame) for frame in frames_between(clip, 0, 9)] == list(range(15, 46))
    assert click_time(sound_between(clip, 0, 9)) == pytest.approx(0.7, abs=0.003)
    with pytest.raises(VideoError, match="no video from"):
        cut(segments, 10, 20, tmp_path / "none.mp4")


def test_a_lost_camera_or_another_size_starts_a_new_segment(tmp_path):
    larger = numbered(15, start_t=10.5, size_wh=(321, 181))
    _, segments = record(tmp_path, numbered(15), numbered(15, start_t=10), larger)
    assert [VideoFile(s.path).size_wh for s in segments] == [(160, 96), (160, 96), (320, 180)]


def test_economy_halves_the_size(tmp_path):
    large = numbered(2, size_wh=(1920, 1080))
    _, segments = record(tmp_path, lambda recorder: recorder.economise(True), large)
    assert VideoFile(segments[0].path).size_wh == (960, 540)


def test_a_full_disk_stops_the_video_with_a_warning_and_keeps_what_there_is(tmp_path, monkeypatch):
    room = iter([1 << 40, 1 << 40])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=next(room, 0)))
    recorder, segments = record(tmp_path, numbered(150))
    assert "the disk is full" in recorder.warning
    assert 1.9 < segments[0].duration_s < 2.2
    recorder.add(numbered(1)[0])


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_write_that_fails_is_a_warning_too(tmp_path):
    (tmp_path / "a.mp4").symlink_to("/dev/full")
    recorder = Recorder(lambda t: tmp_path / "a.mp4", late_s=600)
    for frame in numbered(60):
        recorder.add(frame)
    recorder.close()
    assert "the disk is full" in recorder.warning


def test_a_late_encoder_thins_the_frames_and_leaves_no_hole(tmp_path):
    go = threading.Event()
    recorder = Recorder(lambda t: go.wait() and tmp_path / "a.mp4", late_s=0.25)
    for frame in numbered(120):
        recorder.add(frame)
    time.sleep(0.6)
    go.set()
    recorder.close()
    times = SeekableVideo(tmp_path / "a.mp4").times
    assert len(times) == 120 - recorder.dropped < 30
    assert np.diff([*times, 119 / 30]).max() < 0.3


@pytest.mark.parametrize("added_at", [0, 10])
@pytest.mark.parametrize(("waited_s", "whole"), [(1.2, True), (1.6, False)])
def test_a_backlog_may_wait_longer_but_not_much(tmp_path, monkeypatch, added_at, waited_s, whole):
    clock = SimpleNamespace(monotonic=lambda: 0)
    stalled, go = threading.Event(), threading.Event()
    monkeypatch.setattr("spitref.media.recording.recorder.time", clock)
    recorder = Recorder(lambda t: stalled.set() or (go.wait() and tmp_path / "a.mp4"))
    clock.monotonic = lambda: added_at
    for frame in numbered(45):
        recorder.add(frame)
    stalled.wait()
    clock.monotonic = lambda: added_at + waited_s
    go.set()
    recorder.close()
    assert (len(SeekableVideo(tmp_path / "a.mp4")) == 45) is whole


def test_frames_give_way_to_other_work_only_while_they_have_time_to_spare(tmp_path, monkeypatch):
    clock, go, offers = SimpleNamespace(monotonic=lambda: 0), threading.Event(), []
    monkeypatch.setattr("spitref.media.recording.recorder.time", clock)

    def give_way(spare_s):
        go.wait()
        offers.append(spare_s)
        clock.monotonic = lambda: 0.125 * len(offers)

    recorder = Recorder(lambda t: tmp_path / "a.mp4", give_way=give_way)
    for frame in numbered(30):
        recorder.add(frame)
    go.set()
    wait_for((tmp_path / "a.mp4").exists)
    recorder.close()
    assert offers == pytest.approx([0.3, 0.175, 0.05])
    assert len(SeekableVideo(tmp_path / "a.mp4")) == 30


def test_a_stuck_encoder_drops_frames_and_never_holds_up_capture(tmp_path):
    recorder = Recorder(lambda t: time.sleep(0.3) or tmp_path / "a.mp4", late_s=0.02)
    for frame in numbered(100):
        recorder.add(frame)
        time.sleep(0.002)
    recorder.close()
    assert recorder.dropped > 0
    assert len(SeekableVideo(tmp_path / "a.mp4")) == 100 - recorder.dropped
