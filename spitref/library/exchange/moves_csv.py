"""A record's events as CSV, for a spreadsheet."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any

_COLUMNS = ("t", "round", "type", "player", "name", "card", "pile", "kind", "certainty", "reason")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NUMBER_OR_DATE = re.compile(r"\s*[(.$€£]?\d|(true|false)$", re.IGNORECASE)
# A spreadsheet set to split at semicolons or tabs would find a new cell after one.
_FORMULA_AFTER_BREAK = re.compile(r"(?<=[;\t\r\n])(?=[\s\"]*[=+\-@])")


def moves_csv(record: Mapping[str, Any], players: Mapping[str, str] | None = None) -> str:
    """One row for each event. Save it as `utf-8-sig`, or Excel garbles the accents."""
    names = record.get("players", {}) if players is None else players
    out = io.StringIO()
    rows = csv.writer(out)
    rows.writerow(_COLUMNS)
    for event in record["events"]:
        seat = event.get("player") or event.get("out") or event.get("winner")
        name = names.get(seat, "") if isinstance(seat, str) else ""
        if _NUMBER_OR_DATE.match(name):
            name = f"'{name}"
        cells = {**event, "player": seat, "name": name}
        rows.writerow(_inert(cells.get(column)) for column in _COLUMNS)
    return out.getvalue()


def _inert(value: object) -> object:
    """A leading apostrophe is how a spreadsheet is told that a cell is text."""
    if value is None or isinstance(value, int | float):
        return value
    text = _FORMULA_AFTER_BREAK.sub("'", str(value))
    return f"'{text}" if _FORMULA.match(text) else text
