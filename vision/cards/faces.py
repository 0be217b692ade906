"""A second opinion from a card's whole face: its large pips, and how many there are.

The pips outlast blur and dim light that leave a small index unreadable, and a page of print has
none.
"""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from spitref.vision.cards.colour import greyed, is_colourless
from spitref.vision.cards.whole_cards import WholeCard
from spitref.vision.runtime import open_model, softmax

FACE_WH = (56, 72)
# The view reaches past the outline, which is only an estimate, by this factor.
_MARGIN_XY = (1.2, 1.1)
# A face may be another card's, or drawn in a way never seen. This share of its verdict is spread
# evenly, so that it settles a doubt but cannot overturn a plain index.
_DISTRUST = 0.15
# A card that shows one corner is mostly covered, and its outline is a rough guess.
_LONE_INDEX_WEIGHT = 0.4
# The most, in log-odds, that the view may say against or for there being a card.
_CARD_EVIDENCE = (-4.0, 1.1)


class FaceReader:
    """`taught` marks the ranks that people have shown it: their word outranks a face."""

    def __init__(self, threads: int, folder: Path | None, taught: np.ndarray) -> None:
        self._taught = taught
        self._network = open_model("faces", threads, folder)

    def reconsider(self, image_bgr: np.ndarray, cards: list[WholeCard]) -> list[WholeCard]:
        """The same cards, with their faces weighed in, the surest first."""
        if not cards:
            return []
        views = np.array([cut_face(image_bgr, outline_of(card.corners)) for card in cards])
        views = greyed(views) if is_colourless(image_bgr) else views
        ranks, suits, evidence = self._network.run(None, {"faces": views})
        weighed = map(_weighed, cards, softmax(ranks), softmax(suits), evidence[:, 0])
        kept = (
            card if self._taught[card.card.rank - 1] else anew
            for card, anew in zip(cards, weighed, strict=True)
        )
        return sorted(kept, key=lambda card: -card.confidence)


def cut_face(image_bgr: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """An upright view of a card. `outline` is its centre, half-width and half-length: 3×2."""
    steps = outline[1:].T * _MARGIN_XY * 2 / FACE_WH
    # Cut large and reduced afterwards, since a warp alone skips pixels.
    times = max(round(float(np.linalg.norm(steps, axis=0).max())), 1)
    size = np.multiply(FACE_WH, times)
    matrix = np.column_stack([steps / times, outline[0] - steps / times @ (size - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpAffine(image_bgr, matrix, size.tolist(), None, flags, cv2.BORDER_REPLICATE)
    return cv2.resize(view, FACE_WH, interpolation=cv2.INTER_AREA)


def outline_of(corners: np.ndarray) -> np.ndarray:
    """The centre, half-width and half-length of a card with these corners."""
    return np.vstack([corners.mean(axis=0), (corners[[1, 3]] - corners[0]) / 2])


def _weighed(card: WholeCard, rank_p: np.ndarray, suit_p: np.ndarray, log_odds: float) -> WholeCard:
    weight = 1.0 if len(card.indices) > 1 else _LONE_INDEX_WEIGHT

    def joined(by_index: np.ndarray, by_face: np.ndarray) -> np.ndarray:
        odds = by_index * (by_face * (1 - _DISTRUST) + _DISTRUST / len(by_face)) ** weight
        return np.asarray(odds / odds.sum())

    there = card.presence * float(np.exp(np.clip(log_odds, *_CARD_EVIDENCE)))
    return replace(
        card,
        rank_p=joined(card.rank_p, rank_p),
        suit_p=joined(card.suit_p, suit_p),
        presence=there / (there + 1 - card.presence),
    )
