"""What a route can reach: the app, the server, who is asking, and the request's JSON."""

from functools import cache
from typing import TYPE_CHECKING, Any, cast

from flask import current_app, g, request
from pydantic import ConfigDict, TypeAdapter

from spitref.errors import SpitrefError
from spitref.library.catalogue import Game
from spitref.library.errors import NoSuchGameError
from spitref.validation import FieldError, checked

if TYPE_CHECKING:
    from spitref.app.app import App
    from spitref.web.server.access import Access
    from spitref.web.server.listeners import Server
    from spitref.web.server.roles import Caller


class RequestError(SpitrefError):
    """A request that cannot be acted on."""


def app() -> "App":
    return cast("App", current_app.extensions["app"])


def access() -> "Access":
    return cast("Access", current_app.extensions["access"])


def caller() -> "Caller":
    return cast("Caller", g.caller)


def server() -> "Server":
    if "server" not in current_app.extensions:
        raise RequestError("This dashboard is served by another program, so it cannot be shared.")
    return cast("Server", current_app.extensions["server"])


def body() -> dict[str, Any]:
    """The request's JSON object; an empty request is an empty object."""
    if not request.get_data():
        return {}
    try:
        sent = request.get_json(force=True, silent=True)
    except RecursionError:
        sent = None
    return dict(_checked(dict[str, Any], sent, "The request must be a JSON object."))


def field(name: str, kind: Any, complaint: str, default: object = None) -> Any:
    """A field of the request's JSON, which must be of exactly this Pydantic type."""
    return _checked(kind, body().get(name, default), complaint)


def _checked(kind: Any, value: object, complaint: str) -> Any:
    try:
        return checked(_adapter(kind), value)
    except FieldError:
        raise RequestError(complaint) from None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind, config=ConfigDict(strict=True))


def tonights_game(game_id: str | None) -> Game | None:
    """None unless it was played at this table tonight, and has not been deleted."""
    if game_id is None or game_id not in app().tonight.ids():
        return None
    try:
        game = app().library.game(game_id)
    except NoSuchGameError:
        return None
    return None if game.deleted else game
