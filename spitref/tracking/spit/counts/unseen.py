"""What may have happened while nothing was seen, as changes to `Holdings` with their chances."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy.special import factorial

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.tracking.spit.counts.holdings import HELD, PILE, Column

Changes = tuple[np.ndarray, np.ndarray]
"""Rows to add, and the probability of each."""

_MOST_PLAYS, _MOST_FLIPS = 16, 8
_SHORTEST_S = 3.0
"""The game's clock stops while spitref does, so a break may have been longer than it seems."""
_PLAYS_FOR_A_FLIP = 5.0
_A_FLIP_TAKES_S, _A_PLAY_TAKES_S = 2.0, 0.4
"""With the pause before it; and at a brisk pace."""
_PAUSED = 0.3
"""That the players waited for the camera."""
_FLIPPED_ALONE = 0.1
_MISREAD = 0.002
_FROM_BENEATH = 0.45
"""How much less likely each further play is of a card that no layout showed before the break."""
_MISSED, _INVENTED, _MISTAKEN_PLAYER = 0.01, 0.005, 0.01
_MOST_MISCOUNTED = 4


@dataclass(frozen=True)
class Stretch:
    """A break, and the table on either side of it."""

    duration_s: float
    plays_per_s: float
    tops: tuple[tuple[Card | None, Card | None] | None, ...]
    """For each pile, the top card before and after; None if it is the same."""
    departed: tuple[int | None, ...]
    """How many of each layout's top cards have gone; None if that cannot be told."""


@lru_cache(maxsize=8)
def during(stretch: Stretch) -> Changes:
    pairs = [(n, n) for n in range(_MOST_FLIPS)]
    flips = np.array(pairs + [each for n in (1, 2) for each in ((n, 0), (0, n))])
    grid = np.mgrid[:_MOST_PLAYS, :_MOST_PLAYS, :_MOST_PLAYS, : len(flips)].reshape(4, -1)
    left, right, top, kind = grid[:, grid[2] <= grid[0] + grid[1]]
    plays, (on_left, on_right) = left + right, flips[kind].T
    usual = stretch.plays_per_s * max(stretch.duration_s, _SHORTEST_S)
    turns = np.maximum(on_left, on_right)
    # Runs put many cards on one pile from one player, so every split is as likely as any other.
    p = (usual / (usual + 1)) ** plays / (usual + 1) / (plays + 1) ** 2
    p *= (usual / _PLAYS_FOR_A_FLIP) ** turns / factorial(turns)
    p *= np.where(on_left == on_right, 1, _FLIPPED_ALONE)
    needed_s = turns * _A_FLIP_TAKES_S + plays * _A_PLAY_TAKES_S
    p *= np.exp(-np.maximum(0, needed_s - max(stretch.duration_s, _SHORTEST_S)) * (turns > 0))
    p = (1 - _PAUSED) * p / p.sum() + _PAUSED * (plays + turns == 0)
    for tops, played, flipped in zip(stretch.tops, (left, right), (on_left, on_right), strict=True):
        p *= _top_card(tops, played, flipped)
    for gone, played in zip(stretch.departed, (top, plays - top), strict=True):
        if gone is not None:
            more = played - gone
            p *= np.where(more >= 0, _FROM_BENEATH if gone else 0.1, 0.05) ** np.abs(more)
    rows = np.column_stack(
        [-top, top - plays, -on_left, -on_right, left + on_left, right + on_right]
    )
    likeliest = np.argsort(-p)[:400]
    return rows[likeliest], p[likeliest] / p[likeliest].sum()


def seated(changes: Changes, top_pile: Pile | None) -> Changes:
    """`during` has the top player flip on the left pile."""
    rows, p = changes
    return (rows[:, [0, 1, 3, 2, 4, 5]] if top_pile is Pile.RIGHT else rows), p


@cache
def miscounts() -> Changes:
    """Plays that were missed, imagined or given to the wrong player, in plain view."""
    ways: list[tuple[Mapping[Column, int], float]] = [({}, 1.0)]
    for cards in range(1, _MOST_MISCOUNTED + 1):
        for seat in Seat:
            for pile in Pile:
                ways.append(({HELD[seat]: -cards, PILE[pile]: cards}, _MISSED * 0.2 ** (cards - 1)))
                ways.append(
                    ({HELD[seat]: cards, PILE[pile]: -cards}, _INVENTED * 0.2 ** (cards - 1))
                )
            ways.append(({HELD[seat]: -cards, HELD[seat.other]: cards}, _MISTAKEN_PLAYER**cards))
    rows = np.array([[way.get(column, 0) for column in Column] for way, _ in ways])
    p = np.array([chance for _, chance in ways])
    return rows, p / p.sum()


def _top_card(
    tops: tuple[Card | None, Card | None] | None, plays: np.ndarray, flips: np.ndarray
) -> np.ndarray:
    """How likely so many plays and flips make the card that was found on top."""
    if tops is None:
        return np.where(plays + flips == 0, 1, _MISREAD)
    before, after = tops
    walked = np.full(len(plays), 1 / 13)
    if before and after:
        walked = np.where(flips == 0, _walks()[plays, (after.rank - before.rank) % 13], walked)
    return np.where(plays + flips == 0, 0, walked) + _MISREAD / 13


@cache
def _walks() -> np.ndarray:
    """[plays, ranks up]: the chance of that, if each play goes one up or one down."""
    steps = [np.eye(13)[0]]
    while len(steps) < _MOST_PLAYS:
        steps.append((np.roll(steps[-1], 1) + np.roll(steps[-1], -1)) / 2)
    return np.array(steps)
