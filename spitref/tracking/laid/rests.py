"""Cuts card tracks into rests: stretches in which a card shows and does not move."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from spitref.referee.cards import DECK, Card
from spitref.tracking.cards import CardDetection, CardTrack, CardTracks
from spitref.vision.observations import (
    ARM,
    CARD_WIDTH,
    Detection,
    Look,
    OcclusionMap,
    Point,
    Surface,
)

ShownSince = Callable[[Detection, float], float]
"""When a corner of the latest look first looked so, given when another card last lay there."""

STEADY_S = 0.09
"""A card in the air is never still for this long, even in a video that repeats frames."""
_STILL = 0.035
_ONE_CORNER = 0.3
"""Two readings of a card that are nearer than this are of the same corner."""
_NEAR_INDEX = 0.25
_PLAIN = 0.7
_VOTE_POWER = 4
_CHECK_S = 0.1
_BARE_SHARE, _BARE_CHECKS = 0.85, 2
_REACH = 0.1
"""Fingers that pinch a card are this near its outline, whatever the mask makes of their tips."""
_ACROSS, _ALONG = CARD_WIDTH / 2 + _REACH, 0.5 + _REACH
_SAMPLES = np.linspace(-_ALONG, _ALONG, 13) + 1j * np.linspace(-_ACROSS, _ACROSS, 10)[:, None]
_TOUCHED = 0.015
_CUT_OFF = 0.2


@dataclass(eq=False)
class Rest:
    """It may last one look. The card may be in a steady hand."""

    first_t: float
    last_t: float
    best: CardDetection
    corners: list[Detection] = field(default_factory=list)
    """Each as it was first read."""
    votes: np.ndarray = field(default_factory=lambda: np.zeros(len(DECK)))
    """For each card, about how many plain readings named it. Vague ones count for little."""
    peaks: np.ndarray = field(default_factory=lambda: np.zeros(len(DECK)))
    free_s: float = 0.0
    """How long it was seen whole with no arm at it."""
    touched_s: float = 0.0
    on_top: float = 0.0
    whole_t: float = -math.inf
    """When it last showed two opposite corners, with no card over it."""
    gone_t: float = math.inf
    """When its place was seen to hold no face."""
    since_t: float | None = None
    """When it came by the pixels, which may be long before it was read. Asked when it is plain."""

    @property
    def card(self) -> Card:
        return DECK[int(self.votes.argmax())]

    @property
    def confidence(self) -> float:
        return float(self.peaks[self.votes.argmax()])

    @property
    def centre(self) -> Point:
        return self.best.centre

    @property
    def still_s(self) -> float:
        return self.last_t - self.first_t

    def lies_as(self, other: "Rest") -> bool:
        return any(math.dist(a.xy, b.xy) < _STILL for a in self.corners for b in other.corners)


class Rests:
    def __init__(self, shown_since: ShownSince) -> None:
        self.all: list[Rest] = []
        self._shown_since, self._tracks = shown_since, CardTracks()
        self._latest: dict[CardTrack, tuple[Rest, set[Detection]]] = {}
        self._plain: dict[Card, list[Rest]] = {}
        self._lying: dict[Rest, int] = {}
        """Rests that may still lie there, each with how many checks running found no face."""
        self._t = self._checked_t = -math.inf

    def see(self, look: Look) -> None:
        for track in self._tracks.see(look, look.detections):
            detection = track.detection
            rest, read = self._latest.get(track, (None, set()))
            if rest is None or _has_left(rest, detection):
                rest, read = Rest(look.t, look.t, detection), set()
                self.all.append(rest)
            for corner in detection.corners:
                if corner not in read:
                    _add(rest, corner)
            rest.best = max(rest.best, detection, key=_merit)
            if rest.last_t == self._t:
                arms, cut_off = _surroundings(detection, look.occlusion)
                rest.touched_s += (look.t - self._t) * (arms > _TOUCHED)
                rest.free_s += (look.t - self._t) * (arms <= _TOUCHED and cut_off < _CUT_OFF)
            rest.last_t, self._latest[track] = look.t, (rest, set(detection.corners))
            if detection.diagonal and detection.on_top > 0.5:
                rest.whole_t = look.t
            if rest.still_s >= STEADY_S:
                self._lying[rest], rest.gone_t = 0, math.inf
            if rest.since_t is None and rest.confidence > _PLAIN:
                rest.since_t = self._since_t(rest, detection.corners[0], look.t)
                self._plain.setdefault(rest.card, []).append(rest)
        self._t = look.t
        if look.t - self._checked_t >= _CHECK_S:
            self._check_places(look)

    def _check_places(self, look: Look) -> None:
        self._checked_t = look.t
        for rest, bare in list(self._lying.items()):
            if rest.last_t < look.t:
                shares = look.occlusion.shares(rest.centre, 0.2)
                no_face = shares[Surface.TABLE] + shares[Surface.BACK] > _BARE_SHARE
                self._lying[rest] = bare + 1 if no_face else 0
                if self._lying[rest] >= _BARE_CHECKS:
                    rest.gone_t = look.t
                    del self._lying[rest]

    def _since_t(self, rest: Rest, corner: Detection, t: float) -> float:
        """Cards on a neat pile look alike, so none is dated to before another was read there."""
        others = (
            other.last_t
            for card, rests in self._plain.items()
            if card != rest.card
            for other in rests[-3:]
            if other.last_t < t
            and any(math.dist(corner.xy, each.xy) < _NEAR_INDEX for each in other.corners)
        )
        return self._shown_since(corner, max(others, default=-math.inf))


def _has_left(rest: Rest, detection: CardDetection) -> bool:
    gap = min(math.dist(old.xy, new.xy) for old in rest.corners for new in detection.corners)
    if gap < _ONE_CORNER:
        return gap > _STILL
    return math.dist(rest.centre, detection.centre) > _ONE_CORNER / 2


def _add(rest: Rest, corner: Detection) -> None:
    p = corner.presence * np.outer(corner.rank_p, corner.suit_p).ravel()
    rest.votes += p**_VOTE_POWER
    rest.on_top = max(rest.on_top, corner.on_top * (p.max() > _PLAIN))
    rest.peaks = np.maximum(rest.peaks, p)
    if all(math.dist(corner.xy, old.xy) > _ONE_CORNER for old in rest.corners):
        rest.corners.append(corner)


def _merit(detection: CardDetection) -> float:
    return detection.sureness + bool(detection.diagonal)


def _surroundings(detection: CardDetection, occlusion: OcclusionMap) -> tuple[float, float]:
    """The shares of a card, with a margin, that are under an arm and out of view."""
    points = (complex(*detection.centre) + _SAMPLES * np.exp(1j * detection.heading)).ravel()
    rows, columns = occlusion.cells.shape
    x = np.clip(points.real * occlusion.cells_per_card + columns / 2, 0, columns - 1)
    y = np.clip(points.imag * occlusion.cells_per_card + rows / 2, 0, rows - 1)
    cells = occlusion.cells[y.astype(int), x.astype(int)]
    shares = np.bincount(cells, minlength=len(Surface)) / len(cells)
    return float(shares[list(ARM.values())].sum()), float(shares[Surface.OUT_OF_VIEW])
