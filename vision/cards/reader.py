"""Finds and reads the corner indices of cards."""

from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np

from spitref.vision.cards.colour import greyed, is_colourless
from spitref.vision.cards.crops import GLYPHS, NO_GLYPH, cut_crops, frames_of
from spitref.vision.cards.faces import FaceReader
from spitref.vision.cards.indices import CORNER_SIGNS, Index, Spot, as_point, keypoints_of
from spitref.vision.cards.locator import Locator, each_once
from spitref.vision.cards.profiles import Correction, Profile
from spitref.vision.cards.suit_beside import squared, without_strays
from spitref.vision.runtime import open_model, softmax

# Training shows other countries' letters far more often than they turn up in a deck that is set
# not to have them. What is left of their probability counts as "no index".
_STRAY_LETTER_ODDS = 0.1
_PLAIN_LETTER = 0.95
_LEAST_PRESENCE = 0.05
# Under the edge of another card a 6 looks like a 5, and an 8 like a 6 or a 3. The network gives
# that too little weight, by about these odds.
_PART_OF = {5: 6, 6: 8, 3: 8}
_COVERED_ODDS = 4.0
_UNCOVERED = 0.9
# Larger batches fall out of the processor's cache, and are slower.
_CROPS_AT_ONCE = 32


class IndexReader(Protocol):
    def locate(self, image_bgr: np.ndarray) -> list[Spot]: ...

    def read(self, image_bgr: np.ndarray, spots: list[Spot]) -> list[Index]: ...


class CardReader:
    """Works on BGR pictures in which cards are 90 to 210 px long. Threads may share one."""

    def __init__(
        self, profile: Profile | None = None, threads: int = 1, folder: Path | None = None
    ) -> None:
        profile = profile or Profile()
        self.letters = profile.letters
        self._locator = Locator(threads, folder)
        self._network = open_model("reader", threads, folder)
        self._opened_with = threads, folder
        self._ranks_of_glyphs = profile.letters.ranks_of_glyphs()
        self._taught = self._ranks_of_glyphs[profile.glyphs].any(axis=0)
        self._doubt_of_glyphs = (1 - self._ranks_of_glyphs.sum(axis=1)) * _STRAY_LETTER_ODDS
        self._doubt_of_glyphs[NO_GLYPH] = 1
        self._corrections: tuple[Correction, Correction] | None = None
        if len(profile.crops):
            glyph, suit, _, _, features = self._run(profile.crops)
            self._corrections = (
                Correction(features, glyph, profile.glyphs),
                Correction(features, suit, profile.suits),
            )

    @cached_property
    def faces(self) -> FaceReader:
        """Opened on first use, since following a game does without it."""
        return FaceReader(*self._opened_with, taught=self._taught)

    def locate(self, image_bgr: np.ndarray) -> list[Spot]:
        """Places that may hold an index, the best first."""
        return self._locator.locate(image_bgr)

    def read(self, image_bgr: np.ndarray, spots: list[Spot]) -> list[Index]:
        """One reading for each spot, in order, however low its `presence`."""
        if not spots:
            return []
        frames = frames_of(keypoints_of(spots))
        crops = cut_crops(image_bgr, frames)
        crops = greyed(crops) if is_colourless(image_bgr) else crops
        glyph, suit, geometry, on_top, features = self._run(crops)
        if self._corrections:
            glyph = self._corrections[0].applied(features, glyph)
            suit = self._corrections[1].applied(features, suit)
        glyph_p, suit_p = softmax(glyph), softmax(suit)
        rank_p = glyph_p @ self._ranks_of_glyphs + 1e-12
        readable = rank_p.sum(axis=1)
        presence = readable / (readable + glyph_p @ self._doubt_of_glyphs)
        on_top_p = (1 + np.tanh(on_top[:, 0] / 2)) / 2
        rank_p = _allowing_for_cover(rank_p, on_top_p < _UNCOVERED)
        geometry = squared(geometry) @ frames[:, :2]
        geometry[:, :3] += frames[:, 2:]
        plain = glyph_p[:, :NO_GLYPH].max(axis=1) > _PLAIN_LETTER
        indices = [
            Index(
                rank_xy=as_point(geometry[i, 0]),
                suit_xy=as_point(geometry[i, 1]),
                rank_p=rank_p[i] / rank_p[i].sum(),
                suit_p=suit_p[i],
                presence=float(presence[i]),
                centre_xy=as_point(geometry[i, 2]),
                corners=geometry[i, 2] + CORNER_SIGNS @ geometry[i, 3:],
                on_top=float(on_top_p[i]),
                letter=GLYPHS[glyph_p[i].argmax()] if plain[i] else "",
            )
            for i in range(len(spots))
        ]
        return without_strays(indices)

    def find(self, image_bgr: np.ndarray) -> list[Index]:
        """Each index in the picture once, doubtful ones included: check `presence`."""
        return distinct(self.read(image_bgr, self.locate(image_bgr)))

    def _run(self, crops: np.ndarray) -> list[np.ndarray]:
        batches = [
            self._network.run(None, {"crops": crops[start : start + _CROPS_AT_ONCE]})
            for start in range(0, len(crops), _CROPS_AT_ONCE)
        ]
        return [np.concatenate(parts) for parts in zip(*batches, strict=True)]


def distinct(indices: list[Index]) -> list[Index]:
    """Of one picture's readings, the best in each place where there may be an index."""
    indices = [index for index in indices if index.presence >= _LEAST_PRESENCE or index.letter]
    return each_once(indices, [index.confidence for index in indices])


def _allowing_for_cover(rank_p: np.ndarray, covered: np.ndarray) -> np.ndarray:
    """Lowers the confidence in a rank that may be part of another, and never changes the winner."""
    rank_p, read = rank_p.copy(), rank_p.argmax(axis=1) + 1
    for part, whole in _PART_OF.items():
        rows = covered & (read == part)
        raised = rank_p[rows, whole - 1] * _COVERED_ODDS
        rank_p[rows, whole - 1] = np.minimum(raised, rank_p[rows, part - 1])
    return rank_p
