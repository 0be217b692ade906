"""Drills as the detector's signals, with their truth."""

import math
import pickle
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from spitref.media.frames.frame import ArrayFrame
from spitref.models.training.claims.drills import drill
from spitref.referee.seats import Pile, Seat
from spitref.simulator.filming.camera import Camera
from spitref.simulator.filming.painter import Painter
from spitref.simulator.luck import Luck
from spitref.simulator.script import Script
from spitref.simulator.sensing.sighted import Sighted
from spitref.tracking.claims.signals import SignalReader
from spitref.vision.cards.reader import CardReader
from spitref.vision.hands import HandFinder
from spitref.vision.observations import ARM, Look, OcclusionMap, Point
from spitref.vision.table.geometry import Table
from spitref.vision.table.observer import TableObserver

_FILM_WH = (320, 180)
_NO_CARDS = (-4.0, -3.0, -4.0, -3.0)
"""The area in which cards are read: a corner that holds none."""


@dataclass(frozen=True)
class Recording:
    times: np.ndarray
    signals: np.ndarray
    """[look, track, signal]"""
    claims: list[tuple[float, Pile, Seat]]


def recorded(seed: int, *, filmed: bool, cache: Path | None = None) -> Recording:
    """A filmed drill is seen by the real hand mask, at ten times the cost."""
    kept = cache / f"{seed}-{'filmed' if filmed else 'sighted'}.pickle" if cache else None
    if kept and kept.exists():
        recording: Recording = pickle.loads(kept.read_bytes())
        return recording
    script, claims = drill(seed)
    sighted, luck = Sighted(script), Luck(seed, "recording")
    error = luck.spread(0.02, 0.15)
    spots = {
        pile: (x + luck.gauss(0, error), y + luck.gauss(0, error))
        for pile, (x, y) in sighted.table.spots.items()
    }
    truth = [(claim.t, Pile(claim.target.of), claim.seat) for claim in claims]
    recording = read(_filmed(script) if filmed else _roughened(sighted, luck), spots, truth)
    if kept:
        kept.write_bytes(pickle.dumps(recording))
    return recording


def read(
    looks: Iterable[Look], spots: Mapping[Pile, Point], claims: list[tuple[float, Pile, Seat]]
) -> Recording:
    reader = SignalReader()
    rows = {look.t: row for look in looks if (row := reader.read(look, spots)) is not None}
    return Recording(np.array([*rows]), np.array([*rows.values()]), claims)


def _filmed(script: Script) -> Iterator[Look]:
    cv2.setNumThreads(1)
    drawn = Camera.drawn(script.plan.seed)
    camera = replace(drawn, size_wh=_FILM_WH, bars=0, softness_px=0, noise=drawn.noise / 3)
    painter, table = Painter(script, camera), Table(np.linalg.inv(camera.view(0)), 1.7)
    observer = TableObserver(table, CardReader(), HandFinder(), _NO_CARDS)
    for number, t in enumerate(np.arange(0, script.end_t - 1, 1 / 15).tolist()):
        yield observer.look(ArrayFrame(number, t, painter.paint(t)), layouts=False)


def _roughened(looks: Iterable[Look], luck: Luck) -> Iterator[Look]:
    """A real mask's edges flicker, and its palms wander and are lost under another hand."""
    rng = np.random.default_rng(luck.getrandbits(32))
    flicker, jitter, loses = luck.spread(0.01, 0.4), luck.spread(0.005, 0.05), luck.random()
    for look in looks:
        cells = look.occlusion.cells
        shifted = np.roll(cells, rng.integers(-1, 2, 2), (0, 1))
        cells = np.where(rng.random(cells.shape, np.float32) < flicker, shifted, cells)
        occlusion = OcclusionMap(cells, look.occlusion.cells_per_card)
        palms = {
            seat: [
                (x + luck.gauss(0, jitter), y + luck.gauss(0, jitter))
                for x, y in found
                if math.sqrt(occlusion.shares((x, y), 0.2)[ARM[seat.other]]) * loses
                < luck.uniform(0.2, 0.6)
            ]
            for seat, found in look.palms.items()
        }
        yield replace(look, occlusion=occlusion, palms=palms)
