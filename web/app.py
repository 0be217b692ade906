"""The dashboard's application factory."""

import importlib
import mimetypes
from typing import TYPE_CHECKING, Any

from flask import Flask, g, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from spitref.errors import SpitrefError
from spitref.referee.centre import wording
from spitref.referee.super_spit.checks.seats import SeatError
from spitref.web.routes.visit import describe_caller
from spitref.web.server import policy
from spitref.web.server.access import Access
from spitref.web.server.roles import Role
from spitref.web.server.streams import stream_places

if TYPE_CHECKING:
    from spitref.app.app import App

# Modules of `routes` that hold a `blueprint`.
BLUEPRINTS: tuple[str, ...] = (
    "table",
    "live",
    "corrections",
    "set_up",
    "decks",
    "share",
    "visit",
    "tonight",
    "phone",
    "library",
    "replay",
    "statistics",
    "uploads",
    "photo_finish",
    "super_spit",
)  # fmt: skip

# A page with a longer path is current under the entry whose path starts it.
NAVIGATION = (
    ("Table", "/"),
    ("Super Spit", "/super-spit"),
    ("Set-up", "/setup"),
    ("Decks", "/decks"),
    ("Library", "/library"),
    ("Statistics", "/statistics"),
    ("Upload", "/upload"),
)
# In place of the library, for those who may not open it.
_TONIGHT = ("Tonight", "/tonight")

# A route that takes files raises its own `request.max_content_length`.
MAX_REQUEST_BYTES = 256 * 1024


def create_app(app: "App") -> Flask:
    """The dashboard for `app`, with every route guarded."""
    # Windows takes types from its registry, where scripts are often plain text.
    mimetypes.add_type("text/javascript", ".js")
    flask_app = Flask(__name__)
    flask_app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    # Seats and rules are shown in the order they are given.
    flask_app.json.sort_keys = False  # type: ignore[attr-defined]
    flask_app.context_processor(_for_the_caller)
    flask_app.extensions["app"] = app
    flask_app.extensions["stream_places"] = stream_places()
    flask_app.extensions["access"] = access = Access()
    access.protect(flask_app)
    for name in BLUEPRINTS:
        flask_app.register_blueprint(
            importlib.import_module(f"spitref.web.routes.{name}").blueprint
        )
    flask_app.register_error_handler(SpitrefError, lambda error: _refusal(str(error), 400))
    flask_app.register_error_handler(SeatError, lambda error: _refusal(str(error), 403))
    flask_app.jinja_env.globals["wording"] = wording.as_json()
    flask_app.register_error_handler(HTTPException, _http_refusal)
    return flask_app


def _for_the_caller() -> dict[str, Any]:
    """What every page needs in order to show no more than its caller may use."""
    if "caller" not in g:
        return {}
    pages = NAVIGATION if g.caller.role is Role.HOST else (*NAVIGATION, _TONIGHT)
    return {
        "navigation": [page for page in pages if policy.may_open(g.caller, page[1])],
        "me": describe_caller(),
        "may_correct": policy.may_correct(g.caller),
    }


def _http_refusal(error: HTTPException) -> ResponseReturnValue:
    plain = {
        413: f"That is too large: the limit here is {request.max_content_length or 0:,} bytes.",
        500: "Something went wrong in spitref. The terminal it runs in has the details.",
    }
    status = error.code or 500
    return _refusal(plain.get(status) or error.description or error.name, status)


def _refusal(message: str, status: int) -> ResponseReturnValue:
    """JSON for a program and a page for a person."""
    # Chromium gives several types the top quality, so `best` is not HTML.
    # Some programs accept HTML by default; only a browser that follows a link asks for XHTML.
    page_type = "application/xhtml+xml" if request.path.startswith("/api/") else "text/html"
    if page_type not in request.accept_mimetypes.values():
        return {"error": message}, status
    # Whoever has no key cannot fetch the styles either.
    may_browse = "caller" in g and policy.may_open(g.caller, "/")
    template = "error.html" if may_browse else "refused.html"
    return render_template(template, message=message, status=status), status
