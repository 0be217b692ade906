"""How well the Speed tracker follows simulated games that it was not fitted on.

    python benchmarks/speed_games.py sightings --games 500
    python benchmarks/speed_games.py films --games 12

`sightings` has no pixels: a model of vision drops and misreads indices, and the hand mask errs.
`films` are rendered by a varied camera and go through the whole watcher. Odd seeds have both of the
habits that were left out of the fitting. Every game has a wrong card, and one in four an early flip
too. `shown_wrongly` counts the false accusations that stood at any moment.
"""

import argparse
import json
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from spitref.evaluation.scoring import RULING_WITHIN_S, of_type
from spitref.evaluation.tracking import Tracking
from spitref.models.training.tracker.games import LEFT_OUT, observed, speed_game
from spitref.simulator.habits import Habits


def score_game(seed: int, filmed: bool) -> Counter[str]:
    habits = Habits.drawn(seed, always=LEFT_OUT if seed % 2 else ())
    game = observed(speed_game(seed, habits), filmed=filmed)
    run = Tracking(game.header).see(game.observations).end()
    counts, flags = run.score(game.truth), of_type(run.events, "flag")
    for foul in of_type(game.truth["events"], "flag"):
        near = [flag for flag in flags if abs(flag["t"] - foul["t"]) < RULING_WITHIN_S]
        same = [f for f in near if (f["kind"], f["player"]) == (foul["kind"], foul["player"])]
        sure = [flag for flag in same if flag["certainty"] == "sure"]
        counts[foul["kind"]] += 1
        counts[f"{foul['kind']}_sure"] += bool(sure)
        counts[f"{foul['kind']}_flagged"] += bool(same)
        counts["sure_but_card_misnamed"] += any(flag["card"] != foul.get("card") for flag in sure)
    winners = (of_type(events, "game_end") for events in (game.truth["events"], run.events))
    true, said = ([end["winner"] for end in ends] for ends in winners)
    counts.update(games=1, winners_right=true == said, winners_wrong=any(said) and true != said)
    counts["false_accusations_with_covering"] = counts["false_accusations"] * (
        "covering" in habits.named
    )
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("level", choices=("sightings", "films"))
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=10_000)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.games)
    total: Counter[str] = Counter()
    with ProcessPoolExecutor() as pool:
        scores = pool.map(partial(score_game, filmed=options.level == "films"), seeds)
        for seed, counts in zip(seeds, scores, strict=True):
            print(seed, *(f"{name}={n:d}" for name, n in counts.items() if n), flush=True)
            total.update(counts)
    print(json.dumps(total))


if __name__ == "__main__":
    main()
