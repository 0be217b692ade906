"""The network that reads a card's whole face."""

import copy
import math
from dataclasses import replace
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
from spitref.models.training.cards.samples import Source, draw_labels
from spitref.models.training.cards.store import Shard
from spitref.models.training.loop import Course, as_batch, as_tensor, export, fit, half_precision
from spitref.models.training.restore import restore
from spitref.vision.cards.crops import NO_GLYPH
from spitref.vision.cards.faces import FACE_WH, cut_face

_FACES_A_STEP = 48
_FEATURES = 128
_RANKS = 13
_ON_CARD = slice(8, 64), slice(10, 46)
# The spread of an estimated outline's error, as a share of its size.
_OUTLINE_ERROR = (0.015, 0.08)
# Covered cards teach it to hold back when the face in view is another card's.
_COVERED_SHARE = 0.35
# Things that are not cards, for each card.
_FALSE_WEIGHT = 0.4
_JOKER_WEIGHT = 0.03


class Faces(nn.Module):
    """Gives rank logits, suit logits, and the logit that this is a card at all.

    While training it also gives the logit that the face is black.
    """

    def __init__(self) -> None:
        super().__init__()
        self.whitening = Whitening(FACE_WH, _ON_CARD)
        self.body = nn.Sequential(
            conv(3, 24, 2, size=4),
            conv(24, 40, 2),
            conv(40, 40),
            conv(40, 64, 2),
            conv(64, 64),
            conv(64, 80, 2),
            nn.Flatten(),
            nn.Linear(80 * 5 * 4, _FEATURES, bias=False),
            nn.BatchNorm1d(_FEATURES),
            nn.ReLU(),
        )
        self.rank, self.suit = nn.Linear(_FEATURES, _RANKS), nn.Linear(_FEATURES, 4)
        self.grey_suit, self.card = nn.Linear(_FEATURES, 4), nn.Linear(_FEATURES, 1)

    def forward(self, faces: torch.Tensor) -> tuple[torch.Tensor, ...]:
        white, black = self.whitening(faces)
        features = self.body(balanced(white, white[..., *_ON_CARD]))
        suit = torch.where(are_grey(faces), self.grey_suit(features), self.suit(features))
        answers = self.rank(features).float(), suit.float(), self.card(features).float()
        return (*answers, black) if self.training else answers


def restore_faces(network: Faces, path: Path, shard: Shard) -> None:
    labels = shard.labels[: 8 * _FACES_A_STEP]
    views = [cut_face(shard.images[label["scene"]], label["outline"]) for label in labels]
    restore(FromBytes(network), path, np.array(views))


def train_faces(network: Faces, shards: list[Shard], false: list[Source], course: Course) -> None:
    """`false` holds things that were taken for indices, with the outlines that went with them."""
    sources = [replace(each, weight=_FALSE_WEIGHT * len(shards) / len(false)) for each in false]
    for shard in shards:
        read = shard.labels[(shard.labels["seen"][:, 0] > 0.6) & (shard.labels["glyph"] < _RANKS)]
        sources.append(Source(shard, read[read["on_top"] == 1], 1 - _COVERED_SHARE))
        sources.append(Source(shard, read[read["on_top"] == 0], _COVERED_SHARE))
        jokers = (shard.labels["glyph"] == NO_GLYPH) & (shard.labels["on_top"] == 1)
        sources.append(Source(shard, shard.labels[jokers], _JOKER_WEIGHT))

    def losses(rng: np.random.Generator) -> dict[str, torch.Tensor]:
        scenes, labels = draw_labels(sources, rng, _FACES_A_STEP)
        views = map(cut_face, scenes, _misjudged(labels, rng))
        with half_precision():
            rank, suit, card, black = network(recoloured(as_batch(np.array(list(views))), rng))
        real = as_tensor(labels["glyph"] < _RANKS)

        def naming(logits: torch.Tensor, field: str) -> torch.Tensor:
            truth = (as_tensor(labels[field]) * real).long()
            return (functional.cross_entropy(logits, truth, reduction="none") * real).mean()

        parts = {"rank": naming(rank, "glyph"), "suit": naming(suit, "suit") * 1.5}
        parts["black"] = whitening_loss(black, np.where(labels["on_top"], labels["black"], np.nan))
        if false:
            # Less the odds in training, it is the weight of the evidence alone.
            odds = card[:, 0] - math.log(_FALSE_WEIGHT)
            parts["card"] = functional.binary_cross_entropy_with_logits(odds, real)
        return parts

    fit(network, losses, course)


def export_faces(network: Faces, path: Path) -> None:
    axes = {name: {0: "count"} for name in ("faces", "rank", "suit", "card")}
    example = torch.zeros(2, *FACE_WH[::-1], 3, dtype=torch.uint8)
    export(FromBytes(copy.deepcopy(network)), example, axes, path)


def _misjudged(labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Outlines as the reader estimates them: right at the index, and worse away from it."""
    spread = rng.uniform(*_OUTLINE_ERROR, (len(labels), 1, 1))
    warps = np.eye(2) + rng.normal(size=(len(labels), 2, 2)) * spread
    outlines, anchors = labels["outline"].astype(float), labels["keypoints"][:, 0]
    outlines[:, 0] -= anchors
    outlines = outlines @ warps
    reach = np.linalg.norm(outlines[:, 2], axis=1, keepdims=True)
    outlines[:, 0] += anchors + rng.normal(size=(len(labels), 2)) * spread[:, 0] * reach / 2
    return np.asarray(outlines)
