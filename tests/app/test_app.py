"""An evening at the desk, from the first deal to the next game."""

from dataclasses import replace

import pytest

from spitref.app.publishing.events import Topic
from spitref.app.publishing.snapshot import Phase
from spitref.errors import SpitrefError
from spitref.media.frames.frame import Gap
from spitref.referee.log import CALL, Draft
from support.scripted import (
    END_T,
    FOUL_T,
    FPS,
    LAST_ROUND,
    LAST_ROUND_SETUP,
    ROUND,
    SLAP_T,
    ScriptedCamera,
    move,
    play_to,
    scripted_desk,
    wait_for,
)


def started(desk, until, **options):
    camera = ScriptedCamera(**options)
    desk.start(camera)
    play_to(desk, camera, until)
    return camera


def events(desk, kind):
    return [event for event in desk.snapshot().record["events"] if event["type"] == kind]


def statuses(library):
    return [game.status for game in library.games()]


def test_a_round_is_ruled_saved_and_announced(desk, library):
    (hello,) = desk.feed.read(None, 0)
    started(desk, END_T)

    assert [(f["card"], f["kind"]) for f in events(desk, "flag")] == [("9C", "wrong_rank")]
    assert events(desk, "round_end")[0]["takes"] == {"bottom": "left", "top": "right"}
    game_id = desk.snapshot().header.id
    assert library.record(game_id) == desk.snapshot().record
    calls = [n.data for n in desk.feed.read(hello.id, 0) if n.topic is Topic.CALL]
    logged = [e.data | {"game_id": game_id} for e in library.entries(game_id) if e.type == CALL]
    assert calls == logged
    assert [call["type"] for call in calls] == ["flag", "round_end"]


def test_a_camera_that_sees_no_game_leaves_nothing(library):
    with scripted_desk(library, []) as desk:
        started(desk, 1.0)
        assert desk.snapshot().phase is Phase.WAITING
    assert library.games() == []
    assert not list(library.path.rglob("*.mp4"))


def test_the_idle_time_before_a_game_is_not_recorded(library):
    with scripted_desk(library, [move(4.0, "flip", "top", "4H", "left")]) as desk:
        started(desk, 4.5)
    (segment,) = library.segments(library.games()[0].id)
    assert 2 < segment.start_t < 4 < segment.end_t


def test_video_can_be_switched_off(desk, library):
    desk.change_settings({"record_video": False})
    started(desk, 1.0)
    desk.stop()
    assert library.segments(library.games()[0].id) == []


def test_a_file_that_ends_finishes_its_game_and_stays_on_show(desk, library):
    started(desk, 1.5, duration_s=1.5)
    wait_for(lambda: not desk.snapshot().camera.running)
    assert statuses(library) == ["finished"]
    assert len(events(desk, "play")) == 3


def test_a_pause_is_a_gap_that_is_neither_watched_nor_recorded(desk, library):
    camera = started(desk, 0.8)
    desk.pause()
    assert desk.snapshot().phase is Phase.PAUSED
    camera.run_to(2.0)
    wait_for(lambda: desk.latest_frame().t >= 2.0)
    camera.run_to(2.1)
    wait_for(lambda: desk.latest_frame().t >= 2.1)
    desk.resume()
    play_to(desk, camera, 3.0)

    (gap,) = events(desk, "gap")
    assert (gap["t"], gap["until"]) == pytest.approx((0.8, 2.1), abs=0.05)
    seen = desk.watchers[0].seen
    assert not [t for t in seen if isinstance(t, float) and 0.81 < t < 2.05]
    assert [item.reason for item in seen if isinstance(item, Gap)] == ["paused"]
    desk.stop()
    assert not list(desk.frames(desk.snapshot().header.id, 0.85, 2.05))


def test_a_correction_changes_the_ruling_and_reaches_the_watcher(desk):
    camera = started(desk, FOUL_T + 0.1)
    game_id = desk.snapshot().header.id

    desk.correct(game_id, {"action": "change", "move": "play-2", "card": "JC"})
    assert events(desk, "flag") == []
    play_to(desk, camera, FOUL_T + 0.2)
    ((_, entries),) = desk.watchers[0].corrections
    assert entries[-1].data["card"] == "JC"

    desk.correct(game_id, {"action": "undo"})
    assert len(events(desk, "flag")) == 1


def test_a_saved_game_is_corrected_the_same_way(desk, library):
    started(desk, FOUL_T + 0.1)
    game_id = desk.snapshot().header.id
    desk.new_game()

    record = desk.correct(game_id, {"action": "remove", "move": "play-2"})
    assert "flag" not in [event["type"] for event in record["events"]]
    assert library.record(game_id) == record


def test_a_correction_that_the_rules_refuse_changes_nothing(desk, library):
    started(desk, 1.0)
    game_id = desk.snapshot().header.id
    before = library.entries(game_id)
    nonsense = Draft(move_id="x", type="rule", t=0.0, data={"name": "hand_size", "value": 99})
    with pytest.raises(SpitrefError, match="99"):
        desk.append(game_id, lambda *_: [nonsense])
    with pytest.raises(SpitrefError, match="ZZ"):
        desk.correct(game_id, {"action": "change", "move": "play-1", "card": "ZZ"})
    assert library.entries(game_id) == before


def test_a_game_needs_no_camera(desk, library):
    header = desk.new_game(players={"top": "Ann", "bottom": "Bob"})
    flip = {"action": "add", "type": "flip", "player": "top", "card": "4H", "pile": "left"}
    desk.correct(header.id, flip)
    assert desk.snapshot().phase is Phase.PLAYING
    assert statuses(library) == ["live"]


def test_after_a_win_the_next_deal_opens_a_new_game(library):
    later = [replace(draft, t=draft.t + 3) for draft in ROUND]
    with scripted_desk(library, LAST_ROUND, later) as desk:
        first = desk.new_game(players={"top": "Ann", "bottom": "Bob"}, setup=LAST_ROUND_SETUP)
        camera = started(desk, 7.0)
        assert (desk.snapshot().phase, desk.snapshot().header) == (Phase.FINISHED, first)
        assert statuses(library) == ["finished"]

        play_to(desk, camera, 10.0)
        second = desk.snapshot()
        assert statuses(library) == ["live", "finished"]
        assert second.header.players == first.players
        assert second.record["start_cards"] == {"top": 26, "bottom": 26}
        assert desk.watchers[1].seen[0] == 0
        assert desk.frame(second.header.id, 3.61).number == pytest.approx(9.2 * FPS, abs=3)


def test_a_win_that_is_overruled_goes_on_as_the_same_game(library):
    with scripted_desk(library, LAST_ROUND, []) as desk:
        header = desk.new_game(setup=LAST_ROUND_SETUP)
        camera = started(desk, 6.0)
        desk.correct(header.id, {"action": "change", "move": "slap-1.6", "pile": "left"})
        play_to(desk, camera, 6.2)
        assert (desk.snapshot().phase, desk.snapshot().header) == (Phase.PLAYING, header)
        assert statuses(library) == ["live"]
        assert desk.watchers[-1].corrections[0][0] == header


def test_an_interrupted_game_is_continued_after_a_gap(library):
    with scripted_desk(library) as desk:
        started(desk, 1.5)
    (game,) = library.games()
    assert game.status == "interrupted"

    with scripted_desk(library) as desk:
        desk.continue_game(game.id)
        started(desk, 1.0)
        (gap,) = events(desk, "gap")
        assert gap["t"] >= 1.4
        assert desk.watchers[0].seen[0] == pytest.approx(gap["until"])
        assert [play["card"] for play in events(desk, "play")].count("5D") == 1
    before, after = library.segments(game.id)
    assert before.end_t < after.start_t


def test_a_rematch_keeps_the_players_and_the_rules_they_agreed(desk, library):
    desk.change_settings({"players": {"spit": {"top": "Ann", "bottom": "Bob"}}})
    started(desk, 1.0)
    first = desk.snapshot().header
    desk.correct(first.id, {"action": "rule", "name": "same_rank", "value": "yes"})
    second = desk.rematch()
    assert second.id != first.id
    assert (second.players, second.rules["same_rank"]) == (first.players, "yes")
    assert desk.settings.rules["spit"]["same_rank"] == "yes"
    assert statuses(library) == ["interrupted"]


@pytest.mark.parametrize(
    ("names", "swapped"),
    [
        ({"top": "Ann", "bottom": "Bob"}, {"top": "Bob", "bottom": "Ann"}),
        ({"top": "Ann"}, {"top": "", "bottom": "Ann"}),
    ],
)
def test_swapping_seats_swaps_the_names(desk, names, swapped):
    desk.change_settings({"players": {"spit": names}})
    desk.swap_seats()
    assert desk.snapshot().header.players == swapped


def test_a_rule_made_stricter_in_mid_game_accuses_nobody_of_the_past(library):
    script = [*ROUND[:4], move(1.0, "play", "top", "4S", "left")]
    with scripted_desk(library, script) as desk:
        desk.change_settings({"rules": {"spit": {"same_rank": "yes"}}})
        started(desk, 1.2)
        desk.change_settings({"rules": {"spit": {"same_rank": "no"}}})
        assert desk.snapshot().table["rules"]["same_rank"] == "no"
        assert events(desk, "flag") == []


def test_dragged_zones_reach_the_watcher(desk):
    camera = started(desk, 0.1)
    desk.move_zones({"left": [[0, 0], [0.5, 0], [0.5, 0.5]]})
    play_to(desk, camera, 0.3)
    assert desk.watchers[0].zones == {"left": ((0, 0), (0.5, 0), (0.5, 0.5))}
    with pytest.raises(SpitrefError, match=r"zones\.left"):
        desk.move_zones({"left": [[0, 0], [float("nan"), 0], [1, 1]]})


def test_frames_run_on_from_the_recording_into_the_buffer(desk, library):
    desk.change_settings({"microphone": True})
    camera = ScriptedCamera(sound=True)
    desk.start(camera)
    game_id = desk.snapshot().header.id
    for t in range(2, 7):
        play_to(desk, camera, t)
        wait_for(lambda t=t: any(s.end_t > t - 2 for s in library.segments(game_id)))

    times = [frame.t for frame in desk.frames(game_id, 1.0, 5.5)]
    assert times == pytest.approx([n / FPS for n in range(30, 166)], abs=0.001)
    assert desk.frame(game_id, 1.01).t == pytest.approx(1.0, abs=0.001)
    assert desk.frame(game_id, SLAP_T).number == SLAP_T * FPS
    sound = desk.sound(game_id, 1.0, 5.5)
    assert sound.t + (sound.samples > 0.3).argmax() / sound.rate_hz == pytest.approx(
        SLAP_T, abs=0.05
    )


def test_the_feed_leaves_out_old_moves_but_no_ruling(desk, monkeypatch):
    monkeypatch.setattr("spitref.app.publishing.publisher._RECENT_EVENTS", 4)
    monkeypatch.setattr("spitref.app.publishing.publisher._SIFTED_AT_ONCE", 1)
    started(desk, END_T)
    state = next(n.data for n in desk.feed.read(None, 0) if n.topic is Topic.STATE)
    assert [event.get("card") for event in state["events"][:-4]] == ["9C", "9C"]
    assert state["events"][-4:] == desk.snapshot().as_json()["events"][-4:]
