"""Which letters a deck prints on its aces and court cards."""

from collections.abc import Iterable
from enum import StrEnum

import numpy as np

from spitref.vision.cards.crops import GLYPHS


class Letters(StrEnum):
    """Named by jack, queen and king. All but the English take 1 as well as A for the ace."""

    ENGLISH = "JQK"
    DUTCH = "BVH"
    GERMAN = "BDK"
    FRENCH = "VDR"

    def glyphs_of(self, rank: int) -> list[str]:
        if rank > 10:
            return [self.value[rank - 11]]
        return ["A", "1"] if rank == 1 and self is not Letters.ENGLISH else [GLYPHS[rank - 1]]

    def ranks_of_glyphs(self) -> np.ndarray:
        """A glyphs×13 matrix of 0 and 1."""
        rows = [[glyph in self.glyphs_of(rank) for rank in range(1, 14)] for glyph in GLYPHS]
        return np.array(rows, np.float32)


def suggest_letters(seen: Iterable[str], current: Letters) -> Letters | None:
    """The setting that explains more of the letters seen than `current` does, if there is one."""
    glyphs = [glyph for glyph in seen if glyph]

    def explained(letters: Letters) -> int:
        printed = {glyph for rank in range(1, 14) for glyph in letters.glyphs_of(rank)}
        return sum(glyph in printed for glyph in glyphs)

    # On a tie French wins over the rest, since it is the French who print 1 for the ace.
    best = max(reversed(Letters), key=explained)
    return best if explained(best) > explained(current) else None
