"""What the reader has been shown of one deck, and how that changes its readings."""

import io
import zipfile
from dataclasses import dataclass, field

import numpy as np

from spitref.errors import SpitrefError
from spitref.vision.cards.crops import CROP_WH, GLYPHS
from spitref.vision.cards.letters import Letters

PROFILE_VERSION = 1

# How far an example reaches, as a cosine distance between features.
_REACH = 0.25
# The lead, in logits, that an example's right answer is given over the next best.
_LEAD = 6.0
# Keeps near-identical examples from pulling against each other.
_RIDGE = 0.1


class ProfileError(SpitrefError):
    """A stored deck profile that cannot be used."""


@dataclass(frozen=True, eq=False)
class Profile:
    """A deck's letters, and examples of its indices.

    The examples are kept as pictures, so a profile outlives a change of weights. `glyphs` counts
    into `GLYPHS` and `suits` into `SUITS`; the suit of something that is no index is -1.
    """

    letters: Letters = Letters.ENGLISH
    crops: np.ndarray = field(default_factory=lambda: np.zeros((0, *CROP_WH[::-1], 3), np.uint8))
    glyphs: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    suits: np.ndarray = field(default_factory=lambda: np.zeros(0, int))

    def to_bytes(self) -> bytes:
        packed = io.BytesIO()
        np.savez_compressed(
            packed,
            letters=self.letters.value,
            crops=self.crops,
            glyphs=self.glyphs,
            suits=self.suits,
        )
        return packed.getvalue()

    @classmethod
    def from_bytes(cls, packed: bytes, version: int = PROFILE_VERSION) -> "Profile":
        if version != PROFILE_VERSION:
            raise ProfileError("the deck profile is from another version: show the deck again")
        damaged = ProfileError("the deck profile is damaged: show the deck again")
        try:
            with np.load(io.BytesIO(packed)) as saved:
                crops, glyphs, suits = saved["crops"], saved["glyphs"], saved["suits"]
                letters = Letters(str(saved["letters"]))
        except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile) as error:
            raise damaged from error
        if crops.shape != (len(glyphs), *CROP_WH[::-1], 3) or (glyphs >= len(GLYPHS)).any():
            raise damaged
        return cls(letters, crops, glyphs, suits)


class Correction:
    """Adds to the network's logits near the examples it got wrong, and nothing far from them.

    This is kernel ridge regression on the shortfall of each example's right answer.
    """

    def __init__(self, features: np.ndarray, logits: np.ndarray, answers: np.ndarray) -> None:
        known = answers >= 0
        self._features, logits, answers = _unit(features[known]), logits[known], answers[known]
        right = np.eye(logits.shape[1], dtype=bool)[answers]
        rival_lead = np.maximum(logits - logits[right][:, None] + _LEAD, 0) * ~right
        # Half by raising the answer, half by lowering each rival that is too close.
        rise = rival_lead.max(axis=1, keepdims=True, initial=0) / 2
        shortfall = right * rise - np.maximum(rival_lead - rise, 0)
        likeness = self._likeness(self._features) + _RIDGE * np.eye(len(answers))
        self._weights = np.linalg.solve(likeness, shortfall).astype(np.float32)

    def applied(self, features: np.ndarray, logits: np.ndarray) -> np.ndarray:
        corrected: np.ndarray = logits + self._likeness(_unit(features)) @ self._weights
        return corrected

    def _likeness(self, unit_features: np.ndarray) -> np.ndarray:
        likeness: np.ndarray = np.exp((unit_features @ self._features.T - 1) / _REACH)
        return likeness


def _unit(features: np.ndarray) -> np.ndarray:
    unit: np.ndarray = features / (np.linalg.norm(features, axis=1, keepdims=True) + 1e-6)
    return unit
