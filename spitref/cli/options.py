"""Options that several commands share."""

from pathlib import Path

import click
import platformdirs


def _split_rules(_ctx: click.Context, _param: object, pairs: tuple[str, ...]) -> dict[str, str]:
    rules = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE")
        rules[name.strip()] = value.strip()
    return rules


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
library_option = click.option(
    "--library",
    "library_dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: platformdirs.user_data_path("spitref", appauthor=False),
    envvar="SPITREF_LIBRARY",
    help="Where games are kept. Default: the platform's data folder.",
)
rule_option = click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_split_rules,
    help="Set a house rule; may be repeated.",
)
