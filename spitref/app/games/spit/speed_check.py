"""Tells when the players are at a table of Speed, though the referee is set to Spit."""

from collections.abc import Sequence

import numpy as np

from spitref.media.frames.frame import Frame
from spitref.referee.cards import Card
from spitref.vision.hands import HandFinder
from spitref.vision.table.centre import find_centre
from spitref.vision.table.piles import PileSearch
from spitref.vision.table.rows import Rows

_PLAINLY_SPEED = 2
"""Searches. One may catch a deal of Spit just as it has four piles."""


class SpeedCheck:
    """When Spit's layouts are played out, its reserves and centre piles look just like Speed.

    So face-up piles count only while new cards come, and nothing counts after a slap.
    """

    def __init__(self, hands: HandFinder) -> None:
        self.slap_seen = False
        self._piles, self._seen = PileSearch(hands), 0
        self._read: set[Card] = set()

    @property
    def is_speed(self) -> bool:
        return self._seen >= _PLAINLY_SPEED and not self.slap_seen

    def see(self, frame: Frame, rows: Rows | None, read: Sequence[tuple[Card, np.ndarray]]) -> None:
        """Once a table of Speed has shown plainly, only layouts take that back."""
        cards = {card for card, _ in read}
        in_play = bool(self._read and cards - self._read)
        self._read |= cards
        if self.slap_seen or (rows and rows.are_layouts):
            self._seen = 0
        elif not self.is_speed:
            heaps = self._piles.search(frame, [outline for _, outline in read])
            centre = find_centre(heaps, frame.size_wh, mirrored=False)
            if centre is None or not centre.is_speed:
                self._seen = 0
            elif in_play or centre.face_down:
                self._seen += 1
