"""The switch that lets phones on the home network follow the game."""

from typing import Any

from flask import Blueprint, Response
from werkzeug.exceptions import Forbidden, NotFound

from spitref.web import network
from spitref.web.access import is_exposed
from spitref.web.context import RequestError, access, body, server

blueprint = Blueprint("share", __name__)


@blueprint.get("/api/share")
def status() -> dict[str, Any]:
    lan = server().lan
    return {
        "on": lan is not None,
        "link": server().link(lan) if lan else None,
        "address": lan.host if lan else None,
        "addresses": network.lan_addresses(),
        "may_switch": not is_exposed(),
    }


@blueprint.put("/api/share")
def switch() -> dict[str, Any]:
    if is_exposed():
        raise Forbidden("Sharing is switched on the computer that runs spitref.")
    on, address = body().get("on"), body().get("address")
    if not isinstance(on, bool):
        raise RequestError('Say {"on": true} or {"on": false}.')
    if address is not None and address not in network.lan_addresses():
        raise RequestError("That is not one of this computer's addresses.")
    if on:
        server().share(address)
        # Or the browser that threw the switch would lock itself out.
        access().remember_browser()
    else:
        server().unshare()
    return status()


@blueprint.get("/api/share/qr.svg")
def qr_code() -> Response:
    if (lan := server().lan) is None:
        raise NotFound("Sharing is off.")
    return network.qr_response(server().link(lan))
