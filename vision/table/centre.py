"""Tells the two centre piles among all the piles, and the table that they imply."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from spitref.referee.seats import Pile
from spitref.vision.observations import Point
from spitref.vision.table.geometry import HALF_WIDTH, Table, mapped
from spitref.vision.table.piles import Heap
from spitref.vision.table.plane import axes, flattening, levelling, mirroring

ROW_Y = 1.7
"""Card lengths from the middle line to each player's own cards, where no layout says."""
_NEIGHBOURS = (0.72, 2.5)
"""Card lengths between the middles of neighbouring piles."""
_IN_LINE = 0.6
_LIKE_SIZE = 1.5
_LEAST_MERIT = 0.4
_SIDE_PILE, _FACE_UP, _SQUARE_ON, _IN_A_HAND, _OFF_CENTRE = 2.0, 1.5, 0.5, -1.0, -3.0
"""What each counts for. The last is for lying half the picture's height from its middle."""
_LENGTHWISE = 0.85
"""A pile this much shorter across the row than along it is not just foreshortened."""
_MOST_OTHER_PILES = 4
"""At Speed: a draw pile and a fan each."""


@dataclass(frozen=True)
class Centre:
    table: Table
    spots: Mapping[Pile, Point]
    merit: float
    """How much these look like the centre piles; for comparing one search with another."""
    face_up: bool = False
    face_down: bool = False
    """No card was read on either; with one turned, neither this nor `face_up` holds."""
    is_speed: bool = False
    """They lie in a row of four with face-down ends, and nobody has a layout."""

    def agrees_with(self, other: "Centre") -> bool:
        """Whether both have the same piles on the same sides, at about one scale."""
        to_here = self.table.to_table @ other.table.to_frame
        there = mapped(to_here, np.array([*other.spots.values(), (0, 0), (0, 1)]))
        apart = np.linalg.norm(there[:2] - np.array([*self.spots.values()]), axis=1).max()
        return bool(apart < 0.4 and 0.8 < there[3, 1] - there[2, 1] < 1.25)


def find_centre(
    heaps: Sequence[Heap], size_wh: tuple[int, int], *, mirrored: bool
) -> Centre | None:
    rows = (_row(one, other, heaps, size_wh) for one, other in itertools.combinations(heaps, 2))
    merit, row = max(rows, key=lambda found: found[0], default=(0.0, []))
    if merit < _LEAST_MERIT:
        return None
    unmirror = mirroring(size_wh[0]) if mirrored else np.eye(3)
    pair = mapped(unmirror, np.array([heap.centre for heap in row[:2]]))
    outlines = [_long_side_first(heap, row[1].centre - row[0].centre) for heap in row]
    flat = flattening(*axes(mapped(unmirror, np.array(outlines))))
    ends = mapped(flat, mapped(unmirror, np.array([heap.centre for heap in row])))
    origin = mapped(flat, pair).mean(axis=0)
    along = np.linalg.svd(ends - ends.mean(axis=0))[2][0]
    turn = levelling(flat, origin, along)
    to_table = np.vstack([np.column_stack([turn, -turn @ origin]), (0, 0, 1)]) @ flat
    spots = sorted((x, y) for x, y in mapped(to_table, pair).tolist())
    places = mapped(to_table @ unmirror, np.array([heap.centre for heap in heaps]))
    on_the_table = int(np.count_nonzero(np.abs(places).max(axis=1) < HALF_WIDTH))
    is_speed = len(row) == 4 and on_the_table <= 4 + _MOST_OTHER_PILES and merit > 2 * _SIDE_PILE
    table = Table(to_table @ unmirror, ROW_Y)
    return Centre(
        table,
        dict(zip(Pile, spots, strict=True)),
        merit,
        row[0].face_up and row[1].face_up,
        not (row[0].face_up or row[1].face_up),
        is_speed,
    )


def centre_between_rows(table: Table, heaps: Sequence[Heap]) -> Centre:
    """For a game with layouts, which give the table better than two piles can."""
    points = [mapped(table.to_table, heap.centre).tolist() for heap in heaps]
    between = [(x, y) for x, y in points if abs(y) < table.row_y / 2 and abs(x) < _NEIGHBOURS[1]]
    pair = sorted(sorted(between, key=lambda xy: abs(xy[0]))[:2])
    if len(pair) < 2 or pair[1][0] - pair[0][0] > _NEIGHBOURS[1]:
        return Centre(table, {Pile.LEFT: (-0.8, 0.0), Pile.RIGHT: (0.8, 0.0)}, 4 * _SIDE_PILE)
    return Centre(table, dict(zip(Pile, pair, strict=True)), 5 * _SIDE_PILE, face_up=True)


def _row(
    one: Heap, other: Heap, heaps: Sequence[Heap], size_wh: tuple[int, int]
) -> tuple[float, list[Heap]]:
    """The merit of these two as the centre piles; and them, followed by any side piles."""
    shorter, longer = sorted((one.length_px, other.length_px))
    length, gap_px = (shorter + longer) / 2, math.dist(one.centre, other.centre)
    if longer > _LIKE_SIZE * shorter or not _NEIGHBOURS[0] < gap_px / length < _NEIGHBOURS[1]:
        return -math.inf, []
    middle, along = (one.centre + other.centre) / 2, (other.centre - one.centre) / gap_px
    sides: dict[bool, Heap] = {}
    for heap in heaps:
        x, y = np.array([along, (-along[1], along[0])]) @ (heap.centre - middle) / length
        beyond = abs(x) - gap_px / length / 2
        if heap not in (one, other) and abs(y) < _IN_LINE and heap.length_px > shorter / _LIKE_SIZE:
            if beyond < 0:
                return -math.inf, []
            if not heap.face_up and _NEIGHBOURS[0] < beyond < _NEIGHBOURS[1]:
                sides[bool(x > 0)] = heap
    off_centre = math.dist(middle, np.divide(size_wh, 2)) / (min(size_wh) / 2)
    merit = _SIDE_PILE * len(sides) + _OFF_CENTRE * off_centre**2
    for heap in (one, other):
        long_side = max(np.diff(heap.outline[:3], axis=0), key=np.linalg.norm)
        square_on = 1 - 2 * (long_side @ along / np.linalg.norm(long_side)) ** 2
        merit += _SQUARE_ON * square_on + (_IN_A_HAND if heap.held else _FACE_UP * heap.face_up)
    return float(merit), [one, other, *sides.values()]


def _long_side_first(heap: Heap, along: np.ndarray) -> np.ndarray:
    """The outline as a read card's is: from corner 0 to 3 is the card's long side.

    A steep camera makes a card look square, so piles are taken to lie across their row.
    """
    if heap.face_up:
        return heap.outline
    sides = heap.outline[[1, 3]] - heap.outline[0]
    lengths = np.linalg.norm(sides, axis=1)
    across = int(np.argmin(np.abs(sides @ along) / lengths))
    if lengths[across] < _LENGTHWISE * lengths[1 - across]:
        across = 1 - across
    return heap.outline if across else np.roll(heap.outline, 1, axis=0)
