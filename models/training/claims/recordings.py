"""Drills as the detector's signals, with their truth."""

import functools
import math
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

import numpy as np

from spitref.media.frames.frame import ArrayFrame
from spitref.models.training.claims.drills import drill
from spitref.referee.centre.flags import Kind
from spitref.referee.centre.moves import Act
from spitref.referee.seats import Pile, Seat
from spitref.simulator.filming.camera import Camera
from spitref.simulator.filming.dispute_draws import random_dispute
from spitref.simulator.filming.dispute_film import DisputeFilm, Style
from spitref.simulator.filming.painter import Painter
from spitref.simulator.luck import Luck
from spitref.simulator.script import Script
from spitref.simulator.sensing.sighted import Sighted
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.playing import play
from spitref.tracking.claims.signals import SignalReader
from spitref.vision.cards.reader import CardReader
from spitref.vision.hands import HandFinder
from spitref.vision.observations import ARM, Look, OcclusionMap, Point
from spitref.vision.slaps.close_up import CloseUp
from spitref.vision.table.geometry import Table
from spitref.vision.table.observer import TableObserver

_finder = functools.cache(HandFinder)
_FILM_WH = (320, 180)
_NO_CARDS = (-4.0, -3.0, -4.0, -3.0)
"""The area in which cards are read: a corner that holds none."""


@dataclass(frozen=True)
class Recording:
    times: np.ndarray
    signals: np.ndarray
    """[look, track, signal]"""
    claims: list[tuple[float, Pile, Seat]]


def recorded(make: Callable[[int], Recording], seed: int, cache: Path | None) -> Recording:
    kept = cache / f"{seed}-{make.__name__}.pickle" if cache else None
    if kept and kept.exists():
        recording: Recording = pickle.loads(kept.read_bytes())
        return recording
    recording = make(seed)
    if kept:
        kept.write_bytes(pickle.dumps(recording))
    return recording


def sighted(seed: int) -> Recording:
    """A drill with no pixels."""
    return _drilled(seed, is_filmed=False)


def filmed(seed: int) -> Recording:
    """A drill as the real hand mask sees it, at ten times the cost."""
    return _drilled(seed, is_filmed=True)


def played(seed: int) -> Recording:
    """A round with no pixels, up to its last slap: all that players do between claims."""
    plan = Plan(seed=seed, rounds=1, fouls=(Kind.EARLY_SLAP,), already_dealt=True)
    script, luck = play(plan), Luck(seed, "recording")
    slaps = [
        (m.t, m.pile, m.player) for m in script.moves if m.act is Act.SLAP and m.pile and m.player
    ]
    looks, until_t = Sighted(script), max((t for t, *_ in slaps), default=0) + 1.5
    in_play = takewhile(lambda look: look.t < until_t, looks)
    return read(_roughened(in_play, luck), looks.table.spots, slaps)


def disputed(seed: int) -> Recording:
    """A second of two hands racing, as the real hand mask sees it."""
    dispute = replace(random_dispute(seed)[0], fps=15, uneven=False, with_sound=False)
    film, rng = DisputeFilm(dispute), np.random.default_rng(seed)
    scale = rng.uniform(0.85, 1.2)
    spots = {pile: rng.normal(xy, 0.08) * scale for pile, xy in film.spots.items()}
    close_up = CloseUp(
        film.frames,
        np.diag([scale, scale, 1]) @ film.to_table,
        {pile: (x, y) for pile, (x, y) in spots.items()},
        _finder(),
    )
    looks = [close_up.look(index, frame.t) for index, frame in enumerate(film.frames)]
    truth = [
        (r.t, r.pile, seat) for seat, r in dispute.reaches.items() if r.style is not Style.HOVER
    ]
    return read((look for look, _ in looks), looks[0][1], truth)


def _drilled(seed: int, *, is_filmed: bool) -> Recording:
    script, claims = drill(seed)
    looks, luck = Sighted(script), Luck(seed, "recording")
    error = luck.spread(0.02, 0.15)
    spots = {
        pile: (x + luck.gauss(0, error), y + luck.gauss(0, error))
        for pile, (x, y) in looks.table.spots.items()
    }
    truth = [(claim.t, Pile(claim.target.of), claim.seat) for claim in claims]
    return read(_filmed(script) if is_filmed else _roughened(looks, luck), spots, truth)


def read(
    looks: Iterable[Look], spots: Mapping[Pile, Point], claims: list[tuple[float, Pile, Seat]]
) -> Recording:
    reader = SignalReader()
    rows = {look.t: row for look in looks if (row := reader.read(look, spots)) is not None}
    return Recording(np.array([*rows]), np.array([*rows.values()]), claims)


def _filmed(script: Script) -> Iterator[Look]:
    drawn = Camera.drawn(script.plan.seed)
    camera = replace(drawn, size_wh=_FILM_WH, bars=0, softness_px=0, noise=drawn.noise / 3)
    painter, table = Painter(script, camera), Table(np.linalg.inv(camera.view(0)), 1.7)
    observer = TableObserver(table, CardReader(), _finder(), _NO_CARDS)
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
