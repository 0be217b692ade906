"""`python -m spitref.models.training.claims`: fit the odds of a claim, and write the weights."""

import json
from pathlib import Path

import click

from spitref.models.training.claims import fitting
from spitref.models.training.claims.recordings import recorded
from spitref.tracking.claims.odds import WEIGHTS_FILE

_FIRST_FILM, _FIRST_TEST = 10_000, 20_000
_FILM_REPEATS = 4
"""Films are few, and only they show the real mask's faults."""


@click.command(context_settings={"show_default": True})
@click.option("--drills", type=click.IntRange(10, _FIRST_FILM), default=600, help="With no pixels.")
@click.option("--films", type=click.IntRange(5, _FIRST_FILM), default=40, help="Rendered and read.")
@click.option("--epochs", type=click.IntRange(1), default=25)
@click.option("--cache", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(drills: int, films: int, epochs: int, cache: Path | None) -> None:
    """Fit, then measure on other seeds. The signals are kept in CACHE, for the next run."""
    sighted = [recorded(seed, filmed=False, cache=cache) for seed in range(drills)]
    filmed = [recorded(_FIRST_FILM + n, filmed=True, cache=cache) for n in range(films)]
    network = fitting.fit(sighted + filmed * _FILM_REPEATS, epochs)
    layers = [layer.tolist() for layer in network.layers]
    WEIGHTS_FILE.write_text(json.dumps(layers, separators=(",", ":")) + "\n", encoding="utf-8")
    for name, count in (("With no pixels", drills // 10), ("Filmed", films // 4)):
        tests = [
            recorded(_FIRST_TEST + n, filmed=name == "Filmed", cache=cache) for n in range(count)
        ]
        click.echo(f"{name}: {fitting.report(tests, network)}")


if __name__ == "__main__":
    main()
