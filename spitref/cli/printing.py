"""A game's record on the terminal."""

import json
from collections.abc import Iterator
from typing import Any

import click

from spitref.referee.games import GAMES
from spitref.referee.log import listed

_CALLS = ("flag", "round_end", "game_end")


def print_record(record: dict[str, Any], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(record))
        return
    for line in _lines(record):
        # Names come from files, and must not be able to steer the terminal.
        click.echo("".join(c if c.isprintable() else " " for c in line))


def _lines(record: dict[str, Any]) -> Iterator[str]:
    game, names = GAMES[record["game"]], record.get("players") or {}
    names = names if isinstance(names, dict) else {}
    who = " v ".join(f"{name} ({seat})" for seat, name in names.items())
    yield ", ".join(part for part in (game.title, who, record.get("id")) if part)
    rules = record.get("rules", {})
    if changed := [o.name for o in game.options if rules.get(o.name, o.default) != o.default]:
        yield "House rules: " + ", ".join(f"{name}={rules[name]}" for name in changed)
    yield ""
    for event in listed(record["events"]):
        minutes, tenths = divmod(round(event["t"] * 10), 600)
        sentence = game.describe(event, names) if game.describe else event["type"]
        margin = ">" if event["type"] in _CALLS else " "
        yield f"{minutes:3}:{tenths / 10:04.1f} {margin} {sentence}"
    flags = [event for event in record["events"] if event["type"] == "flag"]
    fouls = sum(flag.get("certainty") == "sure" for flag in flags)
    yield ""
    yield f"Fouls: {fouls}. Queries: {len(flags) - fouls}."
