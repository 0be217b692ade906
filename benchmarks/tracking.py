"""How well the Spit tracker follows simulated rounds.

    python benchmarks/tracking.py sightings --rounds 200
    python benchmarks/tracking.py sightings --rounds 40 --clubs-as-spades
    python benchmarks/tracking.py films --rounds 4 --tilt 45
    python benchmarks/tracking.py films --rounds 4 --layout-fouls
    python benchmarks/tracking.py films --rounds 4 --behind

`detections` has no pixels: a model of vision drops and misreads indices. `films` are rendered, with
blur, noise and shadows, and go through the whole watcher. Odd seeds are played at a frantic pace.
`shown_wrongly` counts the false accusations that stood at any moment, even if later withdrawn.
`--behind` watches a film as a slow machine does, with less attention to the layouts.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from stopwatch import spread_ms

from spitref.evaluation.scoring import flag_delays
from spitref.evaluation.watching import Watching
from spitref.referee.centre.flags import Kind
from spitref.simulator.art.tables import Surface
from spitref.simulator.filming.camera import Camera
from spitref.simulator.filming.film import Film
from spitref.simulator.habits import PACES, TIDY
from spitref.simulator.sensing.noise import ReadingNoise
from spitref.simulator.sensing.sighted import Sighted
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.playing import play

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.following import Following, truth_of, uncovered_fouls
from support.misreading import with_clubs_as_spades

_CENTRE_FOULS = (Kind.WRONG_RANK, Kind.EARLY_SLAP)
_LAYOUT_FOULS = (
    Kind.ILLEGAL_STACK,
    Kind.ILLEGAL_FILL,
    Kind.TOO_MANY_PILES,
    Kind.EARLY_PICKUP,
    Kind.RESERVE_PLAY,
)


def score_round(seed: int, options: argparse.Namespace) -> tuple[Counter[str], list[float]]:
    plan = Plan(
        habits=TIDY,
        seed=seed,
        rounds=1,
        pace=PACES["frantic" if seed % 2 else "brisk"],
        rules={"fill_space": "face_down"} if options.layout_fouls else {},
        fouls=_LAYOUT_FOULS if options.layout_fouls else _CENTRE_FOULS,
        hidden=0.15,
        already_dealt=True,
    )
    script = play(plan)
    logged = (Following if options.level == "sightings" else Watching)(script.header)
    if options.level == "sightings":
        logged.see(Sighted(script, ReadingNoise(clubs_as_spades=options.clubs_as_spades))).end()
    else:
        logged.watcher.economise(options.behind)
        logged.watch(Film(script, _camera(seed, options.tilt)))
    truth, in_view = truth_of(script), uncovered_fouls(script)
    if options.clubs_as_spades:
        truth = with_clubs_as_spades(truth)
        in_view = [(t, card.replace("C", "S")) for t, card in in_view]
    return logged.score(truth), flag_delays(in_view, logged.shown())


def _camera(seed: int, tilt_deg: float) -> Camera:
    return Camera(
        size_wh=(1920, 1080) if tilt_deg else (1280, 720),
        tilt_deg=tilt_deg,
        surface=list(Surface)[seed % len(Surface)],
        exposure_s=0.008,
        noise=2,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("level", choices=("sightings", "films"))
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--tilt", type=float, default=0)
    parser.add_argument("--layout-fouls", action="store_true")
    parser.add_argument("--clubs-as-spades", action="store_true")
    parser.add_argument("--behind", action="store_true")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    delays_s: list[float] = []
    for seed in range(options.first_seed, options.first_seed + options.rounds):
        counts, delays = score_round(seed, options)
        delays_s += delays
        print(seed, *(f"{name}={number}" for name, number in counts.items()), flush=True)
        total.update(counts)
    print(json.dumps(total))
    print(f"From uncovering a wrong card to its flag, in the game's time: {spread_ms(delays_s)}")


if __name__ == "__main__":
    main()
