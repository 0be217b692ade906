"""Putting a game right, live or saved."""

from typing import Any

from flask import Blueprint

from spitref.web.context import body, desk

blueprint = Blueprint("corrections", __name__)


@blueprint.post("/api/games/<game_id>/corrections")
def correct(game_id: str) -> dict[str, Any]:
    return desk().correct(game_id, body())
