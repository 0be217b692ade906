"""Finds, to the nearest few frames, where a hand lay on a pile and until when."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.vision.hands import PX_PER_CARD, STRIDE, Peak
from spitref.vision.observations import ARM
from spitref.vision.slaps.close_up import INWARDS, CloseUp, spaced

_SURVEY_STEP_S = 1 / 36
_EARLY_S = 0.15
"""How much sooner than it was thought a hand may have landed."""
_PALM_REACH_CARDS = 1.6
_ON_PILE_CARDS = 1.1
_RETREAT_CARDS = 0.3
"""More than the network lets a resting palm wander, when another hand lands on it."""
_NEAR_DEEPEST_CARDS = 0.15
_WRIST_CARDS = 1.5
"""An arm that shows this near to the other player's palm ends under that hand."""
_LEAST_WRIST_CARDS = 0.3
_HIDDEN_PALM_CARDS = 0.4
"""How far short of the pile a palm that is never found is taken to lie."""


@dataclass(frozen=True)
class Attempt:
    """What a player is thought to have done, and when to within 0.2 s."""

    about_t: float
    pile: Pile
    with_card: bool = False
    odds: float = 3.0
    """Nats that it was a claim at all."""
    dragged: bool = False
    card: Card | None = None


@dataclass(frozen=True)
class Rest:
    """A palm at `at`, from about the frame with index `start` to the one with `end`."""

    pile: Pile
    at: np.ndarray
    start: int
    end: int
    leaves: bool = False
    """The hand is on its way back at `end`, or about to be."""


def nearest(peaks: Sequence[Peak], spot: np.ndarray, reach_cards: float) -> np.ndarray | None:
    places = [np.array(peak[:2]) / PX_PER_CARD for peak in peaks]
    place = min(places, key=lambda at: float(np.linalg.norm(at - spot)), default=None)
    return place if place is not None and np.linalg.norm(place - spot) <= reach_cards else None


def find_rest(close_up: CloseUp, seat: Seat, attempt: Attempt, until_t: float) -> Rest:
    """The hand is watched from its arrival until it turns back, or until `until_t`."""
    times, spot = close_up.times, close_up.spots[attempt.pile]
    start, end = close_up.index_at(attempt.about_t), close_up.index_at(until_t)
    first = close_up.index_at(attempt.about_t - _EARLY_S)
    palms = {
        first + n: palm
        for n in spaced(times[first : end + 1], _SURVEY_STEP_S)
        if (palm := nearest(close_up.view(first + n).palms[seat], spot, _PALM_REACH_CARDS))
        is not None
    }
    indices = list(palms)
    depths = np.array([INWARDS[seat] * palm[1] for palm in palms.values()])
    # It has gone once it never again comes near the furthest that it had got.
    best_to_come = np.maximum.accumulate(depths[::-1])[::-1]
    gone = np.flatnonzero(best_to_come < np.maximum.accumulate(depths) - _RETREAT_CARDS)
    # A palm also seems to fall back when another hand covers it, but then the arm stays.
    if leaves := len(gone) > 0 and (attempt.dragged or not _shows(close_up, seat, end, spot)):
        end, depths = max(indices[gone[0]] - 1, start), depths[: gone[0]]
    deepest = np.flatnonzero(depths >= depths.max(initial=-np.inf) - _NEAR_DEEPEST_CARDS)
    lying = [palms[indices[n]] for n in deepest]
    at = np.median(lying, axis=0) if lying else None
    if at is None or np.linalg.norm(at - spot) > _ON_PILE_CARDS:
        at = spot - (0, INWARDS[seat] * _HIDDEN_PALM_CARDS)
    return Rest(attempt.pile, at, start, end, leaves)


def is_beneath(close_up: CloseUp, seat: Seat, covering: Rest) -> bool:
    """Whether this player's wrist shows from under the `covering` hand."""
    indices = np.linspace(covering.start, covering.end, 4).astype(int).tolist()
    return any(_shows(close_up, seat, index, covering.at) for index in indices)


def _shows(close_up: CloseUp, seat: Seat, index: int, at: np.ndarray) -> bool:
    y, x = np.nonzero(close_up.view(index).classes[ARM[seat]] > 0.4)
    places = np.column_stack([x, y]) * STRIDE / PX_PER_CARD
    near = np.linalg.norm(places - at, axis=1) < _WRIST_CARDS
    return bool(near.sum() >= (_LEAST_WRIST_CARDS * PX_PER_CARD / STRIDE) ** 2)
