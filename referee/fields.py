"""Checks on the values in JSON that people write. Each error names the field and the fix."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from spitref.errors import SpitrefError
from spitref.referee.options import keyword

MAX_SECONDS = 10_000_000
"""Over a hundred days."""
MAX_TEXT = 500


class FieldError(SpitrefError):
    """A value that its field cannot take."""


def shown(value: object) -> str:
    """Short enough for a one-line message."""
    if isinstance(value, Mapping | list):
        return "a list" if isinstance(value, list) else "an object"
    return json.dumps(value, ensure_ascii=False, default=str)[:40]


def keyed(name: str, value: object) -> dict[str, Any]:
    """An object, with its keys as the formats spell them."""
    if not isinstance(value, Mapping):
        raise FieldError(f"{name} must be an object in braces, not {shown(value)}")
    fields: dict[str, Any] = {}
    for key, item in value.items():
        if (word := keyword(key)) in fields and fields[word] != item:
            raise FieldError(f"{name} gives {shown(word)} twice")
        fields[word] = item
    return fields


def choice(name: str, value: object, allowed: Iterable[str]) -> str:
    words = [str(word) for word in allowed]
    if not isinstance(value, str) or keyword(value) not in words:
        raise FieldError(f"{name} must be one of {', '.join(words)}, not {shown(value)}")
    return keyword(value)


def _number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        return float(value)
    except (ValueError, OverflowError):
        return None


def seconds(name: str, value: object) -> float:
    number = _number(value)
    if number is None or not 0 <= number <= MAX_SECONDS:
        raise FieldError(f"{name} must be seconds from the start, such as 12.5, not {shown(value)}")
    return number


def whole(name: str, value: object, least: int, most: int) -> int:
    number = _number(value)
    if number is None or not least <= number <= most or not number.is_integer():
        raise FieldError(
            f"{name} must be a whole number from {least} to {most}, not {shown(value)}"
        )
    return int(number)


def truth(name: str, value: object) -> bool:
    if keyword(value) not in ("true", "yes", "1", "false", "no", "0"):
        raise FieldError(f"{name} must be true or false, not {shown(value)}")
    return keyword(value) in ("true", "yes", "1")


def text(name: str, value: object) -> str:
    if not isinstance(value, str) or len(value) > MAX_TEXT:
        raise FieldError(f"{name} must be text of at most {MAX_TEXT} characters")
    # JSON can spell half a surrogate pair, which no file or terminal can hold.
    return value.encode(errors="replace").decode()
