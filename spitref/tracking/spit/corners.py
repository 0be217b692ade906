"""Decides which corners belong to one card in one place, and which of them came with it."""

import math
from itertools import combinations

from spitref.referee.cards import Card, Suit
from spitref.tracking.spit.stays import Stay, turn_between

SAME_CARD = 0.28
"""Card lengths between two corners' estimates of their card's centre."""
SAME_CARD_OTHER_SUIT = 0.14
PARALLEL = math.radians(25)
_UNBROKEN_S = 0.4
"""Unseen for longer, and then seen a little off its old place, a card may have been away."""
UNDER_A_HAND_S = 0.7
"""One corner of a card may show for this long before the hand lets go of the other."""
_LONG_AFTER_S = 1.5
"""A corner that no hand laid, and that its other corner follows this late, was a misreading."""
_A_HAND = 0.1
_A_PALM = 0.6
"""A hand that hides this much of a card is tidying it, not laying it."""
_ONE_READING = 0.7
_END_TO_END = 0.7
"""Farther apart than the two indices at one end of a four-corner card."""
_RED = (Suit.DIAMONDS, Suit.HEARTS)


def look_alike(card: Card, other: Card) -> bool:
    """Whether one may be a misreading of the other: colours hold where suits do not."""
    return card.rank == other.rank and (card.suit in _RED) == (other.suit in _RED)


def _laid(stay: Stay) -> bool:
    return stay.plain and stay.reads > 1 and max(stay.arms.values()) > _A_HAND


def arrival(stays: list[Stay]) -> Stay:
    """The first stay that is of this card, and not of one beneath it that was misread."""
    card, stays = stays[0].card, sorted(stays, key=lambda stay: stay.first_t)
    laid = next(filter(_laid, stays), None)
    pushed = laid is not None and max(laid.arms.values()) > _A_PALM
    top = next((s for s in stays if s.came_on_top and any(s.arms.values())), None)
    whole_t = min((start_t for start_t, _ in whole_spans(stays)), default=math.inf)
    for stay in stays:
        whole = stay.top_times and not stay.came_covered and stay.first_t <= whole_t <= stay.last_t
        on_top = stay.came_on_top or whole
        least_arm = 0 if stay.unmistakable and pushed else _A_HAND / 2
        if stay.card == card and on_top and max(stay.arms.values()) > least_arm:
            return stay
        if stay.buried and _beside_a_later_pair(stay, stays):
            continue
        if laid and stay.first_t < laid.first_t:
            there_later = any(other is not stay and other.lies_as(stay) for other in stays)
            raced = stay.reads == 1 and not there_later and _two_hands(stay, laid)
            if raced or stay.first_t < laid.first_t - UNDER_A_HAND_S:
                continue
        if top and stay.came_covered and whole_t >= top.first_t:
            one_hand = _laid(stay) and not _two_hands(stay, top)
            if stay.first_t < top.first_t - UNDER_A_HAND_S * one_hand:
                continue
        if _laid(stay) or not stay.first_t + _LONG_AFTER_S < whole_t < math.inf:
            return stay
    return stays[0]


def _beside_a_later_pair(stay: Stay, stays: list[Stay]) -> bool:
    """Whether both ends of the card were laid afterwards, and this corner is neither."""
    later = [s for s in stays if s.first_t > stay.first_t + _UNBROKEN_S / 2 and s.top_times]
    return bool(whole_spans(later)) and not any(other.lies_as(stay) for other in later)


def whole_spans(stays: list[Stay]) -> list[tuple[float, float]]:
    """The stretches in which both ends of a card showed together, as they do while it is on top."""
    settled = [stay for stay in stays if stay.rested and stay.weight > _ONE_READING]
    spans = (
        (max(one.first_t, other.first_t), min(one.last_t, other.last_t))
        for one, other in combinations(settled, 2)
        if math.dist(one.xy, other.xy) > _END_TO_END
    )
    return [(start_t, end_t) for start_t, end_t in spans if start_t <= end_t]


def grouped(stays: list[Stay]) -> list[list[Stay]]:
    groups: list[list[Stay]] = []
    for stay in sorted(stays, key=lambda stay: (stay.buried, -stay.weight)):
        if (group := next((g for g in groups if _one_card(stay, g)), None)) is None:
            groups.append([stay])
        else:
            group.append(stay)
    return groups


def _one_card(stay: Stay, group: list[Stay]) -> bool:
    best = group[0]
    if (apart := math.dist(stay.centre, best.centre)) > SAME_CARD:
        return False
    first_t, last_t = min(s.first_t for s in group), max(s.last_t for s in group)
    if stay.last_t < first_t - _UNBROKEN_S or stay.first_t > last_t + _UNBROKEN_S:
        return False
    if _came_apart(stay, best):
        uncovered = _unbrought(stay, best) or _show_together(stay, best)
        if not (uncovered and apart < SAME_CARD_OTHER_SUIT):
            return False
    if stay.buried != best.buried and _ghost_of_the_past(stay, best):
        return False
    turn = turn_between(stay.heading, best.heading)
    if min(turn, math.pi - turn) > PARALLEL:
        return False
    if stay.card == best.card:
        return True
    distinct = stay.unmistakable or (stay.buried and stay.reads > 1 and not stay.rivals)
    if distinct and not any(_overlap_s(stay, other) >= 0 for other in group):
        return False
    third = whole_spans(group) and not any(stay.lies_as(other) for other in group)
    if stay.unmistakable and third and stay.first_t > first_t + _UNBROKEN_S:
        return False
    beneath = stay.buried and any(stay.first_t < t < stay.last_t for t in best.top_times)
    if beneath and stay.reads > 2:
        return False
    # A card stacked on its twin comes later; a second reading of one card comes with the first.
    together = (stay.reads < 3 and not _came_and_went(stay, best)) or (
        abs(stay.first_t - first_t) < _UNBROKEN_S and not _raced(stay, best)
    )
    return together and look_alike(stay.card, best.card) and apart < SAME_CARD_OTHER_SUIT


def _came_apart(one: Stay, other: Stay) -> bool:
    """Whether one corner had long been there while the other's place was plainly empty."""
    early, late = sorted((one, other), key=lambda stay: stay.first_t)
    same_corner = math.dist(one.xy, other.xy) < SAME_CARD_OTHER_SUIT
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
