"""Finds the places in a picture that may hold an index."""

import math
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from spitref.vision.cards.indices import Index, Spot, as_point, keypoints_of
from spitref.vision.runtime import open_model

_CELL_PX = 8
# The network's working memory grows with the picture, and is never given back.
_TILE_PX = 1280
# How far from a cell the network looks.
_SIGHT_PX = 80
# Low, since the reader is the better judge and a spot that is never offered is lost for good.
_LEAST_SCORE = 0.1
# Two spots are one when both their points are this close, in spans. Fanned indices are about a
# span apart.
_SAME_SPOT_SPANS = 0.45
# No glyph can be read below this.
_LEAST_SPAN_PX = 4.0


class Locator:
    """Works on cards 90 to 210 px long, in a picture of any size."""

    def __init__(self, threads: int = 1, folder: Path | None = None) -> None:
        self._network = open_model("locator", threads, folder)

    def locate(self, image_bgr: np.ndarray) -> list[Spot]:
        """The best first."""
        height, width = image_bgr.shape[:2]
        if min(height, width) < _CELL_PX:
            return []
        padded = cv2.copyMakeBorder(
            image_bgr, 0, -height % _CELL_PX, 0, -width % _CELL_PX, cv2.BORDER_REPLICATE
        )
        tiles = [
            [self._cells(padded, rows, columns) for columns in _shares(padded.shape[1])]
            for rows in _shares(padded.shape[0])
        ]
        cells = np.block(tiles)
        rows, columns = np.nonzero(cells[0] > np.log(_LEAST_SCORE / (1 - _LEAST_SCORE)))
        scores = 1 / (1 + np.exp(-cells[0, rows, columns]))
        offsets = cells[1:, rows, columns].T.reshape(-1, 2, 2)
        keypoints = (2 * offsets + np.column_stack([columns, rows])[:, None]) * _CELL_PX
        spots = []
        for group in same_places(keypoints, scores):
            rank, suit = np.tensordot(scores[group] ** 2, keypoints[group], 1)
            rank, suit = np.array([rank, suit]) / (scores[group] ** 2).sum()
            if np.hypot(*(suit - rank)) >= _LEAST_SPAN_PX:
                spots.append(Spot(as_point(rank), as_point(suit), float(scores[group[0]])))
        return spots

    def _cells(self, image: np.ndarray, rows: slice, columns: slice) -> np.ndarray:
        """The network's answer for a part of the picture, the same as if it had seen all of it."""
        top, left = (max(side.start - _SIGHT_PX, 0) for side in (rows, columns))
        tile = image[top : rows.stop + _SIGHT_PX, left : columns.stop + _SIGHT_PX]
        cells: np.ndarray = self._network.run(None, {"image": tile[None]})[0][0]
        return cells[
            :,
            (rows.start - top) // _CELL_PX : (rows.stop - top) // _CELL_PX,
            (columns.start - left) // _CELL_PX : (columns.stop - left) // _CELL_PX,
        ]


def _shares(side_px: int) -> list[slice]:
    """A side cut into the fewest parts that are short enough, each of whole cells."""
    cells, parts = side_px // _CELL_PX, math.ceil(side_px / _TILE_PX)
    edges = (cells * part // parts * _CELL_PX for part in range(parts + 1))
    return [slice(start, stop) for start, stop in pairwise(edges)]


def each_once(indices: list[Index], merits: list[float]) -> list[Index]:
    """Of several readings in one place, the one of most merit."""
    return [indices[group[0]] for group in same_places(keypoints_of(indices), np.array(merits))]


def same_places(keypoints: np.ndarray, scores: np.ndarray) -> list[np.ndarray]:
    """Groups of rows of N×2×2 `keypoints` that mark one index. The best comes first throughout."""
    groups = []
    left = np.argsort(-scores, kind="stable")
    while len(left):
        best = keypoints[left[0]]
        reach = _SAME_SPOT_SPANS * np.hypot(*(best[1] - best[0]))
        near = np.linalg.norm(keypoints[left] - best, axis=2).max(axis=1) <= reach
        groups.append(left[near])
        left = left[~near]
    return groups
