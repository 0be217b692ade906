"""Score the shipped mask on scenes that were not used in training."""

import time
from pathlib import Path

import click
import numpy as np

from spitref.models.training.hands.material import Material
from spitref.models.training.hands.scenes import SceneMaker
from spitref.vision.hands import HandFinder

_NAMES = ("table", "face", "back", "top arm", "bottom arm")


@click.command(help=__doc__)
@click.argument("material", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--count", default=400, show_default=True)
def main(material: Path, count: int) -> None:
    maker, finder = SceneMaker(Material.load(material), np.random.default_rng(987)), HandFinder()
    confusion, cpu_s = np.zeros((5, 5)), 0.0
    for _ in range(count):
        scene = maker.scene()
        started = time.process_time()
        found = finder.find(scene.bgr).classes.argmax(axis=0)
        cpu_s += time.process_time() - started
        np.add.at(confusion, (scene.targets[..., :5].argmax(axis=2), found), 1)
    right = confusion.diagonal()
    for name, overlap in zip(
        _NAMES, right / (confusion.sum(0) + confusion.sum(1) - right), strict=True
    ):
        click.echo(f"{name}: intersection over union {overlap:.2f}")
    swapped = (confusion[3, 4] + confusion[4, 3]) / confusion[3:].sum()
    click.echo(
        f"arm given to the wrong player: {swapped:.1%}; {cpu_s / count * 1000:.1f} CPU ms each"
    )


if __name__ == "__main__":
    main()
