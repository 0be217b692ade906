"""The order in which the card networks are trained. Each stage skips what is already done."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from spitref.models.training.faces import Faces, export_faces, train_faces
from spitref.models.training.locator import (
    export_locator,
    new_locator,
    quantise_locator,
    train_locator,
)
from spitref.models.training.loop import Course
from spitref.models.training.material import Material
from spitref.models.training.mining import false_cards, false_spots, label_real_photos
from spitref.models.training.reader import Reader, export_reader, train_reader
from spitref.models.training.samples import Source, rendered_sources
from spitref.models.training.store import Shard, is_saved, rendered_shard
from spitref.vision.cards.crops import NO_GLYPH
from spitref.vision.cards.locator import Locator
from spitref.vision.cards.reader import CardReader

_SCENES_A_SHARD = 1000
_FIRST_SHARDS, _ALL_SHARDS, _MINED_SHARDS = 8, 17, 6
_HELD_OUT_SEED = 999
# Shares of the reader's crops in the second round.
_RENDERED, _MINED, _REAL, _REAL_FALSE = 0.8, 0.09, 0.09, 0.02


@dataclass(frozen=True)
class Plan:
    data: Path
    run: Path
    seed: int
    effort: float

    def scaled(self, count: int, least: int = 2) -> int:
        return max(round(count * self.effort), least)

    def course(self, name: str, steps: int, peak_rate: float, number: int) -> Course:
        return Course(self.run / f"{name}.pt", self.scaled(steps), peak_rate, (self.seed, number))


def train_cards(plan: Plan) -> None:
    """A first round on renders, then a second with that round's mistakes and real photos."""
    material = Material(plan.data / "material")
    shards = [
        rendered_shard(
            plan.run / f"scenes-{n}", material, (plan.seed, n), plan.scaled(_SCENES_A_SHARD)
        )
        for n in range(_ALL_SHARDS)
    ]
    unmet = Material(plan.data / "material", held_out=True)
    seed = (plan.seed, _HELD_OUT_SEED)
    held_out = rendered_shard(plan.run / "held-out", unmet, seed, plan.scaled(300, 20))
    calibration = rendered_sources([held_out], 1), plan.scaled(60)

    torch.manual_seed(plan.seed)
    locator, reader, faces, first = new_locator(), Reader(), Faces(), shards[:_FIRST_SHARDS]
    train_faces(faces, shards, [], plan.course("faces", 9000, 5e-3, 5))
    train_locator(locator, first, plan.course("locator-1", 3000, 5e-3, 1))
    train_reader(reader, rendered_sources(first, 1), plan.course("reader-1", 2500, 5e-3, 2))
    export_locator(locator, plan.run / "first" / "locator.onnx")
    export_reader(reader, *calibration, plan.run / "first" / "reader.onnx")

    sources = rendered_sources(shards, _RENDERED)
    mined = _mined(plan, shards[:_MINED_SHARDS])
    sources += mined + _real(plan)
    train_reader(reader, sources, plan.course("reader-2", 20000, 3e-3, 3))
    export_reader(reader, *calibration, plan.run / "reader.onnx")
    train_locator(locator, shards, plan.course("locator-2", 5500, 3e-3, 4))
    export_locator(locator, plan.run / "locator.onnx")
    quantise_locator(plan.run / "locator.onnx", shards[0])
    finished = CardReader(folder=plan.run)
    false = [false_cards(spots, finished) for spots in mined]
    train_faces(faces, shards, false, plan.course("faces-2", 2400, 1.5e-3, 6))
    export_faces(faces, plan.run / "faces.onnx")


def _mined(plan: Plan, shards: list[Shard]) -> list[Source]:
    locator, sources = Locator(folder=plan.run / "first"), []
    for number, shard in enumerate(shards):
        path = plan.run / f"false-spots-{number}.npy"
        if not path.exists():
            np.save(path.with_suffix(".partial.npy"), false_spots(shard, locator))
            path.with_suffix(".partial.npy").replace(path)
        sources.append(Source(shard, np.load(path), _MINED / len(shards)))
    return sources


def _real(plan: Plan) -> list[Source]:
    stem = plan.run / "real"
    if not is_saved(stem):
        reader, rng = CardReader(folder=plan.run / "first"), np.random.default_rng(plan.seed)
        label_real_photos(plan.data / "photos", reader, rng, plan.scaled(400), stem)
    shard = Shard(stem)
    false = shard.labels["glyph"] == NO_GLYPH
    return [
        Source(shard, shard.labels[~false], _REAL),
        Source(shard, shard.labels[false], _REAL_FALSE),
    ]
