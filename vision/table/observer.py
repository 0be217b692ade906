"""Looks at a known table, and reads again only what has changed and is not under an arm."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from spitref.media.frames.frame import Frame
from spitref.vision.cards.indices import Index
from spitref.vision.cards.reader import CardReader
from spitref.vision.hands import PX_PER_CARD, STRIDE, HandFinder
from spitref.vision.observations import IN_THE_WAY, Detection, Look, OcclusionMap, Point, Surface
from spitref.vision.table.geometry import Area, Table
from spitref.vision.table.steadying import Steadier

READING_PX_PER_CARD = 120
_CHANGE = 14
"""Grey levels in the overview, where averaging has already taken out the sensor's noise."""
_FEWEST_CHANGED = 4
_MAY_BE_A_BUMP = 0.06
"""The share of the table that changes at once. Slower drift is caught once a second."""
_CELLS_PER_CARD = PX_PER_CARD / STRIDE
_MARGIN, _MARGIN_BESIDE = 0.25, 0.6
"""Card lengths round a change, so that an index at its edge is seen whole."""
_SAME_INDEX, _SAME_INDEX_BESIDE = 0.03, 0.08
"""How well the locator places a rank. The second of each pair is for a suit beside the rank."""
_SURE = 0.9
_CENTRE_HALF_WIDTH = 2.3
_ROW_DEPTH = 0.8
_ROW_EDGE = 0.55
_CENTRE_HALF_DEPTH, _PILE_HALF_DEPTH = 1.2, 0.7
"""The most, and in a narrow look the least, that is read on either side of the middle line."""
_CONFIRM_S = 0.12
"""What has changed is read once more this long after, when the blur and the shadow have gone."""
_PALM_SCORE = 0.25
_PX_STEP = 16
"""A zone is whole cells of the locator, which then need not pad it."""


class TableObserver:
    def __init__(
        self, table: Table, reader: CardReader, hands: HandFinder, only: Area | None = None
    ) -> None:
        """With `only`, no card outside that area is ever read."""
        self.table, self._only = table, only
        self.brightness = 0.0
        """Of the lightest part of the table, from 0 to 255."""
        self._reader, self._hands, self._steadier = reader, hands, Steadier()
        self._small_scale = 1.15 * PX_PER_CARD / table.card_length_px
        self._look: Look | None = None
        self._last = np.empty(0, np.uint8)
        self._stale: np.ndarray = np.empty(0, bool)
        """Cells that have changed since they were last read."""
        self._confirm_t = np.empty(0)
        self._suit_beside = False

    def look(self, frame: Frame, *, layouts: bool, narrow: bool = False) -> Look:
        """The centre is always read; changes in the layouts wait for a look with `layouts`.

        The centre takes in the layouts' inner edges, which arms keep crossing, unless `narrow`.
        """
        width, height = frame.size_wh
        small = frame.thumbnail(round(width * self._small_scale))
        overview = self._overview(small, frame)
        changed = self._changed(overview)
        if self._look and changed.sum() < _FEWEST_CHANGED:
            look = replace(self._look, t=frame.t)
        else:
            grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
            suspect = changed.mean() > _MAY_BE_A_BUMP or self._steadier.due(frame.t)
            if suspect and (motion := self._steadier.motion(grey)) is not None:
                scale = np.diag([width / grey.shape[1], height / grey.shape[0], 1])
                self.table = self.table.moved(scale @ motion @ np.linalg.inv(scale))
                overview = self._overview(small, frame)
                changed = self._changed(overview)
            look = self._survey(overview, frame)
            if self._steadier.due(frame.t):
                self._steadier.renew(grey, frame.t, self._off_hands(look.occlusion, grey, frame))
            self._last, self._stale = overview, self._stale | changed
        zone = self._zone(layouts, narrow)
        detections = self._detections(frame, look, zone)
        if self._only:
            detections = [each for each in detections if self._at(zone, each.xy)]
        self._look = replace(look, detections=detections)
        return self._look

    def _overview(self, small: np.ndarray, frame: Frame) -> np.ndarray:
        return self.table.warped(small, (0, 0, *frame.size_wh), self.table.area, PX_PER_CARD)

    def _changed(self, overview: np.ndarray) -> np.ndarray:
        rows, columns = overview.shape[0] // STRIDE, overview.shape[1] // STRIDE
        if self._look is None:
            self._stale = np.ones((rows, columns), bool)
            self._confirm_t = np.full((rows, columns), np.inf)
            return self._stale
        difference = cv2.cvtColor(cv2.absdiff(overview, self._last), cv2.COLOR_BGR2GRAY)
        widest = cv2.dilate(difference, np.ones((STRIDE, STRIDE), np.uint8), anchor=(0, 0))
        return np.asarray(widest[::STRIDE, ::STRIDE] > _CHANGE)

    def _survey(self, overview: np.ndarray, frame: Frame) -> Look:
        view = self._hands.find(overview)
        cells = view.classes.argmax(axis=0).astype(np.uint8)
        cells[_out_of_view(self.table, frame.size_wh)] = Surface.OUT_OF_VIEW.value
        greens = np.sort(overview[::4, ::4, 1], axis=None)
        self.brightness = float(greens[int(0.98 * len(greens))])
        left, top, _, _ = self.table.area
        palms = {
            seat: [
                (left + x / PX_PER_CARD, top + y / PX_PER_CARD)
                for x, y, score in peaks
                if score >= _PALM_SCORE
            ]
            for seat, peaks in view.palms.items()
        }
        detections = self._look.detections if self._look else []
        return Look(
            t=frame.t,
            detections=detections,
            occlusion=OcclusionMap(cells, _CELLS_PER_CARD),
            palms=palms,
        )

    def _off_hands(self, occlusion: OcclusionMap, grey: np.ndarray, frame: Frame) -> np.ndarray:
        arms = np.isin(occlusion.cells, IN_THE_WAY)
        clear = cv2.erode((~arms).astype(np.uint8), np.ones((7, 7), np.uint8))
        left, top, _, _ = self.table.area
        from_cells = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]]) @ np.diag(
            [1 / _CELLS_PER_CARD, 1 / _CELLS_PER_CARD, 1]
        )
        scale = grey.shape[1] / frame.size_wh[0]
        to_grey = np.diag([scale, scale, 1]) @ self.table.to_frame @ from_cells
        size_wh = grey.shape[1], grey.shape[0]
        return cv2.warpPerspective(clear, to_grey, size_wh, flags=cv2.INTER_NEAREST)

    def _detections(self, frame: Frame, look: Look, zone: np.ndarray) -> list[Detection]:
        confirming = zone & (self._confirm_t <= frame.t)
        fresh = zone & self._stale
        # An index is too small to show as a change when it leaves a white card or a pale cloth.
        for detection in [each for each in look.detections if self._at(fresh, each.centre)]:
            fresh[self._cell(detection.xy)] = True
        if not (fresh.any() or confirming.any()):
            return list(look.detections)
        cells = look.occlusion.cells
        faces = cv2.dilate(
            (cells == Surface.FACE.value).astype(np.uint8), np.ones((3, 3), np.uint8)
        )
        due = cv2.dilate((fresh | confirming).astype(np.uint8), np.ones((2, 2), np.uint8)) > 0
        self._stale = self._stale & ~zone
        self._confirm_t[confirming] = np.inf
        self._confirm_t[fresh] = frame.t + _CONFIRM_S
        kept = [detection for detection in look.detections if not self._at(due, detection.xy)]
        # A detection's own place is read whatever the mask says: it is wrong at times.
        wanted = due & (faces > 0)
        for detection in look.detections:
            again = detection.presence > 0.5 and self._at(due, detection.xy)
            if again and look.occlusion.hidden(detection.xy, 0.1) < 1:
                wanted[self._cell(detection.xy)] = True
        for area in self._areas(wanted):
            kept += self._read(frame, area, due, kept)
        return kept

    def _read(
        self, frame: Frame, area: Area, due: np.ndarray, kept: list[Detection]
    ) -> list[Detection]:
        image = self.table.rectified(frame, area, READING_PX_PER_CARD)
        spots, near = [], _SAME_INDEX_BESIDE if self._suit_beside else _SAME_INDEX
        for spot in self._reader.locate(image):
            xy = _on_table(spot.rank_xy, area, READING_PX_PER_CARD)
            at_edge = min(xy[0] - area[0], xy[1] - area[1], area[2] - xy[0], area[3] - xy[1]) < 0.1
            known = any(math.dist(xy, detection.xy) < near for detection in kept)
            if not at_edge and not known and (self._at(due, xy) or spot.score > 0.5):
                spots.append(spot)
        indices = self._reader.read(image, spots)
        if sure := [index for index in indices if index.confidence > _SURE]:
            self._suit_beside = any(index.suit_beside for index in sure)
        return [_detection(index, area, READING_PX_PER_CARD) for index in indices]

    def _zone(self, layouts: bool, narrow: bool) -> np.ndarray:
        row_y, zone = self.table.row_y, np.zeros_like(self._stale)
        left, _, right, _ = self.table.area
        centre = min(row_y - _ROW_EDGE, _CENTRE_HALF_DEPTH)
        if narrow:
            centre = min(centre, max(row_y - _ROW_DEPTH - 0.1, _PILE_HALF_DEPTH))
        reach = row_y + _ROW_DEPTH if layouts else centre
        half_width = right - 0.3 if layouts else _CENTRE_HALF_WIDTH
        area = self._only or (-half_width, -reach, half_width, reach)
        (top, left), (bottom, right) = self._cell(area[:2]), self._cell(area[2:])
        zone[top : bottom + 1, left : right + 1] = True
        return zone

    def _areas(self, wanted: np.ndarray) -> Iterator[Area]:
        """Rectangles that hold the wanted cells with a margin; near ones are joined."""
        grown = cv2.dilate(wanted.astype(np.uint8), np.ones((3, 5), np.uint8))
        left, top, _, _ = self.table.area
        step = _PX_STEP / READING_PX_PER_CARD
        margin = _MARGIN_BESIDE if self._suit_beside else _MARGIN
        for x, y, width, height, _ in cv2.connectedComponentsWithStats(grown)[2][1:]:
            size = np.array([width - 4, height - 2]) / _CELLS_PER_CARD + 2 * margin
            half = np.ceil(size / step) * step / 2
            middle_x = left + (x + width / 2) / _CELLS_PER_CARD
            middle_y = top + (y + height / 2) / _CELLS_PER_CARD
            yield middle_x - half[0], middle_y - half[1], middle_x + half[0], middle_y + half[1]

    def _cell(self, xy: Point) -> tuple[int, int]:
        rows, columns = self._stale.shape
        row = int(xy[1] * _CELLS_PER_CARD + rows / 2)
        column = int(xy[0] * _CELLS_PER_CARD + columns / 2)
        return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)

    def _at(self, cells: np.ndarray, xy: Point) -> bool:
        return bool(cells[self._cell(xy)])


@lru_cache(maxsize=2)
def _out_of_view(table: Table, size_wh: tuple[int, int]) -> np.ndarray:
    white = np.full((36, 64), 255, np.uint8)
    return table.warped(white, (0, 0, *size_wh), table.area, _CELLS_PER_CARD) < 128


def _on_table(xy_px: Point, area: Area, px_per_card: float) -> Point:
    return float(area[0] + xy_px[0] / px_per_card), float(area[1] + xy_px[1] / px_per_card)


def _detection(index: Index, area: Area, px_per_card: float) -> Detection:
    return Detection(
        xy=_on_table(index.rank_xy, area, px_per_card),
        heading=index.heading,
        centre=_on_table(index.centre_xy, area, px_per_card),
        rank_p=index.rank_p,
        suit_p=index.suit_p,
        presence=index.presence,
        on_top=index.on_top,
    )
