"""The table view."""

from flask import Blueprint, render_template

from spitref.web.context import app

blueprint = Blueprint("table", __name__)


@blueprint.get("/")
def page() -> str:
    return render_template("table.html", settings=app().settings)
