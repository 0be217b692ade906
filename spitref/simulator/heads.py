"""Heads that lean over the table."""

from typing import NamedTuple

from spitref.referee.seats import Seat
from spitref.simulator.arms import eased
from spitref.simulator.luck import Luck
from spitref.simulator.script import SIDE, Script

HEAD_LENGTH = 1.15
"""From front to back, as a multiple of its width."""
_UPRIGHT_Y = 5.5
_LEANING_S = 0.55


class Head(NamedTuple):
    seat: Seat
    xy: complex
    radius: float


class Heads:
    def __init__(self, script: Script) -> None:
        self._leans: list[tuple[float, float, Head]] = []
        end_t = script.end_t
        for seat in Seat:
            luck, manner, t = Luck(script.plan.seed, f"{seat} head"), script.habits.of(seat), 0.0
            while manner.leans_per_s and (t := t + luck.expovariate(manner.leans_per_s)) < end_t:
                peers = luck.happens(manner.peers)
                front = luck.uniform(-0.6, 0.3) if peers else luck.uniform(0.5, 2.0)
                xy = complex(luck.gauss(0, 0.7), front + HEAD_LENGTH * manner.head_radius)
                until = t + 2 * _LEANING_S + luck.spread(0.2, 1.5 if peers else 4)
                self._leans.append((t, until, Head(seat, SIDE[seat] * xy, manner.head_radius)))
                t = until

    def at(self, t: float) -> list[Head]:
        heads = []
        for start, until, head in self._leans:
            if start < t < until:
                part = eased(min(1.0, (t - start) / _LEANING_S, (until - t) / _LEANING_S))
                upright = 1j * SIDE[head.seat] * _UPRIGHT_Y
                heads.append(head._replace(xy=upright + (head.xy - upright) * part))
        return heads
