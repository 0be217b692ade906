"""`spitref check`: referee a record's moves afresh."""

from pathlib import Path

import click

from spitref.cli.options import json_option, rule_option
from spitref.errors import SpitrefError


@click.command("check")
@click.argument("path", metavar="GAME.json", type=click.Path(allow_dash=True, path_type=Path))
@rule_option
@json_option
def command(path: Path, rules: dict[str, str], as_json: bool) -> None:
    """Referee the moves in a record afresh, with no video."""
    from spitref.cli.printing import print_record
    from spitref.referee.games import GAMES
    from spitref.referee.options import RuleError
    from spitref.referee.records import MAX_BYTES, RecordError, read_record

    try:
        with click.open_file(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RecordError(f"cannot read {path}: {error.strerror}") from None
    try:
        header, entries = read_record(content, rules)
    except RuleError:
        raise
    except SpitrefError as error:
        raise RecordError(f"{path}: {error}") from None
    print_record(GAMES[header.game].record_of(header, entries), as_json)
