"""`python -m spitref.models.training.tracker GAME`: fit a game's weights, and write them."""

import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from spitref.models.training.tracker import fitting
from spitref.models.training.tracker.cutting import CutGame, Example, cut
from spitref.models.training.tracker.games import FIRST_FILM, fitted_on
from spitref.models.training.tracker.guesses import GUESSES, LOOKS
from spitref.tracking.scoring import WEIGHTS_FILE, Weights


@click.command(context_settings={"show_default": True})
@click.argument("game", type=click.Choice(list(GUESSES)), default="speed")
@click.option("--games", type=click.IntRange(0, FIRST_FILM), default=60, help="With no pixels.")
@click.option("--films", type=click.IntRange(1, FIRST_FILM), default=40, help="Rendered and read.")
@click.option("--passes", type=click.IntRange(1), default=4, help="Each finds new rivals.")
@click.option("--cache", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(game: str, games: int, films: int, passes: int, cache: Path | None) -> None:
    """Fit on seeds below 2,000. The games' observations are kept in CACHE, for the next run.

    What one look says of a top card is fitted with Speed, and serves Spit too.
    """
    filmed, fitted = range(FIRST_FILM, FIRST_FILM + films), json.loads(WEIGHTS_FILE.read_bytes())
    with ProcessPoolExecutor() as pool:
        if game == "speed":
            # What a look says depends on the real networks, so only films teach that.
            looks = pool.map(partial(_examples, cache=cache), filmed)
            fitted["looks"] = fitting.fit_tops([each for film in looks for each in film], LOOKS)
        weights = Weights({**fitted["looks"], **GUESSES[game]})
        cuts = pool.map(partial(_cut, game, weights=weights, cache=cache), [*filmed, *range(games)])
        usable = [each for each in cuts if fitting.named_alike(each)]
        for _ in range(passes):
            lattices = list(pool.map(partial(fitting.lattice, weights), usable))
            weights = Weights(fitting.fit_steps(lattices, weights, GUESSES[game]))
    fitted[game] = {name: weights.values[name] for name in GUESSES[game]}
    WEIGHTS_FILE.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
    click.echo(f"Fitted on {len(usable)} games: {json.dumps(fitted[game])}")


def _examples(seed: int, cache: Path | None) -> list[Example]:
    examples: list[Example] = []
    game = cut(fitted_on("speed", seed, cache), Weights(LOOKS), examples)
    return examples if fitting.named_alike(game) else []


def _cut(game: str, seed: int, weights: Weights, cache: Path | None) -> CutGame:
    return cut(fitted_on(game, seed, cache), weights)


if __name__ == "__main__":
    main()
