"""`spitref import`."""

import json
from pathlib import Path

import click

from spitref.cli.options import json_option, library_option


@click.command(name="import")
@click.argument("file", type=click.Path(path_type=Path))
@library_option
@json_option
def command(file: Path, library_dir: Path, as_json: bool) -> None:
    """Add a game that `spitref export` saved to the library."""
    from spitref.library.exchange.export_file import import_game
    from spitref.library.library import Library

    with Library(library_dir) as library:
        before = library.count()
        game = library.game(import_game(library, file))
        news = "Imported as" if library.count() > before else "Already in the library as"
    click.echo(json.dumps(game.as_json()) if as_json else f"{news} {game.id}")
