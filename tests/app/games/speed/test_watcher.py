"""From pixels to rulings in Speed, on short films that the simulator draws."""

from dataclasses import replace

import numpy as np
import pytest

from spitref.app.games.watcher import ViewStatus
from spitref.evaluation.scoring import of_type
from spitref.evaluation.watching import Watching
from spitref.media.frames.frame import ArrayFrame
from spitref.referee.log import Header
from spitref.simulator.filming.camera import Camera
from spitref.simulator.filming.film import Film
from spitref.simulator.filming.painter import Painter
from spitref.simulator.habits import TIDY
from spitref.simulator.manner import Fan
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.playing import play
from spitref.vision.observations import Look, TableFound, likeliest
from support.films import short_film
from support.tracking.speed_staging import SpeedStage, landings, sure_flags

SPEED, SPIT = Header(id="g", game="speed"), Header(id="g", game="spit")
OPEN = Fan(face_up=True, y=1.2)
OPEN_HANDS = replace(TIDY, top=replace(TIDY.top, fan=OPEN), bottom=replace(TIDY.bottom, fan=OPEN))


def staged(*plays, **how):
    stage = SpeedStage("5S 6S 7S 2H 9H", "QD JD 5D 8C AC", "4H", "KC", **how)
    for each in plays:
        stage.play(*each)
    return stage


def filmed(stage, fps=15, **camera):
    return Film(stage.script, Camera(fps=fps, **camera), until_s=stage.script.moves[-1].t + 1)


def true_landings(stage):
    return landings(stage.script.truth()["events"])


def offers(header, frames):
    """The other games that the watcher proposes at any moment."""
    game, offered = Watching(header), set()
    for frame in frames:
        game.see(frame)
        offered.add(game.watcher.view().other_game)
    return offered - {None}


def test_an_empty_table_gives_no_moves_and_says_what_to_do():
    cloth = np.full((720, 1280, 3), (40, 90, 40), np.uint8)
    game = Watching(SPEED).watch(ArrayFrame(n, n / 2, cloth) for n in range(3))
    view = game.watcher.view()
    assert (game.entries, view.sight, view.cards_seen) == ([], ViewStatus.SEARCHING, False)
    assert "centre piles" in view.message


@pytest.mark.slow
def test_each_watcher_offers_the_other_game_at_its_table():
    speed = Film(staged(flips_at=9).script, Camera(fps=1), until_s=5)
    in_play = filmed(staged(("5S", "left"), ("QD", "right"), ("6S", "left")), fps=2)
    assert offers(SPIT, speed) == offers(SPIT, (f for f in in_play if f.t >= 2)) == {"speed"}
    assert offers(SPEED, short_film(fps=2, until_s=1)) == {"spit"}


@pytest.mark.slow
def test_speed_is_not_offered_during_a_deal_or_a_game_of_spit():
    script = play(Plan(habits=TIDY, rounds=1, seed=1))
    assert offers(SPIT, Film(script, Camera(fps=1.9), until_s=script.moves[0].t + 3)) == set()


@pytest.mark.slow
def test_speed_is_not_offered_when_the_layouts_of_spit_have_been_played_out():
    script = play(Plan(rounds=2, seed=2))
    painter, slap_t = Painter(script, Camera()), next(m.t for m in script.moves if m.act == "slap")
    times = np.arange(slap_t, slap_t + 6, 0.6).tolist()
    assert offers(SPIT, (ArrayFrame(n, t, painter.paint(t)) for n, t in enumerate(times))) == set()


@pytest.mark.slow
def test_cards_in_an_open_hand_are_never_marked_or_kept_or_taken_for_layouts():
    stage = staged(("5S", "left"), ("QD", "right"), habits=OPEN_HANDS)
    game, marked, offered = Watching(SPEED), set(), set()
    for frame in filmed(stage):
        game.see(frame)
        marked |= {mark.label for mark in game.watcher.view().marks}
        offered.add(game.watcher.view().other_game)
    read = (s for each in game.observations if isinstance(each, Look) for s in each.detections)
    kept = {str(likeliest(s.rank_p, s.suit_p)) for s in read if s.presence > 0.5}
    assert marked >= {"4H", "KC", "5S", "QD"}
    assert not (marked | kept) & {"6S", "7S", "2H", "9H", "JD", "5D", "8C", "AC"}
    assert (landings(game.events), offered) == (true_landings(stage), {None})


@pytest.mark.slow
def test_a_film_that_starts_with_hands_on_the_piles_loses_no_move():
    stage = staged(("5S", "left", 0.7), ("QD", "right", 0.5))
    start_t = stage.script.moves[0].t - 0.4
    frames = (frame for frame in filmed(stage) if frame.t >= start_t)
    assert landings(Watching(SPEED).watch(frames).events) == true_landings(stage)


@pytest.mark.slow
def test_piles_that_only_show_once_face_up_are_read_from_the_buffer():
    stage = staged(("5S", "left", 0.7), ("QD", "right", 0.5))
    flips_t = stage.script.moves[0].t
    cloth = np.full((720, 1280, 3), (40, 90, 40), np.uint8)
    frames = (
        frame if frame.t > flips_t - 0.2 else ArrayFrame(frame.number, frame.t, cloth)
        for frame in filmed(stage)
    )
    game = Watching(SPEED).watch(frames)
    found = [each for each in game.observations if isinstance(each, TableFound)]
    assert found[-1].t < flips_t
    assert landings(game.events) == true_landings(stage)


@pytest.mark.slow
def test_in_the_dark_it_says_so_and_afterwards_goes_on():
    stage = staged(("5S", "left"), ("6S", "left", 2), ("QD", "right", 3), ("7S", "left"))
    game, sights = Watching(SPEED), set()
    for frame in filmed(stage):
        dark = 3.5 < frame.t < 6.5
        game.see(ArrayFrame(frame.number, frame.t, frame.bgr() // 30) if dark else frame)
        sights.add((dark, game.watcher.view().sight))
    assert (True, ViewStatus.POOR) in sights and (True, ViewStatus.WATCHING) not in sights
    assert game.watcher.view().sight is ViewStatus.WATCHING
    [gap] = of_type(game.events, "gap")
    assert gap["t"] < 3.6 and gap["until"] >= 6.5 and "dark" in gap["reason"]
    assert [e["card"] for e in of_type(game.events, "play")][-2:] == ["QD", "7S"]
    assert of_type(game.events, "flag", "game_end") == []


@pytest.mark.slow
def test_a_bumped_camera_loses_no_move():
    stage = staged(("5S", "left"), ("QD", "right"), ("6S", "left"))
    events = Watching(SPEED).watch(filmed(stage, bump_at=3.0)).events
    assert (landings(events), of_type(events, "flag")) == (true_landings(stage), [])


@pytest.mark.slow
def test_a_race_on_one_pile_gets_a_photo_finish():
    stage = staged()
    first = stage.gesture("5S", "left", 1.0)
    late = stage.gesture("5D", "left", 1.2)
    stage.table.land(first)
    stage.table.land(late)
    stage.table.take_back(late)
    events = Watching(SPEED).watch(filmed(stage, fps=30)).events
    assert [event["first"] for event in of_type(events, "verdict")] == ["top"]
    assert sure_flags(events) == []


@pytest.mark.slow
def test_a_game_with_layouts_is_refereed_when_nothing_is_counted():
    film = short_film(fps=15, until_s=6)
    game = Watching(replace(SPEED, rules={"cards_each": "any"})).watch(film)
    assert landings(game.events) == landings(film.truth()["events"])
    assert game.watcher.view().other_game is None
