"""Finds the first common card and the seats around it, and keeps the seats' numbers."""

import math
from collections.abc import Sequence
from itertools import combinations
from statistics import median

from spitref.referee.super_spit.rules import (
    COMMON_CARDS,
    MAX_PLAYERS,
    MIN_PLAYERS,
    SEATS,
    UP_CARDS,
)
from spitref.tracking.super_spit.looks import Look, Point, Resting, centre

COMMON = "common"

_ONE_ROW = 1.3
"""Cards this close are one player's."""
_BESIDE, _SOME_BACK = 1.2, 0.1
"""A down card shows at least this area this near to its owner's up card."""
_MIDDLE = 0.2
"""The middle of the picture reaches this share of its size each way."""
_SURROUNDED = 0.6
"""The common card is nearer to the players' midpoint than this share of their own distance."""
_SAME_SEAT = 2.2
"""How far a player's first card may land from where it did in the last hand."""


def has_down_card(look: Look, xy: Point) -> bool:
    return look.back_area([xy], _BESIDE) >= _SOME_BACK


class Seating:
    """`places` holds where each seat was last dealt to, as fractions of the picture."""

    def __init__(self) -> None:
        self.places: dict[str, Point] = {}
        self.common_place: Point | None = None
        """Only if a person said where it is."""

    def find_deal(self, look: Look, cards: Sequence[Resting]) -> list[list[Resting]] | None:
        """The common cards and then each player's, once the first common card is down."""
        rows = _rows(cards)
        if not MIN_PLAYERS < len(rows) <= MAX_PLAYERS + 1 or max(map(len, rows)) > UP_CARDS:
            return None
        width, height = look.size_wh
        x, y = self.common_place or (0.5, 0.5)
        common = min(rows, key=lambda row: math.dist(row[0].seen.xy, (x * width, y * height)))
        players = [row for row in rows if row is not common]
        xy, others = common[0].seen.xy, [row[0].seen.xy for row in players]
        midpoint = centre(others)
        # Halfway round a deal, or off the picture's centre, any one of these can mislead.
        signs = (
            abs(xy[0] / width - x) < _MIDDLE and abs(xy[1] / height - y) < _MIDDLE,
            math.dist(xy, midpoint) < _SURROUNDED * median(math.dist(o, midpoint) for o in others),
            not has_down_card(look, xy) and any(has_down_card(look, other) for other in others),
        )
        return [common, *players] if sum(signs) >= 2 and len(common) <= COMMON_CARDS else None

    def number(
        self, firsts: Sequence[Resting], middle: Point, size_wh: Point, expected: Sequence[str]
    ) -> list[str]:
        """The seat of each player, given their first up card.

        Players are known by where they sat before. At a new table the first to be dealt to is
        seat 1, and the rest follow clockwise.
        """
        width, height = size_wh
        seats: dict[int, str] = {}
        gaps = sorted(
            (math.dist(first.seen.xy, (x * width, y * height)), player, seat)
            for player, first in enumerate(firsts)
            for seat, (x, y) in self.places.items()
        )
        for gap, player, seat in gaps:
            if gap < _SAME_SEAT and player not in seats and seat not in seats.values():
                seats[player] = seat
        for _, player, seat in gaps if len(firsts) <= len(self.places) else ():
            # Nobody is new, so whoever is left has only shifted their chair.
            if player not in seats and seat not in seats.values():
                seats[player] = seat
        offered = [*expected, *SEATS] if len(expected) == len(firsts) else SEATS
        for player in _dealing_order(firsts, middle):
            if player not in seats:
                seats[player] = next(seat for seat in offered if seat not in seats.values())
        return [seats[player] for player in range(len(firsts))]


def _rows(cards: Sequence[Resting]) -> list[list[Resting]]:
    rows: list[list[Resting]] = []
    for card in cards:
        near = [r for r in rows if any(math.dist(card.seen.xy, c.seen.xy) < _ONE_ROW for c in r)]
        joined = sorted([*(c for row in near for c in row), card], key=lambda c: c.since)
        rows = [row for row in rows if all(row is not other for other in near)] + [joined]
    return rows


def _dealing_order(firsts: Sequence[Resting], middle: Point) -> list[int]:
    """Clockwise, from wherever fits the cards' arrival best: an arm may delay any one of them."""

    def from_bottom(player: int) -> float:
        x, y = firsts[player].seen.xy
        return math.atan2(middle[0] - x, y - middle[1]) % math.tau

    ring = sorted(range(len(firsts)), key=from_bottom)
    return min(
        (ring[start:] + ring[:start] for start in range(len(ring))),
        key=lambda order: sum(firsts[a].since > firsts[b].since for a, b in combinations(order, 2)),
    )
