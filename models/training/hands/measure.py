"""Score the shipped mask on scenes that were not used in training."""

import time
from pathlib import Path

import click
import numpy as np

from spitref.models.training.hands.material import Material
from spitref.models.training.hands.scenes import SceneMaker
from spitref.vision.hands import HandFinder
from spitref.vision.observations import ARM, MASK_CLASSES, Surface


@click.command(help=__doc__)
@click.argument("material", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--count", default=400, show_default=True)
def main(material: Path, count: int) -> None:
    maker, finder = SceneMaker(Material.load(material), np.random.default_rng(987)), HandFinder()
    confusion, cpu_s = np.zeros((len(Surface), len(Surface))), 0.0
    for _ in range(count):
        scene = maker.scene()
        started = time.process_time()
        found = finder.find(scene.bgr).classes.argmax(axis=0)
        cpu_s += time.process_time() - started
        true = np.take(MASK_CLASSES, scene.targets[..., : len(MASK_CLASSES)].argmax(axis=2))
        np.add.at(confusion, (true, found), 1)
    for surface in MASK_CLASSES:
        right = confusion[surface, surface]
        overlap = right / (confusion[surface].sum() + confusion[:, surface].sum() - right)
        click.echo(f"{surface.name.lower()}: intersection over union {overlap:.2f}")
    top, bottom = ARM.values()
    swapped = (confusion[top, bottom] + confusion[bottom, top]) / confusion[[top, bottom]].sum()
    click.echo(
        f"arm given to the wrong player: {swapped:.1%}; {cpu_s / count * 1000:.1f} CPU ms each"
    )


if __name__ == "__main__":
    main()
