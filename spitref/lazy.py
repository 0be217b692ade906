"""Tables of things that are slow to import, so that a command loads only what it uses."""

import pkgutil
from collections.abc import Iterator, Mapping
from typing import TypeVar

_Value = TypeVar("_Value")


class LazyTable(Mapping[str, _Value]):
    """Each value is given as `package.module:name`, and is imported when it is looked up."""

    def __init__(self, places: Mapping[str, str]) -> None:
        self._places = places

    def __getitem__(self, key: str) -> _Value:
        value: _Value = pkgutil.resolve_name(self._places[key])
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
