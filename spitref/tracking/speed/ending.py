"""Tells that a player is out when their count is a card or two short."""

from collections import deque

import numpy as np

from spitref.referee.seats import Seat
from spitref.tracking.sightings import Look, Surface

_OWN_CARDS_FROM = 0.95
"""Card lengths from the middle line."""
_A_CARD_SHOWS = 0.2
"""Square card lengths."""
_KEPT_S = 30.0
_BEFORE_S, _AFTER_S = 8.0, (0.5, 3.0)
_MOSTLY = 0.75


class OwnCards:
    """Whether each player has any card in view, in a hand or on the table."""

    def __init__(self) -> None:
        self._shown: deque[tuple[float, dict[Seat, bool]]] = deque()

    def see(self, look: Look) -> None:
        cells, per_card = look.cover.cells, look.cover.cells_per_card
        edge = max(1, int(len(cells) / 2 - _OWN_CARDS_FROM * per_card))
        cards = (cells == Surface.FACE.value) | (cells == Surface.BACK.value)
        areas = (np.count_nonzero(side) / per_card**2 for side in (cards[:edge], cards[-edge:]))
        shown = {seat: area > _A_CARD_SHOWS for seat, area in zip(Seat, areas, strict=True)}
        self._shown.append((look.t, shown))
        while self._shown[0][0] < look.t - _KEPT_S:
            self._shown.popleft()

    def ran_out(self, seat: Seat, t: float) -> bool:
        """Whether they kept cards in view until `t`, and have shown none since."""
        before = [shown[seat] for then, shown in self._shown if t - _BEFORE_S < then < t]
        after = [shown[seat] for then, shown in self._shown if _AFTER_S[0] < then - t < _AFTER_S[1]]
        held = sum(before) > len(before) / 2
        return held and after.count(False) > _MOSTLY * len(after)
