"""Finds the piles of cards in a whole frame, face up or face down."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from spitref.media.frames.frame import Frame
from spitref.vision.hands import STRIDE, HandFinder
from spitref.vision.observations import CARD_WIDTH, Surface

_SHORT_SIDES_PX = (160, 240, 112)
"""One of these puts the cards in the hand mask's range, and the first mostly does."""
_SMALLEST_CELLS = 24
_NECK = 0.6
"""Piles that touch are parted where they narrow to this share of a card's width."""
_AREAS = (0.5, 2.6)
"""The least and the most that a pile covers, in cards."""
_LEAST_FILL = 0.65
"""Of its smallest rectangle. Lettering, buttons and clutter are more ragged."""
_HELD = 0.12
"""The share of its rim that an arm covers if it is in a hand."""


@dataclass(frozen=True, eq=False)
class Heap:
    """A pile of any height, or a fan, in the frame's pixels."""

    centre: np.ndarray
    outline: np.ndarray
    """4×2, of the pile if it is face down and of a card read on it if not."""
    face_up: bool
    held: bool = False

    @property
    def length_px(self) -> float:
        return math.sqrt(cv2.contourArea(self.outline.astype(np.float32)) / CARD_WIDTH)


class PileSearch:
    def __init__(self, hands: HandFinder) -> None:
        self._hands, self._sides = hands, itertools.cycle(_SHORT_SIDES_PX)
        self._side = next(self._sides)

    def search(self, frame: Frame, read: Sequence[np.ndarray]) -> list[Heap]:
        """`read` has the outlines of the face-up cards that were read, the surest first."""
        scale = self._side / min(frame.size_wh)
        view = self._hands.find(frame.thumbnail(round(frame.size_wh[0] * scale)))
        heaps = list(_masked_heaps(view.classes, STRIDE / scale))
        if len(heaps) < 2:
            self._side = next(self._sides)
        for outline in read:
            centre = outline.mean(axis=0)
            card = Heap(centre, outline, face_up=True)
            under = min(heaps, key=lambda heap: math.dist(heap.centre, centre), default=None)
            if under is None or math.dist(under.centre, centre) > 0.6 * card.length_px:
                heaps.append(card)
            elif not under.face_up:
                heaps[heaps.index(under)] = Heap(under.centre, outline, True, under.held)
        return heaps


def _masked_heaps(classes: np.ndarray, px_per_cell: float) -> list[Heap]:
    cards = (classes[Surface.FACE] + classes[Surface.BACK] > 0.5).astype(np.uint8)
    arms = classes[Surface.TOP_ARM] + classes[Surface.BOTTOM_ARM] > 0.5
    depth = cv2.distanceTransform(cards, cv2.DIST_L2, 5)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(cards)
    large = [n for n in range(1, count) if stats[n, cv2.CC_STAT_AREA] >= _SMALLEST_CELLS]
    if not large:
        return []
    half_widths = [float(depth[labels == n].max()) for n in large]
    areas = stats[large, cv2.CC_STAT_AREA]
    half_width = float(np.quantile(half_widths, 0.4, weights=areas, method="inverted_cdf"))
    card_area = (2 * half_width - 1) ** 2 / CARD_WIDTH
    count, cores = cv2.connectedComponents((depth > _NECK * half_width).astype(np.uint8))
    grow = np.ones((2 * round(_NECK * half_width) + 1,) * 2, np.uint8)
    heaps = []
    for n in range(1, count):
        blob = cv2.dilate((cores == n).astype(np.uint8), grow) & cards
        points, area = np.argwhere(blob)[:, ::-1].astype(np.float32), int(blob.sum())
        middle, (width, height), angle = cv2.minAreaRect(points)
        fill = area / ((width + 1) * (height + 1))
        if _AREAS[0] < area / card_area < _AREAS[1] and fill > _LEAST_FILL:
            size = np.array([width + 1, height + 1]) * math.sqrt(fill)
            outline = (cv2.boxPoints((middle, tuple(size.tolist()), angle)) + 0.5) * px_per_cell
            rim = cv2.dilate(blob, np.ones((5, 5), np.uint8)) > blob
            held = bool(arms[rim].mean() > _HELD)
            heaps.append(Heap((points.mean(axis=0) + 0.5) * px_per_cell, outline, False, held))
    return heaps
