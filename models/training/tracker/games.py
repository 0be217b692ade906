"""Simulated games as observations with their truth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2

from spitref.evaluation.watching import Watching
from spitref.referee.centre.flags import Kind
from spitref.referee.games import Json
from spitref.referee.log import Header
from spitref.simulator.filming.camera import Camera
from spitref.simulator.filming.film import Film
from spitref.simulator.habits import Habits
from spitref.simulator.luck import Luck
from spitref.simulator.script import Script
from spitref.simulator.sensing.sighted import Sighted
from spitref.simulator.speed.plan import SpeedPlan
from spitref.simulator.speed.playing import play as play_speed
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.playing import play as play_spit
from spitref.tracking.storage import pack, unpack
from spitref.vision.observations import Observation

FIRST_FILM = 1000
"""Of the seeds that are fitted on."""
LEFT_OUT = ("shoving", "heads")
"""No game that is fitted on has these habits, so they test what the tracker makes of new ones."""
_HOUSE_RULES: Sequence[tuple[str, str | int]] = (
    ("stack_equal", "never"),
    ("fill_space", "face_down"),
    ("fill_space", "face_up"),
    ("hand_size", 0),
    ("who_may_slap", "either"),
    ("who_may_slap", "once_out"),
    ("layout_piles", 4),
    ("deck_size", 51),
    ("same_rank", "yes"),
    ("spent_pile", "open"),
    ("stalemate", "turn_over"),
)


@dataclass(frozen=True)
class Game:
    header: Header
    truth: Json
    observations: Sequence[Observation]


def speed_game(seed: int, habits: Habits) -> Script:
    """Every game has a wrong card, and one in four an early flip too."""
    fouls = (Kind.WRONG_RANK, Kind.EARLY_FLIP) if seed % 4 == 3 else (Kind.WRONG_RANK,)
    rules = {"same_rank": "yes"} if seed % 10 == 9 else {}
    return play_speed(
        SpeedPlan(seed=seed, habits=habits, rules=rules, fouls=fouls, gathered=seed % 2 == 0)
    )


def spit_round(seed: int, habits: Habits) -> Script:
    """Every round has a wrong card, and one in four an early slap too.

    One in three is under a house rule, and one in three from an uneven deal.
    """
    luck = Luck(seed, "round")
    fouls = (Kind.WRONG_RANK, Kind.EARLY_SLAP) if seed % 4 == 3 else (Kind.WRONG_RANK,)
    rules = dict([luck.choice(_HOUSE_RULES)]) if luck.happens(1 / 3) else {}
    plan = Plan(
        seed=seed,
        habits=habits,
        rules=rules,
        fouls=fouls,
        rounds=1,
        top_cards=luck.randint(6, 44) if luck.happens(1 / 3) else None,
        already_dealt=True,
    )
    return play_spit(plan)


def fitted_on(game: str, seed: int, cache: Path | None = None) -> Game:
    habits = Habits.drawn(seed, without=LEFT_OUT)
    script = spit_round(seed, habits) if game == "spit" else speed_game(seed, habits)
    return observed(script, filmed=seed >= FIRST_FILM, cache=cache)


def observed(script: Script, *, filmed: bool, cache: Path | None = None) -> Game:
    """A film is read by the real networks, which takes about as long as the game."""
    kept = cache / f"{script.plan.game}-{script.plan.seed}.observations" if cache else None
    if kept and kept.exists():
        return Game(script.header, script.truth(), unpack(kept.read_bytes()))
    if filmed:
        cv2.setNumThreads(1)
        camera = Camera.drawn(script.plan.seed)
        if script.plan.game == "spit":
            # Spit is looked at no oftener; and a camera on its side would rename the piles.
            camera = replace(camera, fps=15, quarter_turns=0)
        film = Film(script, camera)
        observations = Watching(script.header).watch(film).observations
    else:
        looks = Sighted(script)
        observations = [looks.table, *looks]
    packed = pack(observations)
    if kept:
        kept.write_bytes(packed)
    return Game(script.header, script.truth(), unpack(packed))
