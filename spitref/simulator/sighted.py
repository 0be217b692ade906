"""A simulated game as vision would report it, with dropouts and misreads but no pixels."""

import math
import random
from collections.abc import Iterator
from functools import lru_cache

import cv2
import numpy as np

from spitref.referee.cards import SUITS, Card, Suit
from spitref.referee.seats import Seat
from spitref.simulator.eyesight import Eyesight
from spitref.simulator.motion import Flight, Lie, Motion, Reach
from spitref.simulator.script import Script
from spitref.tracking.sightings import ARM, CARD_WIDTH, Cover, Look, Point, Sighting, Surface

ROW_Y = 1.62

_GRID_WH, _CELLS_PER_CARD, _FINE = (96, 72), 12, 3
"""Hiding is worked out on a grid `_FINE` times finer than the cover."""
_PX = _CELLS_PER_CARD * _FINE
_MIDDLE_PX = np.array(_GRID_WH) * _FINE / 2
_OUTLINE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (CARD_WIDTH / 2, 0.5)
_RANK_GLYPH = np.array([-0.28, -0.4])
_GLYPH_POINTS = _RANK_GLYPH + np.array([(0, 0), (-0.03, -0.04), (0.03, 0.04), (0, 0.12)])
_PALM_TO_CARD = 0.85
_BLURRED = 4.0
"""Card lengths a second."""


class Sighted:
    def __init__(self, script: Script, eyesight: Eyesight | None = None) -> None:
        self._eyesight = eyesight or Eyesight()
        self._motion, self._rng = Motion(script), random.Random(script.plan.seed)
        self._end_t = max(gesture.until for gesture in script.gestures) + 2
        self._held: dict[tuple[Lie, int], tuple[int, float, Sighting | None]] = {}
        self._lies: list[Lie] = []
        self._owners = np.zeros((_GRID_WH[1] * _FINE, _GRID_WH[0] * _FINE), np.uint8)

    def __iter__(self) -> Iterator[Look]:
        for tick in range(int(self._end_t * self._eyesight.looks_per_s)):
            yield self._look(tick / self._eyesight.looks_per_s)

    def uncovered_t(self, card: Card, landed_t: float) -> float | None:
        """When no hand was over the card any more; None if it was lifted or buried first."""
        for t in np.arange(landed_t, landed_t + 2, 0.01).tolist():
            lies = self._motion.resting(t)
            if (lie := next((each for each in lies if each.card == card), None)) is None:
                return None
            above = lies[lies.index(lie) + 1 :]
            if any(math.dist(other.xy, lie.xy) < CARD_WIDTH for other in above):
                return None
            covered = np.zeros_like(self._owners)
            for reach in self._motion.reaches(t).values():
                _draw_arm(covered, reach, 1)
            face = np.zeros_like(covered)
            _fill(face, _placed(lie, _OUTLINE), 1)
            if not (covered & face).any():
                return float(t)
        return None

    def _look(self, t: float) -> Look:
        if (lies := self._motion.resting(t)) != self._lies:
            self._lies = lies
            self._owners[:] = 0
            for number, lie in enumerate(lies, 1):
                _fill(self._owners, _placed(lie, _OUTLINE), number)
        owners, things = self._owners.copy(), list[Lie | Flight | Seat](lies)
        reaches, before = self._motion.reaches(t), self._motion.reaches(t - 0.02)
        palms: dict[Seat, list[Point]] = {seat: [] for seat in Seat}
        sharp = []
        for name in sorted(reaches, key=lambda name: reaches[name].layer):
            reach = reaches[name]
            for flight in reach.cards:
                things.append(flight)
                _fill(owners, _placed(flight, _OUTLINE * (flight.width, 1)), len(things))
                if math.dist(reach.key.xy, before[name].key.xy) < 0.02 * _BLURRED:
                    sharp.append((flight, len(things)))
            things.append(name[0])
            x, y = _draw_arm(owners, reach, len(things))
            if abs(y) < 2.7 and self._rng.random() >= self._eyesight.dropouts:
                palms[name[0]].append((x + self._jitter(0.02), y + self._jitter(0.02)))
        surfaces = np.array([Surface.TABLE, *map(_surface, things)], np.uint8)
        cover = Cover(surfaces[owners[1::_FINE, 1::_FINE]], _CELLS_PER_CARD)
        sightings = [
            self._read(flight, corner, shown)
            for flight, number in sharp
            if flight.face_up and flight.width > 0.8
            for corner, shown in enumerate(_shown(owners, flight, number))
        ]
        sightings += self._resting(owners, t)
        return Look(t=t, sightings=[s for s in sightings if s], cover=cover, palms=palms)

    def _resting(self, owners: np.ndarray, t: float) -> Iterator[Sighting | None]:
        """An index is read when more or less of it shows, and twice more soon after."""
        held = {}
        for number, lie in enumerate(self._lies, 1):
            for corner, shown in enumerate(_shown(owners, lie, number) if lie.face_up else ()):
                was_shown, since_t, sighting = self._held.get((lie, corner), (-1, t, None))
                since_t = since_t if shown == was_shown else t
                if t - since_t < 0.2 or (sighting is None and shown == len(_GLYPH_POINTS)):
                    sighting = self._read(lie, corner, shown)
                held[lie, corner] = shown, since_t, sighting
                yield sighting
        self._held = held

    def _read(self, thing: Lie | Flight, corner: int, shown: int) -> Sighting | None:
        eyesight, luck = self._eyesight, self._rng
        if shown < 2 or luck.random() < eyesight.dropouts:
            return None
        card, presence, belief = thing.card, 0.98, 0.99
        if shown < len(_GLYPH_POINTS):
            habit = random.Random(f"{card} {corner} {shown} {thing.angle_deg}")
            presence, belief = habit.uniform(0.2, 0.9), habit.uniform(0.5, 0.95)
            if habit.random() < eyesight.half_hidden_misreads:
                card = Card(habit.randint(1, 13), card.suit)
        if luck.random() < eyesight.wrong_ranks:
            card, belief = Card(luck.randint(1, 13), card.suit), luck.uniform(0.6, belief + 0.01)
        suit = SUITS.index(card.suit)
        if luck.random() < eyesight.wrong_suits:
            suit = 3 - suit
        if eyesight.clubs_as_spades and SUITS[suit] is Suit.CLUBS:
            suit = SUITS.index(Suit.SPADES)
        x, y = _placed(thing, _RANK_GLYPH * (1 - 2 * corner))
        return Sighting(
            xy=(x + self._jitter(0.005), y + self._jitter(0.005)),
            heading=math.radians(thing.angle_deg - 90 + 180 * corner + self._jitter(3)),
            centre=(thing.xy[0] + self._jitter(0.04), thing.xy[1] + self._jitter(0.04)),
            rank_p=_spread(card.rank - 1, belief, 13),
            suit_p=_spread(suit, belief, 4),
            presence=presence,
            on_top=self._on_top(thing, corner),
        )

    def _on_top(self, thing: Lie | Flight, corner: int) -> float:
        above = self._lies[self._lies.index(thing) + 1 :] if isinstance(thing, Lie) else []
        covered = any(lie.place == thing.place for lie in above if isinstance(thing, Lie))
        habit = random.Random(f"{thing.card} {corner} {covered} {thing.angle_deg}")
        return 0.05 if covered != (habit.random() < self._eyesight.wrong_overlaps) else 0.8

    def _jitter(self, spread: float) -> float:
        return self._rng.gauss(0, spread)


def _spread(index: int, belief: float, choices: int) -> np.ndarray:
    p = np.full(choices, (1 - belief) / (choices - 1))
    p[index] = belief
    return p


def _surface(thing: Lie | Flight | Seat) -> Surface:
    if isinstance(thing, Seat):
        return ARM[thing]
    return Surface.FACE if thing.face_up else Surface.BACK


def _placed(thing: Lie | Flight, points: np.ndarray) -> np.ndarray:
    cos, sin = math.cos(math.radians(thing.angle_deg)), math.sin(math.radians(thing.angle_deg))
    return np.asarray(points @ ((cos, sin), (-sin, cos)) + thing.xy)


def _pixels(points: np.ndarray) -> np.ndarray:
    return np.asarray(points * _PX + _MIDDLE_PX).astype(np.int32)


def _fill(owners: np.ndarray, outline: np.ndarray, number: int) -> None:
    cv2.fillConvexPoly(owners, _pixels(outline), (number,))


@lru_cache(maxsize=256)
def _index_cells(thing: Lie) -> np.ndarray:
    return _cells_of(thing)


def _cells_of(thing: Lie | Flight) -> np.ndarray:
    """Where the points of both indices are in the flattened grid."""
    x, y = _pixels(_placed(thing, np.stack([_GLYPH_POINTS, -_GLYPH_POINTS]))).T
    shape = _GRID_WH[1] * _FINE, _GRID_WH[0] * _FINE
    return np.asarray(np.ravel_multi_index((y, x), shape, mode="clip"))


def _shown(owners: np.ndarray, thing: Lie | Flight, number: int) -> list[int]:
    """For each of the two indices, how many of its points nothing hides."""
    cells = _index_cells(thing) if isinstance(thing, Lie) else _cells_of(thing)
    return list((owners.take(cells) == number).sum(axis=0).tolist())


def _draw_arm(owners: np.ndarray, reach: Reach, number: int) -> Point:
    """Fingers, a palm and a forearm; returns the middle of the palm."""
    back = (reach.shoulder - reach.key.xy) / math.dist(reach.shoulder, reach.key.xy)
    palm = reach.key.xy + back * _PALM_TO_CARD * (1 - reach.key.palm)
    for start, end, width in ((-0.55, 0, 0.45), (-0.1, 0.1, 0.85), (0, 5, 0.62)):
        ends = _pixels(np.array([palm + start * back, palm + end * back])).tolist()
        cv2.line(owners, ends[0], ends[1], (number,), round(width * _PX))
    return float(palm[0]), float(palm[1])
