"""Indices with the suit to the right of the rank, as casino decks have them."""

import math
from dataclasses import replace

import numpy as np

from spitref.vision.cards.indices import Index

_PRESENT = 0.5
# In spans of the usual index.
_SAME_RANK = 0.5
# The odds of such an index on a card, or among cards, of the usual kind.
_STRAY_ODDS = 0.01
_SUREST = 0.95
# In spans, right and down from the index to its card's centre. Any less, and it would not fit.
_LEAST_REACH = (-0.03, 0.65)


def squared(geometry: np.ndarray) -> np.ndarray:
    """The network's N×5×2 geometry, with such a card laid square to its index, which is exact."""
    beside = geometry[:, 3, 1] > np.abs(geometry[:, 3, 0])
    if beside.any():
        x, y = (geometry[beside, 1] - geometry[beside, 0]).T
        axes = np.array([(x, y), (-y, x)]).transpose(2, 0, 1) / np.hypot(x, y)[:, None, None]
        geometry[beside, 3:] = axes * np.linalg.norm(geometry[beside, 3:], axis=2, keepdims=True)
        middle = geometry[beside, :2].mean(axis=1)
        reach = np.einsum("nij,nj->ni", axes, geometry[beside, 2] - middle)
        geometry[beside, 2] = middle + np.einsum("ni,nij->nj", reach.clip(_LEAST_REACH), axes)
    return geometry


def without_strays(indices: list[Index]) -> list[Index]:
    """The same readings of one picture, with little presence left to chance pairs.

    On a usual deck a rank often has a large pip to its right, or in a fan the next card's suit.
    """
    beside = [index for index in indices if index.suit_beside]
    if not beside:
        return indices
    usual = [index for index in indices if index.presence > _PRESENT and index not in beside]
    present = [index for index in beside if index.presence > _PRESENT]

    def is_stray(index: Index) -> bool:
        if any(math.dist(index.rank_xy, u.rank_xy) < _SAME_RANK * u.span_px for u in usual):
            return True
        has_other_end = any(
            other.card == index.card and math.cos(other.heading - index.heading) < 0
            for other in present
        )
        return len(usual) > len(present) and not has_other_end

    return [_doubted(index) if index in beside and is_stray(index) else index for index in indices]


def _doubted(index: Index) -> Index:
    presence = min(index.presence, _SUREST)
    there = presence * _STRAY_ODDS
    return replace(index, presence=there / (there + 1 - presence))
