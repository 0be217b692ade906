"""Values from a request's query, each refused with its cause."""

import math
from datetime import date

from flask import request

from spitref.web.context import RequestError

_LONGEST_GAME_S = 1e7


def seconds(name: str) -> float:
    value = request.args.get(name, math.nan, type=float)
    if not abs(value) < _LONGEST_GAME_S:
        raise RequestError(f"{name!r} must be a number of seconds.")
    return max(0.0, value)


def span(longest_s: float) -> tuple[float, float]:
    start, end = seconds("from"), seconds("to")
    if end < start:
        raise RequestError("A stretch must end after it starts.")
    if end - start > longest_s:
        raise RequestError(f"A stretch may last {longest_s:g} seconds at most.")
    return start, end


def day(name: str) -> date | None:
    text = request.args.get(name, "").strip()
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise RequestError(f"{name!r} must be a date such as 2026-12-31.") from None
