"""Measure the card networks on renders of deck families that were never trained on.

python benchmarks/cards.py DATA/material [--weights RUN_FOLDER]
"""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import click
import cv2
import numpy as np

from spitref.models.training.cards.decks import Deck, Kind
from spitref.models.training.cards.distractors import distractor
from spitref.models.training.cards.material import Material
from spitref.models.training.cards.scenes import SCENE_PX, Scene, Table, pile
from spitref.referee.cards import DECK, SUITS, Card
from spitref.simulator.art.cards import ENGLISH
from spitref.vision.cards.colour import greyed
from spitref.vision.cards.indices import keypoints_of
from spitref.vision.cards.photos import read_photo
from spitref.vision.cards.reader import CardReader

CONFIDENCE_BANDS = (0.5, 0.8, 0.95, 0.99)


@dataclass(frozen=True)
class Condition:
    kind: Kind = Kind.USUAL
    grey: bool = False
    coarse_px: float | None = None
    """A card's length in the camera. The picture is enlarged from that, as in play."""


CONDITIONS = {
    "usual": Condition(),
    "no colour": Condition(grey=True),
    "80 px": Condition(coarse_px=80),
    "60 px": Condition(coarse_px=60),
    "black faces": Condition(Kind.BLACK),
    "suit beside": Condition(Kind.BESIDE),
}


def dealt(material: Material, rng: np.random.Generator, piled: bool, how: Condition) -> Scene:
    """A messy pile at the size it has in play, or four cards that barely overlap."""
    card_px = rng.uniform(110, 150) if piled else rng.uniform(90, 170)
    table, deck = Table(material, rng, card_px), Deck(material, rng, 0, how.kind)
    deck.style = replace(deck.style, letters=ENGLISH)
    if piled:
        poses = pile(rng, card_px * 0.6, np.full(2, SCENE_PX / 2))
    else:
        places = np.array([(1, 1), (1, 3), (3, 1), (3, 3)]) * SCENE_PX / 4
        poses = [(place, rng.uniform(0, 360)) for place in places]
    for pose, number in zip(poses, rng.permutation(len(DECK)), strict=False):
        table.deal(deck, DECK[number], pose)
    scene = table.finish(how.coarse_px)
    return replace(scene, image=greyed(scene.image[None])[0]) if how.grey else scene


def close_up(material: Material, rng: np.random.Generator) -> Scene:
    """One card that all but fills a picture 200 to 900 px high. A third are stretched square."""
    card_px = rng.uniform(240, 300)
    table, deck = Table(material, rng, card_px, least_squash=0.85), Deck(material, rng, invented=0)
    turn_deg = rng.normal(0, 3) + 180 * rng.integers(2)
    table.deal(deck, DECK[rng.integers(len(DECK))], (np.full(2, SCENE_PX / 2), turn_deg))
    scene = table.finish()
    half_wh = np.minimum(np.array([0.72, 1]) * card_px * rng.uniform(0.5, 0.6), SCENE_PX / 2)
    (left, top), (right, bottom) = (SCENE_PX / 2 + np.outer((-1, 1), half_wh)).astype(int)
    height = int(rng.integers(200, 900))
    width = height if rng.random() < 1 / 3 else round(height * half_wh[0] / half_wh[1])
    return replace(scene, image=cv2.resize(scene.image[top:bottom, left:right], (width, height)))


def tables(scenes: list[Scene], reader: CardReader) -> str:
    tally: Counter[str] = Counter()
    for scene in scenes:
        shown = {*map(card_of, scene.labels[(scene.labels["seen"] > 0.95).all(axis=1)])}
        read = {found.card for found in read_photo(scene.image, reader).cards}
        tally.update(cards=len(shown), found=len(shown & read), invented=len(read - {*scene.cards}))
    return f"{tally['found']} of {tally['cards']} cards found, {tally['invented']} invented"


def piles(scenes: list[Scene], reader: CardReader) -> str:
    """The index that looks most on top, and whether each reading is as sure as it says."""
    tops, said, right = 0, [], []
    for scene in scenes:
        indices = reader.find(scene.image)
        top = max(indices, key=lambda index: index.on_top * index.confidence, default=None)
        tops += top is not None and top.card == scene.cards[-1]
        for index in indices:
            gaps = np.linalg.norm(scene.labels["keypoints"] - keypoints_of([index]), axis=2)
            there = scene.labels[gaps.max(axis=1) < index.span_px * 0.6]
            said.append(index.confidence)
            right.append(index.card in map(card_of, there))
    bands = np.digitize(said, CONFIDENCE_BANDS)
    return f"top card in {tops} of {len(scenes)}; " + "; ".join(
        f"said {np.mean(np.compress(bands == band, said)):.3f}, "
        f"right {np.compress(bands == band, right).sum()} of {(bands == band).sum()}"
        for band in np.unique(bands[bands > 0])
    )


def card_of(label: np.void) -> Card:
    return Card(int(label["glyph"]) + 1, SUITS[label["suit"]])


def no_cards(material: Material, rng: np.random.Generator, count: int, reader: CardReader) -> str:
    invented = 0
    for _ in range(count):
        table = Table(material, rng, rng.uniform(100, 220))
        back = material.backs[rng.integers(len(material.backs))]
        deck = Deck(material, rng, invented=1)
        for thing in (distractor(material, rng), back, deck.joker(), deck.lettered_joker().image):
            table.lay(thing, (rng.uniform(40, SCENE_PX - 40, 2), rng.uniform(0, 360)))
        invented += len(read_photo(table.finish().image, reader).cards)
    return f"{invented} invented in {count} pictures of backs, jokers, chips and print"


def cpu_ms(work: Callable[[], object], repeats: int = 100) -> float:
    start = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - start) * 1000 / repeats


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--weights", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--scenes", "count", default=300, show_default=True)
@click.option("--only", "names", multiple=True, type=click.Choice(list(CONDITIONS)))
def main(folder: Path, weights: Path | None, count: int, names: tuple[str, ...]) -> None:
    cv2.setNumThreads(1)
    material, reader = Material(folder, held_out=True), CardReader(folder=weights)
    for name in names or CONDITIONS:
        rng, how = np.random.default_rng(1), CONDITIONS[name]
        piled = [dealt(material, rng, True, how) for _ in range(count)]
        click.echo(f"{name}, piles: {piles(piled, reader)}")
        spread = [dealt(material, rng, False, how) for _ in range(count // 4)]
        click.echo(f"{name}, photos: {tables(spread, reader)}")
    rng = np.random.default_rng(2)
    click.echo(f"no cards: {no_cards(material, rng, count // 3, reader)}")
    close_ups = [close_up(material, rng) for _ in range(count // 4)]
    click.echo(f"close-ups: {tables(close_ups, reader)}")
    zone = np.ascontiguousarray(piled[0].image[48:272, 48:272])
    spots = (reader.locate(zone) * 8)[:8]
    locating, reading = (
        cpu_ms(lambda: reader.locate(zone)),
        cpu_ms(lambda: reader.read(zone, spots)),
    )
    click.echo(f"speed: {locating:.1f} ms to search 224×224 px, {reading / 8:.2f} ms an index")


if __name__ == "__main__":
    main()
