"""Rendered scenes on disk, in shards that are made once and shared by both networks."""

import logging
from pathlib import Path

import numpy as np

from spitref.models.training.cards.material import Material
from spitref.models.training.cards.scenes import SCENE_PX, render_scene

_log = logging.getLogger(__name__)


class Shard:
    """Square pictures, and the `LABEL` rows that point into them."""

    def __init__(self, stem: Path) -> None:
        self.images = np.asarray(np.load(stem.with_suffix(".images.npy"), mmap_mode="r"))
        self.labels = np.load(stem.with_suffix(".labels.npy"))
        self._starts = np.searchsorted(self.labels["scene"], np.arange(len(self.images) + 1))

    def labels_of(self, scene: int) -> np.ndarray:
        labels: np.ndarray = self.labels[self._starts[scene] : self._starts[scene + 1]]
        return labels


def is_saved(stem: Path) -> bool:
    return stem.with_suffix(".labels.npy").exists()


def save_shard(stem: Path, images: list[np.ndarray], labels: list[np.ndarray]) -> None:
    """Save each picture with its own labels. The labels land last, and mark the shard whole."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    np.save(stem.with_suffix(".images.npy"), np.array(images, np.uint8))
    rows = np.concatenate(labels)
    rows["scene"] = np.repeat(np.arange(len(labels)), [len(some) for some in labels])
    np.save(stem.with_suffix(".partial.npy"), rows)
    stem.with_suffix(".partial.npy").replace(stem.with_suffix(".labels.npy"))


def rendered_shard(stem: Path, material: Material, seed: tuple[int, ...], count: int) -> Shard:
    """The shard at `stem`, rendered first unless an earlier run left it there."""
    if not is_saved(stem):
        rng = np.random.default_rng(seed)
        scenes = [render_scene(material, rng) for _ in range(count)]
        save_shard(stem, [scene.image for scene in scenes], [scene.labels for scene in scenes])
        _log.info("rendered %s: %d scenes of %d px", stem.name, count, SCENE_PX)
    return Shard(stem)
