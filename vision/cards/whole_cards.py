"""Joins indices into whole cards."""

from dataclasses import dataclass

import numpy as np

from spitref.referee.cards import Card
from spitref.vision.cards.indices import (
    CORNER_SIGNS,
    Index,
    as_point,
    keypoints_of,
)
from spitref.vision.observations import Point, likeliest

_LEAST_PRESENCE = 0.2
# How far two corners of one card disagree about its centre, in card lengths, and its direction.
_CENTRE_SPREAD = 0.12
_DIRECTION_SPREAD_DEG = 14.0
# Two indices nearer than this, in card lengths, are not different corners of one card.
_LEAST_CORNER_GAP = 0.35
# The cost, in nats, beyond which two indices are taken for different cards.
_JOINING_LIMIT = 7.0
# Even a confident reading has the other suit of its colour this often; a wrong rank is rarer.
_SUIT_SLIPS = 0.97 * np.eye(4) + 0.03 * np.eye(4)[::-1]
# Corners of one card share a print, a lamp and a camera, so their errors are not independent.
_CORNER_DEPENDENCE = 0.35
# From a rank glyph's centre to the side and the end of its card.
_INDEX_INSET_SPANS = (0.55, 0.8)
# Across over down, from one index to another. Less, and both are on the same side of the card.
_LEAST_DIAGONAL = 0.3


@dataclass(frozen=True, slots=True, eq=False)
class WholeCard:
    """A card as all its visible indices tell it. The fields are as in `Index`."""

    indices: tuple[Index, ...]
    rank_p: np.ndarray
    suit_p: np.ndarray
    presence: float
    centre_xy: Point
    corners: np.ndarray

    @property
    def card(self) -> Card:
        return likeliest(self.rank_p, self.suit_p)

    @property
    def confidence(self) -> float:
        return self.presence * float(self.rank_p.max() * self.suit_p.max())

    @property
    def length_px(self) -> float:
        return _length(self.corners)

    @property
    def angle_deg(self) -> float:
        """Clockwise from upright, from -90 to 90: a card looks the same either way up."""
        x, y = self.corners[3] - self.corners[0]
        return float((np.degrees(np.arctan2(-x, y)) + 90) % 180 - 90)


def whole_cards(indices: list[Index]) -> list[WholeCard]:
    """Each card once, the surest first."""
    indices = [index for index in indices if index.presence >= _LEAST_PRESENCE]
    costs = _joining_costs(indices)
    groups = [[number] for number in range(len(indices))]
    close = np.argwhere(np.triu(costs < _JOINING_LIMIT, 1))
    for first, second in sorted(close.tolist(), key=lambda pair: costs[pair[0], pair[1]]):
        one, other = groups[first], groups[second]
        if one is not other and costs[np.ix_(one, other)].mean() < _JOINING_LIMIT:
            one += other
            for number in other:
                groups[number] = one
    distinct = [group for number, group in enumerate(groups) if group[0] == number]
    cards = [_joined([indices[number] for number in group]) for group in distinct]
    return sorted(cards, key=lambda card: -card.confidence)


def _length(corners: np.ndarray) -> float:
    return max(float(np.hypot(*(corners[3] - corners[0]))), 1.0)


def _joining_costs(indices: list[Index]) -> np.ndarray:
    """How unlikely each pair is to be two corners of one card."""
    if not indices:
        return np.zeros((0, 0))
    lengths = np.array([_length(index.corners) for index in indices])
    length = (lengths[:, None] + lengths) / 2

    def gaps(points: list[Point]) -> np.ndarray:
        apart: np.ndarray = np.linalg.norm(np.array(points)[:, None] - points, axis=2) / length
        return apart

    axes = np.array([index.corners[3] - index.corners[0] for index in indices]) / lengths[:, None]
    turn_deg = np.degrees(np.arccos(np.clip(np.abs(axes @ axes.T), 0, 1)))
    ranks = np.array([index.rank_p for index in indices])
    suits = np.array([index.suit_p for index in indices])
    agreement = (ranks @ ranks.T) * (suits @ _SUIT_SLIPS @ suits.T)
    costs: np.ndarray = (
        (gaps([index.centre_xy for index in indices]) / _CENTRE_SPREAD) ** 2 / 2
        + (turn_deg / _DIRECTION_SPREAD_DEG) ** 2 / 2
        - np.log(agreement + 1e-9)
    )
    costs[gaps([index.rank_xy for index in indices]) < _LEAST_CORNER_GAP] = np.inf
    # Neighbours in a fan are both the top left corner, and no card has two of those.
    on_left = np.array([_is_on_left(index) for index in indices])
    costs[(axes @ axes.T > 0) & (on_left[:, None] == on_left)] = np.inf
    return costs


def _is_on_left(index: Index) -> bool:
    left, right = np.linalg.norm(index.corners[:2] - index.rank_xy, axis=1)
    return bool(left < right)


def _joined(indices: list[Index]) -> WholeCard:
    indices.sort(key=lambda index: -index.confidence)
    presence = np.array([index.presence for index in indices])
    weights = presence / presence.max()
    weights /= weights.sum() ** _CORNER_DEPENDENCE

    def vote(opinions: list[np.ndarray]) -> np.ndarray:
        odds: np.ndarray = np.exp(weights @ np.log(np.array(opinions) + 1e-9))
        return np.asarray(odds / odds.sum())

    corners = _outline(indices)
    return WholeCard(
        tuple(indices),
        vote([index.rank_p for index in indices]),
        vote([index.suit_p for index in indices]),
        float(1 - np.prod(1 - presence)),
        as_point(corners.mean(axis=0)),
        corners,
    )


def _outline(indices: list[Index]) -> np.ndarray:
    """The indices' mean guess, unless two diagonally opposite ones pin the card down."""
    keypoints = keypoints_of(indices)
    downs = keypoints[:, 1] - keypoints[:, 0]
    headings = np.array([index.heading for index in indices])
    way_up = np.where(np.cos(headings - headings[0]) >= 0, 1, -1)
    guesses = [np.roll(i.corners, 1 - way, axis=0) for i, way in zip(indices, way_up, strict=True)]
    guess: np.ndarray = np.mean(guesses, axis=0)
    ranks = keypoints[:, 0]
    pairs = [(a, b) for a in ranks[way_up > 0] for b in ranks[way_up < 0]]
    if not pairs:
        return guess
    upper, lower = max(pairs, key=lambda pair: float(np.hypot(*(pair[0] - pair[1]))))
    centre = (upper + lower) / 2
    if any(index.suit_beside for index in indices):
        # Such glyphs are of any size, so they do not tell how far off the edges are.
        return np.asarray(guess - guess.mean(axis=0) + centre)
    axes = np.array([guess[1] - guess[0], way_up @ downs])
    axes /= np.linalg.norm(axes, axis=1, keepdims=True) + 1e-9
    reach = np.abs((lower - centre) @ np.linalg.pinv(axes))
    if reach[0] < _LEAST_DIAGONAL * reach[1]:
        return guess
    reach += np.multiply(_INDEX_INSET_SPANS, np.linalg.norm(downs, axis=1).mean())
    corners: np.ndarray = centre + (CORNER_SIGNS * reach) @ axes
    return corners
