"""`spitref analyze`: referee a video."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from spitref.cli.options import json_option, library_option, rule_option
from spitref.cli.refereeing import game_option, start_cards_option

_STEPS = 1000


@click.command("analyze")
@click.argument("video", type=click.Path(path_type=Path, readable=False))
@game_option
@start_cards_option
@rule_option
@click.option("--deck", metavar="NAME", help="A deck shown to the dashboard. Default: its choice.")
@click.option("--no-video", is_flag=True, help="Save the game without a copy of the video.")
@library_option
@json_option
def command(
    video: Path,
    game: str | None,
    setup: dict[str, Any],
    rules: dict[str, str],
    deck: str | None,
    no_video: bool,
    library_dir: Path,
    as_json: bool,
) -> None:
    """Referee a video filmed from above, save the game and print its record."""
    from spitref.app import footage
    from spitref.app.analysis import Analysis
    from spitref.app.games.watcher_factory import WatcherFactory
    from spitref.app.settings import recalled
    from spitref.cli.printing import print_record
    from spitref.library.library import Library

    with Library(library_dir) as library:
        settings = recalled(library)
        # Whoever last sat at the dashboard need not be the people in this video.
        header = settings.header(game or "spit", {}, rules, setup)
        observer = partial(WatcherFactory(library).watcher, deck=deck or settings.deck)
        analysis = Analysis(library, footage.of_file(library, video), header, observer)
        hidden = as_json or not sys.stderr.isatty()
        with click.progressbar(
            length=_STEPS, label="Refereeing", file=sys.stderr, hidden=hidden
        ) as bar:
            outcome = analysis.run(
                lambda share: bar.update(round(share * _STEPS) - bar.pos), keep_video=not no_video
            )
        for warning in outcome.warnings:
            click.echo(f"spitref: warning: {warning}", err=True)
        first, *later = outcome.game_ids
        print_record(library.record(first), as_json)
        for game_id in later:
            click.echo(f"spitref: the video holds another game: spitref show {game_id}", err=True)
