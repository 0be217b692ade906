"""Finds the two layouts among face-up cards, and the view from above that their shapes imply."""

import math
from dataclasses import dataclass

import numpy as np

from spitref.vision.table.geometry import Table, mapped
from spitref.vision.table.plane import axes, flattening, levelling, mirroring

_ROW_SPREAD = 0.45
"""Card lengths by which a card may stray from its row's line."""
_ROWS_APART = (2.15, 6.0)
"""There must be room for the centre piles between, and both must be within reach."""
_ASKEW = math.radians(32)


@dataclass(frozen=True)
class Rows:
    table: Table
    cards: tuple[int, int]
    """Face up in the top row and in the bottom one."""
    between: int
    """Face up in the centre."""

    @property
    def are_layouts(self) -> bool:
        """Plainly so. Two fans of cards in the hand can pass for short rows."""
        return max(self.cards) >= 4 and min(self.cards) >= 3


def find_rows(outlines: np.ndarray, frame_width: int, *, mirrored: bool) -> Rows | None:
    """`outlines` is [n, 4, 2]: whole cards in the picture, after unmirroring it if `mirrored`."""
    if len(outlines) < 4:
        return None
    centres, lengths, widths = axes(outlines)
    flat = flattening(centres, lengths, widths)
    long_sides = mapped(flat, centres + lengths / 2) - mapped(flat, centres - lengths / 2)
    headings = np.arctan2(long_sides[:, 1], long_sides[:, 0])
    points = mapped(flat, centres)
    best = max((_two_rows(points, headings, heading) for heading in headings), key=_size)
    if best is None:
        return None
    first, second = best
    along = _direction(points[first], points[second], headings[first | second])
    origin = (_middle(points[first], along) + _middle(points[second], along)) / 2
    turn = levelling(flat, origin, along)
    placed = (points - origin) @ turn.T
    top, bottom = sorted((first, second), key=lambda row: placed[row, 1].mean())
    shift = -turn @ origin - (_across(placed[top, 0], placed[bottom, 0]), 0)
    to_table = np.vstack([np.column_stack([turn, shift]), (0, 0, 1)]) @ flat
    if mirrored:
        to_table = to_table @ mirroring(frame_width)
    row_y = float(placed[bottom, 1].mean() - placed[top, 1].mean()) / 2
    between = (np.abs(placed[:, 1]) < row_y / 2) & (np.abs(placed[:, 0]) < 2)
    return Rows(Table(to_table, row_y), (int(top.sum()), int(bottom.sum())), int(between.sum()))


RowPair = tuple[np.ndarray, np.ndarray]


def _two_rows(points: np.ndarray, headings: np.ndarray, heading: float) -> RowPair | None:
    """The fullest two lines, far enough apart, of cards that lie about this way."""
    aligned = np.abs(np.sin(headings - heading)) < math.sin(_ASKEW)
    mean = np.angle(np.exp(2j * headings[aligned]).sum()) / 2
    depth = points @ (math.cos(mean), math.sin(mean))
    lines = [aligned & (np.abs(depth - each) < _ROW_SPREAD) for each in depth[aligned]]
    pairs = [
        (one, other)
        for one in lines
        for other in lines
        if _ROWS_APART[0] <= depth[other].mean() - depth[one].mean() <= _ROWS_APART[1]
    ]
    return max(pairs, key=_size, default=None)


def _size(rows: RowPair | None) -> int:
    return int(rows[0].sum() + rows[1].sum()) if rows else 0


def _direction(first: np.ndarray, second: np.ndarray, headings: np.ndarray) -> np.ndarray:
    """Along the rows, by the lines that they make and by how their cards lie."""
    across = np.column_stack([-np.sin(headings), np.cos(headings)])
    offsets = np.concatenate([first - first.mean(axis=0), second - second.mean(axis=0), across / 2])
    return np.asarray(np.linalg.eigh(offsets.T @ offsets)[1][:, 1])


def _middle(row: np.ndarray, along: np.ndarray) -> np.ndarray:
    reach = (row - row.mean(axis=0)) @ along
    return np.asarray(row.mean(axis=0) + along * (reach.min() + reach.max()) / 2)


def _across(top_x: np.ndarray, bottom_x: np.ndarray) -> float:
    both = np.concatenate([top_x, bottom_x])
    return float(both.min() + both.max()) / 2
