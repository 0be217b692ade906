"""The network that reads an index from its upright crop."""

import copy
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from spitref.models.training.cards.layers import (
    FromBytes,
    Whitening,
    are_grey,
    balanced,
    conv,
    recoloured,
    whitening_loss,
)
from spitref.models.training.cards.samples import Source, draw_batch
from spitref.models.training.cards.scenes import UNKNOWN_SUIT
from spitref.models.training.loop import (
    DEVICE,
    Course,
    as_batch,
    as_tensor,
    export,
    fit,
    half_precision,
)
from spitref.models.training.restore import restore
from spitref.vision.cards.crops import CROP_WH, GLYPHS, NO_GLYPH

_CROPS_A_STEP = 64
_FEATURES = 192
_ON_CARD = slice(8, 42), slice(16, 32)
# Rank, suit, centre, half-width and half-length of a usual card, in the crop's frame.
_USUAL_GEOMETRY = ((0, -0.5), (0, 0.5), (2.2, 3.1), (2.9, 0), (0, 4.2))
_LUMA = np.reshape((0.114, 0.587, 0.299), (3, 1, 1))
_GEOMETRY_WEIGHTS = (2.0, 2.0, 0.4, 0.25, 0.25)


class Reader(nn.Module):
    """Gives glyph logits, suit logits, geometry, an "on top" logit, and their features.

    While training, the logit that the face is black takes the place of the features.
    """

    def __init__(self) -> None:
        super().__init__()
        self.whitening = Whitening(CROP_WH, _ON_CARD)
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
        self.grey_suit = nn.Linear(_FEATURES, 4)
        self.on_top = nn.Linear(_FEATURES, 1)
        self.geometry = nn.Linear(_FEATURES, 2 * len(_USUAL_GEOMETRY))
        self.geometry.bias.data = torch.tensor(_USUAL_GEOMETRY).flatten()
        self.geometry.weight.data *= 0.1

    def forward(self, crops: torch.Tensor) -> tuple[torch.Tensor, ...]:
        white, black = self.whitening(crops)
        features = self.body(balanced(white, white[..., *_ON_CARD])).float()
        with torch.autocast(features.device.type, enabled=False):
            geometry = self.geometry(features).reshape(-1, len(_USUAL_GEOMETRY), 2)
            return (
                self.glyph(features),
                torch.where(are_grey(crops), self.grey_suit(features), self.suit(features)),
                geometry,
                self.on_top(features),
                black if self.training else features,
            )


def restore_reader(network: Reader, path: Path, sources: list[Source]) -> None:
    crops = draw_batch(sources, np.random.default_rng(0), 8 * _CROPS_A_STEP).crops
    restore(FromBytes(network), path, crops)


def train_reader(network: Reader, sources: list[Source], course: Course) -> None:
    def losses(rng: np.random.Generator) -> dict[str, torch.Tensor]:
        batch = draw_batch(sources, rng, _CROPS_A_STEP)
        with half_precision():
            glyph, suit, geometry, on_top, black = network(recoloured(as_batch(batch.crops), rng))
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
            "black": whitening_loss(black, batch.black),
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
        crops = [as_batch(batch.crops) for batch in drawn]
        coloured = [network(some) for some in crops]
        grey = [network((some * as_tensor(_LUMA)).sum(1, True).expand_as(some)) for some in crops]
        heads = (
            (network.glyph, coloured, 0, glyphs, presence % 1 == 0),
            (network.suit, coloured, 1, suits, presence == 1),
            (network.grey_suit, grey, 1, suits, presence == 1),
        )
        for head, outputs, number, truth, rows in heads:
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
