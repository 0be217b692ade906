"""Observations as compact bytes, so that a tracker can be run again with no video.

A chunk stands alone. It is `_MAGIC`, a version byte and one bzip2 stream, which holds a line of
JSON with an item for each observation, and then the cells of each new cover. See docs/formats.md.
"""

import bz2
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, TypeAdapter

from spitref.errors import SpitrefError
from spitref.referee.seats import Pile, Seat
from spitref.vision.observations import (
    Detection,
    Look,
    Observation,
    OcclusionMap,
    Point,
    Rereading,
    Surface,
    TableFound,
    TableLost,
)

VERSION = 1
MAX_ITEMS_BYTES, MAX_CELLS_BYTES = 8 * 2**20, 64 * 2**20
"""What one chunk may unpack to: several minutes of play."""

_MAGIC = b"SPOB"
_STEPS_PER_CARD = _STEPS_PER_RADIAN = 1000
_STEPS_PER_LOG_ODDS = 50
_LEAST_P = 1e-6
_RANKS = 13

_Steps = Annotated[int, Field(ge=-(10**6), le=10**6)]
_Number = Annotated[float, Field(ge=-1e10, le=1e10)]
_Side = Annotated[int, Field(ge=1, le=1024)]
_Point = tuple[_Steps, _Steps]
_Reading = tuple[
    _Point, _Steps, _Point, Annotated[tuple[_Steps, ...], Field(min_length=19, max_length=19)]
]
"""Place, heading, the way to the card's centre, and the log odds of every probability."""
_Grid = tuple[_Side, _Side, Annotated[float, Field(ge=1, le=1024)]]
_LookItem = tuple[
    Literal["look"], _Number, list[_Steps | _Reading], _Grid | None, dict[Seat, list[_Point]]
]
_Item = (
    _LookItem
    | tuple[Literal["found"], _Number, _Number, dict[Pile, tuple[_Number, _Number]]]
    | tuple[Literal["rereading"], _Number, list[tuple[_Number, _Reading]]]
    | tuple[Literal["lost"], _Number]
)
_ITEMS = TypeAdapter(list[Annotated[_Item, Field(union_mode="left_to_right")]])


class ObservationsError(SpitrefError):
    """Stored observations are damaged, too large or of a later version."""


def pack(observations: Iterable[Observation]) -> bytes:
    """One chunk. Times and covers are exact; places and probabilities are rounded."""
    items: list[_Item] = []
    cells = io.BytesIO()
    last: Look | None = None
    for each in observations:
        match each:
            case Look():
                items.append(_look_item(each, last, cells))
                last = each
            case TableFound():
                items.append(("found", each.t, each.row_y, dict(each.spots)))
            case Rereading():
                items.append(("rereading", each.t, [(t, _reading(s)) for t, s in each.readings]))
            case TableLost():
                items.append(("lost", each.t))
    line = _ITEMS.dump_json(_ITEMS.validate_python(items))
    if len(line) >= MAX_ITEMS_BYTES or cells.tell() > MAX_CELLS_BYTES:
        raise ObservationsError("There are too many observations for one chunk.")
    return _MAGIC + bytes([VERSION]) + bz2.compress(line + b"\n" + cells.getvalue())


def unpack(chunk: bytes) -> list[Observation]:
    return _unpack(chunk, None)


def unpack_all(chunks: Iterable[bytes]) -> Iterator[Observation]:
    """A game's chunks in turn. What has not changed stays the same object from one to the next."""
    last: Look | None = None
    for chunk in chunks:
        for each in _unpack(chunk, last):
            last = each if isinstance(each, Look) else last
            yield each


def _unpack(chunk: bytes, before: Look | None) -> list[Observation]:
    version = chunk[len(_MAGIC) : len(_MAGIC) + 1]
    if not chunk.startswith(_MAGIC) or not version:
        raise ObservationsError("The stored observations are damaged.")
    if version[0] != VERSION:
        raise ObservationsError(
            f"The stored observations are of version {version[0]}; this spitref reads {VERSION}."
        )
    try:
        with bz2.open(io.BytesIO(chunk[len(_MAGIC) + 1 :])) as stream:
            items = _ITEMS.validate_json(stream.readline(MAX_ITEMS_BYTES))
            cells = io.BytesIO(stream.read(MAX_CELLS_BYTES))
            observations = list(_observations(items, cells, before))
            if stream.read(1) or cells.read(1):
                raise ValueError("cells are left over")
    except (OSError, EOFError, ValueError) as error:
        raise ObservationsError("The stored observations are damaged.") from error
    return observations


def _observations(
    items: Sequence[_Item], cells: io.BytesIO, before: Look | None
) -> Iterator[Observation]:
    last: Look | None = None
    for item in items:
        match item:
            case ("look", _, _, _, _):
                look = _look(item, last, cells)
                last = _joined(look, before) if before and not last else look
                yield last
            case ("found", t, row_y, spots):
                yield TableFound(t, row_y, spots)
            case ("rereading", t, readings):
                yield Rereading(t, [(frame_t, _detection(each)) for frame_t, each in readings])
            case ("lost", t):
                yield TableLost(t)


def _look_item(look: Look, last: Look | None, cells: io.BytesIO) -> _LookItem:
    """A detection that the last look had is a number: how many of that look's to skip."""
    places = {each: place for place, each in enumerate(last.detections if last else ())}
    detections: list[int | _Reading] = []
    expected = 0
    for each in look.detections:
        if each in places:
            detections.append(places[each] - expected)
            expected = places[each] + 1
        else:
            detections.append(_reading(each))
    grid = None
    if last is None or look.occlusion is not last.occlusion:
        rows, columns = look.occlusion.cells.shape
        grid = rows, columns, look.occlusion.cells_per_card
        # Column by column, since arms lie that way and make long runs.
        cells.write(_difference(look.occlusion.cells, last).tobytes("F"))
    palms = {seat: [_steps(xy) for xy in points] for seat, points in look.palms.items()}
    return "look", look.t, detections, grid, palms


def _look(item: _LookItem, last: Look | None, cells: io.BytesIO) -> Look:
    _, t, listed, grid, palms = item
    earlier, detections, place = last.detections if last else (), [], -1
    for each in listed:
        if not isinstance(each, int):
            detections.append(_detection(each))
        elif 0 <= (place := place + 1 + each) < len(earlier):
            detections.append(earlier[place])
        else:
            raise ValueError("no such detection")
    if grid:
        rows, columns, cells_per_card = grid
        changes = np.frombuffer(cells.read(rows * columns), np.uint8).reshape(columns, rows).T
        occlusion = OcclusionMap(_difference(changes, last), cells_per_card)
        if occlusion.cells.max() >= len(Surface):
            raise ValueError("no such surface")
    elif last:
        occlusion = last.occlusion
    else:
        raise ValueError("no cover")
    points = {seat: [_point(xy) for xy in steps] for seat, steps in palms.items()}
    return Look(t=t, detections=detections, occlusion=occlusion, palms=points)


def _joined(look: Look, before: Look) -> Look:
    """A chunk's first look, made of the objects of the one before wherever they are equal."""
    known = {_reading(each): each for each in before.detections}
    same = look.occlusion.cells_per_card == before.occlusion.cells_per_card and np.array_equal(
        look.occlusion.cells, before.occlusion.cells
    )
    return Look(
        t=look.t,
        detections=[known.pop(_reading(each), each) for each in look.detections],
        occlusion=before.occlusion if same else look.occlusion,
        palms=look.palms,
    )


def _difference(cells: np.ndarray, last: Look | None) -> np.ndarray:
    """Exclusive or with the last cover, which the same call undoes."""
    alike = last is not None and last.occlusion.cells.shape == cells.shape
    return np.ascontiguousarray(cells ^ last.occlusion.cells if last and alike else cells, np.uint8)


def _reading(detection: Detection) -> _Reading:
    (x, y), (centre_x, centre_y) = _steps(detection.xy), _steps(detection.centre)
    p = np.array(
        [*detection.rank_p, *detection.suit_p, detection.presence, detection.on_top], float
    )
    p = p.clip(_LEAST_P, 1 - _LEAST_P)
    odds = np.rint(np.log(p / (1 - p)) * _STEPS_PER_LOG_ODDS).astype(int)
    heading = round(detection.heading * _STEPS_PER_RADIAN)
    return (x, y), heading, (centre_x - x, centre_y - y), tuple(odds.tolist())


def _detection(reading: _Reading) -> Detection:
    (x, y), heading, (dx, dy), odds = reading
    p = (1 + np.tanh(np.array(odds) / _STEPS_PER_LOG_ODDS / 2)) / 2
    p = p.clip(_LEAST_P, 1 - _LEAST_P)
    return Detection(
        xy=_point((x, y)),
        heading=heading / _STEPS_PER_RADIAN,
        centre=_point((x + dx, y + dy)),
        rank_p=p[:_RANKS],
        suit_p=p[_RANKS:-2],
        presence=float(p[-2]),
        on_top=float(p[-1]),
    )


def _steps(xy: Point) -> _Point:
    return round(xy[0] * _STEPS_PER_CARD), round(xy[1] * _STEPS_PER_CARD)


def _point(steps: _Point) -> Point:
    return steps[0] / _STEPS_PER_CARD, steps[1] / _STEPS_PER_CARD
