"""The network that reads an index from its upright crop."""

import copy
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from spitref.models.training.layers import FromBytes, balanced, conv, recoloured
from spitref.models.training.loop import (
    DEVICE,
    Course,
    as_batch,
    as_tensor,
    export,
    fit,
    half_precision,
)
from spitref.models.training.samples import UNKNOWN_SUIT, Source, draw_batch
from spitref.vision.cards.crops import CROP_WH, GLYPHS, NO_GLYPH

_CROPS_A_STEP = 64
_FEATURES = 192
# Rank, suit, centre, half-width and half-length of a usual card, in the crop's frame.
_USUAL_GEOMETRY = ((0, -0.5), (0, 0.5), (2.2, 3.1), (2.9, 0), (0, 4.2))
_GEOMETRY_WEIGHTS = (2.0, 2.0, 0.4, 0.25, 0.25)


class Reader(nn.Module):
    """Gives glyph logits, suit logits, geometry, an "on top" logit, and their features."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv(3, 24, 2, size=4),
            conv(24, 24),
            conv(24, 48, 2),
            conv(48, 48),
            conv(48, 80, 2),
            conv(80, 80),
            conv(80, 112, 2),
            nn.Flatten(),
            nn.Linear(112 * 4 * 3, _FEATURES, bias=False),
            nn.BatchNorm1d(_FEATURES),
            nn.ReLU(),
        )
        self.glyph = nn.Linear(_FEATURES, len(GLYPHS))
        self.suit = nn.Linear(_FEATURES, 4)
        self.on_top = nn.Linear(_FEATURES, 1)
        self.geometry = nn.Linear(_FEATURES, 2 * len(_USUAL_GEOMETRY))
        self.geometry.bias.data = torch.tensor(_USUAL_GEOMETRY).flatten()
        self.geometry.weight.data *= 0.1

    def forward(self, crops: torch.Tensor) -> tuple[torch.Tensor, ...]:
        features = self.body(balanced(crops, crops[:, :, 8:42, 16:32])).float()
        with torch.autocast(features.device.type, enabled=False):
            geometry = self.geometry(features).reshape(-1, len(_USUAL_GEOMETRY), 2)
            return (
                self.glyph(features),
                self.suit(features),
                geometry,
                self.on_top(features),
                features,
            )


def train_reader(network: Reader, sources: list[Source], course: Course) -> None:
    def losses(rng: np.random.Generator) -> dict[str, torch.Tensor]:
        batch = draw_batch(sources, rng, _CROPS_A_STEP)
        with half_precision():
            glyph, suit, geometry, on_top, _ = network(recoloured(as_batch(batch.crops), rng))
        presence = as_tensor(batch.presence)
        wanted = functional.one_hot(as_tensor(batch.glyph).long(), len(GLYPHS)) * presence[:, None]
        wanted[:, NO_GLYPH] = 1 - presence
        suit_loss = functional.cross_entropy(
            suit, as_tensor(batch.suit).long(), ignore_index=UNKNOWN_SUIT, reduction="none"
        )
        true = as_tensor(batch.geometry)
        misses = functional.smooth_l1_loss(geometry, true.nan_to_num(), reduction="none", beta=0.05)
        misses = (misses * true.isfinite()).mean(dim=2) @ as_tensor(np.array(_GEOMETRY_WEIGHTS))
        uppermost = as_tensor(batch.on_top)
        top_loss = functional.binary_cross_entropy_with_logits(
            on_top[:, 0], uppermost.nan_to_num(), reduction="none"
        )
        return {
            "on_top": (top_loss * uppermost.isfinite() * presence).mean() / 2,
            "glyph": functional.cross_entropy(glyph, wanted),
            "suit": (suit_loss * presence).mean() * 1.5,
            "geometry": (misses * presence).mean(),
        }

    fit(network, losses, course)


def export_reader(network: Reader, sources: list[Source], batches: int, path: Path) -> None:
    """Calibrate on `sources`, which must not have been trained on, and write ONNX."""
    network = copy.deepcopy(network).to(DEVICE).eval()
    rng = np.random.default_rng(0)
    drawn = [draw_batch(sources, rng, _CROPS_A_STEP) for _ in range(batches)]
    presence = np.concatenate([batch.presence for batch in drawn])
    glyphs = np.where(presence > 0, np.concatenate([batch.glyph for batch in drawn]), NO_GLYPH)
    suits = np.concatenate([batch.suit for batch in drawn])
    with torch.no_grad():
        outputs = [network(as_batch(batch.crops)) for batch in drawn]
        heads = ((network.glyph, glyphs, presence % 1 == 0), (network.suit, suits, presence == 1))
        for number, (head, truth, rows) in enumerate(heads):
            logits = torch.cat([output[number] for output in outputs])[as_tensor(rows).bool()]
            temperature = _temperature(logits, as_tensor(truth[rows]).long())
            head.weight.div_(temperature)
            head.bias.div_(temperature)
    axes = {
        name: {0: "count"} for name in ("crops", "glyph", "suit", "geometry", "on_top", "features")
    }
    export(FromBytes(network), torch.zeros(2, *CROP_WH[::-1], 3, dtype=torch.uint8), axes, path)


def _temperature(logits: torch.Tensor, truth: torch.Tensor) -> float:
    trials = np.geomspace(0.5, 4, 43).tolist()
    return float(min(trials, key=lambda t: functional.cross_entropy(logits / t, truth).item()))
