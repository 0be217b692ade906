"""The mistakes that the hand mask makes, each of which lasts for a few looks."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from spitref.referee.seats import Seat
from spitref.simulator.luck import Luck
from spitref.simulator.motion import Hand
from spitref.simulator.sensing.noise import HeadErrors, MaskErrors
from spitref.simulator.sensing.occlusion import CELLS_PER_CARD, COVER_WH
from spitref.vision.observations import ARM, Surface

MISSED = 255
"""In place of a `Surface`: the mask shows whatever lies beneath."""
_BLUR_RISK = 10
_HEAD_SPELL_S = 0.5
"""For how long a head is taken for one thing, on average."""


class Mistake(Enum):
    MISSED_FINGERS = auto()
    MISSED_HAND = auto()
    WRONG_SEAT = auto()
    AS_FACE = auto()


@dataclass(frozen=True)
class _Blob:
    until: float
    xy: complex
    radius: float
    surface: Surface
    on_faces: bool


class Mask:
    def __init__(self, errors: MaskErrors, looks_per_s: float, luck: Luck) -> None:
        self._errors, self._look_s, self._luck = errors, 1 / looks_per_s, luck
        self._mistakes: dict[Hand, tuple[float, Mistake | None]] = {}
        self._blobs: list[_Blob] = []

    def arm(self, hand: Hand, t: float, *, blurred: bool) -> tuple[list[int], Seat | None]:
        """What its fingers, palm and forearm are taken for, and whose palm is found, if any."""
        seat, own = hand[0], ARM[hand[0]]
        until, mistake = self._mistakes.get(hand, (t, None))
        if until <= t:
            mistake = self._next_mistake(blurred=blurred)
            self._mistakes[hand] = (self._ending(t) if mistake else t, mistake)
        match mistake:
            case Mistake.MISSED_FINGERS:
                return [MISSED, own, own], seat
            case Mistake.MISSED_HAND:
                return [MISSED] * 3, None
            case Mistake.WRONG_SEAT:
                return [ARM[seat.other], ARM[seat.other], own], seat.other
            case Mistake.AS_FACE:
                return [Surface.FACE, Surface.FACE, own], None
        return [own] * 3, seat

    def blot(self, cells: np.ndarray, t: float, piles: Sequence[complex]) -> None:
        """Add arms where there are none: on the centre `piles`' faces, and anywhere."""
        luck, errors = self._luck, self._errors
        self._blobs = [blob for blob in self._blobs if blob.until > t]
        for on_faces, per_s in ((True, errors.faces_as_arms), (False, errors.false_blobs)):
            if luck.happens(per_s * self._look_s):
                xy = luck.choice(piles) + luck.offset(0.2 if on_faces else 1.3)
                arm = luck.choice(list(ARM.values()))
                self._blobs.append(
                    _Blob(self._ending(t), xy, luck.uniform(0.1, 0.4), arm, on_faces)
                )
        for blob in self._blobs:
            middle = blob.xy * CELLS_PER_CARD + complex(*COVER_WH) / 2
            inside, radius = np.zeros_like(cells), round(blob.radius * CELLS_PER_CARD)
            cv2.circle(inside, (int(middle.real), int(middle.imag)), radius, (1,), -1)
            cells[(inside > 0) & ((cells == Surface.FACE.value) | (not blob.on_faces))] = (
                blob.surface
            )

    def _next_mistake(self, *, blurred: bool) -> Mistake | None:
        errors, roll = self._errors, self._luck.random() / self._look_s
        for mistake, per_s in (
            (Mistake.MISSED_FINGERS, errors.missed_fingers),
            (Mistake.MISSED_HAND, errors.missed_hands * (_BLUR_RISK if blurred else 1)),
            (Mistake.WRONG_SEAT, errors.wrong_seats),
            (Mistake.AS_FACE, errors.arms_as_faces),
        ):
            if (roll := roll - per_s) < 0:
                return mistake
        return None

    def _ending(self, t: float) -> float:
        return t + self._luck.expovariate(1 / self._errors.lasting_s)


class HeadMask:
    def __init__(self, errors: HeadErrors, luck: Luck) -> None:
        self._errors, self._luck = errors, luck
        self._spells: dict[Seat, tuple[float, Surface]] = {}

    def head(self, seat: Seat, t: float) -> Surface:
        """What this player's head is taken for."""
        if seat not in self._spells or self._spells[seat][0] <= t:
            errors, roll = self._errors, self._luck.random()
            mistaken = Surface.TABLE if roll < errors.as_table else ARM[seat]
            surface = mistaken if roll < errors.as_table + errors.as_arm else Surface.OTHER
            self._spells[seat] = (t + self._luck.expovariate(1 / _HEAD_SPELL_S), surface)
        return self._spells[seat][1]
