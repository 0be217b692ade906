"""Finds the two layouts among face-up cards, and the view from above that their shapes imply."""

import math
from dataclasses import dataclass

import numpy as np

from spitref.tracking.sightings import CARD_WIDTH
from spitref.vision.table.geometry import Table, mapped

_ROW_SPREAD = 0.45
"""Card lengths by which a card may stray from its row's line."""
_ROWS_APART = (2.15, 6.0)
"""There must be room for the centre piles between, and both must be within reach."""
_ASKEW = math.radians(32)
_TIE = math.radians(12)
"""Rows this near to upright count as upright, since nobody deals in a straight line."""
_PERSPECTIVE_PRIOR = 1.5
"""Holds the fit back from strong perspective while few cards support it."""


@dataclass(frozen=True)
class Rows:
    table: Table
    cards: tuple[int, int]
    """Face up in the top row and in the bottom one."""
    between: int
    """Face up in the centre."""


def find_rows(outlines: np.ndarray, frame_width: int, *, mirrored: bool) -> Rows | None:
    """`outlines` is [n, 4, 2]: whole cards in the picture, after unmirroring it if `mirrored`."""
    if len(outlines) < 4:
        return None
    centres, lengths, widths = _axes(outlines)
    flat = _flattening(centres, lengths, widths)
    long_sides = mapped(flat, centres + lengths / 2) - mapped(flat, centres - lengths / 2)
    headings = np.arctan2(long_sides[:, 1], long_sides[:, 0])
    points = mapped(flat, centres)
    best = max((_two_rows(points, headings, heading) for heading in headings), key=_size)
    if best is None:
        return None
    first, second = best
    along = _direction(points[first], points[second], headings[first | second])
    origin = (_middle(points[first], along) + _middle(points[second], along)) / 2
    ends = mapped(np.linalg.inv(flat), np.array([origin, origin + along]))
    if _runs_backwards(ends[1] - ends[0]):
        along = -along
    turn = np.array([along, (-along[1], along[0])])
    placed = (points - origin) @ turn.T
    top, bottom = sorted((first, second), key=lambda row: placed[row, 1].mean())
    shift = -turn @ origin - (_across(placed[top, 0], placed[bottom, 0]), 0)
    to_table = np.vstack([np.column_stack([turn, shift]), (0, 0, 1)]) @ flat
    if mirrored:
        to_table = to_table @ np.array([[-1, 0, frame_width - 1], [0, 1, 0], [0, 0, 1]])
    row_y = float(placed[bottom, 1].mean() - placed[top, 1].mean()) / 2
    between = (np.abs(placed[:, 1]) < row_y / 2) & (np.abs(placed[:, 0]) < 2)
    return Rows(Table(to_table, row_y), (int(top.sum()), int(bottom.sum())), int(between.sum()))


def _axes(outlines: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each card's centre, and its long and its short side as vectors."""
    a, b, c, d = outlines.transpose(1, 0, 2)
    return outlines.mean(axis=1), (d - a + c - b) / 2, (b - a + c - d) / 2


def _flattening(centres: np.ndarray, lengths: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """The homography under which the cards are most nearly rectangles one unit long."""
    scale = 1 / np.median(np.linalg.norm(lengths, axis=1))
    x, y = -scale * centres.mean(axis=0)
    rough = np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]])

    def homography(p: np.ndarray) -> np.ndarray:
        return np.asarray(np.array([[p[0], p[1], 0], [p[1], p[2], 0], [p[3], p[4], 1]]) @ rough)

    def misfit(p: np.ndarray) -> np.ndarray:
        long, short = (
            mapped(homography(p), centres + side / 2) - mapped(homography(p), centres - side / 2)
            for side in (lengths, widths)
        )
        sizes = np.linalg.norm(long, axis=1) - 1, np.linalg.norm(short, axis=1) - CARD_WIDTH
        errors = np.concatenate([*sizes, (long * short).sum(axis=1)])
        # A card half under a hand has a poor outline, and must not pull the rest.
        return np.concatenate([0.12 * np.tanh(errors / 0.12), _PERSPECTIVE_PRIOR * p[3:]])

    p = np.array([1.0, 0, 1, 0, 0])
    p[:3] = _stretch(lengths * scale, widths * scale)
    for _ in range(8):
        errors = misfit(p)
        slopes = np.column_stack([(misfit(p + step) - errors) / 1e-4 for step in 1e-4 * np.eye(5)])
        p -= np.linalg.solve(slopes.T @ slopes + 0.1 * np.eye(5), slopes.T @ errors)
    return homography(p)


def _stretch(lengths: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """A first guess with no perspective: what undoes the cards' mean foreshortening."""
    sides = np.concatenate([lengths, widths / CARD_WIDTH])
    values, vectors = np.linalg.eigh(sides.T @ sides / len(lengths))
    undo = vectors / np.sqrt(np.maximum(values, 0.05)) @ vectors.T
    return np.array([undo[0, 0], undo[0, 1], undo[1, 1]])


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


def _runs_backwards(along_px: np.ndarray) -> bool:
    """Left to right is what the smallest turn of the picture makes it, clockwise on a tie."""
    x, y = along_px / np.linalg.norm(along_px)
    # A clockwise quarter turn takes the picture's bottom to the left.
    return bool(y > 0 if abs(x) < math.sin(_TIE) else x < 0)
