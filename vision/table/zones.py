"""The table's zones as outlines in the picture, and the table that dragged zones describe."""

from collections.abc import Mapping

import cv2
import numpy as np

from spitref.referee.seats import Pile, Seat
from spitref.vision.observations import Point
from spitref.vision.table.centre import ROW_Y, Centre
from spitref.vision.table.geometry import Area, Table, corners_of, mapped

Outline = tuple[tuple[float, float], ...]

_ROW_HALF_WIDTH = 2.6
_HALF_SIDE = 0.65


def outline_of(points_px: np.ndarray, size_wh: tuple[int, int]) -> Outline:
    return tuple((round(float(x), 4), round(float(y), 4)) for x, y in points_px / size_wh)


def _areas(row_y: float, spots: Mapping[Pile, Point]) -> dict[str, Area]:
    rows = {
        str(seat): (-_ROW_HALF_WIDTH, y - _HALF_SIDE, _ROW_HALF_WIDTH, y + _HALF_SIDE)
        for seat, y in ((Seat.TOP, -row_y), (Seat.BOTTOM, row_y))
    }
    return rows | _pile_areas(spots)


def _pile_areas(spots: Mapping[Pile, Point]) -> dict[str, Area]:
    return {
        str(pile): (x - _HALF_SIDE, y - _HALF_SIDE, x + _HALF_SIDE, y + _HALF_SIDE)
        for pile, (x, y) in spots.items()
    }


def zones_of(
    table: Table, spots: Mapping[Pile, Point], size_wh: tuple[int, int]
) -> dict[str, Outline]:
    return _outlines(table, _areas(table.row_y, spots), size_wh)


def pile_zones(
    table: Table, spots: Mapping[Pile, Point], size_wh: tuple[int, int]
) -> dict[str, Outline]:
    return _outlines(table, _pile_areas(spots), size_wh)


def _outlines(
    table: Table, areas: Mapping[str, Area], size_wh: tuple[int, int]
) -> dict[str, Outline]:
    return {
        name: outline_of(mapped(table.to_frame, corners_of(area)), size_wh)
        for name, area in areas.items()
    }


def centre_of(zones: Mapping[str, Outline], size_wh: tuple[int, int]) -> Centre | None:
    """The table whose centre piles lie in the two piles' zones; None unless they can."""
    if any(len(zones.get(pile, ())) != 4 for pile in Pile):
        return None
    left, right = (np.array(zones[pile], np.float64) * size_wh for pile in Pile)
    side_px = np.mean([np.linalg.norm(zone[1] - zone[0]) for zone in (left, right)])
    apart_px = np.linalg.norm(left.mean(axis=0) - right.mean(axis=0))
    if side_px < 8 or not 0.6 < (apart := float(2 * _HALF_SIDE * apart_px / side_px)) < 3:
        return None
    spots = {Pile.LEFT: (-apart / 2, 0.0), Pile.RIGHT: (apart / 2, 0.0)}
    target = np.concatenate([corners_of(area) for area in _pile_areas(spots).values()])
    homography, _ = cv2.findHomography(np.concatenate([left, right]), target)
    return None if homography is None else Centre(Table(homography, ROW_Y), spots, merit=0.0)


def table_of(zones: Mapping[str, Outline], size_wh: tuple[int, int]) -> Table | None:
    """The table whose rows lie in the two seats' zones; None unless they are two proper rows."""
    if any(len(zones.get(seat, ())) != 4 for seat in Seat):
        return None
    top, bottom = (np.array(zones[seat], np.float64) * size_wh for seat in Seat)
    depth_px = np.mean([np.linalg.norm(row[3] - row[0]) for row in (top, bottom)])
    apart_px = np.linalg.norm(top.mean(axis=0) - bottom.mean(axis=0))
    if depth_px < 8 or not 2 < (apart := 2 * _HALF_SIDE * apart_px / depth_px) < 7:
        return None
    row_y = float(apart) / 2
    target = np.concatenate([corners_of(area) for area in _areas(row_y, {}).values()])
    homography, _ = cv2.findHomography(np.concatenate([top, bottom]), target)
    return None if homography is None else Table(homography, row_y)
