"""The table view."""

from flask import Blueprint, render_template

blueprint = Blueprint("table", __name__)


@blueprint.get("/")
def page() -> str:
    return render_template("base.html")
