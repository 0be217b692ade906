"""`spitref doctor`: is this computer, camera and table fit to referee with?"""

import json
from dataclasses import asdict
from pathlib import Path

import click

from spitref.cli.options import json_option, library_option

_MARKS = {True: "ok", False: "FIX", None: "?"}


@click.command("doctor")
@click.option("--source", metavar="S", help="As for `play`. Default: the last camera used.")
@library_option
@json_option
def command(source: str | None, library_dir: Path, as_json: bool) -> None:
    """Check the cameras, light, frame rate, deck, speed and disk. Deal the cards first."""
    from spitref.app.setup.doctor import check_up
    from spitref.library.library import Library

    findings = []
    with Library(library_dir) as library:
        for finding in check_up(library, source):
            findings.append(asdict(finding))
            if not as_json:
                click.echo(f"{_MARKS[finding.ok]:<4}{finding.title:<13}{finding.measured}".rstrip())
                if finding.message:
                    click.echo(f"{'':<17}{finding.message}")
    if as_json:
        click.echo(json.dumps({"checks": findings}))
