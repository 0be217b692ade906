"""`python -m spitref.models.training.tracker`: fit the tracker's weights, and write them."""

import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from spitref.models.training.tracker import fitting
from spitref.models.training.tracker.games import FIRST_FILM, fitted_on
from spitref.models.training.tracker.lattice import Lattice
from spitref.tracking.scoring import GUESSES, WEIGHTS_FILE, Weights


@click.command(context_settings={"show_default": True})
@click.option("--games", type=click.IntRange(0, FIRST_FILM), default=60, help="With no pixels.")
@click.option("--films", type=click.IntRange(1, FIRST_FILM), default=40, help="Rendered and read.")
@click.option("--passes", type=click.IntRange(1), default=4, help="Each finds new rivals.")
@click.option("--cache", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(games: int, films: int, passes: int, cache: Path | None) -> None:
    """Fit on seeds below 2,000. The games' observations are kept in CACHE, for the next run."""
    filmed = range(FIRST_FILM, FIRST_FILM + films)
    with ProcessPoolExecutor() as pool:
        # What a look says depends on the real networks, so only films teach that.
        looks = pool.map(partial(_examples, cache=cache), filmed)
        tops = fitting.fit_tops([example for film in looks for example in film], GUESSES)
        weights = Weights({**GUESSES, **tops})
        cut = pool.map(partial(_cut, weights=weights, cache=cache), [*filmed, *range(games)])
        usable = [game for game in cut if fitting.named_alike(game)]
        for _ in range(passes):
            lattices: list[Lattice] = list(pool.map(partial(fitting.lattice, weights), usable))
            weights = Weights(fitting.fit_steps(lattices, weights, GUESSES))
    WEIGHTS_FILE.write_text(json.dumps(weights.values, indent=1) + "\n", encoding="utf-8")
    click.echo(f"Fitted on {len(usable)} games: {json.dumps(weights.values)}")


def _examples(seed: int, cache: Path | None) -> list[fitting.Example]:
    examples: list[fitting.Example] = []
    game = fitting.cut(fitted_on(seed, cache), Weights(GUESSES), examples)
    return examples if fitting.named_alike(game) else []


def _cut(seed: int, weights: Weights, cache: Path | None) -> fitting.CutGame:
    return fitting.cut(fitted_on(seed, cache), weights)


if __name__ == "__main__":
    main()
