"""How well the Spit tracker follows simulated rounds that it was not fitted on.

    python benchmarks/spit_games.py sightings --rounds 1000
    python benchmarks/spit_games.py sightings --rounds 100 --clubs-as-spades
    python benchmarks/spit_games.py sightings --rounds 100 --layout-fouls
    python benchmarks/spit_games.py films --rounds 12
    python benchmarks/spit_games.py sightings --minutes 100

`sightings` has no pixels: a model of vision drops and misreads indices, and the hand mask errs.
`films` are rendered by a varied camera and go through the whole watcher. Odd seeds have both of the
habits that were left out of the fitting. `shown_wrongly` counts the false accusations that stood at
any moment, even if later withdrawn. `--minutes` instead plays one even round over and over as one
game, and compares the cost of its last tenth with that of its first.
"""

import argparse
import json
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from stopwatch import peak_mb, spread_ms

from spitref.evaluation.scoring import compare, flag_delays, wrongly_shown
from spitref.evaluation.tracking import Tracking
from spitref.models.training.tracker.games import LEFT_OUT, observed, spit_round
from spitref.referee.centre.flags import Kind
from spitref.simulator.habits import TIDY, Habits
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.playing import play
from spitref.tracking.spit.tracker import SpitTracker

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


def long_game(minutes: float) -> None:
    plans = (Plan(habits=TIDY, seed=seed, rounds=1, already_dealt=True) for seed in count())
    script = next(s for s in map(play, plans) if len({*s.rulings[-1]["cards"].values()}) == 1)
    observations, tracker = observed(script, filmed=False).observations, SpitTracker(script.header)
    costs_s, peaks_mb, entries = [], [], 0
    for number in range(round(60 * minutes / script.end_t)):
        began = time.process_time()
        for each in observations:
            entries += len(tracker.observe(replace(each, t=each.t + number * script.end_t)))
        costs_s.append(time.process_time() - began)
        peaks_mb.append(peak_mb())
    tenth = max(1, len(costs_s) // 10)
    ratio = sum(costs_s[-tenth:]) / sum(costs_s[:tenth])
    print(
        f"{len(costs_s)} rounds, {entries} entries. The last tenth cost {ratio:.2f} of the first."
    )
    print(f"Peak memory: {peaks_mb[tenth - 1]:.0f} MB after the first, {peaks_mb[-1]:.0f} at last.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("level", choices=("sightings", "films"))
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=10_000)
    parser.add_argument("--layout-fouls", action="store_true")
    parser.add_argument("--clubs-as-spades", action="store_true")
    parser.add_argument("--minutes", type=float)
    options = parser.parse_args()
    if options.minutes:
        long_game(options.minutes)
        return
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
