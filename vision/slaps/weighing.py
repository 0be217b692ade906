"""Weighs the stops, the hand underneath and the sound into one probability of who was first."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np

from spitref.referee.seats import Seat

CALIBRATION_FILE = Path(__file__).with_name("calibration.json")

_COVERAGE = 0.96
"""A stated uncertainty holds this much of the probability: a little over the 19 in 20 promised."""
_GRID_S, _GRID_BEYOND_S = 0.001, 0.5
_CLOSE_RACE_S = 0.02
"""Before any evidence, margins above this are taken to be even on a log scale."""
_ASTRAY_S = 0.15
"""The size of the error when the wrong movement is timed."""
_SOUND_SIGMA_S = 0.001
_STRAY_GAP_S = 0.3
"""The usual time between two impacts that are not the two slaps."""
_LEAST_LANDED = 0.03
"""A hand that got to a pile first is never ruled out: from above, only its stillness says so."""
_STEADY_CARDS = 0.006
_PLAIN_ODDS = 2.5
_TELLING = 1.0
"""Nats that make a piece of evidence worth naming to the players."""


class Ground(StrEnum):
    """What a call rests on."""

    UNDERNEATH = "underneath"
    STOPPED = "stopped"
    HEARD = "heard"
    ALONE = "alone"
    HOVERED = "hovered"
    """Undecided, since the earlier hand may not have landed."""
    CONFLICT = "conflict"


@dataclass(frozen=True)
class Arrival:
    """What is known of one hand. `odds` are the claim's, and `waver` is as in `Landing`."""

    t: float
    sigma_s: float
    odds: float
    waver: float | None = None
    certain: bool = False
    """It moved the pile, or left a card on it."""


@dataclass(frozen=True)
class Evidence:
    arrivals: Mapping[Seat, Arrival]
    top_shows: float = 0.0
    """From 1, when only the top player's hand shows where both lie, to -1."""
    gaps_s: tuple[float, ...] = ()
    """Between each two impacts that were heard about then."""

    @property
    def lead_s(self) -> float:
        """By how much the top player's hand stopped before the other."""
        return self.arrivals[Seat.BOTTOM].t - self.arrivals[Seat.TOP].t


@dataclass(frozen=True)
class Calibration:
    """Fitted by `benchmarks/disputes.py fit`. The defaults are where it starts."""

    stretch: float = 1.0
    floor_s: float = 0.003
    """With `stretch`, turns the stops' own spread into the scale of their error."""
    tails: float = 4.0
    """The degrees of freedom of that error, as Student's t."""
    astray: float = 0.03
    """The chance that the wrong movement was timed."""
    underneath: float = 8.0
    """Nats for each unit of `top_shows`."""
    misseen: float = 0.01
    """The chance that the mask plainly shows the wrong hand on top."""
    heard: float = 0.7
    """The chance that two impacts are the two slaps."""
    landed: float = 4.0
    landed_odds: float = 0.5
    landed_waver: float = 2.0
    """These three give the nats that a hand landed."""
    decisive: float = 0.98
    """The least probability at which a player is named."""


@cache
def calibrated() -> Calibration:
    return Calibration(**json.loads(CALIBRATION_FILE.read_bytes()))


@dataclass(frozen=True)
class Call:
    """`chance` is that `leader` was first. There is no margin if the other hand never landed."""

    leader: Seat
    chance: float
    decided: bool
    margin_s: float | None
    uncertainty_s: float | None
    grounds: tuple[Ground, ...]


def weigh(evidence: Evidence, calibration: Calibration | None = None) -> Call:
    calibration = calibration or calibrated()
    landed = {seat: chance_landed(each, calibration) for seat, each in evidence.arrivals.items()}
    if len(landed) == 1:
        [(seat, chance)] = landed.items()
        # With no race to show that it was a slap, a hand that is gone at once may have been a play.
        hand = evidence.arrivals[seat]
        claimed = hand.certain or hand.odds > (_PLAIN_ODDS if hand.waver is None else 0)
        return Call(
            seat, chance, claimed and chance >= calibration.decisive, None, None, (Ground.ALONE,)
        )
    leads, chances = lead_chances(evidence, calibration)
    beneath = _chance_beneath(evidence, calibration)
    won = {Seat.TOP: chances[leads > 0].sum(), Seat.BOTTOM: chances[leads < 0].sum()}
    raced = {seat: math.prod(landed.values()) * won[seat] for seat in Seat}
    alone = {seat: landed[seat] * (1 - landed[seat.other]) * beneath[seat] for seat in Seat}
    leader = max(Seat, key=lambda seat: raced[seat] + alone[seat])
    chance = float((raced[leader] + alone[leader]) / (sum(raced.values()) + sum(alone.values())))
    decided = chance >= calibration.decisive
    if decided and alone[leader] > raced[leader]:
        return Call(leader, chance, decided, None, None, (Ground.ALONE,))
    margins = leads if leader is Seat.TOP else -leads
    margin_s, uncertainty_s = _summary(margins, chances * (margins > 0 if decided else 1))
    grounds = _grounds(evidence, leader, margin_s, beneath[leader])
    if not decided:
        in_order = max(won.values()) >= calibration.decisive * sum(won.values())
        at_odds = abs(evidence.lead_s) > 2 * _sigma_s(evidence) and Ground.STOPPED not in grounds
        at_odds |= beneath[leader] < 0.2
        grounds = (Ground.HOVERED,) if in_order else (Ground.CONFLICT,) if at_odds else ()
    return Call(leader, chance, decided, abs(margin_s), uncertainty_s, grounds)


def chance_landed(arrival: Arrival, calibration: Calibration) -> float:
    if arrival.certain:
        return 1.0
    nats = calibration.landed + calibration.landed_odds * arrival.odds
    # A hand on the table lies still, and one in the air cannot.
    waver = _STEADY_CARDS / 2 if arrival.waver is None else arrival.waver
    nats -= calibration.landed_waver * math.log1p(waver / _STEADY_CARDS)
    return max(1 / (1 + math.exp(-nats)), _LEAST_LANDED)


def lead_chances(evidence: Evidence, calibration: Calibration) -> tuple[np.ndarray, np.ndarray]:
    """Each lead that the top player may truly have had, and its weight if both hands landed."""
    steps = math.ceil((abs(evidence.lead_s) + _GRID_BEYOND_S) / _GRID_S)
    leads = (np.arange(-steps, steps) + 0.5) * _GRID_S
    error = leads - evidence.lead_s
    scale = math.hypot(calibration.stretch * _sigma_s(evidence), calibration.floor_s)
    chances = (1 - calibration.astray) * _student(error, scale, calibration.tails)
    chances += calibration.astray * _student(error, _ASTRAY_S, 2)
    chances /= np.abs(leads) + _CLOSE_RACE_S
    chances /= chances.sum()
    if evidence.gaps_s:
        off = np.abs(leads) - np.array(evidence.gaps_s)[:, None]
        matched = _student(off, _SOUND_SIGMA_S, 8).mean(axis=0) * _STRAY_GAP_S
        chances *= 1 - calibration.heard + calibration.heard * matched
    beneath = _chance_beneath(evidence, calibration)
    return leads, chances * np.where(leads > 0, *beneath.values())


def _sigma_s(evidence: Evidence) -> float:
    return math.hypot(*(arrival.sigma_s for arrival in evidence.arrivals.values()))


def _student(error: np.ndarray, scale: float, tails: float) -> np.ndarray:
    peak = math.gamma((tails + 1) / 2) / math.gamma(tails / 2) / math.sqrt(tails * math.pi) / scale
    return np.asarray(peak * (1 + (error / scale) ** 2 / tails) ** (-(tails + 1) / 2))


def _chance_beneath(evidence: Evidence, calibration: Calibration) -> dict[Seat, float]:
    sure = math.tanh(calibration.underneath * evidence.top_shows / 2)
    bottom = (1 + sure * (1 - 2 * calibration.misseen)) / 2
    return {Seat.TOP: 1 - bottom, Seat.BOTTOM: bottom}


def _summary(margins: np.ndarray, chances: np.ndarray) -> tuple[float, float]:
    """The median, and how far to each side of it the stated share lies."""
    middle = float(np.quantile(margins, 0.5, weights=chances, method="inverted_cdf"))
    off = np.abs(margins - middle)
    return middle, float(np.quantile(off, _COVERAGE, weights=chances, method="inverted_cdf"))


def _grounds(
    evidence: Evidence, leader: Seat, margin_s: float, beneath: float
) -> tuple[Ground, ...]:
    lead_s = evidence.lead_s if leader is Seat.TOP else -evidence.lead_s
    holds = {
        Ground.UNDERNEATH: math.log(beneath / (1 - beneath)) > _TELLING,
        Ground.STOPPED: lead_s > _sigma_s(evidence),
        Ground.HEARD: any(abs(gap - margin_s) < 3 * _SOUND_SIGMA_S for gap in evidence.gaps_s),
    }
    return tuple(ground for ground, held in holds.items() if held)
