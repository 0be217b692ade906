"""Joins the corners of one card, lying in one place, so that they vote together."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import combinations

import numpy as np

from spitref.referee.cards import Card, Suit
from spitref.tracking.sightings import Point, likeliest
from spitref.tracking.spit.stays import Stay, turn_between

_SAME_CARD = 0.28
"""Card lengths between two corners' estimates of their card's centre."""
_SAME_CARD_OTHER_SUIT = 0.14
_PARALLEL = math.radians(25)
_UNBROKEN_S = 0.4
"""Unseen for longer, and then seen a little off its old place, a card may have been away."""
_UNDER_A_HAND_S = 0.7
"""One corner of a card may show for this long before the hand lets go of the other."""
_LONG_AFTER_S = 1.5
"""A corner that no hand laid, and that its other corner follows this late, was a misreading."""
_CLEAR_PRESENCE = 0.9
_AN_ARM, _A_HAND = 0.01, 0.1
_ONE_READING = 0.7
_END_TO_END = 0.7
"""Farther apart than the two indices at one end of a four-corner card."""
_RED = (Suit.DIAMONDS, Suit.HEARTS)


def look_alike(card: Card, other: Card) -> bool:
    """Whether one may be a misreading of the other: colours hold where suits do not."""
    return card.rank == other.rank and (card.suit in _RED) == (other.suit in _RED)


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
        self.first = _arrival(stays)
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
        return _whole(self.stays)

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
        return self.whole_since - self.first_t < _UNDER_A_HAND_S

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
    def unmistakable(self) -> bool:
        return any(stay.unmistakable for stay in self.stays)

    @property
    def buried(self) -> bool:
        return all(stay.buried for stay in self.stays)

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
        near = math.dist(self.centre, other.centre) < _SAME_CARD_OTHER_SUIT
        return near and min(turn, math.pi - turn) < _PARALLEL / 3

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
                self._groups[rank] = reads, _grouped(alike)
        rests = (self._rest(group) for rank in by_rank for group in self._groups[rank][1])
        return sorted(rests, key=lambda rest: rest.first_t)

    def _rest(self, group: list[Stay]) -> Rest:
        state = [(stay.reads, stay.last_t, stay.gone_t) for stay in group]
        if group[0] not in self._rests or self._rests[group[0]][0] != state:
            self._rests[group[0]] = state, Rest(group)
        return self._rests[group[0]][1]


def _laid(stay: Stay) -> bool:
    return stay.plain and stay.reads > 1 and max(stay.arms.values()) > _A_HAND


def _arrival(stays: list[Stay]) -> Stay:
    """The first stay that is of this card, and not of one beneath it that was misread."""
    card, stays = stays[0].card, sorted(stays, key=lambda stay: stay.first_t)
    laid = next(filter(_laid, stays), None)
    tops = (stay for stay in stays if stay.top_times and stay.rested and not stay.came_covered)
    top_t = next((stay.first_t for stay in tops), -math.inf)
    whole_t = min((start_t for start_t, _ in _whole(stays)), default=math.inf)
    for stay in stays:
        if stay.card == card and stay.came_on_top and max(stay.arms.values()) > _A_HAND / 2:
            return stay
        if laid and stay.first_t < laid.first_t:
            there_later = any(other is not stay and other.lies_as(stay) for other in stays)
            raced = stay.reads == 1 and not there_later and _two_hands(stay, laid)
            if raced or stay.first_t < laid.first_t - _UNDER_A_HAND_S:
                continue
        if stay.came_covered and stay.first_t < top_t - _UNDER_A_HAND_S * _laid(stay):
            continue
        if _laid(stay) or not stay.first_t + _LONG_AFTER_S < whole_t < math.inf:
            return stay
    return stays[0]


def _whole(stays: list[Stay]) -> list[tuple[float, float]]:
    """The stretches in which both ends of a card showed together, as they do while it is on top."""
    settled = [stay for stay in stays if stay.rested and stay.weight > _ONE_READING]
    spans = (
        (max(one.first_t, other.first_t), min(one.last_t, other.last_t))
        for one, other in combinations(settled, 2)
        if math.dist(one.xy, other.xy) > _END_TO_END
    )
    return [(start_t, end_t) for start_t, end_t in spans if start_t <= end_t]


def _grouped(stays: list[Stay]) -> list[list[Stay]]:
    groups: list[list[Stay]] = []
    for stay in sorted(stays, key=lambda stay: (stay.buried, -stay.weight)):
        if (group := next((g for g in groups if _one_card(stay, g)), None)) is None:
            groups.append([stay])
        else:
            group.append(stay)
    return groups


def _one_card(stay: Stay, group: list[Stay]) -> bool:
    best = group[0]
    if (apart := math.dist(stay.centre, best.centre)) > _SAME_CARD:
        return False
    first_t, last_t = min(s.first_t for s in group), max(s.last_t for s in group)
    if stay.last_t < first_t - _UNBROKEN_S or stay.first_t > last_t + _UNBROKEN_S:
        return False
    if _came_apart(stay, best):
        uncovered = _unbrought(stay, best) or _show_together(stay, best)
        if not (uncovered and apart < _SAME_CARD_OTHER_SUIT):
            return False
    if stay.buried != best.buried and _ghost_of_the_past(stay, best):
        return False
    turn = turn_between(stay.heading, best.heading)
    if min(turn, math.pi - turn) > _PARALLEL:
        return False
    if stay.card == best.card:
        return True
    distinct = stay.unmistakable or (stay.buried and stay.reads > 1 and not stay.rivals)
    if distinct and not any(_overlap_s(stay, other) >= 0 for other in group):
        return False
    if (
        stay.buried
        and stay.reads > 2
        and any(stay.first_t < t < stay.last_t for t in best.top_times)
    ):
        return False
    # A card stacked on its twin comes later; a second reading of one card comes with the first.
    together = (stay.reads < 3 and not _came_and_went(stay, best)) or (
        abs(stay.first_t - first_t) < _UNBROKEN_S and not _raced(stay, best)
    )
    return together and look_alike(stay.card, best.card) and apart < _SAME_CARD_OTHER_SUIT


def _came_apart(one: Stay, other: Stay) -> bool:
    """Whether one corner had long been there while the other's place was plainly empty."""
    early, late = sorted((one, other), key=lambda stay: stay.first_t)
    same_corner = math.dist(one.xy, other.xy) < _SAME_CARD_OTHER_SUIT
    return late.absent_t > early.first_t + _UNBROKEN_S and not same_corner


def _unbrought(one: Stay, other: Stay) -> bool:
    """The later corner came with no arm near, so it had only gone unread."""
    return not any(max(one, other, key=lambda stay: stay.first_t).arms.values())


def _show_together(one: Stay, other: Stay) -> bool:
    """Both ends of one card, as when the card that hid one of them is taken back."""
    return one.card == other.card and _overlap_s(one, other) > _UNBROKEN_S / 2


def _overlap_s(one: Stay, other: Stay) -> float:
    return min(one.last_t, other.last_t) - max(one.first_t, other.first_t)


def _ghost_of_the_past(one: Stay, other: Stay) -> bool:
    """Whether the earlier corner had long been peeping out when the other came to lie on top."""
    early, late = sorted((one, other), key=lambda stay: stay.first_t)
    return early.buried and bool(late.top_times) and late.first_t - early.first_t > _LONG_AFTER_S


def _raced(one: Stay, other: Stay) -> bool:
    """Whether they came one after the other, each under a different player's arm."""
    if abs(one.first_t - other.first_t) < _UNBROKEN_S / 4 or not (one.plain and other.plain):
        return False
    return _two_hands(one, other)


def _two_hands(one: Stay, other: Stay) -> bool:
    bringers = {max(stay.arms, key=stay.arms.__getitem__) for stay in (one, other)}
    return len(bringers) == 2 and all(max(s.arms.values()) > _A_HAND for s in (one, other))


def _came_and_went(one: Stay, other: Stay) -> bool:
    """Whether it lay there, plainly read, and had gone before a hand laid the other."""
    lain = one.plain and one.reads > 1 and one.last_t - one.first_t > _UNBROKEN_S
    return lain and one.last_t < other.first_t and _laid(other)
