"""A state without what its reader has already, so that a move costs the same in a long game."""

from collections.abc import Mapping
from typing import Any


def change(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """`new`, each list without the first `kept[name]` items, which are as in `old`."""
    kept = {
        name: _shared(old[name], items)
        for name, items in new.items()
        if isinstance(items, list) and isinstance(old.get(name), list)
    }
    return {**new, **{name: new[name][count:] for name, count in kept.items()}, "kept": kept}


def _shared(old: list[object], new: list[object]) -> int:
    # Settled events are the same objects in both, which spares comparing them.
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (a, b) in pairs if a is not b and a != b), min(len(old), len(new)))
