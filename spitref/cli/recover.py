"""`spitref recover`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from spitref.cli.options import json_option, library_option


@click.command()
@library_option
@json_option
def command(library_dir: Path, as_json: bool) -> None:
    """Bring damaged and missing games back from the library's backup."""
    from spitref.library.recovery import recover

    done = recover(library_dir)
    if as_json:
        click.echo(json.dumps(asdict(done)))
        return
    lines = [
        *(f"{game_id}  restored from its last sound copy" for game_id in done.restored),
        *(
            f"{game_id}  has its video but no moves: open it and press Referee again"
            for game_id in done.video_only
        ),
        *(f"{game_id}  is damaged, and in no backup: delete it" for game_id in done.lost),
    ]
    if done.set_aside:
        lines.append(f"The damaged database is kept as {click.format_filename(done.set_aside)}")
    click.echo("\n".join(lines) or "Nothing is damaged.")
