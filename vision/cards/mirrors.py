"""Tells a mirrored picture: its glyphs read better the other way round."""

import cv2
import numpy as np

from spitref.vision.cards.indices import Index, Spot, as_point, keypoints_of
from spitref.vision.cards.reader import IndexReader, distinct

PLAINLY_MIRRORED = 1.5
"""In indices that read only in a mirror: one card's two corners are enough."""

_SETTLED = -8.0
_PLAIN = 0.8
# The locator finds a mirrored index as readily as any, so faint spots need not be tried.
_LEAST_SCORE = 0.3


class Flipped:
    """Reads a mirrored picture. Places stay in its own pixels, so outlines run anticlockwise."""

    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader

    def locate(self, image_bgr: np.ndarray) -> list[Spot]:
        spots = self._reader.locate(cv2.flip(image_bgr, 1))
        return _flipped(spots, image_bgr)

    def read(self, image_bgr: np.ndarray, spots: list[Spot]) -> list[Index]:
        if not spots:
            return []
        indices = self._reader.read(cv2.flip(image_bgr, 1), _flipped(spots, image_bgr))
        return [index.mapped((-1, 1), (image_bgr.shape[1] - 1, 0)) for index in indices]


class EitherWay:
    """Reads one camera's pictures, and learns from the first cards whether they are mirrored."""

    def __init__(self, reader: IndexReader) -> None:
        self._ways = reader, Flipped(reader)
        self._evidence = 0.0
        self.mirrored = False

    def locate(self, image_bgr: np.ndarray) -> list[Spot]:
        return self._ways[self.mirrored].locate(image_bgr)

    def read(self, image_bgr: np.ndarray, spots: list[Spot]) -> list[Index]:
        way = self._ways[self.mirrored]
        indices = way.read(image_bgr, spots)
        if self._evidence > _SETTLED:
            self._evidence += mirror_evidence(image_bgr, spots, indices, way)
        if self._evidence > PLAINLY_MIRRORED:
            self.mirrored, self._evidence = not self.mirrored, -self._evidence
            return self._ways[self.mirrored].read(image_bgr, spots)
        return indices

    def find(self, image_bgr: np.ndarray) -> list[Index]:
        return distinct(self.read(image_bgr, self.locate(image_bgr)))


def mirror_evidence(
    image_bgr: np.ndarray, spots: list[Spot], indices: list[Index], reader: IndexReader
) -> float:
    """About how many more of `spots` are legible in a mirror than as `indices` has read them.

    A glyph that reads both ways, such as an A or an 8, counts for neither side.
    """
    tried = [pair for pair in zip(spots, indices, strict=True) if pair[0].score >= _LEAST_SCORE]
    own = [_legibility(index) for _, index in tried]
    other = map(_legibility, Flipped(reader).read(image_bgr, [spot for spot, _ in tried]))
    return sum(b - a for a, b in zip(own, other, strict=True) if max(a, b) > _PLAIN)


def _flipped(spots: list[Spot], image: np.ndarray) -> list[Spot]:
    points = keypoints_of(spots) * (-1, 1) + (image.shape[1] - 1, 0)
    pairs = zip(points, spots, strict=True)
    return [Spot(as_point(rank), as_point(suit), spot.score) for (rank, suit), spot in pairs]


def _legibility(index: Index) -> float:
    return index.presence * float(index.rank_p.max())
