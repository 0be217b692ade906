"""What the commands that write a file have in common."""

import os
from pathlib import Path

import click

force_option = click.option("--force", is_flag=True, help="Overwrite a file that is there.")


def check_target(path: Path, force: bool) -> None:
    """Call before the work that makes the file, so that a refusal comes at once."""
    name = click.format_filename(path)
    if os.path.lexists(path) and not force:
        raise click.UsageError(f"{name} is there already: choose another name, or add --force")
    if os.path.exists(path) and not path.is_file():  # noqa: PTH110 - `Path.exists` may raise.
        raise click.UsageError(f"{name} is not an ordinary file: choose another name")
