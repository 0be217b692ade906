"""A simulated game as vision would report it, with its mistakes but no pixels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.simulator.arms import Flight
from spitref.simulator.lies import Lie
from spitref.simulator.luck import Luck
from spitref.simulator.motion import Motion
from spitref.simulator.script import CENTRE, Area, Script
from spitref.simulator.sensing import occlusion
from spitref.simulator.sensing.mask_errors import MISSED, HeadMask, Mask
from spitref.simulator.sensing.noise import HeadErrors, ReadingNoise
from spitref.simulator.sensing.occlusion import CELLS_PER_CARD, COVER_WH
from spitref.simulator.sensing.readings import WHOLE, Reader, as_point
from spitref.vision.observations import (
    CARD_WIDTH,
    Detection,
    Look,
    OcclusionMap,
    Point,
    Surface,
    TableFound,
)

_SPOT_ERROR = 0.04
_CONFIRMING_S = 0.2
"""What has changed is read in every look for this long."""
_PALMS_WITHIN_Y = 2.7
_STIR = 0.7
"""A moving hand changes the light on what lies this near its fingertips or palm."""
_MOVING = 0.3
"""Card lengths a second."""
_INSTANT_S = 0.02


class Sighted:
    """Iterates over `Look`s; the same ones every time.

    Those from the start of a `blackout` until its end are left out, and no other changes.
    """

    def __init__(
        self,
        script: Script,
        noise: ReadingNoise | None = None,
        *,
        blackout: tuple[float, float] | None = None,
    ) -> None:
        self._script, self._noise = script, noise or script.habits.noise
        self._motion, self._blackout = Motion(script), blackout or (0.0, 0.0)
        luck, seating = Luck(script.plan.seed, "table"), script.seating
        spots = {pile: seating.spots[CENTRE[pile]].xy + luck.offset(_SPOT_ERROR) for pile in Pile}
        self.table = TableFound(0.0, seating.row_y, {p: as_point(xy) for p, xy in spots.items()})

    def __iter__(self) -> Iterator[Look]:
        observer = _SimulatedObserver(self._script, self._motion, self._noise)
        per_s, (dark_from, dark_until) = self._noise.looks_per_s, self._blackout
        looks = (observer.look(tick / per_s) for tick in range(int(self._script.end_t * per_s)))
        return (look for look in looks if not dark_from <= look.t < dark_until)

    def uncovered_t(self, card: Card, landed_t: float) -> float | None:
        """When no hand was over the card any more; None if it was lifted or buried first."""
        for t in np.arange(landed_t, landed_t + 2, 0.01).tolist():
            lies = self._motion.resting(t)
            if (lie := next((each for each in lies if each.card == card), None)) is None:
                return None
            if any(abs(other.xy - lie.xy) < CARD_WIDTH for other in lies[lies.index(lie) + 1 :]):
                return None
            covered, face = occlusion.blank(), occlusion.blank()
            for (seat, _), reach in self._motion.reaches(t).items():
                occlusion.draw_arm(covered, reach, self._script.habits.of(seat).hand_size, 1)
            occlusion.fill(face, occlusion.outline_of(lie), 1)
            if not covered[face > 0].any():
                return float(t)
        return None


@dataclass(slots=True)
class _Mark:
    """An index of a card at rest that no other card hides, and its latest reading."""

    lie: Lie
    mark: int
    xy: complex
    covered: bool
    shown: int = -1
    changed_t: float = 0.0
    detection: Detection | None = None


class _SimulatedObserver:
    def __init__(self, script: Script, motion: Motion, noise: ReadingNoise) -> None:
        seed, seating = script.plan.seed, script.seating
        self._motion, self._noise, self._habits = motion, noise, script.habits
        self._reader, self._luck = Reader(noise, seed), Luck(seed, "looks")
        self._mask = Mask(script.habits.mask_errors, noise.looks_per_s, Luck(seed, "mask"))
        errors = script.habits.head_errors if script.plan.heads_found else HeadErrors(as_table=1)
        self._head_mask = HeadMask(errors, Luck(seed, "head mask"))
        self._piles = [seating.spots[CENTRE[pile]].xy for pile in Pile]
        self._half_view_y = seating.row_y + noise.view_beyond_row
        self._within_y = min(seating.read_within_y, self._half_view_y)
        self._rows_unseen = max(0, round(COVER_WH[1] / 2 - self._half_view_y * CELLS_PER_CARD))
        self._outline = cache(occlusion.outline_of)
        self._points = cache(self._points_of)
        self._marks: list[_Mark] = []
        self._settle(motion.resting(0))

    def look(self, t: float) -> Look:
        if (lies := self._motion.resting(t)) != self._lies:
            self._settle(lies)
        owners, surfaces = self._still.copy(), list(self._surfaces)
        palms: dict[Seat, list[Point]] = {seat: [] for seat in Seat}
        sharp, stirred = list[tuple[Flight, int]](), list[complex]()

        def carry(flight: Flight, *, blurred: bool) -> None:
            occlusion.fill(owners, occlusion.outline_of(flight), len(surfaces))
            near = abs(flight.xy.imag) < self._within_y + 0.6
            if near and flight.face_up and flight.width > 0.8 and not blurred:
                sharp.append((flight, len(surfaces)))
            surfaces.append(_surface(flight))

        for hand, reach in self._motion.reaches(t).items():
            speed = abs(reach.key.xy - self._motion.fingertips(hand, t - _INSTANT_S)) / _INSTANT_S
            blurred, size = speed >= self._noise.sharp_below, self._habits.of(hand[0]).hand_size
            for flight in reach.cards:
                carry(flight, blurred=blurred)
            palm = occlusion.draw_arm(owners, reach, size, len(surfaces))
            parts, seat = self._mask.arm(hand, t, blurred=blurred)
            surfaces += parts
            for flight in reach.cards_above:
                carry(flight, blurred=blurred)
            stirred += [reach.key.xy, palm] if speed > _MOVING else []
            if seat and self._finds(palm):
                palms[seat].append(as_point(palm + self._luck.offset(0.02)))
        for head in self._motion.heads(t):
            occlusion.draw_head(owners, head, len(surfaces))
            surfaces.append(self._head_mask.head(head.seat, t))
            for found in palms.values():
                found[:] = [xy for xy in found if abs(complex(*xy) - head.xy) > head.radius]
        detections = [*self._carried(owners, sharp), *self._resting(owners, stirred, t)]
        surfaces_seen = self._occlusion(owners, surfaces, t)
        return Look(
            t=t, detections=[s for s in detections if s], occlusion=surfaces_seen, palms=palms
        )

    def _finds(self, palm: complex) -> bool:
        in_view = abs(palm.imag) < min(_PALMS_WITHIN_Y, self._half_view_y)
        return in_view and not self._luck.happens(self._noise.dropouts)

    def _settle(self, lies: list[Lie]) -> None:
        """Draw the cards at rest, and list their marks that can be seen at all."""
        self._lies, self._still = lies, occlusion.blank()
        self._surfaces = [Surface.TABLE.value, *map(_surface, lies)]
        for number, lie in enumerate(lies, 1):
            occlusion.fill(self._still, self._outline(lie), number)
        known = {(mark.lie, mark.mark): mark for mark in self._marks}
        tops = {lie.place: lie for lie in lies}
        loose = any(place.area is Area.LOOSE for place in tops)
        self._marks, cells, numbers = [], [], []
        for number, lie in enumerate(lies, 1):
            if not lie.face_up or lie.speed >= self._noise.sharp_below:
                continue
            glyphs, points = self._points(lie)
            for n in np.flatnonzero((self._still.take(points) == number).sum(axis=1) > 1).tolist():
                if abs(glyphs[n].imag) < self._within_y:
                    mark = known.get((lie, n)) or _Mark(lie, n, glyphs[n], covered=False)
                    mark.covered = tops[lie.place] is not lie or (
                        loose and any(_overlaps_loosely(lie, above) for above in lies[number:])
                    )
                    self._marks.append(mark)
                    cells.append(points[n])
                    numbers.append(number)
        self._cells = np.array(cells, int).reshape(-1, WHOLE)
        self._numbers = np.array(numbers, np.uint8)[:, None]

    def _points_of(self, card: Lie | Flight) -> tuple[list[complex], np.ndarray]:
        """Each mark's glyph on the table, and its points in the grid."""
        points = self._reader.points(card)
        return points[::WHOLE], np.array(occlusion.cells_of(points)).reshape(-1, WHOLE)

    def _carried(
        self, owners: np.ndarray, flights: list[tuple[Flight, int]]
    ) -> Iterator[Detection | None]:
        for flight, number in flights:
            above = (other for other, higher in flights if higher > number)
            covered = any(abs(other.xy - flight.xy) < CARD_WIDTH for other in above)
            glyphs, points = self._points_of(flight)
            for n, shown in enumerate((owners.take(points) == number).sum(axis=1).tolist()):
                if abs(glyphs[n].imag) < self._within_y:
                    yield self._reader.read(flight, n, shown, covered=covered)

    def _resting(
        self, owners: np.ndarray, stirred: list[complex], t: float
    ) -> Iterator[Detection | None]:
        """An index is read when more or less of it shows and soon after, or when a hand passes."""
        counts = (owners.take(self._cells) == self._numbers).sum(axis=1).tolist()
        for mark, shown in zip(self._marks, counts, strict=True):
            if shown != mark.shown:
                mark.shown, mark.changed_t = shown, t
            due = t - mark.changed_t < _CONFIRMING_S or (mark.detection is None and shown == WHOLE)
            if due or (
                any(abs(mark.xy - xy) < _STIR for xy in stirred)
                and self._luck.happens(self._noise.rereads)
            ):
                mark.detection = self._reader.read(mark.lie, mark.mark, shown, covered=mark.covered)
            yield mark.detection

    def _occlusion(self, owners: np.ndarray, surfaces: list[int], t: float) -> OcclusionMap:
        table = np.array(surfaces, np.uint8)
        cells = table.take(occlusion.coarse(owners))
        if MISSED in surfaces:
            cells = np.where(cells == MISSED, table.take(occlusion.coarse(self._still)), cells)
        self._mask.blot(cells, t, self._piles)
        if rows := self._rows_unseen:
            cells[:rows] = cells[-rows:] = Surface.OUT_OF_VIEW.value
        return OcclusionMap(cells, CELLS_PER_CARD)


def _overlaps_loosely(a: Lie, b: Lie) -> bool:
    return Area.LOOSE in (a.place.area, b.place.area) and abs(a.xy - b.xy) < CARD_WIDTH


def _surface(card: Lie | Flight) -> int:
    return (Surface.FACE if card.face_up else Surface.BACK).value
