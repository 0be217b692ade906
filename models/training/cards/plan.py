"""The order in which the card networks are trained. Each stage skips what is already done."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from spitref.models.training.cards.faces import Faces, export_faces, restore_faces, train_faces
from spitref.models.training.cards.locator import (
    export_locator,
    new_locator,
    quantise_locator,
    restore_locator,
    train_locator,
)
from spitref.models.training.cards.material import Material
from spitref.models.training.cards.mining import (
    convincing,
    false_cards,
    false_spots,
    label_real_photos,
)
from spitref.models.training.cards.reader import (
    Reader,
    export_reader,
    fit_beside,
    restore_reader,
    train_reader,
)
from spitref.models.training.cards.samples import Source, rendered_sources
from spitref.models.training.cards.store import Shard, is_saved, rendered_shard
from spitref.models.training.loop import Course
from spitref.vision.cards.crops import NO_GLYPH
from spitref.vision.cards.locator import Locator
from spitref.vision.cards.reader import CardReader
from spitref.vision.runtime import open_model

_SCENES_A_SHARD = 1000
_FIRST_SHARDS = 8
_HELD_OUT_SEED = 999
# Shares of the reader's crops in the second round.
_RENDERED, _MINED, _REAL, _REAL_FALSE = 0.8, 0.09, 0.09, 0.02
_CONVINCING = 0.04


@dataclass(frozen=True)
class Amounts:
    """The shards of scenes that a run renders and mines, and each network's steps in each round."""

    shards: int
    mined_shards: int
    locator: tuple[int, int]
    reader: tuple[int, int, int]
    faces: tuple[int, int]


_FROM_SCRATCH = Amounts(17, 6, (3000, 8000), (2500, 22000, 4000), (9000, 3000))
_FROM_WEIGHTS = Amounts(5, 2, (1000, 5000), (1200, 6000, 3600), (0, 2000))


@dataclass(frozen=True)
class Plan:
    data: Path
    run: Path
    seed: int
    effort: float
    start: Path | None = None
    """A folder of exported networks, which take the place of random weights."""

    def scaled(self, count: int, least: int = 2) -> int:
        return max(round(count * self.effort), least)

    def course(self, name: str, steps: int, peak_rate: float, number: int) -> Course:
        return Course(self.run / f"{name}.pt", self.scaled(steps), peak_rate, (self.seed, number))


def train_cards(plan: Plan) -> None:
    """A first round on renders, then more with the locator's mistakes and real photos."""
    amounts = _FROM_WEIGHTS if plan.start else _FROM_SCRATCH
    material = Material(plan.data / "material")
    shards = [
        rendered_shard(
            plan.run / f"scenes-{n}", material, (plan.seed, n), plan.scaled(_SCENES_A_SHARD)
        )
        for n in range(amounts.shards)
    ]
    unmet = Material(plan.data / "material", held_out=True)
    seed = (plan.seed, _HELD_OUT_SEED)
    held_out = rendered_shard(plan.run / "held-out", unmet, seed, plan.scaled(400, 20))
    calibration = rendered_sources([held_out], 1), plan.scaled(100)

    torch.manual_seed(plan.seed)
    locator, reader, faces, first = new_locator(), Reader(), Faces(), shards[:_FIRST_SHARDS]
    sources = rendered_sources(first, _RENDERED)
    if plan.start:
        restore_reader(reader, plan.start / "reader.onnx", sources)
        restore_faces(faces, plan.start / "faces.onnx", held_out)
        boxes = plan.course("locator-boxes", 200, 1e-2, 7)
        restore_locator(locator, plan.start / "locator.onnx", first, boxes)
        sources += _real(plan)
    else:
        train_faces(faces, shards, [], plan.course("faces", amounts.faces[0], 5e-3, 5))
    train_locator(locator, first, plan.course("locator-1", amounts.locator[0], 5e-3, 1))
    export_locator(locator, plan.run / "first" / "locator.onnx")
    mined = _mined(plan, shards[: amounts.mined_shards])
    train_reader(reader, sources, plan.course("reader-1", amounts.reader[0], 5e-3, 2))
    export_reader(reader, *calibration, plan.run / "first" / "reader.onnx")

    train_locator(locator, shards, plan.course("locator-2", amounts.locator[1], 3e-3, 4))
    export_locator(locator, plan.run / "locator.onnx")
    quantise_locator(plan.run / "locator.onnx", shards[0])
    false = [false_cards(spots, CardReader(folder=plan.run / "first")) for spots in mined]
    train_faces(faces, shards, false, plan.course("faces-2", amounts.faces[1], 3e-3, 6))
    export_faces(faces, plan.run / "faces.onnx")
    sources = rendered_sources(shards, _RENDERED) + mined + _real(plan)
    train_reader(reader, sources, plan.course("reader-2", amounts.reader[1], 3e-3, 3))
    fit_beside(reader, rendered_sources(shards, 1), plan.scaled(120))
    export_reader(reader, *calibration, plan.run / "second" / "reader.onnx")
    second = CardReader(folder=plan.run / "second")
    sources += [convincing(spots, second, _CONVINCING / len(mined)) for spots in mined]
    teacher = open_model("reader", folder=plan.start) if plan.start else None
    train_reader(reader, sources, plan.course("reader-3", amounts.reader[2], 1.2e-3, 8), teacher)
    fit_beside(reader, rendered_sources(shards, 1), plan.scaled(120))
    export_reader(reader, *calibration, plan.run / "reader.onnx")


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
        reader = CardReader(folder=plan.start or plan.run / "first")
        rng = np.random.default_rng(plan.seed)
        label_real_photos(plan.data / "photos", reader, rng, plan.scaled(400), stem)
    shard = Shard(stem)
    false = shard.labels["glyph"] == NO_GLYPH
    return [
        Source(shard, shard.labels[~false], _REAL),
        Source(shard, shard.labels[false], _REAL_FALSE),
    ]
