"""`python -m spitref.simulator.spit game.mp4`: film a simulated game, with its truth beside it."""

from pathlib import Path
from typing import Any

import click

from spitref.errors import SpitrefError
from spitref.referee.centre.flags import Kind
from spitref.simulator.camera import Camera
from spitref.simulator.card_art import FOUR_CORNER, JUMBO, STANDARD
from spitref.simulator.film import Film
from spitref.simulator.spit.plan import PACES, Plan
from spitref.simulator.spit.playing import play
from spitref.simulator.table_art import Surface

_DECKS = {"standard": STANDARD, "jumbo": JUMBO, "four-corner": FOUR_CORNER}
_SHARE = click.FloatRange(0, 1)
_PLANNED = ("seed", "rounds", "top_cards", "hidden", "races", "already_dealt")


@click.command(context_settings={"show_default": True})
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--rounds", type=click.IntRange(1), default=1)
@click.option("--top-cards", type=click.IntRange(1, 51), default=26)
@click.option("--pace", type=click.Choice(list(PACES)), default="brisk")
@click.option("--rule", "rules", multiple=True, metavar="NAME=VALUE")
@click.option("--foul", "fouls", multiple=True, type=click.Choice([str(kind) for kind in Kind]))
@click.option("--hidden", type=_SHARE, default=0.0, help="Chance of a play that never shows.")
@click.option("--races", type=_SHARE, default=0.5)
@click.option("--already-dealt", is_flag=True)
@click.option("--size", "size_wh", type=click.IntRange(90, 1920), nargs=2, default=(1280, 720))
@click.option("--fps", type=click.FloatRange(1, 240), default=30)
@click.option("--zoom", type=click.FloatRange(0.3, 2), default=1.0)
@click.option("--tilt", "tilt_deg", type=click.FloatRange(-45, 45), default=0)
@click.option("--quarter-turns", type=click.IntRange(0, 3), default=0)
@click.option("--mirror", is_flag=True)
@click.option("--surface", type=click.Choice(Surface, case_sensitive=False), default="felt")
@click.option("--deck", type=click.Choice(list(_DECKS)), default="standard")
@click.option("--clutter", is_flag=True)
@click.option("--shadows/--no-shadows", default=True)
@click.option("--exposure", "exposure_s", type=click.FloatRange(0, 0.05), default=0.01)
@click.option("--noise", type=click.FloatRange(0, 30), default=2.0)
@click.option("--lamp-at", type=float, metavar="SECONDS")
@click.option("--bump-at", type=float, metavar="SECONDS")
@click.option("--lost-frames", type=_SHARE, default=0.0)
@click.option("--blackout", type=float, nargs=2, metavar="FROM UNTIL")
@click.option("--sound", is_flag=True)
def main(
    path: Path, pace: str, rules: list[str], fouls: list[str], deck: str, **options: Any
) -> None:
    """Film a simulated game of Spit as PATH, and write its truth beside it as JSON."""
    plan = Plan(
        pace=PACES[pace],
        rules=dict(rule.partition("=")[::2] for rule in rules),
        fouls=tuple(map(Kind, fouls)),
        **{name: options.pop(name) for name in _PLANNED},
    )
    try:
        Film(play(plan), Camera(deck=_DECKS[deck], **options)).save(path)
    except (SpitrefError, OSError) as error:
        raise click.UsageError(str(error)) from None


if __name__ == "__main__":
    main()
