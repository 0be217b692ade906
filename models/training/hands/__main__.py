"""Train the hand mask: `python -m spitref.models.training.hands MATERIAL RUN_FOLDER`.

A run that is stopped carries on from the checkpoint in its folder.
"""

import time
from collections import deque
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from spitref.models.training.hands.material import Material
from spitref.models.training.hands.network import CLASSES, HandNet, Shipped
from spitref.models.training.hands.scenes import HEIGHT, WIDTH, Scene, SceneMaker
from spitref.models.training.optimiser import Optimiser
from spitref.models.training.restore import restore
from spitref.vision.hands import brightened

_BATCH = 8
_CROPS_HW = ((144, 96), (144, 112), (128, 128), (112, 144), (144, 176))
_FRESH_PER_BATCH = 2
"""Drawing a scene costs as much as learning from it, so each is used in several crops."""
_SCENES_KEPT = 1500
_PEAKS_WEIGHT = 32
_SAVE_EVERY = 250
_SEATS_SWAPPED = [0, 1, 2, 4, 3, 5, 7, 6, 9, 8]


def _batch(scenes: deque[Scene], rng: np.random.Generator) -> tuple[torch.Tensor, torch.Tensor]:
    pictures, targets = [], []
    h, w = _CROPS_HW[rng.integers(len(_CROPS_HW))]
    for index in rng.integers(len(scenes), size=_BATCH if w < WIDTH else _BATCH - 3):
        y, x = rng.integers((HEIGHT - h) // 2 + 1), rng.integers((WIDTH - w) // 2 + 1)
        bgr = scenes[index].bgr[2 * y : 2 * y + h, 2 * x : 2 * x + w]
        target = scenes[index].targets[y : y + h // 2, x : x + w // 2]
        if rng.random() < 0.5:
            bgr, target = cv2.flip(bgr, 1), cv2.flip(target, 1)
        if rng.random() < 0.5:
            bgr, target = cv2.flip(bgr, 0), target[::-1, :, _SEATS_SWAPPED]
        pictures.append(brightened(cv2.transform(bgr, np.diag(rng.normal(1, 0.04, 3)))))
        targets.append(target)
    return (
        torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2).float(),
        torch.from_numpy(np.stack(targets)).permute(0, 3, 1, 2).contiguous() / 255,
    )


def _losses(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    classes = -(logits[:, :CLASSES].log_softmax(1) * targets[:, :CLASSES]).sum(1).mean()
    peaks = binary_cross_entropy_with_logits(logits[:, CLASSES:], targets[:, CLASSES:])
    return torch.stack([classes, _PEAKS_WEIGHT * peaks])


def _export(net: HandNet, path: Path) -> None:
    sides = {2: "height", 3: "width"}
    halves = {2: "half_height", 3: "half_width"}
    torch.onnx.export(
        Shipped(net).eval(),
        (torch.zeros(1, 3, HEIGHT, WIDTH),),
        path,
        input_names=["bgr"],
        output_names=["classes", "peaks"],
        dynamic_axes={"bgr": sides, "classes": halves, "peaks": halves},
        dynamo=False,
    )
    net.train()


@click.command(help=__doc__)
@click.argument("material", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("run", type=click.Path(file_okay=False, path_type=Path))
@click.option("--steps", default=20000, show_default=True)
@click.option("--rate", "top_rate", default=4e-3, show_default=True, help="The learning rate.")
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--start",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="An exported mask to carry on from, in place of random weights.",
)
def main(
    material: Path, run: Path, steps: int, top_rate: float, seed: int, start: Path | None
) -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(seed)
    net = HandNet().to(memory_format=torch.channels_last)
    optimiser = Optimiser(net)
    run.mkdir(parents=True, exist_ok=True)
    checkpoint, done = run / "checkpoint.pt", 0
    if checkpoint.exists():
        weights, moments, done = torch.load(checkpoint)
        net.load_state_dict(weights)
        optimiser.restore(moments)
    rng = np.random.default_rng([seed, done])
    maker = SceneMaker(Material.load(material), rng)
    scenes = deque((maker.scene() for _ in range(200)), maxlen=_SCENES_KEPT)
    if start and not done:
        sample = np.stack([brightened(scene.bgr) for scene in list(scenes)[:32]])
        restore(Shipped(net), start, sample.transpose(0, 3, 1, 2).astype(np.float32))
        net.train()
    recent = torch.zeros(2)
    for step in range(done + 1, steps + 1):
        scenes.extend(maker.scene() for _ in range(_FRESH_PER_BATCH))
        pictures, targets = _batch(scenes, rng)
        rate = top_rate * min(step / 100, 1, 0.01 + (1 - step / steps) / 0.8)
        losses = _losses(net(pictures).contiguous(), targets)
        optimiser.step(losses, rate)
        recent += losses.detach() / _SAVE_EVERY
        if step % _SAVE_EVERY == 0 or step == steps:
            torch.save((net.state_dict(), optimiser.state(), step), run / "unfinished.pt")
            (run / "unfinished.pt").replace(checkpoint)
            _export(net, run / "hands.onnx")
            cpu_s = time.process_time()
            click.echo(f"{step}: classes {recent[0]:.4f}, peaks {recent[1]:.4f}, {cpu_s:.0f} CPU s")
            recent.zero_()


if __name__ == "__main__":
    main()
