"""How well the Spit tracker follows simulated rounds that it was not fitted on.

    python benchmarks/spit_games.py sightings --rounds 1000
    python benchmarks/spit_games.py sightings --rounds 100 --clubs-as-spades
    python benchmarks/spit_games.py sightings --rounds 100 --layout-fouls
    python benchmarks/spit_games.py films --rounds 12

`sightings` has no pixels: a model of vision drops and misreads indices, and the hand mask errs.
`films` are rendered by a varied camera and go through the whole watcher. Odd seeds have both of the
habits that were left out of the fitting. `shown_wrongly` counts the false accusations that stood at
any moment, even if later withdrawn.
"""

import argparse
import json
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from stopwatch import spread_ms

from spitref.evaluation.scoring import compare, flag_delays, wrongly_shown
from spitref.evaluation.tracking import Tracking
from spitref.models.training.tracker.games import LEFT_OUT, observed, spit_round
from spitref.referee.centre.flags import Kind
from spitref.simulator.habits import Habits
from spitref.simulator.spit.playing import play

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.tracking.following import uncovered_fouls
from support.tracking.misreading import with_clubs_as_spades

_LAYOUT_FOULS = (
    Kind.ILLEGAL_STACK,
    Kind.ILLEGAL_FILL,
    Kind.TOO_MANY_PILES,
    Kind.EARLY_PICKUP,
    Kind.RESERVE_PLAY,
)


def score_round(seed: int, options: argparse.Namespace) -> tuple[Counter[str], list[float]]:
    habits = Habits.drawn(seed, always=LEFT_OUT if seed % 2 else ())
    if options.clubs_as_spades:
        habits = replace(habits, noise=replace(habits.noise, clubs_as_spades=True))
    script = spit_round(seed, habits)
    if options.layout_fouls:
        script = play(replace(script.plan, rules={"fill_space": "face_down"}, fouls=_LAYOUT_FOULS))
    game = observed(script, filmed=options.level == "films")
    run = Tracking(game.header).see(game.observations).end()
    truth, record, shown = game.truth, run.record, run.shown()
    in_view = uncovered_fouls(script)
    if habits.noise.clubs_as_spades and options.level == "sightings":
        truth, record = map(with_clubs_as_spades, (truth, record))
        shown = with_clubs_as_spades({"events": shown})["events"]
        in_view = [(t, card.replace("C", "S")) for t, card in in_view]
    counts = compare(truth, record)
    counts["shown_wrongly"] = wrongly_shown(truth, shown)
    return counts, flag_delays(in_view, shown)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("level", choices=("sightings", "films"))
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=10_000)
    parser.add_argument("--layout-fouls", action="store_true")
    parser.add_argument("--clubs-as-spades", action="store_true")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.rounds)
    total: Counter[str] = Counter()
    delays_s: list[float] = []
    with ProcessPoolExecutor() as pool:
        scores = pool.map(partial(score_round, options=options), seeds)
        for seed, (counts, delays) in zip(seeds, scores, strict=True):
            delays_s += delays
            shown = (f"{name}={number}" for name, number in counts.items() if number)
            print(seed, *shown, *(f"delay_s={delay:.2f}" for delay in delays), flush=True)
            total.update(counts)
    print(json.dumps(total))
    print(f"From uncovering a wrong card to its flag, in the game's time: {spread_ms(delays_s)}")


if __name__ == "__main__":
    main()
