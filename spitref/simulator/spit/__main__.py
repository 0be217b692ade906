"""`python -m spitref.simulator.spit game.mp4`: film a simulated game, with its truth beside it."""

from typing import Any

import click

from spitref.referee.centre.flags import Kind
from spitref.simulator.command import film_options, save_film
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.playing import play


@click.command(context_settings={"show_default": True})
@click.option("--rounds", type=click.IntRange(1), default=1)
@click.option("--top-cards", type=click.IntRange(1, 51), help="Half of the deck, if not given.")
@click.option("--already-dealt", is_flag=True)
@film_options(Kind)
def main(**options: Any) -> None:
    """Film a simulated game of Spit as PATH, and write its truth beside it as JSON."""
    save_film(lambda **plan: play(Plan(**plan)), **options)


if __name__ == "__main__":
    main()
