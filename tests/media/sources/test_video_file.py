import os
import socket
import sys
import threading

import numpy as np
import pytest

from spitref.media.errors import VideoError
from spitref.media.frames.frame import ArrayFrame, Sound
from spitref.media.frames.sound import join
from spitref.media.recording.seekable_video import SeekableVideo
from spitref.media.recording.transcode import keep
from spitref.media.sources.opening import open_source
from spitref.media.sources.video_file import VideoFile
from support.footage.videos import (
    SAVED_AS,
    click_time,
    click_track,
    frames_of,
    number_of,
    numbered,
    picture,
    write_video,
)


def colour_error(image, number):
    wanted = picture(number, image.shape[1::-1]).astype(int)
    return np.quantile(np.abs(image - wanted), 0.85)


def heard(items):
    return join((item for item in items if isinstance(item, Sound)), 0, 99)


@pytest.mark.parametrize("name", SAVED_AS)
def test_however_it_was_saved_a_film_reads_and_is_kept_the_same(tmp_path, name):
    path = write_video(tmp_path / name, numbered(30), sound=click_track(1, 0.5), **SAVED_AS[name])
    assert keep(path, tmp_path / "kept.mp4", lambda share: None) == 0
    for file in (path, tmp_path / "kept.mp4"):
        video = VideoFile(file)
        items = list(video)
        frames = frames_of(items)
        assert [number_of(f) for f in frames] == [f.number for f in frames] == list(range(30))
        assert [f.t for f in frames] == pytest.approx([n / 30 for n in range(30)], abs=0.001)
        assert video.size_wh == frames[0].size_wh == (160, 96)
        # The test's HLG is ordinary colour with HLG's tags, so its tones come out lifted.
        assert colour_error(frames[7].bgr(), 7) <= (45 if "hlg" in name else 6)
        assert colour_error(frames[7].thumbnail(80), 7) <= (45 if "hlg" in name else 25)
        assert np.array_equal(frames[7].region((13, 27, 91, 70)), frames[7].bgr()[27:70, 13:91])
        assert click_time(heard(items)) == pytest.approx(0.5, abs=0.005)
        assert video.warning is None
        seekable = SeekableVideo(file)
        assert [number_of(seekable.frame(n)) for n in (29, 0, 11, 12, 13)] == [29, 0, 11, 12, 13]


def test_a_variable_rate_keeps_its_times_and_starts_at_zero(tmp_path):
    times = 5 + np.cumsum(np.random.default_rng(1).uniform(0.008, 0.09, 40))
    path = write_video(
        tmp_path / "v.mp4", [ArrayFrame(n, t, picture(n)) for n, t in enumerate(times)]
    )
    assert [f.t for f in VideoFile(path)] == pytest.approx(times - times[0], abs=0.001)
    seekable = SeekableVideo(path)
    assert seekable.times == pytest.approx(times - times[0], abs=0.001)
    assert (
        seekable.number_at(round(seekable.times[17], 3))
        == seekable.number_at(seekable.times[18] - 0.002)
        == 17
    )
    assert [number_of(f) for f in seekable.between(seekable.times[9], seekable.times[14])] == [
        *range(9, 15)
    ]
    assert list(seekable.between(50, 60)) == []


def test_h264_in_avi_which_has_no_timestamps_still_runs_forwards(tmp_path):
    path = write_video(tmp_path / "v.avi", numbered(30))
    keep(path, tmp_path / "kept.mp4", lambda share: None)
    for file in (path, tmp_path / "kept.mp4"):
        frames = list(VideoFile(file))
        assert [number_of(f) for f in frames] == list(range(30))
        assert [f.t for f in frames] == pytest.approx([n / 30 for n in range(30)], abs=0.001)


def test_a_region_is_clipped_to_the_picture(tmp_path):
    path = write_video(tmp_path / "odd.webm", numbered(1, size_wh=(161, 97)), "libvpx-vp9")
    (frame,) = VideoFile(path)
    assert frame.bgr().shape == (97, 161, 3)
    assert np.array_equal(frame.region((-5, 90, 500, 500)), frame.bgr()[90:])
    assert frame.region((20, 20, 20, 30)).shape == (10, 0, 3)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no colons in names")
def test_a_colon_in_a_name_is_no_protocol(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_video("pipe:10:30.mp4", numbered(3))
    assert len(list(open_source("pipe:10:30.mp4"))) == 3


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {})],
)
def test_a_truncated_file_is_read_and_kept_as_far_as_it_goes(tmp_path, name, options):
    how = SAVED_AS["mjpeg.avi"] if name == "a.avi" else {}
    path = write_video(tmp_path / name, numbered(150), container_options=options, **how)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    video = VideoFile(path)
    numbers = [number_of(frame) for frame in video.frames()]
    assert 50 < len(numbers) < 100
    assert numbers[:50] == list(range(50))
    assert "truncated" in video.warning
    keep(path, tmp_path / "kept.mp4", lambda share: None)
    assert abs(len(SeekableVideo(tmp_path / "kept.mp4")) - len(numbers)) <= 1


def test_sound_that_outlasts_the_picture_is_no_truncation(tmp_path):
    video = VideoFile(write_video(tmp_path / "a.mkv", numbered(10), sound=click_track(3, 1)))
    assert len(frames_of(video)) == 10
    assert video.warning is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "does not exist"),
        (b"", "is empty"),
        (b"Dear diary,\n" * 100, "is not a video"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "is not a video"),
        (b"\0\0\0\x14ftypisom\0\0\0\0isom" + bytes(100), "cut short"),
    ],
)
def test_what_is_no_video_gets_one_line_that_says_why(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "game.mp4").write_bytes(content)
    with pytest.raises(VideoError, match=cause) as error:
        open_source(str(tmp_path / "game.mp4"))
    assert "game.mp4" in str(error.value)
    assert "\n" not in str(error.value)


def test_a_folder_or_pipe_is_refused_without_waiting(tmp_path):
    with pytest.raises(VideoError, match="is a folder"):
        VideoFile(tmp_path)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        with pytest.raises(VideoError, match="pipe"):
            VideoFile(tmp_path / "pipe")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.mp4", "ffconcat version 1.0\nfile other.ts\n"),
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n"),
        ("b.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}/a.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_file_cannot_send_the_decoder_elsewhere(tmp_path, name, text):
    assert frames_of(VideoFile(write_video(tmp_path / "other.ts", numbered(5))))
    with socket.create_server(("127.0.0.1", 0)) as server:
        (tmp_path / name).write_text(text.format(url=f"http://127.0.0.1:{server.getsockname()[1]}"))
        with pytest.raises(VideoError, match="is not a video"):
            VideoFile(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_paced_file_waits_for_each_frame_until_it_is_closed(tmp_path):
    slow = [ArrayFrame(n, 600.0 * n, picture(n)) for n in range(3)]
    video = open_source(str(write_video(tmp_path / "a.mp4", slow)), paced=True)
    threading.Timer(0.3, video.close).start()
    assert [frame.number for frame in video] == [0]


def test_h264_is_kept_without_encoding_and_without_its_place(tmp_path):
    path = write_video(tmp_path / "a.mov", numbered(60), extra_tracks=True)
    start_t = keep(path, tmp_path / "kept.mp4", lambda share: None, 0.9, 1.3)
    kept, whole = list(VideoFile(tmp_path / "kept.mp4")), list(VideoFile(path))
    assert start_t <= 0.9 < 1.3 <= start_t + kept[-1].t
    assert len(kept) < 40
    assert all(np.array_equal(f.bgr(), whole[round((start_t + f.t) * 30)].bgr()) for f in kept)
    assert b"48.8577" in path.read_bytes()
    assert b"48.8577" not in (tmp_path / "kept.mp4").read_bytes()


def test_cancelled_keeping_leaves_nothing(tmp_path):
    def cancel(share):
        raise KeyboardInterrupt

    path = write_video(tmp_path / "a.mp4", numbered(5))
    with pytest.raises(KeyboardInterrupt):
        keep(path, tmp_path / "kept.mp4", cancel)
    assert list(tmp_path.iterdir()) == [path]


def test_tags_that_are_not_utf_8_do_not_matter(tmp_path):
    path = write_video(tmp_path / "a.avi", numbered(5), **SAVED_AS["mjpeg.avi"])
    assert b"Lavf" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Zoë!".encode("cp1252")))
    assert len(frames_of(VideoFile(path))) == 5
