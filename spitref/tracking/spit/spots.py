"""Finds the centre piles between two layouts, from the first cards that lie there."""

import math
from dataclasses import dataclass

from spitref.referee.seats import Pile
from spitref.tracking.cards import CardTracks
from spitref.vision.observations import Look, Point

_USUAL_GAP, _GAPS = 1.5, (1.1, 1.9)
"""Card lengths between the piles' middles."""
_ONE_PILE = 0.65
_FARTHEST = 2.0
"""From the middle of the rows."""
_LEGIBLE = 0.6
_LAIN_S = 0.2


@dataclass
class _Heap:
    xy: Point
    lain_s: float = 0.0
    whole: bool = False


class SpotFinder:
    def __init__(self) -> None:
        self._cards, self._heaps = CardTracks(), list[_Heap]()

    @property
    def found(self) -> bool:
        return any(heap.lain_s >= _LAIN_S for heap in self._heaps)

    def see(self, look: Look, step_s: float) -> None:
        """The look has only what was read between the rows."""
        for track in self._cards.see(look, look.detections):
            card, xy = track.detection, track.detection.centre
            if card.sureness < _LEGIBLE or track.still_since_t == look.t:
                continue
            heap = min(self._heaps, key=lambda each: math.dist(each.xy, xy), default=None)
            if heap is None or math.dist(heap.xy, xy) > _ONE_PILE:
                self._heaps.append(heap := _Heap(xy))
            seen_s = step_s * (1 if card.diagonal else 0.5)
            heap.lain_s += seen_s
            heap.whole |= card.diagonal is not None
            (x, y), pull = heap.xy, seen_s / heap.lain_s
            heap.xy = x + pull * (xy[0] - x), y + pull * (xy[1] - y)

    def spots(self, middle_x: float) -> dict[Pile, Point]:
        """Where no card has lain, a spot is put across the rows' middle from the other."""
        heaps = (h for h in self._heaps if h.lain_s >= _LAIN_S)
        near = (heap for heap in heaps if abs(heap.xy[0] - middle_x) < _FARTHEST)
        best = sorted(near, key=lambda heap: (heap.whole, heap.lain_s), reverse=True)
        first = best[0].xy if best else (middle_x - _USUAL_GAP / 2, 0.0)
        off = first[0] - middle_x
        gap = min(max(2 * abs(off), _GAPS[0]), _GAPS[1])
        # One on the same side as the first would rename it, so that needs a card seen whole.
        others = (h.xy for h in best if h.whole or (h.xy[0] - middle_x) * off < 0)
        beside = (xy for xy in others if abs(xy[0] - first[0]) > _ONE_PILE)
        second = next(beside, (first[0] - math.copysign(gap, off), first[1]))
        return dict(zip(Pile, sorted((first, second)), strict=True))
