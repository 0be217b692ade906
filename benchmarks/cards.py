"""Measure the card networks on renders of deck families that were never trained on.

python benchmarks/cards.py ../shared/material [--weights RUN_FOLDER]
"""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click
import cv2
import numpy as np

from spitref.models.training.decks import Deck
from spitref.models.training.distractors import distractor
from spitref.models.training.material import Material
from spitref.models.training.scenes import SCENE_PX, Scene, Table, pile, render_scene
from spitref.referee.cards import DECK, SUITS, Card
from spitref.vision.cards.indices import keypoints_of
from spitref.vision.cards.photos import read_photo
from spitref.vision.cards.reader import CardReader
from spitref.vision.cards.whole_cards import top_card, whole_cards

CONFIDENCE_BANDS = (0.5, 0.8, 0.95, 0.99, 1.001)


def dealt(material: Material, rng: np.random.Generator, piled: bool) -> Scene:
    """A messy pile at the size it has in play, or four cards that barely overlap."""
    card_px = rng.uniform(110, 150) if piled else rng.uniform(90, 170)
    table, deck = Table(material, rng, card_px), Deck(material, rng, invented=0)
    if piled:
        poses = pile(rng, card_px * 0.6, np.full(2, SCENE_PX / 2))
    else:
        places = np.array([(1, 1), (1, 3), (3, 1), (3, 3)]) * SCENE_PX / 4
        poses = [(place, rng.uniform(0, 360)) for place in places]
    for pose, number in zip(poses, rng.permutation(len(DECK)), strict=False):
        table.deal(deck, DECK[number], pose)
    return table.finish()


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
        plain = scene.labels[(scene.labels["seen"] > 0.95).all(axis=1)]
        shown = {Card(int(label["glyph"]) + 1, SUITS[label["suit"]]) for label in plain}
        read = {found.card for found in read_photo(scene.image, reader).cards}
        tally.update(cards=len(shown), found=len(shown & read), invented=len(read - {*scene.cards}))
    return f"{tally['found']} of {tally['cards']} cards found, {tally['invented']} invented"


def piles(scenes: list[Scene], reader: CardReader) -> str:
    tops = [top_card(whole_cards(reader.find(scene.image))) for scene in scenes]
    pairs = [(top.card, scene.cards[-1]) for top, scene in zip(tops, scenes, strict=True) if top]
    cards, ranks = sum(a == b for a, b in pairs), sum(a.rank == b.rank for a, b in pairs)
    return f"top card right in {cards} of {len(scenes)}, its rank in {ranks}"


def calibration(scenes: list[Scene], reader: CardReader) -> str:
    said, right = [], []
    for scene in scenes:
        for index in reader.find(scene.image):
            gaps = np.linalg.norm(scene.labels["keypoints"] - keypoints_of([index]), axis=2)
            there = scene.labels[gaps.max(axis=1) < index.span_px * 0.6]
            said.append(index.confidence)
            cards = [Card(int(label["glyph"]) + 1, SUITS[label["suit"]]) for label in there]
            right.append(index.card in cards)
    bands = np.digitize(said, CONFIDENCE_BANDS)
    return "; ".join(
        f"said {np.mean(np.compress(bands == band, said)):.3f}, "
        f"right {np.mean(np.compress(bands == band, right)):.3f} of {(bands == band).sum()}"
        for band in range(1, len(CONFIDENCE_BANDS))
    )


def no_cards(material: Material, rng: np.random.Generator, count: int, reader: CardReader) -> str:
    invented = 0
    for _ in range(count):
        table = Table(material, rng, rng.uniform(100, 220))
        back = material.backs[rng.integers(len(material.backs))]
        for thing in (distractor(material, rng), back, Deck(material, rng, invented=1).joker()):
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
def main(folder: Path, weights: Path | None, count: int) -> None:
    cv2.setNumThreads(1)
    material, reader = Material(folder, held_out=True), CardReader(folder=weights)
    rng = np.random.default_rng(1)
    click.echo(f"tables: {tables([dealt(material, rng, False) for _ in range(count)], reader)}")
    piled = [dealt(material, rng, True) for _ in range(count)]
    click.echo(f"piles: {piles(piled, reader)}")
    crowded = [render_scene(material, rng, invented=0) for _ in range(count)]
    click.echo(f"calibration: {calibration(crowded, reader)}")
    click.echo(f"no cards: {no_cards(material, rng, count // 3, reader)}")
    click.echo(f"close-ups: {tables([close_up(material, rng) for _ in range(count)], reader)}")
    zone = np.ascontiguousarray(piled[0].image[48:272, 48:272])
    spots = (reader.locate(zone) * 8)[:8]
    locating, reading = (
        cpu_ms(lambda: reader.locate(zone)),
        cpu_ms(lambda: reader.read(zone, spots)),
    )
    click.echo(f"speed: {locating:.1f} ms to search 224×224 px, {reading / 8:.2f} ms an index")


if __name__ == "__main__":
    main()
