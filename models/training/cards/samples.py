"""Draws the reader's training crops from shards."""

from dataclasses import dataclass

import numpy as np

from spitref.models.training.cards.scenes import LABEL
from spitref.models.training.cards.store import Shard
from spitref.vision.cards.crops import GLYPHS, GRID, NO_GLYPH, cut_crops, frames_of

# Between these visible shares of the rank glyph, the right answer fades from "none" to the rank.
_HIDDEN, _PLAIN = 0.33, 0.62
# Only these look wrong in a mirror.
_LOPSIDED = [GLYPHS.index(glyph) for glyph in ("2", "3", "4", "5", "6", "7", "9", "10", "J", "K")]
# Beside its suit, a mirrored 3, 10 or K is one that is upside down.
_LOPSIDED_BESIDE = [GLYPHS.index(glyph) for glyph in ("2", "4", "5", "6", "7", "9", "J")]
_BESIDE_SHARE = 0.18
_JOKER_SHARE = 0.035
_MIRRORED_SHARE = 0.04
_MISAIMED_SHARE = 0.06
_COVERED_SHARE = 0.15
# Points spread over a usual rank glyph, in spans from its centre.
_RANK_PROBES = np.mgrid[-0.3:0.3:9j, -0.45:0.45:9j].reshape(2, -1).T
# The spread of the locator's error, in spans.
_JITTER = (0.03, 0.12)


@dataclass(frozen=True)
class Source:
    """Rows of labels that point into a shard, and how often to draw on them."""

    shard: Shard
    labels: np.ndarray
    weight: float


@dataclass(frozen=True)
class Batch:
    """`geometry` is rank, suit, centre, half-width and half-length in the crop's frame, or NaN."""

    crops: np.ndarray
    glyph: np.ndarray
    presence: np.ndarray
    suit: np.ndarray
    geometry: np.ndarray
    on_top: np.ndarray
    black: np.ndarray


def rendered_sources(shards: list[Shard], weight: float) -> list[Source]:
    """Mostly plain indices, with enough half-covered and hidden ones to learn doubt."""
    sources = []
    for shard in shards:
        rank, suit = shard.labels["seen"].T
        plain = (rank >= _PLAIN) & (suit > 0.15)
        hidden = (rank <= _HIDDEN) & (rank + suit > 0.3)
        partial = (rank > _HIDDEN) & ~plain
        beside, joker = shard.labels["beside"], shard.labels["glyph"] == NO_GLYPH
        usual_share = 1 - _BESIDE_SHARE - _JOKER_SHARE
        # A joker whose star is covered cannot be told from a jack.
        shares = [(joker & plain & (suit > _PLAIN), _JOKER_SHARE)]
        for rows, share in ((plain, 0.8), (partial, 0.11), (hidden, 0.09)):
            shares.append((rows & ~beside & ~joker, share * usual_share))
            shares.append((rows & beside, share * _BESIDE_SHARE))
        for rows, share in shares:
            sources.append(Source(shard, shard.labels[rows], weight * share / len(shards)))
    return sources


def draw_labels(
    sources: list[Source], rng: np.random.Generator, size: int
) -> tuple[list[np.ndarray], np.ndarray]:
    """`size` labels, and the picture that each points into."""
    sources = [source for source in sources if len(source.labels)]
    weights = np.array([source.weight for source in sources])
    chosen = [sources[i] for i in rng.choice(len(sources), size, p=weights / weights.sum())]
    labels = np.array([source.labels[rng.integers(len(source.labels))] for source in chosen], LABEL)
    pairs = zip(chosen, labels["scene"], strict=True)
    return [source.shard.images[scene] for source, scene in pairs], labels


def draw_batch(sources: list[Source], rng: np.random.Generator, size: int) -> Batch:
    scenes, labels = draw_labels(sources, rng, size)
    presence = _presence(labels["seen"][:, 0])
    presence[labels["glyph"] == NO_GLYPH] = 0
    # What shows in the place of a hidden suit is as likely to be another card's.
    beside = labels["beside"]
    presence[beside] *= _presence(labels["seen"][beside, 1] + 0.15)

    keypoints = labels["keypoints"].copy()
    spans = np.linalg.norm(keypoints[:, 0] - keypoints[:, 1], axis=1)[:, None, None]
    keypoints += rng.normal(size=(size, 2, 2)) * rng.uniform(*_JITTER, (size, 1, 1)) * spans
    misaimed = rng.random(size) < _MISAIMED_SHARE
    keypoints[misaimed] = _misaim(keypoints[misaimed], rng)
    frames = frames_of(keypoints)
    frames[:, 0] *= rng.uniform(0.88, 1.14, (size, 1))
    lopsided = np.isin(labels["glyph"], _LOPSIDED)
    lopsided[beside] = np.isin(labels["glyph"][beside], _LOPSIDED_BESIDE)
    mirrored = (rng.random(size) < _MIRRORED_SHARE) & lopsided
    frames[mirrored, 0] *= -1
    presence[misaimed | mirrored] = 0

    geometry = np.concatenate([labels["keypoints"], labels["outline"]], axis=1)
    geometry[:, :3] -= frames[:, 2:]
    geometry = geometry @ np.linalg.inv(frames[:, :2])
    crops = [cut_crops(scene, frame[None]) for scene, frame in zip(scenes, frames, strict=True)]
    pictures, on_top = np.concatenate(crops), labels["on_top"].copy()
    black = labels["black"]
    for row in np.nonzero((rng.random(size) < _COVERED_SHARE) & (presence == 1) & ~beside)[0]:
        presence[row] = _presence(_cover(pictures[row], geometry[row, 0], black[row] == 1, rng))
        on_top[row] = np.nan
    return Batch(pictures, labels["glyph"], presence, labels["suit"], geometry, on_top, black)


def _presence(seen: np.ndarray) -> np.ndarray:
    presence: np.ndarray = np.clip((seen - _HIDDEN) / (_PLAIN - _HIDDEN), 0, 1)
    return presence


def _cover(
    crop: np.ndarray, rank_xy: np.ndarray, black: bool, rng: np.random.Generator
) -> np.ndarray:
    """Lay a card's bare margin across the rank, and return the share of it that still shows.

    Scenes hold too few of these, and they are the worst: a 6 without its left side is a 5.
    """
    angle = rng.choice([0, np.pi, np.pi, -np.pi / 2]) + rng.normal(0, 0.3)
    towards = np.array([np.cos(angle), np.sin(angle)])
    reach = _RANK_PROBES @ towards
    edge = rng.uniform(-0.6, 0.8) * reach.max()
    depth = (towards @ (GRID[:2] - rank_xy[:, None]) - edge).reshape(*crop.shape[:2], 1)
    paper = np.percentile(crop[8:42, 16:32], 15 if black else 85, axis=(0, 1))
    paper *= rng.uniform(0.95, 1.05)
    softness = rng.uniform(0.04, 0.12)
    cover = np.clip(depth / softness + 0.5, 0, 1)
    shadow = 1 - rng.uniform(0, 0.3) * np.exp(-np.square(depth / softness))
    crop[:] = np.clip((crop * (1 - cover) + paper * cover) * shadow, 0, 255)
    return np.asarray((reach < edge).mean())


def _misaim(keypoints: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Swing the suit point round the rank, which is how a 6 comes to look like a 9."""
    count = len(keypoints)
    angle = np.where(
        rng.random(count) < 0.5, rng.normal(np.pi, 0.15, count), rng.uniform(1, 5.3, count)
    )
    right, down = np.moveaxis(frames_of(keypoints)[:, :2], 1, 0)
    swung = np.cos(angle)[:, None] * down + np.sin(angle)[:, None] * right
    rank = np.where(rng.random((count, 1)) < 0.7, keypoints[:, 0], keypoints[:, 1])
    return np.stack([rank, rank + swung], axis=1)
