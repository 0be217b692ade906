"""Reads a still photo, in which cards may be of any size."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from spitref.vision.cards.indices import Index, Spot, as_point, keypoints_of
from spitref.vision.cards.letters import Letters, suggest_letters
from spitref.vision.cards.locator import each_once
from spitref.vision.cards.mirrors import PLAINLY_MIRRORED, mirror_evidence
from spitref.vision.cards.reader import CardReader, IndexReader, distinct
from spitref.vision.cards.suit_beside import without_strays
from spitref.vision.cards.whole_cards import WholeCard, whole_cards

LEAST_CONFIDENCE = 0.8
"""Below this a card is left out, since a wrong card is worse than a missing one."""

# Larger photos are reduced to this. A card of 90 px then fills a thirtieth of the width.
_LONGEST_SIDE_PX = 2800
# The locator covers a range of sizes wider than one step, so each card is seen at least twice.
_PYRAMID_STEP = 0.62
_SMALLEST_SIDE_PX = 130
# Small pictures are also searched enlarged, for cards at the lower limit.
_ENLARGE_BELOW_PX = 1400
# The reader is best at about this span, in pixels, and is given the level nearest above it.
_BEST_SPAN_PX = 17.0
# A suit beside its rank is far from it, so the glyphs are small for the span.
_BEST_SPAN_BESIDE_PX = 30.0
_WORTH_A_SECOND_LOOK = 0.03
_WORTH_MENTIONING = 0.5
_PLAIN = 0.95
# Cards on one table are seldom this different in size.
_ODD = 1.7
_TOO_SMALL = 1.5
_ENOUGH_FOR_A_SIZE = 4
# Nudges of the rank and suit points, in spans. A true index reads the same under all of them.
_NUDGES = np.array(
    [
        [(0, 0), (0, 0)],
        [(0.05, -0.06), (-0.05, 0.06)],
        [(-0.05, 0.05), (0.05, -0.05)],
    ]
)


@dataclass(frozen=True, slots=True)
class PhotoReading:
    """`cards` holds each card once, surest first. `repeats` read the same as one of those.

    Places are in pixels of the `unmirrored` photo.
    """

    cards: list[WholeCard]
    repeats: list[WholeCard]
    unsure: list[WholeCard]
    suggested_letters: Letters | None
    mirrored: bool = False

    def unmirrored(self, image_bgr: np.ndarray) -> np.ndarray:
        return cv2.flip(image_bgr, 1) if self.mirrored else image_bgr


@dataclass(frozen=True, slots=True)
class _Level:
    """The photo at one scale, with a reading of each spot."""

    scale: float
    image: np.ndarray
    spots: list[Spot]
    indices: list[Index]


def read_photo(image_bgr: np.ndarray, reader: CardReader) -> PhotoReading:
    """The photo may be mirrored, as a front camera's often is."""
    levels = _searched(image_bgr, reader)
    evidence = sum(mirror_evidence(each.image, each.spots, each.indices, reader) for each in levels)
    if evidence > PLAINLY_MIRRORED:
        flipped = cv2.flip(image_bgr, 1)
        reading = _reading(flipped, find_at_any_size(flipped, reader), reader)
        if reading.cards:
            return replace(reading, mirrored=True)
    return _reading(image_bgr, _indices_of(levels, reader), reader)


def find_at_any_size(image_bgr: np.ndarray, reader: IndexReader) -> list[Index]:
    """Each index once, in pixels of `image_bgr`, doubtful ones included."""
    return _indices_of(_searched(image_bgr, reader), reader)


def _reading(image_bgr: np.ndarray, indices: list[Index], reader: CardReader) -> PhotoReading:
    cards: list[WholeCard] = []
    repeats: list[WholeCard] = []
    unsure: list[WholeCard] = []
    found = reader.faces.reconsider(image_bgr, _of_likely_size(whole_cards(indices)))
    # With no plain card anywhere, a lone index is likelier to be print.
    among_cards = any(card.confidence >= _PLAIN for card in found)
    for card in found:
        corners = sum(index.presence >= LEAST_CONFIDENCE for index in card.indices)
        if card.confidence < LEAST_CONFIDENCE or not (among_cards or corners > 1):
            unsure += [card] * (card.presence >= _WORTH_MENTIONING)
        elif any(card.card == other.card for other in cards):
            repeats.append(card)
        else:
            cards.append(card)
    letters = suggest_letters((index.letter for index in indices), reader.letters)
    return PhotoReading(cards, repeats, unsure, letters)


def _searched(image_bgr: np.ndarray, reader: IndexReader) -> list[_Level]:
    levels = []
    for scale, image in _pyramid(image_bgr):
        spots = reader.locate(image)
        levels.append(_Level(scale, image, spots, reader.read(image, spots)))
    return levels


def _indices_of(levels: list[_Level], reader: IndexReader) -> list[Index]:
    glimpses = [
        _scaled(index, 1 / level.scale)
        for level in levels
        for index in distinct(level.indices)
        if index.presence >= _WORTH_A_SECOND_LOOK or index.letter
    ]
    indices = [_second_look(index, levels, reader) for index in _each_once(glimpses)]
    return without_strays(_each_once(indices))


def _of_likely_size(cards: list[WholeCard]) -> list[WholeCard]:
    """Drops lone indices of an odd size: two large pips can pass for one, and so can a pattern."""
    plain = [card for card in cards if card.confidence >= _PLAIN]

    usual_px = np.median([card.length_px for card in plain]) if plain else None
    if usual_px and len(plain) >= _ENOUGH_FOR_A_SIZE:
        # An outline that came out far too small must not make its neighbours look too large.
        plain = [card for card in plain if card.length_px * _TOO_SMALL > usual_px]

    def is_odd(card: WholeCard) -> bool:
        if (
            usual_px
            and card.confidence < _PLAIN
            and not 1 / _ODD < card.length_px / usual_px < _ODD
        ):
            return True
        at = card.indices[0].rank_xy
        return any(
            cv2.pointPolygonTest(other.corners.astype(np.float32), at, False) > 0
            for other in plain
            if other.length_px * _ODD < card.length_px
        )

    return [card for card in cards if len(card.indices) > 1 or not is_odd(card)]


def _pyramid(image: np.ndarray) -> Iterator[tuple[float, np.ndarray]]:
    longest = max(image.shape[:2])
    if longest < _ENLARGE_BELOW_PX:
        scale = 1 / _PYRAMID_STEP
        yield scale, cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    scale = step = min(_LONGEST_SIDE_PX / longest, 1)
    while min(image.shape[:2]) * step >= 1:
        image = cv2.resize(image, None, fx=step, fy=step, interpolation=cv2.INTER_AREA)
        yield scale, image
        scale, step = scale * _PYRAMID_STEP, _PYRAMID_STEP
        if longest * scale < _SMALLEST_SIDE_PX:
            return


def _scaled(index: Index, factor: float) -> Index:
    return index.mapped(factor, (factor / 2 - 0.5,) * 2)


def _each_once(indices: list[Index]) -> list[Index]:
    return each_once(indices, [index.presence for index in indices])


def _second_look(index: Index, levels: list[_Level], reader: IndexReader) -> Index:
    """Read again at the best size, from the reader's own better aim, and average a few tries."""
    best_px = _BEST_SPAN_BESIDE_PX if index.suit_beside else _BEST_SPAN_PX
    large_enough = [level for level in levels if level.scale * index.span_px >= best_px]
    level = large_enough[-1] if large_enough else levels[0]
    there = _scaled(index, level.scale)
    aims = keypoints_of([there]) + _NUDGES * there.span_px
    tries = reader.read(level.image, [Spot(as_point(rank), as_point(suit)) for rank, suit in aims])
    weights = np.array([attempt.presence for attempt in tries]) + 1e-9
    average = replace(
        tries[0],
        rank_p=np.average([attempt.rank_p for attempt in tries], axis=0, weights=weights),
        suit_p=np.average([attempt.suit_p for attempt in tries], axis=0, weights=weights),
        presence=float(np.mean([attempt.presence for attempt in tries])),
        corners=np.mean([attempt.corners for attempt in tries], axis=0),
    )
    return _scaled(average, 1 / level.scale)
