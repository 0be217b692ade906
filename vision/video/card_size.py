"""Finds how long the cards in a video are."""

from collections.abc import Iterable

import numpy as np

from spitref.media.frames.frame import Frame
from spitref.vision.cards.photos import read_photo
from spitref.vision.cards.reader import CardReader

_LONGEST_SIDE_PX = 1920
_ENOUGH_CARDS, _ENOUGH_FRAMES = 6, 3
"""From several frames, since one may show only cards that are held up to the lens."""


def usual_card_px(frames: Iterable[Frame], reader: CardReader) -> float | None:
    """The median length, from as few of `frames` as it takes. None if they show no card."""
    lengths: list[float] = []
    showing = 0
    for frame in frames:
        scale = min(1.0, _LONGEST_SIDE_PX / max(frame.size_wh))
        cards = read_photo(frame.thumbnail(round(frame.size_wh[0] * scale)), reader).cards
        lengths += [card.length_px / scale for card in cards]
        showing += bool(cards)
        if len(lengths) >= _ENOUGH_CARDS and showing >= _ENOUGH_FRAMES:
            break
    return float(np.median(lengths)) if lengths else None
