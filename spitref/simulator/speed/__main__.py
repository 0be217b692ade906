"""`python -m spitref.simulator.speed game.mp4`: film a simulated game, with its truth beside it."""

from typing import Any

import click

from spitref.simulator.command import film_options, save_film
from spitref.simulator.speed.plan import FOULS, SpeedPlan
from spitref.simulator.speed.playing import play


@click.command(context_settings={"show_default": True})
@click.option("--games", type=click.IntRange(1), default=1)
@click.option("--already-dealt/--deal", default=True, help="Whether the first deal is filmed.")
@click.option("--gathered", is_flag=True, help="Film the cards being gathered at the end.")
@film_options(FOULS)
def main(**options: Any) -> None:
    """Film a simulated game of Speed as PATH, and write its truth beside it as JSON."""
    save_film(lambda **plan: play(SpeedPlan(**plan)), **options)


if __name__ == "__main__":
    main()
