"""Tonight's results: the part of the library that guests may see."""

from flask import Blueprint, render_template

from spitref.library.catalogue import Game
from spitref.library.errors import NoSuchGameError
from spitref.referee.games import GAMES
from spitref.web.context import app

blueprint = Blueprint("tonight", __name__)


@blueprint.get("/tonight")
def page() -> str:
    games = filter(None, map(tonights_game, reversed(app().tonight.ids())))
    return render_template("tonight.html", games=list(games), kinds=GAMES)


def tonights_game(game_id: str | None) -> Game | None:
    """None unless it was played at this table tonight, and has not been deleted."""
    if game_id is None or game_id not in app().tonight.ids():
        return None
    try:
        game = app().library.game(game_id)
    except NoSuchGameError:
        return None
    return None if game.deleted else game
