"""Simulated games of Speed as observations with their truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2

from spitref.evaluation.watching import Watching
from spitref.referee.centre.flags import Kind
from spitref.referee.games import Json
from spitref.referee.log import Header
from spitref.simulator.filming.camera import Camera
from spitref.simulator.filming.film import Film
from spitref.simulator.habits import Habits
from spitref.simulator.script import Script
from spitref.simulator.sensing.sighted import Sighted
from spitref.simulator.speed.plan import SpeedPlan
from spitref.simulator.speed.playing import play
from spitref.tracking.storage import pack, unpack
from spitref.vision.observations import Observation

FIRST_FILM = 1000
"""Of the seeds that are fitted on."""
LEFT_OUT = ("shoving", "heads")
"""No game that is fitted on has these habits, so they test what the tracker makes of new ones."""


@dataclass(frozen=True)
class Game:
    header: Header
    truth: Json
    observations: Sequence[Observation]


def script_of(seed: int, habits: Habits) -> Script:
    """Every game has a wrong card, and one in four an early flip too."""
    fouls = (Kind.WRONG_RANK, Kind.EARLY_FLIP) if seed % 4 == 3 else (Kind.WRONG_RANK,)
    rules = {"same_rank": "yes"} if seed % 10 == 9 else {}
    return play(
        SpeedPlan(seed=seed, habits=habits, rules=rules, fouls=fouls, gathered=seed % 2 == 0)
    )


def fitted_on(seed: int, cache: Path | None = None) -> Game:
    script = script_of(seed, Habits.drawn(seed, without=LEFT_OUT))
    return observed(script, filmed=seed >= FIRST_FILM, cache=cache)


def observed(script: Script, *, filmed: bool, cache: Path | None = None) -> Game:
    """A film is read by the real networks, which takes about as long as the game."""
    kept = cache / f"{script.plan.seed}.observations" if cache else None
    if kept and kept.exists():
        return Game(script.header, script.truth(), unpack(kept.read_bytes()))
    if filmed:
        cv2.setNumThreads(1)
        film = Film(script, Camera.drawn(script.plan.seed))
        observations = Watching(script.header).watch(film).observations
    else:
        looks = Sighted(script)
        observations = [looks.table, *looks]
    packed = pack(observations)
    if kept:
        kept.write_bytes(packed)
    return Game(script.header, script.truth(), unpack(packed))
