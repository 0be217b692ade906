"""Putting a game right, live or saved."""

from typing import Any

from flask import Blueprint

from spitref.web.context import app, body

blueprint = Blueprint("corrections", __name__)


@blueprint.post("/api/games/<game_id>/corrections")
def correct(game_id: str) -> dict[str, Any]:
    return app().correct(game_id, body())
