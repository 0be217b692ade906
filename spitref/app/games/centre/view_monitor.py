"""Decides whether enough of the table can be seen to rule on."""

import secrets

import numpy as np

from spitref.referee.log import GAP, Draft
from spitref.vision.observations import IN_THE_WAY, Look, Surface

DARKEST = 28
"""Of 255, for the lightest part of the table."""
_BLIND_AFTER_S = 1.2
_READ = 0.6
_ARMS_IN_THE_WAY = 0.25
"""The share of the table under arms above which reading nothing is no surprise."""
_A_CARD_SHOWS = 0.5
"""Square card lengths of face-up cards."""

TOO_DARK = "It is too dark to see the cards. Switch on a light."
UNREADABLE = "The cards cannot be read. Check the focus, the light and that nothing is in the way."
LOST = "The table is out of view. Point the camera at it again."


def gap_draft(since_t: float, until_t: float, reason: str) -> Draft:
    data = {"until": until_t, "reason": reason}
    return Draft(move_id=f"g{secrets.token_hex(4)}", type=GAP, t=since_t, data=data)


class ViewMonitor:
    def __init__(self, t: float) -> None:
        self.good_t = t
        """When cards were last read."""
        self._plenty_t = -float("inf")
        self._vanished = False

    def trouble(self, look: Look, brightness: float) -> str | None:
        """What is wrong, once it has been so for a moment."""
        cells = look.occlusion.cells
        read = sum(detection.presence >= _READ for detection in look.detections)
        if read and brightness >= DARKEST:
            self.good_t, self._vanished = look.t, False
            self._plenty_t = look.t if read >= 5 else self._plenty_t
            return None
        # Players need longer than this to clear a table: it is the view that has gone.
        self._vanished |= look.t - self._plenty_t < 0.25
        if look.t - self.good_t < _BLIND_AFTER_S:
            return None
        if brightness < DARKEST:
            return TOO_DARK
        faces = (cells == Surface.FACE).sum() / look.occlusion.cells_per_card**2
        arms = np.isin(cells, IN_THE_WAY).mean()
        if faces >= 4 * _A_CARD_SHOWS and arms < _ARMS_IN_THE_WAY:
            return UNREADABLE
        return LOST if self._vanished else None

    @property
    def failing(self) -> bool:
        """Whether the view has just gone, so that a bare table means nothing."""
        return self._vanished
