"""Videos refereed in the background."""

import shutil
import threading
from dataclasses import replace

import pytest

from spitref.app.games.watcher import View
from spitref.app.jobs import JobState
from spitref.errors import SpitrefError
from spitref.media.frames.frame import Gap
from support.scripted import (
    END_T,
    FPS,
    LAST_ROUND,
    LAST_ROUND_SETUP,
    ROUND,
    ScriptedCamera,
    ScriptedWatcher,
    play_to,
    scripted_app,
    wait_for,
    write_film,
)


def ended(job):
    assert job.ended.wait(60)
    return job.status()


def moves(record):
    return [(e["t"], e.get("card")) for e in record["events"] if e["type"] in ("flip", "play")]


def test_an_upload_is_refereed_kept_and_cleared_away(app, library, film, tmp_path):
    upload = shutil.copy(film, tmp_path / "upload")
    status = ended(app.jobs.analyze(upload, name="Final.MOV", delete_after=True))

    assert (status.state, status.progress, status.message) == (JobState.DONE, 1, "")
    (game,) = library.games()
    assert (game.id, game.title, game.status) == (*status.game_ids, "Final", "finished")
    assert status.record == library.record(game.id)
    assert app.playback(game.id).frame(2.0).number == 2 * FPS
    assert len(app.watchers[0].seen) == END_T * FPS
    assert not upload.exists()


def test_a_file_that_is_no_video_is_refused_by_its_own_name(app, tmp_path):
    upload = tmp_path / "upload"
    upload.write_text("Dear Ann")
    with pytest.raises(SpitrefError, match=r"^letter\.txt"):
        app.jobs.analyze(upload, name="letter.txt", delete_after=True)
    assert not upload.exists()


def test_a_cancelled_job_leaves_nothing(library, film, tmp_path):
    upload = shutil.copy(film, tmp_path / "upload")
    go = threading.Event()

    class Held(ScriptedWatcher):
        def watch(self, seen):
            assert seen.t < 2.5 or go.wait(60)
            return super().watch(seen)

    with scripted_app(library, Held(ROUND)) as app:
        running, waiting = app.jobs.analyze(film), app.jobs.analyze(upload, delete_after=True)
        wait_for(lambda: running.status().progress > 0.3)
        assert moves(running.status().record)
        assert running.preview(None, 60).jpeg.startswith(b"\xff\xd8")
        assert waiting.status().state is JobState.WAITING
        running.cancel()
        waiting.cancel()
        assert not upload.exists()
        go.set()
        assert ended(running).state is ended(waiting).state is JobState.CANCELLED
    assert library.games() == library.games(deleted=True) == []


def test_a_watcher_s_fault_fails_the_job(library, film):
    watcher = ScriptedWatcher(ROUND)
    watcher.finish = lambda: 1 / 0
    with scripted_app(library, watcher) as app:
        status = ended(app.jobs.analyze(film))
    assert status.state is JobState.FAILED
    assert "ZeroDivisionError" in status.message


def test_a_video_of_another_game_is_said_to_be_one(library, film):
    watcher = ScriptedWatcher([])
    watcher.view = lambda: View(cards_seen=True, other_game="speed")
    with scripted_app(library, watcher) as app:
        assert "looks like Speed, not Spit" in ended(app.jobs.analyze(film)).message


def test_each_game_in_a_video_is_saved_with_its_own_stretch(library, tmp_path):
    video = write_film(tmp_path / "two.mp4", LAST_ROUND, duration_s=10)
    later = [replace(draft, t=draft.t + 8) for draft in ROUND]
    with scripted_app(library, LAST_ROUND, later) as app:
        first, second = ended(app.jobs.analyze(video, setup=LAST_ROUND_SETUP)).game_ids
    assert library.record(first)["winner"] == "bottom"
    assert moves(library.record(second))[0] == (8.6, "4H")
    assert library.segments(first)[0].end_t < 8
    assert 3 < library.segments(second)[0].start_t < 6


def test_refereeing_again_keeps_the_video_of_a_game_that_is_removed_meanwhile(library, film):
    go = threading.Event()
    held = ScriptedWatcher(ROUND)
    held.finish = lambda: [] if go.wait(60) else None
    with scripted_app(library, ROUND, held, ROUND) as app:
        (original,) = ended(app.jobs.analyze(film)).game_ids
        app.change_settings({"record_video": False})
        running, waiting = app.jobs.referee_again(original), app.jobs.referee_again(original)
        library.delete(original)
        library.discard(original)
        go.set()
        for job in (running, waiting):
            (again,) = ended(job).game_ids
            assert app.playback(again).frame(2.0).number == 2 * FPS
        assert not list(library.path.glob("scratch/*/*"))


def test_refereeing_a_recording_again_keeps_the_earlier_record(library):
    with scripted_app(library, ROUND, ROUND, ROUND[:4]) as app:
        for camera in (ScriptedCamera(), ScriptedCamera()):
            app.start(camera)
            play_to(app, camera, 1.5)
        app.stop()
        earlier = library.record(app.snapshot().header.id)
        (again,) = ended(app.jobs.referee_again(earlier["id"])).game_ids

        assert library.record(earlier["id"]) == earlier
        assert moves(library.record(again)) == moves(earlier)[:2]
        assert sum(isinstance(seen, Gap) for seen in app.watchers[-1].seen) == 1
        starts = [[s.start_t for s in library.segments(id_)] for id_ in (earlier["id"], again)]
        assert starts[0] == starts[1]
