"""Card tracks: follows each face-up card from look to look. Knows no game."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from spitref.referee.cards import Card
from spitref.vision.observations import Detection, Look, Point, likeliest

_LEAST_PRESENCE = 0.2
_SUIT_SLIPS = 0.96 * np.eye(4) + 0.03 * np.eye(4)[::-1] + 0.005
"""Even a confident reading has the other suit of its colour this often."""
_CENTRE_SPREAD = 0.12
_AXIS_SPREAD = math.radians(14)
"""How far two corners of one card disagree about its centre, and about its direction."""
_LEAST_CORNER_GAP = 0.35
_MOVED_COST = 2.0
"""In nats: a card that is not where it was may have slid, or be on its way."""
_MOVED_SPREAD = 0.5
_NEW_CARD_COST = 5.5
_STILL = 0.035
"""An index that has moved less than this has only been read again."""
_OTHER_SUIT, _REREAD = 0.1, 0.012
"""A reading that agrees on the suit less than this is of another card, unless it is this near."""
_SAME_HEADING = math.radians(15)
_ONE_MOVEMENT_S = 0.4
_FORGOTTEN_S = 3.0


@dataclass(frozen=True, eq=False)
class CardDetection:
    """One card in one look: the readings of its corners, the surest first."""

    corners: tuple[Detection, ...]

    @cached_property
    def rank_p(self) -> np.ndarray:
        return self._mean([corner.rank_p for corner in self.corners])

    @cached_property
    def suit_p(self) -> np.ndarray:
        return self._mean([corner.suit_p for corner in self.corners])

    @cached_property
    def diagonal(self) -> tuple[Detection, Detection] | None:
        """Two opposite corners. A card that shows both is hardly under another."""
        for first in self.corners:
            for second in self.corners:
                if _apart(first.heading, second.heading) > math.pi / 2 and (
                    math.dist(_midpoint(first.xy, second.xy), first.centre) < 1.5 * _CENTRE_SPREAD
                ):
                    return first, second
        return None

    @cached_property
    def centre(self) -> Point:
        if self.diagonal:
            return _midpoint(self.diagonal[0].xy, self.diagonal[1].xy)
        return self.corners[0].centre

    @cached_property
    def sureness(self) -> float:
        """The probability that this is a card, and of its likeliest rank."""
        return self.corners[0].presence * float(self.rank_p.max())

    @cached_property
    def on_top(self) -> float:
        return max(corner.on_top for corner in self.corners)

    @property
    def heading(self) -> float:
        return self.corners[0].heading

    def _mean(self, opinions: list[np.ndarray]) -> np.ndarray:
        if len(opinions) == 1:
            return opinions[0]
        weights = np.array([_confidence(corner) for corner in self.corners])
        return np.asarray(weights @ np.array(opinions) / weights.sum())


@dataclass(eq=False)
class CardTrack:
    """A card for as long as it keeps turning up. It survives sliding, and being hidden a while."""

    detection: CardDetection
    """The latest."""
    rank_p: np.ndarray
    """From its surest detection, so that a vague one cannot turn it into another card."""
    came_from: Point
    """Where it was when it last began to move."""
    seen_t: float
    still_since_t: float
    on_old_index: bool
    """It began just where another card's index lay, so it may be that one misread."""

    @property
    def suit_p(self) -> np.ndarray:
        return self.detection.suit_p

    @property
    def likeliest(self) -> Card:
        return likeliest(self.rank_p, self.suit_p)


class CardTracks:
    def __init__(self) -> None:
        self._tracks: list[CardTrack] = []
        self._indices: list[Detection] = []
        self._seen: list[CardTrack] = []

    def see(self, look: Look, indices: Sequence[Detection]) -> list[CardTrack]:
        """The tracks that show among these of the look's indices."""
        readable = [each for each in indices if each.presence >= _LEAST_PRESENCE]
        if readable != self._indices:
            self._tracks = [t for t in self._tracks if look.t - t.seen_t < _FORGOTTEN_S]
            self._indices, self._seen = readable, self._assign(self._detect(readable), look.t)
        for track in self._seen:
            track.seen_t = look.t
        return self._seen

    def _detect(self, indices: list[Detection]) -> list[CardDetection]:
        unchanged = {track.detection.corners: track.detection for track in self._seen}
        return [unchanged.get(corners) or CardDetection(corners) for corners in _cards(indices)]

    def _assign(self, detections: list[CardDetection], t: float) -> list[CardTrack]:
        kept = {track.detection: track for track in self._seen}
        seen = [kept[detection] for detection in detections if detection in kept]
        fresh = [detection for detection in detections if detection not in kept]
        free = [track for track in self._tracks if track not in seen]
        costs = _matching_costs(fresh, free)
        pairs = zip(*linear_sum_assignment(np.minimum(costs, _NEW_CARD_COST)), strict=True)
        matched = {int(row): free[at] for row, at in pairs if costs[row, at] < _NEW_CARD_COST}
        born = []
        for row, detection in enumerate(fresh):
            if (track := matched.get(row)) is None:
                on_old = any(_share_an_index(detection, old.detection) for old in free)
                born.append(CardTrack(detection, detection.rank_p, detection.centre, t, t, on_old))
                continue
            if _has_moved(track.detection, detection):
                if t - track.seen_t > _ONE_MOVEMENT_S:
                    track.came_from = detection.centre
                elif t - track.still_since_t > _ONE_MOVEMENT_S:
                    track.came_from = track.detection.centre
                track.still_since_t = t
            track.detection, track.rank_p = detection, max(track.rank_p, detection.rank_p, key=max)
            seen.append(track)
        self._tracks += born
        return seen + born


def coincidence(one: CardDetection, other: CardDetection) -> float:
    """From 0 to 1: how well both could be readings of one card that has not moved."""
    same_index = _share_an_index(one, other, _STILL / 2)
    return 1.0 if same_index else math.exp(-2 * _misplacement(one, other))


def _cards(indices: list[Detection]) -> list[tuple[Detection, ...]]:
    """Joins the corners of one card, the likeliest pairs first."""
    indices = sorted(indices, key=_confidence, reverse=True)
    costs = _disagreement(indices, indices)
    pairs = []
    for one, other in np.argwhere(np.triu(costs < _NEW_CARD_COST, 1)).tolist():
        first, second = indices[one], indices[other]
        cost = costs[one, other] + _misplacement(first, second)
        if cost < _NEW_CARD_COST:
            pairs.append((cost, one, other))
    groups = [[at] for at in range(len(indices))]
    for _, one, other in sorted(pairs):
        joined, joining = groups[one], groups[other]
        gaps = (math.dist(indices[a].xy, indices[b].xy) for a in joined for b in joining)
        if joined is not joining and min(gaps) > _LEAST_CORNER_GAP:
            joined += joining
            for at in joining:
                groups[at] = joined
    distinct = (group for at, group in enumerate(groups) if group[0] == at)
    return [tuple(indices[at] for at in sorted(group)) for group in distinct]


def _matching_costs(new: list[CardDetection], old: list[CardTrack]) -> np.ndarray:
    costs = _disagreement(new, old)
    for row, column in np.argwhere(costs < _NEW_CARD_COST).tolist():
        one, other = new[row], old[column].detection
        moved = _MOVED_COST + (math.dist(one.centre, other.centre) / _MOVED_SPREAD) ** 2 / 2
        costs[row, column] += min(moved, _misplacement(one, other))
        if one.suit_p @ other.suit_p < _OTHER_SUIT and not _share_an_index(one, other, _REREAD):
            costs[row, column] = _NEW_CARD_COST
    return costs


def _disagreement(
    rows: Sequence[Detection | CardDetection], columns: Sequence[Detection | CardTrack]
) -> np.ndarray:
    """In nats, how unlikely each pair is to be readings of one card.

    Ranks count twice: joining two cards loses a move, and splitting one loses nothing.
    """
    if not rows or not columns:
        return np.zeros((len(rows), len(columns)))
    ranks = [np.array([each.rank_p for each in side]) for side in (rows, columns)]
    suits = [np.array([each.suit_p for each in side]) for side in (rows, columns)]
    agreement = (ranks[0] @ ranks[1].T) ** 2 * (suits[0] @ _SUIT_SLIPS @ suits[1].T)
    return np.asarray(-np.log(agreement + 1e-9))


def _misplacement(one: Detection | CardDetection, other: Detection | CardDetection) -> float:
    turn = _apart(one.heading, other.heading)
    offset = math.dist(one.centre, other.centre)
    return ((offset / _CENTRE_SPREAD) ** 2 + (min(turn, math.pi - turn) / _AXIS_SPREAD) ** 2) / 2


def _has_moved(before: CardDetection, after: CardDetection) -> bool:
    """Indices are placed exactly, and a centre only roughly, so the centre is the last resort."""
    gap = min(math.dist(one.xy, other.xy) for one in before.corners for other in after.corners)
    if gap < _LEAST_CORNER_GAP:
        return gap > _STILL
    return math.dist(before.centre, after.centre) > _CENTRE_SPREAD


def _share_an_index(new: CardDetection, old: CardDetection, within: float = _STILL) -> bool:
    return any(
        math.dist(one.xy, other.xy) < within and _apart(one.heading, other.heading) < _SAME_HEADING
        for one in new.corners
        for other in old.corners
    )


def _confidence(index: Detection) -> float:
    return index.presence * float(index.rank_p.max())


def _apart(heading: float, other: float) -> float:
    return abs(math.remainder(heading - other, math.tau))


def _midpoint(one: Point, other: Point) -> Point:
    return (one[0] + other[0]) / 2, (one[1] + other[1]) / 2
