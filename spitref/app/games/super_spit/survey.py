"""Keeps a map of the cards on the table, reading only what has changed and come to rest."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from spitref.media.frames.frame import Box, Frame
from spitref.tracking.super_spit.looks import Look, Seen
from spitref.vision import hands
from spitref.vision.cards.indices import Index
from spitref.vision.cards.locator import each_once
from spitref.vision.cards.mirrors import EitherWay
from spitref.vision.cards.photos import find_at_any_size
from spitref.vision.cards.whole_cards import WholeCard, whole_cards
from spitref.vision.observations import ARM, Surface

_CELLS_PER_CARD = 2
_CELL = hands.PX_PER_CARD // _CELLS_PER_CARD
"""A cell's side in the small picture."""
_CHANGE_LEVELS = 22
"""Well above a webcam's grain, once it is averaged into the small picture."""
_CHANGED_SHARE = 0.025
_HEAD_CARDS = 1.5
"""Chips and mugs are narrower than this. They stay all evening, so nothing may wait for them."""
_ARM_SHARE = 0.3
_READING_PX = (125, 165)
"""A card's length on the first reading and the second, which then err differently."""
_LEAST_CONFIDENCE, _SURE_CONFIDENCE = 0.6, 0.9
_SAME_CARD, _DOUBTFUL_PLACE, _SAME_PLACE = 0.9, 0.38, 0.15
"""Two readings are of one card if their centres are this many card lengths apart, or less: when
they agree, when the lesser is doubtful, and in any case."""


class Survey:
    """For frames of one size in which a card is about `card_px` long."""

    def __init__(
        self, reader: EitherWay, finder: hands.HandFinder, size_wh: tuple[int, int], card_px: float
    ) -> None:
        self.size_wh, self.card_px = size_wh, card_px
        self.cards: list[WholeCard] = []
        self._reader, self._finder = reader, finder
        columns, rows = (max(1, round(side * _CELLS_PER_CARD / card_px)) for side in size_wh)
        self._cell_wh = np.divide(size_wh, (columns, rows))
        self._small_wh = columns * _CELL, rows * _CELL
        self._before: np.ndarray | None = None
        self._as_read = np.zeros((rows * _CELL, columns * _CELL, 3), np.uint8)
        self._unread = np.ones((rows, columns), bool)
        self._read_once = np.zeros((rows, columns), bool)
        self._classes = np.zeros(np.multiply((rows, columns), _CELL // hands.STRIDE), np.uint8)
        self._backs = np.empty((0, 2))
        self._arms = np.zeros((rows, columns), bool)
        self._indices: list[Index] = []

    def look(self, frame: Frame, any_size: bool) -> Look:
        """With `any_size`, cards are found however wrong `card_px` is, at three times the cost."""
        small = frame.thumbnail(self._small_wh[0])
        small = cv2.resize(small, self._small_wh, interpolation=cv2.INTER_LINEAR)
        moving = _changed(small, small if self._before is None else self._before)
        self._before = small
        # A card's index may lie in a cell that its arrival hardly changed.
        stale = self._unread | _grown(_changed(small, self._as_read))
        at_rest = ~_grown(moving)
        first, second = stale & at_rest, self._read_once & ~stale & at_rest
        if first.any() or second.any():
            self._read_afresh(frame, small, first, any_size)
            self._read_again(frame, second)
            self.cards = self._distinct(whole_cards(self._indices))
        self._unread = self._unread & ~first
        return Look(
            t=frame.t,
            size_wh=(self.size_wh[0] / self.card_px, self.size_wh[1] / self.card_px),
            cards=[self._seen(card) for card in self.cards],
            backs=self._backs,
            point_area=(hands.STRIDE / hands.PX_PER_CARD) ** 2,
            hidden=self._points(moving | (stale & ~first) | self._arms),
        )

    def rescaled(self, card_px: float) -> "Survey":
        """A survey that knows these cards until it has read the table again."""
        survey = Survey(self._reader, self._finder, self.size_wh, card_px)
        survey.cards, survey._indices = self.cards, self._indices
        return survey

    def _distinct(self, cards: list[WholeCard]) -> list[WholeCard]:
        """Without the far corners that were not joined to their cards, or were misread."""

        def is_corner_of(card: WholeCard, surer: WholeCard) -> bool:
            gap = math.dist(card.centre_xy, surer.centre_xy) / self.card_px
            if card.card == surer.card:
                return gap < _SAME_CARD
            return gap < (_SAME_PLACE if card.confidence >= _SURE_CONFIDENCE else _DOUBTFUL_PLACE)

        kept: list[WholeCard] = []
        for card in cards:
            if self._is_card(card) and not any(is_corner_of(card, k) for k in kept):
                kept.append(card)
        return kept

    def _is_card(self, card: WholeCard) -> bool:
        """A doubtful reading must at least put its card where a face is seen."""
        if card.confidence >= _SURE_CONFIDENCE:
            return True
        rows, columns = len(self._classes), len(self._classes[0])
        x, y = np.clip(np.divide(card.centre_xy, self.size_wh), 0, 0.999) * (columns, rows)
        return card.confidence > _LEAST_CONFIDENCE and self._classes[int(y), int(x)] == Surface.FACE

    def _seen(self, card: WholeCard) -> Seen:
        x, y = card.centre_xy
        sure = card.confidence >= _SURE_CONFIDENCE
        return Seen(card.card, (x / self.card_px, y / self.card_px), sure)

    def _points(self, mask: np.ndarray) -> np.ndarray:
        """The centres of a mask's set elements, in card lengths."""
        size = np.divide(self.size_wh, mask.shape[::-1]) / self.card_px
        points: np.ndarray = (np.argwhere(mask)[:, ::-1] + 0.5) * size
        return points

    def _read_afresh(
        self, frame: Frame, small: np.ndarray, cells: np.ndarray, any_size: bool
    ) -> None:
        if not cells.any():
            return
        reading_px = None if any_size else _READING_PX[0]
        found = [index for box in _boxes(cells) for index in self._find(frame, box, reading_px)]
        # The whole picture, which is cheap: in a small part of it backs are taken for table.
        classes = self._finder.find(small).classes.argmax(axis=0).astype(np.uint8)
        kept = [index for index in self._indices if not cells[self._cell_of(index)]]
        self._indices = _each_once(kept + [i for i in found if cells[self._cell_of(i)]])
        np.copyto(self._as_read, small, where=_spread(cells, _CELL)[..., None])
        np.copyto(self._classes, classes, where=_spread(cells, _CELL // hands.STRIDE))
        self._backs = self._points(self._classes == Surface.BACK)
        self._arms = _shares(_people(self._classes), cells.shape) > _ARM_SHARE
        worth = _shares(self._classes == Surface.FACE, cells.shape) > 0
        for index in self._indices:
            worth[self._cell_of(index)] = True
        self._read_once = np.where(cells, worth, self._read_once)

    def _read_again(self, frame: Frame, cells: np.ndarray) -> None:
        found = [i for box in _boxes(cells) for i in self._find(frame, box, _READING_PX[1])]
        self._indices = _each_once(self._indices + [i for i in found if cells[self._cell_of(i)]])
        self._read_once &= ~cells

    def _find(self, frame: Frame, cells: Box, reading_px: int | None) -> list[Index]:
        left, top, right, bottom = (np.tile(self._cell_wh, 2) * cells).round().astype(int).tolist()
        picture, scale = frame.region((left, top, right, bottom)), 1.0
        if reading_px is None:
            found = find_at_any_size(picture, self._reader)
        else:
            scale = reading_px / self.card_px
            how = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
            picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=how)
            found = self._reader.find(picture)
        return [index.mapped(1 / scale, (left, top)) for index in found]

    def _cell_of(self, index: Index) -> tuple[int, int]:
        rows, columns = self._unread.shape
        x, y = index.rank_xy / self._cell_wh
        return min(max(math.floor(y), 0), rows - 1), min(max(math.floor(x), 0), columns - 1)


def _each_once(indices: list[Index]) -> list[Index]:
    return each_once(indices, [index.confidence for index in indices])


def _people(classes: np.ndarray) -> np.ndarray:
    """Where there are arms and heads."""
    head = np.ones((round(_HEAD_CARDS * hands.PX_PER_CARD / hands.STRIDE),) * 2, np.uint8)
    heads = cv2.morphologyEx((classes == Surface.OTHER).astype(np.uint8), cv2.MORPH_OPEN, head)
    return np.isin(classes, list(ARM.values())) | (heads > 0)


def _changed(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    blue, green, red = cv2.split(cv2.absdiff(one, other))
    differs = np.maximum(np.maximum(blue, green), red) > _CHANGE_LEVELS
    return _shares(differs, (one.shape[0] // _CELL, one.shape[1] // _CELL)) > _CHANGED_SHARE


def _shares(mask: np.ndarray, cells: tuple[int, ...]) -> np.ndarray:
    """How much of each cell a mask covers."""
    return cv2.resize(mask.astype(np.float32), cells[::-1], interpolation=cv2.INTER_AREA)


def _grown(cells: np.ndarray) -> np.ndarray:
    return cv2.dilate(cells.astype(np.uint8), np.ones((3, 3), np.uint8)).astype(bool)


def _spread(cells: np.ndarray, side: int) -> np.ndarray:
    return cells.repeat(side, axis=0).repeat(side, axis=1)


def _boxes(cells: np.ndarray) -> Iterator[Box]:
    """Boxes, counted in cells, that hold these cells with a margin of one."""
    _, _, patches, _ = cv2.connectedComponentsWithStats(_grown(cells).astype(np.uint8))
    for left, top, width, height, _ in patches[1:].tolist():
        yield left, top, left + width, top + height
