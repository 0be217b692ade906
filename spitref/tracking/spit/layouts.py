"""Which cards have lain on each player's side, where, and until when. Knows no rules."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from spitref.referee.cards import Card
from spitref.referee.seats import Seat
from spitref.tracking.cards import CardTrack, CardTracks
from spitref.vision.observations import (
    IN_THE_WAY,
    Detection,
    Look,
    OcclusionMap,
    Point,
    Surface,
    likeliest,
)

ONE_PLACE = 0.45
"""Card lengths. Piles that touch are still further apart than this."""
_SPREAD = 2.0
"""A pile may be spread towards its player, by this many times as much."""
_IN_FRONT, _BEHIND = 0.4, 0.7
_NUDGED = 0.3
_LEGIBLE = 0.45
_AT_REST_S = 0.25
"""No card that is only carried past is still for this long."""
_GONE_S = 0.25
"""In view and not read for this long, a card has left or been covered."""
_AWAY_S = 0.6
"""One that shows again sooner was only missed."""
_GLYPH, _MIDDLE, _GRIP = 0.1, 0.22, 0.55
"""Half the side of a square: round an index, in a pile's middle, and where fingers hold it."""
_PLACES_EVERY_S = 0.12
_ROW_REACH = 3.0
_ENOUGH_TO_TELL, _OVERLAPPED = 6, 0.2
_SHOWN = (Surface.TABLE, Surface.FACE, Surface.BACK)


@dataclass(eq=False)
class Run:
    """For all that was seen, a place showed this from `first_t` to `last_t`."""

    surface: Surface
    first_t: float
    last_t: float


@dataclass(eq=False)
class Place:
    """Where a face-up card has lain, so never a reserve."""

    xy: Point
    depth: tuple[float, float]
    """From the middle line: the nearest that a card has lain here, and where the first did."""
    runs: list[Run] = field(default_factory=list)

    def see(self, t: float, occlusion: OcclusionMap) -> None:
        shares = occlusion.shares(self.xy, _MIDDLE)
        if (surface := Surface(int(shares.argmax()))) in _SHOWN and shares[surface] > 0.75:
            if self.runs and self.runs[-1].surface is surface:
                self.runs[-1].last_t = t
            else:
                self.runs.append(Run(surface, t, t))

    def between(self, start_t: float, end_t: float) -> list[Run]:
        return [run for run in self.runs if run.last_t > start_t and run.first_t < end_t]

    def holds_a_pile(self, t: float) -> bool:
        """Whether cards showed here both before `t` and after."""
        before = next((run for run in reversed(self.runs) if run.first_t <= t), None)
        after = next((run for run in self.runs if run.last_t >= t), None)
        return all(run and run.surface is not Surface.TABLE for run in (before, after))


@dataclass(eq=False)
class Lie:
    """One card in one spot on a player's side, be it lying, held or passing."""

    seat: Seat
    card: Card
    xy: Point
    first_t: float
    last_t: float
    gone_t: float | None = None
    """When its spot was first seen without it."""
    place: Place | None = None
    """Once it has lain there with no hand on it."""
    rested: float = 0.0
    """From 0 to 1: how long it was still, and how surely it was read meanwhile."""
    read: float = 0.0
    """The same, still or not."""
    rank_p: np.ndarray = field(default_factory=lambda: np.zeros(13))
    suit_p: np.ndarray = field(default_factory=lambda: np.zeros(4))
    """Sums over its readings."""
    whole: bool = False
    """Two opposite corners have agreed on it."""
    corners: Sequence[Detection] = ()
    missed: tuple[float, float] | None = None
    """Since when it has not been read though in view, and for how long."""

    @property
    def rank_sure(self) -> bool:
        return self.whole and bool(self.rank_p.max() > 0.85 * self.rank_p.sum())

    def stands(self, t: float) -> bool:
        return self.first_t <= t and (self.gone_t is None or t < self.gone_t)


class Layouts:
    def __init__(self) -> None:
        self.lies: list[Lie] = []
        """In the order that they began."""
        self.places: dict[Seat, list[Place]] = {seat: [] for seat in Seat}
        self.tables = [self.places]
        """The places on each table that has been found in this round."""
        self.clear_t = dict.fromkeys(Seat, math.inf)
        """When each row was first in view with nothing in the way."""
        self.changed_t = self._placed_t = -math.inf
        self._cards = CardTracks()
        self._on_top: deque[float] = deque(maxlen=2 * _ENOUGH_TO_TELL)
        self._open: list[Lie] = []
        self._by_track: dict[CardTrack, Lie] = {}

    def recall(self, seat: Seat, cards: Iterable[Card], t: float) -> None:
        """These lay somewhere in that layout at `t`, before anything here was seen."""
        for card in cards:
            somewhere = Place((0.0, 0.0), (0.0, 0.0))
            self.lies.append(Lie(seat, card, somewhere.xy, t - 1, t, t, somewhere, 1.0, 1.0))

    def lose_sight(self, t: float) -> None:
        """Nothing says that any card is still where it was, or that the table is."""
        for lie in self._open:
            lie.gone_t = lie.gone_t or t
        self._cards, self._open, self._by_track = CardTracks(), [], {}
        self.places = {seat: [] for seat in Seat}
        self.tables.append(self.places)

    def see(self, look: Look, indices: Sequence[Detection], step_s: float) -> None:
        seen = {}
        for track in self._cards.see(look, indices):
            if track.detection.sureness >= _LEGIBLE:
                seen[track] = lie = self._lie_of(track, look.t)
                self._note(lie, track, look, step_s)
        self._by_track = seen
        for lie in self._open:
            if lie.last_t < look.t and lie.gone_t is None:
                self._miss(lie, look, step_s)
        self._open = [lie for lie in self._open if _may_show_again(lie, look.t)]
        if look.t - self._placed_t >= _PLACES_EVERY_S:
            self._placed_t = look.t
            for place in (*self.places[Seat.TOP], *self.places[Seat.BOTTOM]):
                place.see(look.t, look.occlusion)
            for seat, places in self.places.items():
                if places and self.clear_t[seat] > look.t and _is_clear(places, look.occlusion):
                    self.clear_t[seat] = look.t

    @property
    def seem_covered(self) -> bool:
        """Whether this deck's cards are read as overlapped even where they lie alone."""
        return len(self._on_top) >= _ENOUGH_TO_TELL and median(self._on_top) < _OVERLAPPED

    def lain(self, seat: Seat) -> Iterator[Lie]:
        return (lie for lie in self.lies if lie.seat is seat and lie.place)

    def tops(self, seat: Seat, t: float) -> list[Lie]:
        """The face-up top card of each pile, from left to right."""
        tops = {lie.place: lie for lie in self.lain(seat) if lie.stands(t)}
        return sorted(tops.values(), key=lambda lie: lie.xy)

    def _lie_of(self, track: CardTrack, t: float) -> Lie:
        card, xy, known = track.likeliest, track.detection.centre, self._by_track.get(track)
        if known and known.card.rank == card.rank and math.dist(known.xy, xy) < _NUDGED:
            return known
        for lie in reversed(self._open):
            if lie.card == card and math.dist(lie.xy, xy) < _NUDGED:
                return lie
        self.lies.append(Lie(Seat.TOP if xy[1] < 0 else Seat.BOTTOM, card, xy, t, t))
        self._open.append(self.lies[-1])
        return self.lies[-1]

    def _note(self, lie: Lie, track: CardTrack, look: Look, step_s: float) -> None:
        card = track.detection
        if lie.rested < 1 or lie.last_t < look.t - 2 * step_s:
            self.changed_t = look.t
        if card.corners is not lie.corners:
            lie.rank_p += card.sureness * card.rank_p
            lie.suit_p += card.sureness * card.suit_p
            lie.card, lie.corners = likeliest(lie.rank_p, lie.suit_p), card.corners
            lie.whole |= card.diagonal is not None
            lie.xy = card.centre if lie.place is None or card.diagonal else lie.xy
        lie.last_t, lie.gone_t, lie.missed = look.t, None, None
        gain = card.sureness**4 * step_s / _AT_REST_S
        lie.read = min(1.0, lie.read + 2 * gain)
        lie.rested = min(1.0, lie.rested + gain * (track.still_since_t < look.t))
        if lie.rested > 0.7 and not lie.place and look.occlusion.hidden(lie.xy, _GRIP) < 0.1:
            lie.place = self._place_of(lie)
            if lie.place:
                self.changed_t = look.t
                self._on_top.append(card.on_top)

    def _place_of(self, lie: Lie) -> Place | None:
        """None for a card that has been dropped in front of the row, or is held behind it."""
        places, x, y = self.places[lie.seat], lie.xy[0], abs(lie.xy[1])
        if len(places) > 2:
            front = min(place.depth[0] for place in places)
            back = min(places, key=lambda place: abs(place.xy[0] - x)).depth[1]
            if not front - _IN_FRONT < y < back + _BEHIND:
                return None
        apart = [math.hypot(each.xy[0] - x, (abs(each.xy[1]) - y) / _SPREAD) for each in places]
        if min(apart, default=math.inf) > ONE_PLACE:
            places.append(Place(lie.xy, (y, y), [Run(Surface.FACE, lie.first_t, lie.last_t)]))
            return places[-1]
        place = places[apart.index(min(apart))]
        place.xy, place.depth = lie.xy, (min(place.depth[0], y), place.depth[1])
        return place

    def _miss(self, lie: Lie, look: Look, step_s: float) -> None:
        if all(look.occlusion.hidden(corner.xy, _GLYPH) > 0.1 for corner in lie.corners):
            return
        since_t, missed_s = lie.missed or (look.t, 0.0)
        lie.missed = since_t, missed_s + step_s
        if missed_s + step_s >= _GONE_S:
            lie.gone_t, self.changed_t = since_t, look.t


def _is_clear(places: Sequence[Place], occlusion: OcclusionMap) -> bool:
    row_y = sum(place.xy[1] for place in places) / len(places)
    return bool(np.isin(occlusion.window((0, row_y), _ROW_REACH, _GRIP), IN_THE_WAY).mean() < 0.02)


def _may_show_again(lie: Lie, t: float) -> bool:
    if lie.gone_t is None:
        return lie.rested > 0.3 or t - lie.last_t < _AWAY_S
    return t - lie.gone_t < _AWAY_S
