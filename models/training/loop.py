"""The training loop that the card networks share: seeded, resumable, on a GPU if there is one."""

import logging
import math
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import onnxslim
import torch
from torch import nn

from spitref.models.training.optimiser import Optimiser

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
Losses = Callable[[np.random.Generator], dict[str, torch.Tensor]]

_log = logging.getLogger(__name__)
_SAVE_EVERY_STEPS = 200
_WARM_UP_SHARE = 0.03
_COOL_DOWN_SHARE = 0.6


@dataclass(frozen=True)
class Course:
    """One rise and fall of the learning rate."""

    checkpoint: Path
    steps: int
    peak_rate: float
    seed: tuple[int, ...]


def half_precision() -> torch.autocast:
    """bfloat16 where the hardware has it; elsewhere it is emulated, and slower than float32."""
    if DEVICE.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=native)


def as_batch(pictures: np.ndarray) -> torch.Tensor:
    """N×H×W×3 bytes as N×3×H×W floats, still laid out channels last."""
    return torch.from_numpy(pictures).to(DEVICE).permute(0, 3, 1, 2).float()


def as_tensor(array: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(array.astype(np.float32)).to(DEVICE)


def fit(network: nn.Module, losses: Losses, course: Course) -> None:
    """Carry on from any checkpoint. Each step has its own seed, so resuming changes nothing."""
    network.to(DEVICE).to(memory_format=torch.channels_last).train()
    optimiser = Optimiser(network)
    done = 0
    if course.checkpoint.exists():
        saved = torch.load(course.checkpoint, map_location=DEVICE)
        network.load_state_dict(saved["network"])
        optimiser.restore(saved["optimiser"])
        done = saved["done"]
    recent: list[dict[str, float]] = []
    for step in range(done, course.steps):
        progress = (step + 0.5) / course.steps
        share = min(progress / _WARM_UP_SHARE, 1, (1 - progress) / _COOL_DOWN_SHARE)
        parts = losses(np.random.default_rng((*course.seed, step)))
        optimiser.step(parts.values(), course.peak_rate * share)
        recent.append({name: part.item() for name, part in parts.items()})
        if (step + 1) % _SAVE_EVERY_STEPS == 0 or step + 1 == course.steps:
            state = {"network": network.state_dict(), "optimiser": optimiser.state()}
            torch.save({**state, "done": step + 1}, course.checkpoint.with_suffix(".partial"))
            course.checkpoint.with_suffix(".partial").replace(course.checkpoint)
            means = (f"{n} {math.fsum(r[n] for r in recent) / len(recent):.3f}" for n in parts)
            where = f"{course.checkpoint.stem} {step + 1}/{course.steps}"
            _log.info("%s  %s  cpu %.0f s", where, "  ".join(means), time.process_time())
            recent.clear()
    network.eval()


def export(
    network: nn.Module, example: torch.Tensor, axes: dict[str, dict[int, str]], path: Path
) -> None:
    """Write ONNX. `axes` names the input, then each output, with the axes that may vary."""
    source, *results = axes
    partial = path.with_suffix(".partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings():
        # The newer exporter needs another package, and writes source paths into the file.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            network.cpu().eval(),
            (example,),
            partial,
            input_names=[source],
            output_names=results,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    onnx.save(onnxslim.slim(onnx.load(partial)), partial)
    partial.replace(path)
