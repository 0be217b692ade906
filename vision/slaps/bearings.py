"""Finds the scale, the seats and the centre piles in a clip that has no game around it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from spitref.media.frames.frame import Frame
from spitref.referee.seats import Pile, Seat
from spitref.vision.hands import PX_PER_CARD, STRIDE, HandFinder, HandView
from spitref.vision.observations import Surface

_CARDS_ACROSS = (4.5, 6.5, 9.5, 13.5, 19)
"""Guesses at the long side of the picture, close enough that the network can read one of them."""
_HALF_WIDTHS = {Surface.BACK: 0.36, Surface.FACE: 0.43}
"""Of a pile, in card lengths. The face-up ones are untidy."""
_SAMPLES = (10, 24)
"""The fewest and the most frames looked at: a long clip needs more to catch the slap."""
_ARM_SLANT_DEG = 40
_TIE_DEG = 8
"""Rows this near to upright count as a tie, which is turned clockwise."""
_PILE_GAP_CARDS = (0.8, 2.8)
_USUAL_GAP_CARDS = 1.6
_SAME_ROW_CARDS = 0.6
_LENGTHWISE = {Surface.BACK: 0.34, Surface.FACE: 0.2}
"""The log of a pile's length over its width. The face-up ones are untidy, and so rounder."""
_PILE_AREA_CARDS2 = (0.35, 1.7)
_TILTS = (0.14, 0.5)
"""The least and the most foreshortening that is undone, as a log: 30° and 53°."""


@dataclass(frozen=True)
class Bearings:
    """`to_table` takes frame pixels to card lengths, with the top seat at negative y."""

    to_table: np.ndarray
    spots: dict[Pile, tuple[float, float]]


@dataclass(frozen=True)
class _Look:
    """Frames turned and scaled, and what the network saw. `to_view` starts from frame pixels."""

    to_view: np.ndarray
    views: list[HandView]

    def cards(self, *kinds: int) -> np.ndarray:
        """Where such cards lie at first, and in the frames that show the place best."""
        seen = [view.classes[list(kinds)].sum(axis=0) for view in self.views]
        return np.asarray(np.maximum(np.quantile(seen, 0.8, axis=0), seen[0]), np.float32)


def find_bearings(frames: Sequence[Frame], finder: HandFinder) -> Bearings | None:
    """None if no cards can be seen."""
    count = int(np.clip(len(frames) // 5, *_SAMPLES))
    picks = np.unique(np.linspace(0, len(frames) - 1, count).round().astype(int))
    samples = [frames[i] for i in picks]
    card_px = _card_length_px([frames[0], frames[-1]], finder)
    if card_px is None:
        return None
    look = _look(samples, card_px, 0, finder)
    # The network knows arms that come from the top or bottom, so it is asked both ways round.
    sideways = _look(samples[::2], card_px, 90, finder)
    if turn := _turn_deg(look, _arm_stretch(look.views[::2]) - _arm_stretch(sideways.views)):
        look = _look(samples, card_px, turn, finder)
    if (untilt := _untilting(look)) is not None:
        look = _look(samples, card_px, turn, finder, untilt)
    spots = _centre_piles(look)
    if spots is None:
        return None
    return Bearings(np.diag([1 / PX_PER_CARD, 1 / PX_PER_CARD, 1]) @ look.to_view, spots)


def _look(
    frames: Sequence[Frame],
    card_px: float,
    turn_deg: float,
    finder: HandFinder,
    untilt: np.ndarray | None = None,
) -> _Look:
    width, height = frames[0].size_wh
    scale = PX_PER_CARD / card_px
    turn = cv2.getRotationMatrix2D((0, 0), -turn_deg, 1)
    turn = turn if untilt is None else untilt @ turn
    corners = turn[:, :2] @ [[0, width, width, 0], [0, 0, height, height]] * scale
    turn[:, 2] = -corners.min(axis=1)
    size = np.ptp(corners, axis=1).round().clip(16).astype(int).tolist()
    views = [
        finder.find(cv2.warpAffine(frame.thumbnail(max(1, round(width * scale))), turn, size))
        for frame in frames
    ]
    return _Look(np.vstack([turn * (scale, scale, 1), (0, 0, 1)]), views)


def _piles(cards: np.ndarray) -> list[tuple[np.ndarray, float]]:
    """The middle of each pile and half its width, in card lengths."""
    per_card = PX_PER_CARD / STRIDE
    depth = cv2.distanceTransform(np.pad(cards > 0.5, 1).astype(np.uint8), cv2.DIST_L2, 5)[
        1:-1, 1:-1
    ]
    middles = cv2.GaussianBlur(depth, (0, 0), 1.5)
    found: list[tuple[np.ndarray, float]] = []
    while True:
        _, best, _, (x, y) = cv2.minMaxLoc(middles)
        if best < 0.12 * per_card:
            return found
        found.append(((np.array([x, y]) + 0.25) / per_card, float(depth[y, x]) / per_card))
        cv2.circle(middles, (x, y), round(max(0.8 * per_card, 1.6 * depth[y, x])), 0, -1)


def _card_length_px(frames: Sequence[Frame], finder: HandFinder) -> float | None:
    """Try several scales, and keep the one at which cards are seen surely and at their size."""
    guesses = []
    for across in _CARDS_ACROSS:
        guess = max(frames[0].size_wh) / across
        look = _look(frames, guess, 0, finder)
        ratios = [
            half / usual
            for surface, usual in _HALF_WIDTHS.items()
            for _, half in _piles(look.cards(surface))
        ]
        if ratios:
            # Slivers of a pile that is half hidden, or seen far too large, must not count.
            ratio = np.quantile(ratios, 0.5, weights=np.square(ratios), method="inverted_cdf")
            sure = float((look.cards(*_HALF_WIDTHS) ** 4).mean())
            fit = math.exp(-((math.log(ratio) / 0.45) ** 2))
            guesses.append((sure * fit * min(len(ratios), 3), guess * float(ratio)))
    return max(guesses)[1] if guesses else None


def _arm_stretch(views: Sequence[HandView]) -> complex:
    """How long the arms are, at twice the angle of their length, so that the two ends agree."""
    stretch = 0j
    for view in views:
        arms = (view.classes[Surface.TOP_ARM] + view.classes[Surface.BOTTOM_ARM] > 0.5).astype(
            np.uint8
        )
        for outline in cv2.findContours(arms, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            shape = cv2.moments(outline)
            stretch += complex(shape["mu20"] - shape["mu02"], 2 * shape["mu11"])
    return stretch


def _turn_deg(look: _Look, arm_stretch: complex) -> float:
    """The smallest clockwise turn that levels the rows; arms reach in across them."""
    across_arms = np.degrees(np.angle(arm_stretch)) / 2 + 90 if arm_stretch else 0
    middles = np.array([complex(*at) for at, _ in _piles(look.cards(Surface.FACE, Surface.BACK))])
    pairs = (middles[:, None] - middles)[np.triu_indices(len(middles), 1)]
    angles = across_arms + np.arange(-_ARM_SLANT_DEG, _ARM_SLANT_DEG + 1)
    off_row = (pairs * np.exp(-1j * np.radians(angles))[:, None]).imag
    in_rows = np.exp(-((off_row / 0.3) ** 2)).sum(axis=1) - 1e-3 * np.abs(angles - across_arms)
    turn = (-angles[np.argmax(in_rows)] + 90 - _TIE_DEG) % 180 - 90 + _TIE_DEG
    return float(turn) if abs(turn) > 3 else 0


def _untilting(look: _Look) -> np.ndarray | None:
    """The stretch that gives the piles a card's shape again and leaves their row as it is."""
    tilts = []
    for surface, lengthwise in _LENGTHWISE.items():
        cards = (look.cards(surface) > 0.5).astype(np.uint8)
        count, labels = cv2.connectedComponents(
            cv2.morphologyEx(cards, cv2.MORPH_OPEN, np.ones((3, 3)))
        )
        blobs = (cv2.moments((labels == n).astype(np.uint8)) for n in range(1, count))
        low, high = np.multiply(_PILE_AREA_CARDS2, (PX_PER_CARD / STRIDE) ** 2)
        if shapes := [_elongation(b) for b in blobs if low < b["m00"] < high]:
            tilts.append(
                complex(np.median(np.real(shapes)), np.median(np.imag(shapes))) + lengthwise
            )
    # Reserves that lie sideways, or piles that are all askew, mimic a tilt; seldom both at once.
    if len(tilts) < 2 or (tilts[0] * tilts[1].conjugate()).real <= 0:
        return None
    tilt = tilts[0] * min(1, 1.5 * abs(tilts[1]) / abs(tilts[0]))
    if abs(tilt) < _TILTS[0]:
        return None
    x, y = tilt.real / abs(tilt), tilt.imag / abs(tilt)
    undo = np.eye(2) - math.tanh(min(abs(tilt), _TILTS[1]) / 2) * np.array([[x, y], [y, -x]])
    a, b = undo[:, 0]
    return np.asarray(np.array([[a, b], [-b, a]]) @ undo / (a * a + b * b))


def _elongation(shape: Mapping[str, float]) -> complex:
    """The log of a blob's length over its width, at twice the angle of its length."""
    stretch = complex(shape["mu20"] - shape["mu02"], 2 * shape["mu11"])
    share = abs(stretch) / (shape["mu20"] + shape["mu02"])
    return stretch / abs(stretch) * math.atanh(share) if share else 0j


def _centre_piles(look: _Look) -> dict[Pile, tuple[float, float]] | None:
    """The face-up pile that both players come nearest, and its neighbour or the empty spot."""
    faces = [at for at, _ in _piles(look.cards(Surface.FACE))]
    if not faces:
        return None
    palms = [
        np.array([p[:2] for view in look.views for p in view.palms[seat]]).reshape(-1, 2)
        / PX_PER_CARD
        for seat in Seat
    ]

    def remoteness(at: np.ndarray) -> float:
        near, far = sorted(np.linalg.norm(own - at, axis=1).min(initial=5) for own in palms)
        return float(2 * near + far)

    def beside(at: np.ndarray) -> bool:
        dx, dy = np.abs(at - pile)
        return bool(dy < _SAME_ROW_CARDS and _PILE_GAP_CARDS[0] < dx < _PILE_GAP_CARDS[1])

    pile = min(faces, key=remoteness)
    neighbours = [*filter(beside, faces)] or [*filter(beside, np.vstack(palms)[::-1])][:1]
    middle_x = look.views[0].classes.shape[2] * STRIDE / PX_PER_CARD / 2
    empty = pile + np.array([math.copysign(_USUAL_GAP_CARDS, middle_x - pile[0]), 0])
    other = min(neighbours, key=lambda at: abs(at[0] - pile[0]), default=empty)
    left, right = sorted((pile.tolist(), other.tolist()))
    return {Pile.LEFT: (left[0], left[1]), Pile.RIGHT: (right[0], right[1])}
