"""Disputes of every kind, drawn from a seed."""

import math
from dataclasses import replace
from enum import StrEnum
from typing import TypeVar

import numpy as np

from spitref.referee.seats import Pile, Seat
from spitref.simulator.filming.dispute_film import Dispute, Reach, Style

MARGINS_S = (0.005, 0.25)
RATES = {24: 0.08, 30: 0.48, 60: 0.32, 120: 0.08, 240: 0.04}
STYLES = {Style.BLOW: 0.62, Style.TOUCH: 0.12, Style.GRAB: 0.18, Style.TAP: 0.08}

_Kind = TypeVar("_Kind")


class Saving(StrEnum):
    AS_FILMED = "at its own speed"
    TAGGED = "slowed, tagged"
    UNTAGGED = "slowed, no tag"
    IN_PART = "slowed in part"


def random_dispute(seed: int) -> tuple[Dispute, Saving]:
    rng = np.random.default_rng([seed, 1])

    def drawn(shares: dict[_Kind, float]) -> _Kind:
        return list(shares)[rng.choice(len(shares), p=list(shares.values()))]

    seat, pile = list(Seat)[rng.integers(2)], list(Pile)[rng.integers(2)]
    t, margin_s = rng.uniform(0.55, 0.6), math.exp(rng.uniform(*np.log(MARGINS_S)))
    first = Reach(t, pile, style=drawn(STYLES))
    same_pile, hovers = rng.random() < 0.65, rng.random() < 0.2
    second = Reach(t + margin_s, pile if same_pile else pile.other, hovers, style=drawn(STYLES))
    if same_pile and second.style is Style.GRAB:
        second = replace(second, style=Style.BLOW)
    if rng.random() < 0.05:
        second = Reach(t + int(rng.choice([-1, 1])) * margin_s, pile.other, style=Style.HOVER)
    fps = drawn(RATES)
    saving = list(Saving)[rng.integers(len(Saving))] if fps > 60 else Saving.AS_FILMED
    return Dispute(
        reaches={seat: first, seat.other: second},
        seed=seed,
        fps=fps,
        duration_s=t + margin_s + 0.45,
        uneven=rng.random() < 0.3 and fps <= 60,
        handheld=rng.random() < 0.2,
        with_sound=rng.random() < 0.25,
        turn_deg=rng.normal(0, 4),
        tilt_deg=rng.uniform(30, 45) if rng.random() < 0.2 else 0,
        tilt_towards_deg=rng.choice([0, 90, 180, 270]) + rng.normal(0, 15),
        layout=int(rng.integers(1, 6)) if rng.random() < 0.3 else 0,
        px_per_card=48,
    ), saving
