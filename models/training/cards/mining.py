"""Uses half-trained networks to find what they should train on next."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from spitref.models.training.cards.samples import Source
from spitref.models.training.cards.scenes import LABEL, UNKNOWN_SUIT
from spitref.models.training.cards.store import Shard, save_shard
from spitref.referee.cards import RANK_LETTERS, SUITS
from spitref.vision.cards.crops import NO_GLYPH
from spitref.vision.cards.faces import outline_of
from spitref.vision.cards.indices import Index, Spot, as_point, keypoints_of
from spitref.vision.cards.locator import Locator
from spitref.vision.cards.reader import CardReader

# The only real photos that are trained on. The other sources are for measuring.
TRAINING_PHOTOS = ("rf100-poker-cards", "edje-tf-cards")

# A spot this far from every index, in spans, is false; nearer, it is only badly aimed.
_FALSE_BEYOND_SPANS = 0.55
_SEARCH_SCALES = (1, 0.6, 0.4, 0.25)
# A false spot that convinces the reader is drawn this many times more often.
_CONVINCING_REPEATS = 10
_HALF_BELIEVED = 0.04
_PATCH_PX = 128
# Each real photo is reduced until its cards are about this long, once for each range.
_CARD_LENGTHS_PX = ((95, 140), (150, 230))
_PLAINLY_AN_INDEX = 0.5


def false_spots(shard: Shard, locator: Locator) -> np.ndarray:
    """Labels for the places in rendered scenes where the locator wrongly sees an index."""
    rows = []
    for scene, image in enumerate(shard.images):
        true = shard.labels_of(scene)
        true = true["keypoints"][true["seen"][:, 0] > 0.3]
        spans = np.linalg.norm(true[:, 0] - true[:, 1], axis=1)
        for spot in _spots_at_any_size(image, locator):
            if (
                np.linalg.norm(true - spot, axis=2).max(axis=1) > _FALSE_BEYOND_SPANS * spans
            ).all():
                rows.append(_label(spot, NO_GLYPH, UNKNOWN_SUIT, scene))
    return np.concatenate([np.zeros(0, LABEL), *rows])


def convincing(spots: Source, reader: CardReader, weight: float) -> Source:
    """The false spots that `reader` still half believes."""
    kept = np.zeros(len(spots.labels), bool)
    for scene in np.unique(spots.labels["scene"]):
        here = spots.labels["scene"] == scene
        places = [
            Spot(as_point(rank), as_point(suit)) for rank, suit in spots.labels["keypoints"][here]
        ]
        indices = reader.read(spots.shard.images[scene], places)
        kept[here] = [index.presence > _HALF_BELIEVED for index in indices]
    return Source(spots.shard, spots.labels[kept], weight)


def false_cards(spots: Source, reader: CardReader) -> Source:
    """The false spots that lie on no card, each with the outline that `reader` gives it."""
    kept = []
    for label in spots.labels:
        true = spots.shard.labels_of(label["scene"])["outline"]
        rank, suit = label["keypoints"]
        on_cards = np.linalg.solve(true[:, 1:].transpose(0, 2, 1), (rank - true[:, 0])[..., None])
        if not (np.abs(on_cards) < 1).all(axis=(1, 2)).any():
            spot = Spot(as_point(rank), as_point(suit))
            [index] = reader.read(spots.shard.images[label["scene"]], [spot])
            row = np.array([label], LABEL)
            row["outline"] = outline_of(index.corners)
            kept += [row] * (1 + round(_CONVINCING_REPEATS * index.presence))
    return replace(spots, labels=np.concatenate([np.zeros(0, LABEL), *kept]))


def _spots_at_any_size(image: np.ndarray, locator: Locator) -> np.ndarray:
    """Photos are also searched reduced, and there two large pips can pass for an index."""
    spots = []
    for scale in _SEARCH_SCALES:
        reduced = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        spots.append((keypoints_of(locator.locate(reduced)) + 0.5) / scale - 0.5)
    return np.concatenate(spots)


def label_real_photos(
    photos: Path, reader: CardReader, rng: np.random.Generator, most: int, stem: Path
) -> None:
    """Save patches around what `reader` finds, named from the sources' whole-card boxes."""
    patches, labels = [], []
    for source in TRAINING_PHOTOS:
        for entry in json.loads((photos / source / "labels.json").read_text())[:most]:
            photo = cv2.imread(str(photos / source / entry["image"]))
            if photo is None or not entry["boxes"]:
                continue
            boxes = np.array([box["xyxy"] for box in entry["boxes"]], float).reshape(-1, 2, 2)
            cards = [box["card"] for box in entry["boxes"]]
            card_px = np.median(np.ptp(boxes, axis=1).max(axis=1))
            for lengths in _CARD_LENGTHS_PX:
                scale = min(rng.uniform(*lengths) / card_px, 1)
                image = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
                for index in reader.read(image, reader.locate(image)):
                    if answer := _answer(index, boxes * scale, cards):
                        middle = np.rint(keypoints_of([index])[0].mean(axis=0))
                        corner = middle - _PATCH_PX // 2
                        centre = (corner + (_PATCH_PX - 1) / 2).tolist()
                        patches.append(cv2.getRectSubPix(image, (_PATCH_PX, _PATCH_PX), centre))
                        labels.append(_label(keypoints_of([index])[0] - corner, *answer))
    save_shard(stem, patches, [*labels] or [np.zeros(0, LABEL)])


def _answer(index: Index, boxes: np.ndarray, cards: list[str]) -> tuple[int, int] | None:
    """Glyph and suit, or None where the boxes do not settle it."""
    reach = index.span_px / 2
    inside = ((boxes[:, 0] - reach < index.rank_xy) & (index.rank_xy < boxes[:, 1] + reach)).all(1)
    here = {card for card, holds in zip(cards, inside, strict=True) if holds}
    agreeing = [card for card in here if index.rank_p[RANK_LETTERS.index(card[0])] > 0.3]
    if len(agreeing) == 1 and index.presence > _PLAINLY_AN_INDEX:
        rank, suit = agreeing[0][0], agreeing[0][1]
        if suit == "?":
            # This source names no suits, so the reader's own stands where it is sure.
            sure = index.suit_p.max() > 0.98
            return RANK_LETTERS.index(rank), int(index.suit_p.argmax()) if sure else UNKNOWN_SUIT
        return RANK_LETTERS.index(rank), [str(suit) for suit in SUITS].index(suit)
    # A card at the edge of a photo may have no box, so a confident reading outside them is left.
    if (not here and index.confidence < 0.9) or (not agreeing and index.presence < 0.1):
        return NO_GLYPH, UNKNOWN_SUIT
    return None


def _label(keypoints: np.ndarray, glyph: int, suit: int, scene: int = 0) -> np.ndarray:
    unknown = np.full((3, 2), np.nan)
    black = np.nan if glyph == NO_GLYPH else 0
    return np.array([(scene, glyph, suit, keypoints, unknown, (1, 1), np.nan, black, False)], LABEL)
