"""`spitref rescore`."""

import json
from pathlib import Path

import click

from spitref.cli.options import json_option, library_option

_LINES = (
    "Moves right: {moves_right} of {moves}",
    "Moves wrong or invented: {moves_wrong}",
    "Slaps right: {slaps_right} of {slaps}",
    "Fouls called: {fouls_called} of {fouls}",
    "False accusations: {false_accusations} ({shown_wrongly} counting those withdrawn)",
    "Queries: {queries}",
    "Results right: {results_right} of {results}",
)


@click.command()
@click.argument("game_id", metavar="ID")
@library_option
@json_option
def command(game_id: str, library_dir: Path, as_json: bool) -> None:
    """Score the referee against a saved game as you corrected it.

    The game is refereed again from what the camera saw, with no video and none of your
    corrections. The saved game does not change.
    """
    from spitref.evaluation.rescoring import rescore
    from spitref.library.library import Library

    game_id = game_id.strip()
    with Library(library_dir) as library:
        result = rescore(library, game_id)
    if as_json:
        click.echo(json.dumps({"id": game_id, "counts": result.counts, "record": result.record}))
    else:
        click.echo("\n".join(line.format_map(result.counts) for line in _LINES))
