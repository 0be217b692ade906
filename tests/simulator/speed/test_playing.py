import json
import random
from collections import Counter

import pytest
from click.testing import CliRunner

from spitref.errors import SpitrefError
from spitref.media.sources.video_file import VideoFile
from spitref.referee.centre.flags import Kind
from spitref.referee.centre.moves import Act
from spitref.referee.games import GAMES
from spitref.simulator.script import Area
from spitref.simulator.speed.__main__ import main
from spitref.simulator.speed.demo import demo_film
from spitref.simulator.speed.plan import FOULS, SpeedPlan
from spitref.simulator.speed.playing import play
from support.films import speed_film

SPEED = GAMES["speed"]


def any_plan(seed):
    rng = random.Random(seed)
    return SpeedPlan(
        seed=seed,
        rules={option.name: rng.choice(option.choices).value for option in SPEED.options},
        fouls=tuple(rng.choices(FOULS, k=rng.choice([0, 0, 1, 3]))),
        already_dealt=seed % 3 > 0,
    )


def rulings(events):
    calls = (event for event in events if event["type"] in ("flag", "game_end"))
    keys = ("t", "type", "player", "kind", "card", "winner")
    return sorted(json.dumps([call.get(key) for key in keys]) for call in calls)


def test_the_referee_flags_exactly_the_planted_fouls_and_names_the_winner():
    seen = Counter()
    for seed in range(200):
        script = play(any_plan(seed))
        events = SPEED.record_of(script.header, script.entries())["events"]
        assert rulings(events) == rulings(script.rulings), f"seed {seed}"
        seen.update(event.get("kind", event["type"]) for event in events)
        seen["hidden"] += len(script.hidden)
        seen["new side pile"] += sum(
            (g.source.area, g.target.area) == (Area.CENTRE, Area.RESERVE) for g in script.gestures
        )
    wanted = (*FOULS, Act.TAKE_BACK, Act.WITHDRAW, Act.TIDY, "game_end", "hidden", "new side pile")
    assert [name for name in wanted if not seen[name]] == []


@pytest.mark.parametrize("cards_each", [15, 20])
def test_the_winner_plays_every_card_and_never_holds_more_than_five(cards_each):
    for seed in range(10):
        script = play(SpeedPlan(seed=seed, rules={"cards_each": cards_each}))
        acts = Counter((move.player, move.act) for move in script.moves)
        winner = script.rulings[-1]["winner"]
        assert acts[winner, Act.PLAY] - acts[winner, Act.TAKE_BACK] == cards_each
        held = Counter()
        for gesture in script.gestures:
            held[gesture.source] -= len(gesture.cards)
            held[gesture.target] += len(gesture.cards)
            assert all(n <= 5 for place, n in held.items() if place.area is Area.HAND)


def test_several_games_are_parted_by_a_gathering_and_each_has_its_foul():
    script = play(SpeedPlan(seed=4, games=3, fouls=(Kind.WRONG_RANK,)))
    gatherings = [{"t": m.t, "type": "gather"} for m in script.moves if m.act is Act.GATHER]
    events = sorted(script.rulings + gatherings, key=lambda event: event["t"])
    assert [event["type"] for event in events] == (["flag", "game_end", "gather"] * 3)[:-1]


def test_a_foul_of_spit_alone_is_refused():
    with pytest.raises(SpitrefError, match="not early_slap"):
        SpeedPlan(fouls=(Kind.EARLY_SLAP,))


@pytest.mark.parametrize(("make", "longest_s"), [(demo_film, 45), (speed_film, 22)])
def test_the_ready_made_films_are_short_whole_games_with_one_wrong_card(make, longest_s):
    film = make()
    assert [e.get("kind", e["type"]) for e in film.script.rulings] == ["wrong_rank", "game_end"]
    assert film.duration_s < longest_s


def test_the_command_writes_a_video_and_its_truth(tmp_path):
    path = tmp_path / "game.mp4"
    options = "--size 160 90 --fps 1 --any-camera --bars 0.2 --always heads --rule cards_each=15"
    assert CliRunner().invoke(main, [str(path), *options.split()]).exit_code == 0
    truth = json.loads(path.with_suffix(".json").read_text())
    assert (truth["game"], truth["rules"]) == ("speed", {"cards_each": "15"})
    assert "heads" in truth["about"]["features"]
    assert list(VideoFile(path).frames())[-1].t > truth["events"][-1]["t"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--rule cards_each=7", "cards_each"),
        ("--always skids --without skids", "skids"),
        ("--tidy --always heads", "--tidy"),
    ],
)
def test_the_command_names_what_is_wrong_with_its_options(tmp_path, options, cause):
    result = CliRunner().invoke(main, [str(tmp_path / "game.mp4"), *options.split()])
    assert result.exit_code == 2 and cause in result.output
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["game.mp4", "game.json"])
def test_the_command_overwrites_neither_file_unless_forced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    command = [str(tmp_path / "game.mp4"), "--size", "160", "90", "--fps", "1", "--seed", "1"]
    refused = CliRunner().invoke(main, command)
    assert refused.exit_code == 2 and name in refused.output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert CliRunner().invoke(main, [*command, "--force"]).exit_code == 0
    assert (tmp_path / name).read_bytes() != b"mine"
