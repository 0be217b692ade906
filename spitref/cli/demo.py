"""`spitref demo`: the dashboard, refereeing a simulated match from its pixels."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from spitref.cli.options import rule_option
from spitref.cli.refereeing import game_option, run_dashboard, server_options

if TYPE_CHECKING:
    from flask import Flask

    from spitref.app.app import App
    from spitref.media.frames.frame import Source

_Demo = tuple["Source", dict[str, Any]]
"""A film, and the `players`, `rules` and `setup` that its players would tell a referee."""
_PLAYERS = {"top": "Robo", "bottom": "Otto"}


def _spit(_app: "App") -> _Demo:
    from spitref.simulator.spit.demo import demo_film

    return demo_film(), {"players": _PLAYERS}


def _speed(_app: "App") -> _Demo:
    from spitref.simulator.speed.demo import demo_film

    return demo_film(), {"players": _PLAYERS}


def _super_spit(app: "App") -> _Demo:
    from spitref.referee.super_spit.checks.admission import admit
    from spitref.simulator.super_spit.demo import NAMES, DemoEvening

    def enter(moves: object) -> None:
        app.append(app.snapshot().header.id, lambda header, log, t: admit(header, log, t, moves))

    players = {str(seat): name for seat, name in enumerate(NAMES, 1)}
    return DemoEvening(enter, lambda: app.snapshot().t), {"players": players}


_DEMOS: dict[str, Callable[["App"], _Demo]] = {
    "spit": _spit,
    "speed": _speed,
    "super_spit": _super_spit,
}


@click.command("demo")
@game_option
@rule_option
@server_options
def command(game: str | None, rules: dict[str, str], **server: Any) -> None:
    """Open the dashboard and referee a simulated match. Needs no camera."""
    from spitref.referee.games import GAMES

    chosen = GAMES[game or "spit"]

    def begin(app: "App", _flask_app: "Flask") -> None:
        film, agreed = _DEMOS[chosen.name](app)
        # Every option is given, so that this household's rules are not held against the film.
        agreed["rules"] = chosen.rules(agreed.get("rules", {}) | rules)
        app.start(film, app.settings.header(chosen.name, **agreed), demo=True)

    run_dashboard(begin, **server)
