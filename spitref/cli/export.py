"""`spitref export`."""

import json
from pathlib import Path

import click

from spitref.cli.options import json_option, library_option
from spitref.cli.saving import check_target, force_option


@click.command()
@click.argument("game_id", metavar="ID")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--csv", "as_csv", is_flag=True, help="Only the moves. The default for FILE.csv.")
@click.option("--no-video", is_flag=True, help="Leave the video out.")
@force_option
@library_option
@json_option
def command(
    game_id: str,
    file: Path,
    as_csv: bool,
    no_video: bool,
    force: bool,
    library_dir: Path,
    as_json: bool,
) -> None:
    """Save a game with its video as one file, or its moves as CSV."""
    from spitref.library.errors import MissingVideoError
    from spitref.library.exchange.export_file import export_game
    from spitref.library.exchange.moves_csv import moves_csv
    from spitref.library.library import Library
    from spitref.library.storage.files import is_part_of
    from spitref.media.recording.atomic_write import written_whole

    game_id = game_id.strip()
    with Library(library_dir) as library:
        if is_part_of(library.path, file):
            raise click.UsageError(f"{file} is part of the library: choose another name")
        check_target(file, force)
        if as_csv or file.suffix.lower() == ".csv":
            text = moves_csv(library.record(game_id))
            with written_whole(file, library.scratch.outside_draft) as draft:
                draft.write_bytes(text.encode("utf-8-sig", "replace"))
        else:
            try:
                export_game(library, game_id, file, with_video=not no_video)
            except MissingVideoError as error:
                raise MissingVideoError(f"{error}: put it back, or add --no-video") from None
    saved = {"id": game_id, "file": str(file)}
    click.echo(
        json.dumps(saved) if as_json else f"Saved {game_id} as {click.format_filename(file)}"
    )
