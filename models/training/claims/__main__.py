"""`python -m spitref.models.training.claims`: fit the odds of a claim, and write the weights."""

import json
from pathlib import Path

import click
import cv2

from spitref.models.training.claims import fitting
from spitref.models.training.claims.recordings import disputed, filmed, played, recorded, sighted
from spitref.tracking.claims.odds import WEIGHTS_FILE

_FIRST_FILM, _FIRST_TEST, _FIRST_DISPUTE, _FIRST_ROUND = 10_000, 20_000, 30_000, 40_000
_REPEATS = 4
"""Films and whole rounds are few, and only they show the real mask and all the habits."""


@click.command(context_settings={"show_default": True})
@click.option("--drills", type=click.IntRange(10, _FIRST_FILM), default=600, help="With no pixels.")
@click.option("--rounds", type=click.IntRange(0, _FIRST_FILM), default=30, help="Likewise.")
@click.option("--films", type=click.IntRange(5, _FIRST_FILM), default=40, help="Rendered and read.")
@click.option("--disputes", type=click.IntRange(0, _FIRST_FILM), default=200, help="Likewise.")
@click.option("--epochs", type=click.IntRange(1), default=25)
@click.option("--cache", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(
    drills: int, rounds: int, films: int, disputes: int, epochs: int, cache: Path | None
) -> None:
    """Fit, then measure on other seeds. The signals are kept in CACHE, for the next run."""
    cv2.setNumThreads(1)
    plain = [recorded(sighted, seed, cache) for seed in range(drills)]
    real = [recorded(filmed, _FIRST_FILM + n, cache) for n in range(films)]
    real += [recorded(played, _FIRST_ROUND + n, cache) for n in range(rounds)]
    plain += [recorded(disputed, _FIRST_DISPUTE + n, cache) for n in range(disputes)]
    network = fitting.fit(plain + real * _REPEATS, epochs)
    layers = [layer.tolist() for layer in network.layers]
    WEIGHTS_FILE.write_text(json.dumps(layers, separators=(",", ":")) + "\n", encoding="utf-8")
    for make, count in ((sighted, drills // 10), (filmed, films // 4)):
        tests = [recorded(make, _FIRST_TEST + n, cache) for n in range(count)]
        click.echo(f"{make.__name__}: {fitting.report(tests, network)}")


if __name__ == "__main__":
    main()
