"""A card lying in one place, whose corners vote together."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from spitref.tracking.spit.corners import (
    PARALLEL,
    SAME_CARD_OTHER_SUIT,
    UNDER_A_HAND_S,
    arrival,
    grouped,
    whole_spans,
)
from spitref.tracking.spit.stays import Stay, turn_between
from spitref.vision.observations import Point, likeliest

_CLEAR_PRESENCE = 0.9
_AN_ARM = 0.01


class Rest:
    """A card in one place, as the evidence stands just now."""

    def __init__(self, stays: list[Stay]) -> None:
        """`stays` has the best seen first."""
        self.stays = stays
        self.centre: Point = stays[0].centre
        self.rank_votes: np.ndarray = sum((s.rank_votes for s in stays[1:]), stays[0].rank_votes)
        self.suit_votes: np.ndarray = sum((s.suit_votes for s in stays[1:]), stays[0].suit_votes)
        self.card = likeliest(self.rank_votes, self.suit_votes)
        self.weight = sum(stay.weight for stay in stays)
        self.reads = sum(stay.reads for stay in stays)
        self.first = arrival(stays)
        self.first_t = self.first.first_t
        self.last_t = max(stay.last_t for stay in stays)
        self.rested = any(stay.rested for stay in stays)
        self.released = any(stay.released for stay in stays)

    @cached_property
    def gone_t(self) -> float | None:
        """Since when it has plainly not been there."""
        last = (stay.gone_t for stay in self.stays if stay.gone_t and stay.gone_t > self.last_t)
        return min(last, default=None)

    @cached_property
    def _whole(self) -> list[tuple[float, float]]:
        return whole_spans(self.stays)

    @cached_property
    def whole_t(self) -> float:
        """When it last showed whole."""
        return max((end_t for _, end_t in self._whole), default=-math.inf)

    @property
    def whole_since(self) -> float:
        return min((start_t for start_t, _ in self._whole), default=math.inf)

    @property
    def came_whole(self) -> bool:
        """Whether it showed whole from the start, and not only long after one corner did."""
        return self.whole_since - self.first_t < UNDER_A_HAND_S

    @property
    def two_corners(self) -> bool:
        return self.whole_t > -math.inf

    @cached_property
    def clear(self) -> bool:
        """Whether it was read as only an index that nothing half hides is."""
        return self.two_corners or (self.reads >= 3 and self.weight >= _CLEAR_PRESENCE * self.reads)

    @property
    def plain(self) -> bool:
        return self.reads > 1 and all(stay.plain for stay in self.stays)

    @cached_property
    def top_times(self) -> list[float]:
        """When it was read with no other card overlapping it."""
        return sorted(t for stay in self.stays for t in stay.top_times)

    @property
    def came_on_top(self) -> bool:
        return any(stay.came_on_top for stay in self.stays)

    @property
    def unmistakable(self) -> bool:
        return any(stay.unmistakable for stay in self.stays)

    @property
    def buried(self) -> bool:
        return all(stay.buried for stay in self.stays)

    @property
    def only_peeped(self) -> bool:
        """Whether it was read as covered at times, and never as on top."""
        return not self.top_times and any(stay.covered_times for stay in self.stays)

    @property
    def brought(self) -> bool:
        """Whether an arm was there as it came."""
        return max(self.first.arms.values()) > _AN_ARM

    def lies_as(self, other: "Rest") -> bool:
        """Whether a corner of each was read in the very same place."""
        return any(one.lies_as(two) for one in self.stays for two in other.stays)

    def lies_like(self, other: "Rest") -> bool:
        """Whether the two outlines are alike, as those of two cards on a pile seldom are."""
        turn = turn_between(self.stays[0].heading, other.stays[0].heading)
        near = math.dist(self.centre, other.centre) < SAME_CARD_OTHER_SUIT
        return near and min(turn, math.pi - turn) < PARALLEL / 3

    def is_corner_of(self, other: "Rest") -> bool:
        """Whether this may be a misread corner of a card that shows with it."""
        together = other.first_t < self.first_t + 0.3 and other.last_t > self.first_t + 0.2
        return other.weight > self.weight and together and self.lies_like(other)


class Rests:
    """Groups the stays of a round. Most have long been still, so their grouping is kept."""

    def __init__(self) -> None:
        self._groups: dict[int, tuple[int, list[list[Stay]]]] = {}
        self._rests: dict[Stay, tuple[object, Rest]] = {}

    def of(self, stays: Iterable[Stay]) -> list[Rest]:
        """In the order in which they were first seen."""
        by_rank: dict[int, list[Stay]] = defaultdict(list)
        for stay in stays:
            if not (stay.rivals and stay.misread):
                by_rank[stay.card.rank].append(stay)
        for rank, alike in by_rank.items():
            reads = sum(stay.reads for stay in alike)
            if rank not in self._groups or self._groups[rank][0] != reads:
                self._groups[rank] = reads, grouped(alike)
        rests = (self._rest(group) for rank in by_rank for group in self._groups[rank][1])
        return sorted(rests, key=lambda rest: rest.first_t)

    def _rest(self, group: list[Stay]) -> Rest:
        state = [(stay.reads, stay.last_t, stay.gone_t) for stay in group]
        if group[0] not in self._rests or self._rests[group[0]][0] != state:
            self._rests[group[0]] = state, Rest(group)
        return self._rests[group[0]][1]
