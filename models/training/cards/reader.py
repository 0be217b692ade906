"""The network that reads an index from its upright crop."""

import copy
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from onnxruntime import InferenceSession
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
from spitref.models.training.cards.samples import Batch, Source, draw_batch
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
_SOFTENING = 2.0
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
        # Added to the geometry where the suit is beside the rank. Only `fit_beside` sets it.
        self.beside = nn.Linear(_FEATURES, 2 * len(_USUAL_GEOMETRY)).requires_grad_(False)
        nn.init.zeros_(self.beside.weight)
        nn.init.zeros_(self.beside.bias)

    def forward(self, crops: torch.Tensor) -> tuple[torch.Tensor, ...]:
        white, black = self.whitening(crops)
        features = self.body(balanced(white, white[..., *_ON_CARD])).float()
        with torch.autocast(features.device.type, enabled=False):
            geometry = self.geometry(features).reshape(-1, len(_USUAL_GEOMETRY), 2)
            if not self.training:
                # Such a card's width runs down the crop.
                right, down = geometry[:, 3].unbind(dim=1)
                beside = (down > right.abs())[:, None, None]
                geometry = geometry + beside * self.beside(features).reshape(geometry.shape)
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


def train_reader(
    network: Reader, sources: list[Source], course: Course, teacher: InferenceSession | None = None
) -> None:
    """`teacher` is an earlier reader. Its answers on usual decks keep them from being unlearnt."""

    def losses(rng: np.random.Generator) -> dict[str, torch.Tensor]:
        batch = draw_batch(sources, rng, _CROPS_A_STEP)
        crops = recoloured(as_batch(batch.crops), rng)
        with half_precision():
            glyph, suit, geometry, on_top, black = network(crops)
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
        taught = {"teacher": _departure(teacher, batch, crops, glyph, suit)} if teacher else {}
        return taught | {
            "on_top": (top_loss * uppermost.isfinite() * presence).mean() / 2,
            "glyph": functional.cross_entropy(glyph, wanted),
            "suit": (suit_loss * presence).mean() * 1.5,
            "geometry": (misses * presence).mean(),
            "black": whitening_loss(black, batch.black),
        }

    fit(network, losses, course)


def _departure(
    teacher: InferenceSession,
    batch: Batch,
    crops: torch.Tensor,
    glyph: torch.Tensor,
    suit: torch.Tensor,
) -> torch.Tensor:
    """From the teacher's softened answers, on indices of usual decks in colour."""
    beside = batch.geometry[:, 3, 1] > np.abs(batch.geometry[:, 3, 0])
    rows = as_tensor((batch.presence > 0) & (batch.black == 0) & ~beside).bool()
    rows &= ~are_grey(crops)[:, 0]
    pictures = crops[rows].permute(0, 2, 3, 1).round().clamp(0, 255).byte().cpu().numpy()
    answers = teacher.run(["glyph", "suit"], {"crops": pictures})
    misses = [
        functional.kl_div(
            (own[rows] / _SOFTENING).log_softmax(1),
            (as_tensor(theirs) / _SOFTENING).softmax(1),
            reduction="sum",
        )
        for own, theirs in zip((glyph, suit), answers, strict=True)
    ]
    return torch.stack(misses).sum() * _SOFTENING / len(rows)


def fit_beside(network: Reader, sources: list[Source], batches: int) -> None:
    """Least squares for the outlines of cards with the suit beside the rank.

    They are few, and small in spans, so the shared head gives them about twice the error.
    """
    rng, rows, misses = np.random.default_rng(0), [], []
    sources = [replace(each, labels=each.labels[each.labels["beside"]]) for each in sources]
    if not any(len(each.labels) for each in sources):
        return
    with torch.no_grad():
        for _ in range(batches):
            batch = draw_batch(sources, rng, _CROPS_A_STEP)
            features = network(as_batch(batch.crops))[-1]
            plain = as_tensor(batch.presence) == 1
            rows.append(functional.pad(features, (0, 1), value=1)[plain])
            misses.append(
                (as_tensor(batch.geometry).flatten(1) - network.geometry(features))[plain]
            )
        known = torch.cat(rows).double()
        gram = known.T @ known + torch.eye(_FEATURES + 1, device=DEVICE)
        weights = torch.linalg.solve(gram, known.T @ torch.cat(misses).double())
        network.beside.weight.copy_(weights[:-1].T)
        network.beside.bias.copy_(weights[-1])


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
