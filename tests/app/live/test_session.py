"""What goes wrong on an evening, and what the players are told."""

import shutil
import threading
from functools import partial

import pytest

from spitref.app.games.watcher import Sight, View
from spitref.app.live import load_shedder, session
from spitref.app.publishing.snapshot import Phase, Shed, Trouble
from spitref.errors import SpitrefError
from spitref.media.frames.buffer import OVERFLOW, FrameBuffer
from spitref.media.frames.frame import Frame, Gap
from support.mjpeg import mjpeg_camera
from support.scripted import (
    END_T,
    FPS,
    ROUND,
    ScriptedCamera,
    ScriptedWatcher,
    play_to,
    scripted_desk,
    wait_for,
)


class HeldWatcher(ScriptedWatcher):
    """Stops at one second until it is let go."""

    def __init__(self):
        super().__init__(ROUND)
        self.go = threading.Event()

    def watch(self, seen):
        if seen.t > 1:
            assert self.go.wait(60)
        return super().watch(seen)


def troubles(desk):
    return desk.snapshot().health.troubles


def gaps(desk):
    return [event for event in desk.snapshot().record["events"] if event["type"] == "gap"]


def test_capture_and_recording_go_on_while_recognition_is_stuck(library):
    watcher, camera = HeldWatcher(), ScriptedCamera()
    with scripted_desk(library, watcher) as desk:
        desk.start(camera)
        play_to(desk, camera, 1.0)
        camera.run_to(4.0)
        game_id = desk.snapshot().header.id
        wait_for(lambda: any(segment.end_t > 2 for segment in library.segments(game_id)))
        wait_for(lambda: desk.snapshot().health.behind_s > 2.5)

        watcher.go.set()
        play_to(desk, camera, 4.0)
        assert watcher.seen == [n / FPS for n in range(4 * FPS + 1)]
        assert desk.snapshot().health.frames_lost == 0


def test_frames_that_the_buffer_cannot_hold_become_a_logged_gap(library, monkeypatch):
    small = partial(FrameBuffer, raw_bytes=1 << 20, packed_bytes=200_000)
    monkeypatch.setattr("spitref.app.app.FrameBuffer", small)
    watcher, camera = HeldWatcher(), ScriptedCamera()
    with scripted_desk(library, watcher) as desk:
        desk.start(camera)
        for step in range(1, 11):
            play_to(desk, camera, step / 10)
        camera.run_to(END_T)
        wait_for(lambda: desk.latest_frame().t >= END_T)
        watcher.go.set()
        play_to(desk, camera, END_T)

        assert {gap["reason"] for gap in gaps(desk)} == {OVERFLOW}
        watched = sum(isinstance(t, float) for t in watcher.seen)
        assert desk.snapshot().health.frames_lost == END_T * FPS + 1 - watched > 0


def test_a_slow_machine_sheds_work_and_says_so(library, monkeypatch):
    monkeypatch.setattr(load_shedder, "_STEP_UP_S", 0)
    monkeypatch.setattr(load_shedder, "_VIDEO_STEP_S", 0)
    watcher, camera = HeldWatcher(), ScriptedCamera()
    with scripted_desk(library, watcher) as desk:
        desk.start(camera)
        camera.run_to(3.0)
        wait_for(lambda: desk.snapshot().health.behind_s > 1.5)
        watcher.go.set()
        play_to(desk, camera, 3.0)
        assert desk.snapshot().health.shed is Shed.VIDEO
        assert "behind" in troubles(desk)[Trouble.BEHIND]
        assert watcher.economy
        assert len(watcher.seen) == 3 * FPS + 1


def test_work_is_shed_step_by_step_and_taken_back_slowly():
    deciding = load_shedder.Pace()
    behind = [deciding.note(0.3, now) for now in (0, 0.5, 1, 2, 4, 6, 8)]
    assert behind == [0, 0, Shed.PREVIEW, Shed.LAYOUT, Shed.LAYOUT, Shed.VIDEO, Shed.VIDEO]
    level = [deciding.note(0.0, now) for now in (9, 15, 20, 31, 42, 53)]
    assert level == [Shed.VIDEO, Shed.VIDEO, Shed.LAYOUT, Shed.PREVIEW, 0, 0]


def test_a_recorder_that_loses_frames_counts_as_behind():
    deciding = load_shedder.Pace()
    steps = [deciding.note(0.0, now, unrecorded=5 * now) for now in range(1, 5)]
    assert steps == [0, Shed.PREVIEW, Shed.LAYOUT, Shed.VIDEO]


def test_a_watcher_that_fails_is_reported_and_replaced(library, caplog):
    class Faulty(ScriptedWatcher):
        def watch(self, seen):
            return super().watch(seen) if seen.t < 0.9 else 1 / 0

    camera = ScriptedCamera()
    with scripted_desk(library, Faulty(ROUND), ROUND) as desk:
        desk.start(camera)
        play_to(desk, camera, END_T)
        assert "ZeroDivisionError" in troubles(desk)[Trouble.FAULT]
        assert "Traceback" in caplog.text
        assert [gap["t"] for gap in gaps(desk)] == [0.9]
        assert desk.snapshot().table["last_round"]
    assert len(library.games()) == 1


def test_a_camera_that_drops_out_comes_back_into_the_same_game(desk, library, monkeypatch):
    class Unplugged(ScriptedCamera):
        def __iter__(self):
            for frame in super().__iter__():
                if frame.number == 2 * FPS:
                    self.warning = None
                    yield Gap(1.0, 2.0, "the camera was lost")
                if not FPS < frame.number < 2 * FPS:
                    yield frame

    camera = Unplugged()
    desk.start(camera)
    play_to(desk, camera, 1.0)
    camera.warning = "The camera was lost"
    with monkeypatch.context() as patch:
        patch.setattr(session, "_SILENT_S", 0)
        assert troubles(desk)[Trouble.CAMERA_LOST] == camera.warning
    monkeypatch.setattr(session, "_SILENT_S", 60)
    play_to(desk, camera, 2.5)
    assert Trouble.CAMERA_LOST not in troubles(desk)
    assert [(gap["t"], gap["until"]) for gap in gaps(desk)] == [(1.0, 2.0)]
    assert len(library.games()) == 1


def test_a_source_that_has_ended_is_not_lost_while_the_referee_catches_up(desk, monkeypatch):
    behind, caught_up = threading.Event(), threading.Event()

    monkeypatch.setattr(session.Live, "_see", lambda *_: (behind.set(), caught_up.wait()))
    monkeypatch.setattr(session, "_SILENT_S", 0)
    camera = ScriptedCamera(duration_s=0.1)
    desk.start(camera)
    try:
        camera.run_to(1.0)
        wait_for(behind.is_set)
        wait_for(lambda: Trouble.CAMERA_LOST not in troubles(desk))
    finally:
        caught_up.set()


def test_a_stream_is_remembered_with_its_zones_and_outlives_a_drop(desk, library):
    zones = {"left": ((0, 0), (1, 0), (1, 1))}
    with mjpeg_camera() as stream:
        desk.start(stream.url)
        desk.move_zones(zones)
        wait_for(library.games)
        stream.down = True
        wait_for(lambda: "lost" in troubles(desk).get(Trouble.CAMERA_LOST, ""))
        stream.down = False
        wait_for(lambda: [gap for gap in gaps(desk) if "lost" in gap["reason"]])
        assert len(library.games()) == 1
        desk.stop()

        with scripted_desk(library) as later:
            later.start(later.settings.camera)
            wait_for(lambda: later.watchers and later.watchers[0].zones == zones)


def test_a_source_that_breaks_leaves_its_game_interrupted(desk, library):
    class Breaking(ScriptedCamera):
        def __iter__(self):
            for item in super().__iter__():
                if isinstance(item, Frame) and item.t > 1:
                    raise SpitrefError("the cable caught fire")
                yield item

    camera = Breaking()
    desk.start(camera)
    camera.run_to(2)
    wait_for(lambda: not desk.snapshot().camera.running)
    assert troubles(desk)[Trouble.SOURCE] == "the cable caught fire"
    assert desk.snapshot().phase is Phase.STOPPED


def test_a_mistyped_source_leaves_the_camera_running(desk):
    camera = ScriptedCamera()
    desk.start(camera)
    with pytest.raises(SpitrefError, match=r"nowhere\.mp4"):
        desk.start("nowhere.mp4")
    play_to(desk, camera, 0.5)
    assert desk.snapshot().camera.running


def test_another_camera_goes_on_with_the_same_game(desk, library):
    for camera in (ScriptedCamera(), ScriptedCamera()):
        desk.start(camera)
        play_to(desk, camera, 1.0)
    assert len(gaps(desk)) == len(library.games()) == 1


def test_a_full_disk_stops_the_video_and_not_the_game(desk, monkeypatch):
    full = shutil.disk_usage(".")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: full)
    camera = ScriptedCamera()
    desk.start(camera)
    play_to(desk, camera, 1.5)
    assert "disk is full" in wait_for(lambda: troubles(desk).get(Trouble.VIDEO_STOPPED))
    play_to(desk, camera, END_T)
    assert desk.snapshot().table["last_round"]


def test_the_video_goes_on_once_the_disk_has_room_again(desk, library, monkeypatch):
    usage, free = shutil.disk_usage("."), [1 << 20]
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage._replace(free=free[0]))
    desk.start(camera := ScriptedCamera())
    play_to(desk, camera, 1.5)
    wait_for(lambda: Trouble.VIDEO_STOPPED in troubles(desk))
    free[0] = 1 << 30
    wait_for(lambda: Trouble.VIDEO_STOPPED not in troubles(desk))
    play_to(desk, camera, 3.0)
    desk.stop()
    assert library.segments(desk.snapshot().header.id)[-1].end_t == pytest.approx(3.0, abs=0.01)


@pytest.mark.parametrize("step", ["write", "close"])
def test_a_recorder_that_fails_for_any_reason_says_so(desk, monkeypatch, step):
    def fail(*_):
        raise TypeError("something nobody foresaw")

    monkeypatch.setattr(f"spitref.media.recording.recorder.Mp4Writer.{step}", fail)
    camera = ScriptedCamera()
    desk.start(camera)
    play_to(desk, camera, 1.5)
    if step == "close":
        desk.new_game()
    assert "nobody foresaw" in wait_for(lambda: troubles(desk).get(Trouble.VIDEO_STOPPED))


def test_a_poor_view_is_shown_in_the_watcher_s_words(library, monkeypatch):
    monkeypatch.setattr(session, "_SILENT_S", 60)
    watcher, camera = ScriptedWatcher([]), ScriptedCamera()
    watcher.view = lambda: View(sight=Sight.POOR, message="It is too dark")
    with scripted_desk(library, watcher) as desk:
        desk.start(camera)
        play_to(desk, camera, 0.1)
        assert wait_for(lambda: troubles(desk).get(Trouble.POOR_VIEW)) == "It is too dark"
