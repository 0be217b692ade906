"""`python -m spitref.models.training.tracker`: fit the tracker's weights, and write them."""

import json
from pathlib import Path

import click

from spitref import tracking
from spitref.models.training.tracker.fitting import Example, episodes_of, fit_steps, fit_tops
from spitref.models.training.tracker.games import LEFT_OUT, filmed, script_of, sighted
from spitref.simulator.habits import Habits
from spitref.tracking.scoring import GUESSES, Weights

_FIRST_FILM = 1000
_PASSES = 3
"""The search finds other rivals once the weights have changed."""


@click.command(context_settings={"show_default": True})
@click.option("--games", type=click.IntRange(0, _FIRST_FILM), default=160, help="With no pixels.")
@click.option("--films", type=click.IntRange(0, _FIRST_FILM), default=40, help="Rendered and read.")
@click.option("--cache", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(games: int, films: int, cache: Path | None) -> None:
    """Fit on seeds below 2,000. The films' observations are kept in CACHE, for the next run."""
    seeds = [*range(games), *range(_FIRST_FILM, _FIRST_FILM + films)]
    scripts = (script_of(seed, Habits.drawn(seed, without=LEFT_OUT)) for seed in seeds)
    played = [sighted(s) if s.plan.seed < _FIRST_FILM else filmed(s, cache) for s in scripts]
    weights, examples = Weights(GUESSES), list[Example]()
    # What a look says depends on the networks, so films teach that if there are any.
    for game in played[games:] or played:
        episodes_of(game, weights, examples)
    weights = Weights({**GUESSES, **fit_tops(examples, GUESSES)})
    cut = [(game, episodes_of(game, weights)) for game in played]
    for _ in range(_PASSES):
        weights = Weights(fit_steps(cut, weights, GUESSES))
        click.echo(json.dumps(weights.values))
    path = Path(tracking.__file__).with_name("weights.json")
    path.write_text(json.dumps(weights.values, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
