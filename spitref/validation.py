"""The one way that JSON from outside is checked: Pydantic, with its errors put in one line."""

import json
from collections.abc import Mapping
from typing import Any, Protocol

from pydantic_core import ValidationError

from spitref.errors import SpitrefError

_LONGEST_SHOWN = 40


class FieldError(SpitrefError):
    """A value that its field cannot take."""


class Validator(Protocol):
    """A Pydantic `TypeAdapter`, or the `SchemaValidator` that lies under one."""

    def validate_python(self, value: Any, /) -> Any: ...


def checked(validator: Validator, value: object, name: str = "", wanted: str | None = None) -> Any:
    """`value` as the validator reads it.

    The error says that `name` must be `wanted`; without that, where and what the first fault is.
    """
    try:
        return validator.validate_python(value)
    except ValidationError as error:
        if wanted:
            raise FieldError(f"{name} must be {wanted}, not {shown(value)}") from None
        fault = error.errors()[0]
        path = (name, *fault["loc"]) if name else fault["loc"]
        place = ".".join(ascii(part).strip("'")[:_LONGEST_SHOWN] for part in path)
        cause = fault["msg"][0].lower() + fault["msg"][1:]
        raise FieldError(f"{place or 'its top level'}: {cause}") from None


def shown(value: object) -> str:
    """Short enough for a one-line message."""
    if isinstance(value, Mapping | list):
        return "a list" if isinstance(value, list) else "an object"
    text = json.dumps(value, ensure_ascii=False, default=str)[:_LONGEST_SHOWN]
    return text.encode(errors="replace").decode()
