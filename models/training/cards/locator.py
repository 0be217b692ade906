"""The network that finds indices: a small Ultralytics pose model."""

import copy
import os
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import cv2
import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import nn

from spitref.models.training.cards.decks import pick
from spitref.models.training.cards.scenes import SCENE_PX
from spitref.models.training.cards.store import Shard
from spitref.models.training.loop import DEVICE, Course, as_batch, export, fit, half_precision
from spitref.models.training.restore import restore

_TILE_PX = 128
_TILES_A_STEP = 12
# An index is worth finding when this much of its rank glyph, and of its suit glyph, shows.
_LEAST_SEEN = (0.5, 0.2)
_CALIBRATION_SCENES = 48
_BOX_SPANS = 1.5
_LEAST_BOX_PX = 14
_GREY_SHARE = 0.12
# A mirror is told by reading the same spots both ways, so they must be found either way.
_MIRRORED_SHARE = 0.12


def new_locator() -> Any:
    """An untrained Ultralytics `PoseModel`."""
    # Read on import. Without them Ultralytics sends analytics and installs packages.
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    os.environ.setdefault("YOLO_CONFIG_DIR", tempfile.gettempdir())
    from ultralytics.nn.tasks import PoseModel

    model = cast("Any", PoseModel)(str(Path(__file__).with_suffix(".yaml")), verbose=False)
    model.args = SimpleNamespace(box=2.0, cls=1.0, dfl=0.5, pose=8.0, kobj=0.0)
    model.kpt_oks_sigmas = model.yaml["kpt_oks_sigmas"]
    # The head's default of 64 channels would cost a quarter of the whole network.
    head, conv = model.model[-1], type(model.model[0])
    head.cv3[0] = nn.Sequential(conv(64, 32, 3), nn.Conv2d(32, 1, 1))
    head.cv4[0] = nn.Sequential(conv(64, 32, 3), nn.Conv2d(32, 4, 1))
    nn.init.constant_(head.cv3[0][-1].bias, -4.5)
    return model


def restore_locator(model: Any, path: Path, shards: list[Shard], course: Course) -> None:
    """The file has no box branch, by which Ultralytics picks the cells to teach.

    `course` trains a new one, while the rest stands still.
    """
    rng = np.random.default_rng(0)
    restore(_Shipped(model), path, np.concatenate([_draw_batch(shards, rng)[0] for _ in range(8)]))
    learning = [weight for weight in model.parameters() if weight.requires_grad]
    model.requires_grad_(False)
    model.model[-1].cv2.requires_grad_(True)
    train_locator(model, shards, course)
    for weight in learning:
        weight.requires_grad_(True)


def train_locator(model: Any, shards: list[Shard], course: Course) -> None:
    criterion = model.to(DEVICE).init_criterion()

    def losses(rng: np.random.Generator) -> dict[str, torch.Tensor]:
        tiles, truth = _draw_batch(shards, rng)
        with half_precision():
            raw = model(_scaled(as_batch(tiles)))
        raw = {name: part if name == "feats" else part.float() for name, part in raw.items()}
        box, pose, _, score, edges = criterion(raw, truth)[0] / _TILES_A_STEP
        return {"box": box + edges, "keypoints": pose, "score": score}

    fit(model, losses, course)


def export_locator(model: Any, path: Path) -> None:
    """Bytes in, 1×H×W×3. Out, for each 8 px cell: the score's logit and the raw keypoints."""
    axes = {"image": {1: "height", 2: "width"}, "cells": {2: "rows", 3: "columns"}}
    example = torch.zeros(1, _TILE_PX, _TILE_PX, 3, dtype=torch.uint8)
    export(_Shipped(copy.deepcopy(model)), example, axes, path)


def quantise_locator(path: Path, shard: Shard) -> None:
    """Write an int8 copy beside `path`, which a processor runs in about two thirds of the time."""
    feeds = ({"image": scene[None]} for scene in shard.images[:_CALIBRATION_SCENES])
    quantization.quantize_static(
        path,
        path.with_stem(f"{path.stem}-int8"),
        SimpleNamespace(get_next=lambda: next(feeds, None)),
        quant_format=quantization.QuantFormat.QOperator,
        op_types_to_quantize=["Conv", "Add", "Relu"],
        per_channel=True,
        # Without VNNI instructions, weights of the full eight bits overflow.
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QInt8,
        nodes_to_exclude=_last_convolutions(path),
    )


def _last_convolutions(path: Path) -> list[str]:
    """They stay in floats, so that scores and keypoints are not rounded."""
    nodes = onnx.load(path).graph.node
    joined = next(node.input for node in nodes if "cells" in node.output)
    return [node.name for node in nodes if set(node.output) & set(joined)]


class _Shipped(nn.Module):
    """The model without its box branch, which only training needs."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.body = model.model[:-1]
        self.score, self.keypoints = model.model[-1].cv3[0], model.model[-1].cv4[0]

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        features = self.body(_scaled(image.permute(0, 3, 1, 2).float()))
        return torch.cat([self.score(features), self.keypoints(features)], dim=1)


def _scaled(pixels: torch.Tensor) -> torch.Tensor:
    return pixels / 64 - 2


def _draw_batch(
    shards: list[Shard], rng: np.random.Generator
) -> tuple[np.ndarray, dict[str, torch.Tensor]]:
    tiles, owners, points = [], [], []
    for number in range(_TILES_A_STEP):
        shard = pick(rng, shards)
        scene = int(rng.integers(len(shard.images)))
        labels = shard.labels_of(scene)
        keypoints = labels["keypoints"][(labels["seen"] >= _LEAST_SEEN).all(axis=1)]
        corner = rng.uniform(0, SCENE_PX - _TILE_PX, 2)
        if len(keypoints) and rng.random() < 0.75:
            corner = rng.choice(keypoints)[0] - rng.uniform(0.1, 0.9, 2) * _TILE_PX
        left, top = np.clip(corner, 0, SCENE_PX - _TILE_PX).astype(int)
        tile = shard.images[scene, top : top + _TILE_PX, left : left + _TILE_PX]
        keypoints = keypoints - (left, top)
        for _ in range(rng.integers(4)):
            tile, keypoints = np.rot90(tile), keypoints[..., ::-1] * (1, -1) + (0, _TILE_PX - 1)
        if rng.random() < _MIRRORED_SHARE:
            tile, keypoints = tile[:, ::-1], keypoints * (-1, 1) + (_TILE_PX - 1, 0)
        if rng.random() < _GREY_SHARE:
            tile = cv2.cvtColor(cv2.cvtColor(tile, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        keypoints = keypoints[((keypoints > 0) & (keypoints < _TILE_PX)).all(axis=(1, 2))]
        tiles.append(tile)
        owners += [number] * len(keypoints)
        points.append(keypoints)
    keypoints = np.concatenate(points)
    spans = np.linalg.norm(keypoints[:, 0] - keypoints[:, 1], axis=1)
    sides = np.maximum(spans * _BOX_SPANS, _LEAST_BOX_PX)
    truth = {
        "batch_idx": np.array(owners),
        "cls": np.zeros((len(owners), 1)),
        "bboxes": np.column_stack([keypoints.mean(axis=1), sides, sides]) / _TILE_PX,
        "keypoints": keypoints / _TILE_PX,
    }
    return np.array(tiles), {
        name: torch.from_numpy(part).float().to(DEVICE) for name, part in truth.items()
    }
