"""Searches whole frames for a dealt table."""

import itertools
import math

import cv2
import numpy as np

from spitref.media.frames.frame import Frame
from spitref.referee.cards import Card
from spitref.vision.cards.indices import Index
from spitref.vision.cards.mirrors import PLAINLY_MIRRORED, mirror_evidence
from spitref.vision.cards.reader import CardReader
from spitref.vision.cards.whole_cards import WholeCard, whole_cards
from spitref.vision.table.rows import Rows, find_rows

_SHORT_SIDES_PX = (720, 1040)
"""A table is at least 4.3 cards deep, so one of these puts its cards in the reader's range."""
_AMPLE_PX = 105
"""Cards this long in the smaller picture need no larger one, which costs twice as much."""
_PRESENT = 0.6
_ENOUGH_TO_JUDGE = 4
"""Indices needed to tell that the scale is right."""
_ONE_PILE = 0.4
"""Card lengths between the centres of cards that lie on one another."""


class TableSearch:
    def __init__(self, reader: CardReader) -> None:
        self._reader = reader
        self._sides = itertools.cycle((_SHORT_SIDES_PX[0], *_SHORT_SIDES_PX))
        self._side = next(self._sides)
        self.mirrored = False
        self.cards: list[tuple[Card, np.ndarray]] = []
        """What the last search read: each card, and its outline in the frame."""

    def search(self, frame: Frame) -> Rows | None:
        width, height = frame.size_wh
        scale = self._side / min(width, height)
        image = frame.thumbnail(round(width * scale))
        cards = _one_for_each_pile(self._read(image))
        outlines = np.array([card.corners / scale for card in cards]).reshape(-1, 4, 2)
        rows = find_rows(outlines, width, mirrored=self.mirrored)
        if self.mirrored:
            outlines[..., 0] = width - 1 - outlines[..., 0]
        self.cards = [(each.card, outline) for each, outline in zip(cards, outlines, strict=True)]
        if len(cards) < _ENOUGH_TO_JUDGE:
            self._side = next(self._sides)
        elif _length_px(cards) * _SHORT_SIDES_PX[0] / self._side >= _AMPLE_PX:
            self._side = _SHORT_SIDES_PX[0]
        return rows

    def _read(self, image: np.ndarray) -> list[Index]:
        image = cv2.flip(image, 1) if self.mirrored else image
        spots = self._reader.locate(image)
        indices = self._reader.read(image, spots)
        if mirror_evidence(image, spots, indices, self._reader) > PLAINLY_MIRRORED:
            self.mirrored = not self.mirrored
            return self._reader.find(cv2.flip(image, 1))
        return indices


def _length_px(cards: list[WholeCard]) -> float:
    """The median, since an ace's big pip may pass for a card of half the size."""
    return float(np.median([card.length_px for card in cards]))


def _one_for_each_pile(indices: list[Index]) -> list[WholeCard]:
    kept: list[WholeCard] = []
    for card in whole_cards(indices):
        apart = (math.dist(card.centre_xy, other.centre_xy) for other in kept)
        if card.presence >= _PRESENT and min(apart, default=math.inf) > _ONE_PILE * card.length_px:
            kept.append(card)
    return kept
