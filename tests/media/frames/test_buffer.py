import threading

import cv2
import numpy as np
import pytest

from spitref.media.errors import VideoError
from spitref.media.frames.buffer import RECALL_S, FrameBuffer
from spitref.media.frames.frame import Gap
from spitref.media.frames.jpeg import JpegFrame, pack
from support.footage.videos import (
    click_time,
    click_track,
    frames_of,
    number_of,
    numbered,
    picture,
    with_sound,
)

FRAME_BYTES = 160 * 96 * 3


def filled(buffer, items):
    for item in items:
        buffer.put(item)
    buffer.end()
    return buffer


def test_a_late_reader_misses_nothing_though_few_frames_fit_uncompressed():
    items = with_sound(numbered(120), click_track(4, 2))
    buffer = filled(FrameBuffer(raw_bytes=5 * FRAME_BYTES), items)
    assert buffer.lag_s == pytest.approx(119 / 30)
    assert buffer.nbytes < 30 * FRAME_BYTES
    read = list(buffer)
    assert [item.t for item in read] == [item.t for item in items]
    assert [number_of(frame) for frame in frames_of(read)] == list(range(120))
    assert buffer.lag_s == 0
    assert click_time(buffer.recall_sound(1.5, 2.5)) == pytest.approx(2, abs=0.001)


def test_overflow_is_one_gap_that_covers_exactly_what_was_lost():
    buffer = filled(FrameBuffer(2 * FRAME_BYTES, 2 * FRAME_BYTES), numbered(300))
    assert buffer.nbytes <= 4 * FRAME_BYTES
    gap, *frames = buffer
    assert isinstance(gap, Gap)
    assert (gap.t, gap.until) == (0, frames[0].t)
    assert [number_of(frame) for frame in frames] == list(range(frames[0].number, 300))


def test_the_last_seconds_can_be_recalled_and_memory_stays_flat():
    buffer, frames = FrameBuffer(), numbered(300)
    for frame in frames:
        buffer.put(frame)
        assert buffer.take() is frame is buffer.latest()
    assert buffer.recall(frames[-1].t - RECALL_S + 0.01, 99) == frames[-90:]
    assert buffer.nbytes <= 91 * FRAME_BYTES
    assert buffer.take(timeout_s=0) is None
    assert not buffer.ended


def test_a_reader_a_little_behind_costs_the_oldest_frames_and_no_compression():
    buffer, frames = FrameBuffer(raw_bytes=93 * FRAME_BYTES), numbered(200)
    for frame in frames:
        buffer.put(frame)
        if frame.number >= 15:
            buffer.take()
    kept = buffer.recall(0, 99)
    assert [id(frame) for frame in kept] == [id(frame) for frame in frames[-93:]]


def test_large_frames_are_compressed_so_that_the_last_seconds_can_be_recalled():
    buffer, frames = FrameBuffer(raw_bytes=20 * FRAME_BYTES), numbered(200)
    for frame in frames:
        buffer.put(frame)
        buffer.take()
    kept = buffer.recall(frames[-1].t - RECALL_S + 0.01, 99)
    assert [number_of(frame) for frame in kept] == list(range(110, 200))


def test_the_reader_has_done_with_a_frame_once_it_asks_for_the_next():
    buffer = FrameBuffer()
    for frame in numbered(2):
        buffer.put(frame)
        assert not buffer.wait_for_reader(0)
        assert buffer.take() is frame
        assert not buffer.wait_for_reader(0)
        assert buffer.take(timeout_s=0) is None
        assert buffer.wait_for_reader(0)


def test_every_frame_is_read_or_inside_a_gap_while_both_threads_run():
    buffer = FrameBuffer(3 * FRAME_BYTES, FRAME_BYTES)
    threading.Thread(target=filled, args=(buffer, numbered(600))).start()
    expected = 0
    for item in buffer:
        assert round(item.t * 30) == expected
        expected = round(item.until * 30) if isinstance(item, Gap) else number_of(item) + 1
    assert expected == 600


def test_a_jpeg_frame_is_buffered_as_it_came():
    jpeg = cv2.imencode(".jpg", picture(5))[1].tobytes()
    frame = JpegFrame(0, 0.0, jpeg)
    assert np.median(np.abs(frame.bgr() - picture(5).astype(int))) <= 2
    assert pack(frame).nbytes == len(jpeg)
    assert np.array_equal(pack(frame).frame().bgr(), frame.bgr())
    for bad in (b"", b"not a picture"):
        with pytest.raises(VideoError):
            JpegFrame(0, 0.0, bad)
    assert number_of(JpegFrame(0, 0.0, jpeg)) == 5
