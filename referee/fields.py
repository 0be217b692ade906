"""Checks on the values in JSON that people write. Each error names the field and the fix.

They are written for Pydantic's core, which loads in a fifth of the time that its models take:
with those, `spitref check` would take twice as long.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic_core import SchemaValidator
from pydantic_core import core_schema as schema

from spitref.referee.options import keyword
from spitref.validation import FieldError, checked, shown

MAX_SECONDS = 10_000_000
"""Over a hundred days."""
MAX_TEXT = 500


def _mended(value: object) -> object:
    """JSON can spell half a surrogate pair, which no file or terminal can hold."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _spelt(value: object) -> object:
    return keyword(value) if isinstance(value, str) else value


def _numeral(value: object) -> object:
    """True is no number; the full-width digits of an East Asian keyboard are."""
    if isinstance(value, str):
        return unicodedata.normalize("NFKC", value)
    return None if isinstance(value, bool) else value


_prepared = schema.no_info_before_validator_function
_OBJECT = SchemaValidator(schema.dict_schema())
_LIST = SchemaValidator(schema.list_schema())
_TEXT = SchemaValidator(_prepared(_mended, schema.str_schema(max_length=MAX_TEXT, strict=True)))
_TRUTH = SchemaValidator(_prepared(keyword, schema.bool_schema()))


@cache
def _one_of(words: tuple[str, ...]) -> SchemaValidator:
    return SchemaValidator(_prepared(_spelt, schema.literal_schema(list(words))))


@cache
def _number(least: int, most: int, *, whole: bool) -> SchemaValidator:
    number = schema.float_schema(ge=least, le=most, allow_inf_nan=False)
    steps = [number, schema.int_schema()] if whole else [number]
    return SchemaValidator(_prepared(_numeral, schema.chain_schema(list(steps))))


def keyed(name: str, value: object) -> dict[str, Any]:
    """An object, with its keys as the formats spell them."""
    fields: dict[str, Any] = {}
    for key, item in checked(_OBJECT, value, name, "an object in braces").items():
        if (word := keyword(key)) in fields and fields[word] != item:
            raise FieldError(f"{name} gives {shown(word)} twice")
        fields[word] = item
    return fields


def items(name: str, value: object, wanted: str = "a list in square brackets") -> list[Any]:
    return list(checked(_LIST, value, name, wanted))


def choice(name: str, value: object, allowed: Iterable[str]) -> str:
    words = tuple(map(str, allowed))
    return str(checked(_one_of(words), value, name, f"one of {', '.join(words)}"))


def seconds(name: str, value: object) -> float:
    wanted = "seconds from the start, such as 12.5"
    return float(checked(_number(0, MAX_SECONDS, whole=False), value, name, wanted))


def whole(name: str, value: object, least: int, most: int) -> int:
    wanted = f"a whole number from {least} to {most}"
    return int(checked(_number(least, most, whole=True), value, name, wanted))


def truth(name: str, value: object) -> bool:
    return bool(checked(_TRUTH, value, name, "true or false"))


def text(name: str, value: object, wanted: str = f"text of at most {MAX_TEXT} characters") -> str:
    return str(checked(_TEXT, value, name, wanted))
