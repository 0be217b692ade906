"""`spitref show`."""

from pathlib import Path

import click

from spitref.cli.options import json_option, library_option


@click.command()
@click.argument("game_id", metavar="ID")
@library_option
@json_option
def command(game_id: str, library_dir: Path, as_json: bool) -> None:
    """Print a saved game's record."""
    from spitref.cli.printing import print_record
    from spitref.library.library import Library

    with Library(library_dir) as library:
        print_record(library.record(game_id.strip()), as_json)
