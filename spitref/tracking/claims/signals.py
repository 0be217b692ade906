"""Reduces each look to a few numbers for each player at each pile."""

import math
from collections.abc import Mapping
from enum import IntEnum
from itertools import product

import numpy as np

from spitref.referee.seats import Pile, Seat
from spitref.vision.observations import ARM, Look, OcclusionMap, Point, Surface

TRACKS = tuple(product(Pile, Seat))
SHORTEST_STEP_S = 0.045
"""Closer looks are skipped, so that movement from look to look means the same at any rate."""


class Signal(IntEnum):
    """Each runs from 0 to 1. The first seven are shares of a zone round the pile."""

    ARM_ON = 0
    ARM_BEFORE = 1
    """Between the pile and the player."""
    ARM_BEYOND = 2
    RIVAL_ON = 3
    BARE = 4
    ARM_ON_OTHER_PILE = 5
    ARM_MOVED = 6
    PALM_NEAR = 7
    PALM_SQUARE = 8
    PALM_MOVED = 9
    PALM_NEARER_OTHER_PILE = 10
    SEEN = 11
    """Always 1, so that its mean says how much of a stretch has been looked at."""


# All in card lengths.
_PILE_RADIUS, _MOVEMENT_RADIUS = 0.4, 1.25
_LANE_HALF_WIDTH, _LANE_LENGTH = 0.7, 1.25
_PALM_REACH, _PALM_SQUARE = 1.7, 0.5
_PALM_JITTER, _PALM_LEAP = 0.05, 1.0

_ALONG = np.linspace(-_MOVEMENT_RADIUS, _MOVEMENT_RADIUS, 23)
_X, _Y = (each.ravel() for each in np.meshgrid(_ALONG, _ALONG))
_IN_LANE = (np.abs(_X) < _LANE_HALF_WIDTH) & (np.abs(_Y) <= _LANE_LENGTH)
_ZONES = np.array(
    [
        np.hypot(_X, _Y) <= _PILE_RADIUS,
        _IN_LANE & (_Y < -_PILE_RADIUS),
        _IN_LANE & (_Y > _PILE_RADIUS),
        np.hypot(_X, _Y) <= _MOVEMENT_RADIUS,
    ],
    np.float32,
).T
_ZONES /= _ZONES.sum(axis=0)
_ARMS = np.array([ARM[seat].value for seat in Seat], np.uint8)[:, None]


class SignalReader:
    def __init__(self) -> None:
        self._t = -math.inf
        self._arms = np.zeros((len(Pile), len(Seat), len(_X)), bool)
        self._open = np.zeros((len(Pile), 1, len(_X)), bool)
        self._palms: Mapping[Seat, list[Point]] = {seat: [] for seat in Seat}

    def read(self, look: Look, spots: Mapping[Pile, Point]) -> np.ndarray | None:
        """[track, signal]; None for a look that comes too soon after the last."""
        if look.t - self._t < SHORTEST_STEP_S:
            return None
        cells = _around(look.occlusion, np.array([spots[pile] for pile in Pile]))[:, None]
        arms, is_open = cells == _ARMS, cells <= Surface.BACK.value
        # An arm that another hides or uncovers has not moved.
        moved = (arms & self._open) | (self._arms & is_open)
        zones = arms @ _ZONES
        signals = np.zeros((len(Pile), len(Seat), len(Signal)), np.float32)
        signals[..., Signal.ARM_ON] = zones[..., 0]
        signals[..., Signal.ARM_BEFORE] = zones[:, (0, 1), (1, 2)]
        signals[..., Signal.ARM_BEYOND] = zones[:, (0, 1), (2, 1)]
        signals[..., Signal.RIVAL_ON] = zones[:, ::-1, 0]
        signals[..., Signal.BARE] = (cells == Surface.TABLE.value) @ _ZONES[:, 0]
        signals[..., Signal.ARM_ON_OTHER_PILE] = zones[::-1, :, 0]
        signals[..., Signal.ARM_MOVED] = np.sqrt(moved @ _ZONES[:, 3])
        signals[..., Signal.SEEN] = 1
        tracks = signals.reshape(len(TRACKS), -1)
        for row, (pile, seat) in zip(tracks, TRACKS, strict=True):
            self._note_palm(row, look, seat, spots[pile], spots[pile.other])
        self._t, self._arms, self._open = look.t, arms, is_open
        self._palms = {seat: list(look.palms[seat]) for seat in Seat}
        return tracks

    def _note_palm(
        self, row: np.ndarray, look: Look, seat: Seat, spot: Point, other: Point
    ) -> None:
        palm = min(look.palms[seat], key=lambda xy: math.dist(xy, spot), default=None)
        if palm is None or (off := math.dist(palm, spot)) > _PALM_REACH:
            return
        step = min([_PALM_LEAP, *(math.dist(palm, xy) for xy in self._palms[seat])])
        row[Signal.PALM_NEAR] = 1 - off / _PALM_REACH
        row[Signal.PALM_SQUARE] = math.exp(-((off / _PALM_SQUARE) ** 2))
        row[Signal.PALM_MOVED] = math.sqrt(max(0, step - _PALM_JITTER))
        row[Signal.PALM_NEARER_OTHER_PILE] = min(max(2 * (off - math.dist(palm, other)), 0), 1)


def at_pile(signals: np.ndarray) -> np.ndarray:
    """Whether the hand is on or over the pile, seen or under the rival's. Drops the last axis."""
    hidden = (signals[..., Signal.RIVAL_ON] > 0.3) & (signals[..., Signal.ARM_BEFORE] > 0.12)
    palm_over = signals[..., Signal.PALM_NEAR] > 1 - 0.8 / _PALM_REACH
    return np.asarray((signals[..., Signal.ARM_ON] > 0.08) | palm_over | hidden)


def _around(occlusion: OcclusionMap, spots: np.ndarray) -> np.ndarray:
    """The surface at each point of the grid round each spot."""
    rows, columns = occlusion.cells.shape
    x = ((spots[:, :1] + _X) * occlusion.cells_per_card + columns / 2).astype(int)
    y = ((spots[:, 1:] + _Y) * occlusion.cells_per_card + rows / 2).astype(int)
    return np.asarray(occlusion.cells[y.clip(0, rows - 1), x.clip(0, columns - 1)])
