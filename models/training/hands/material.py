"""Loads the pictures that training scenes are made of, shrunk to about the size they are used."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from spitref.models.training.cards.unusual import Beside, print_beside
from spitref.models.training.hands.people import lifelike
from spitref.referee.cards import DECK
from spitref.simulator.art.cards import STANDARD, Plates
from spitref.simulator.art.hands import Arm, Look, Pose, draw_arm, with_forearm
from spitref.simulator.art.lettering import letter_mask
from spitref.simulator.art.pips import pip_mask

SPRITE_PX_PER_CARD = 36


@dataclass(frozen=True)
class Material:
    """Cards and stamps are BGRA; tables and photos are BGR; `decks` holds a list for each deck."""

    decks: list[list[np.ndarray]]
    backs: list[np.ndarray]
    tables: list[np.ndarray]
    photos: list[np.ndarray]
    stamps: list[np.ndarray]
    hands: list[np.ndarray]

    @classmethod
    def load(cls, folder: Path) -> "Material":
        decks = [
            _read(deck, "*.webp", SPRITE_PX_PER_CARD) for deck in sorted(folder.glob("decks/*/"))
        ]
        return cls(
            [deck for deck in decks if deck] + [_casino_deck()],
            _read(folder / "backs", "*.webp", SPRITE_PX_PER_CARD),
            _read(folder / "tables", "*.jpg", 320),
            _read(folder / "clutter", "*.jpg", 200),
            _read(folder / "clutter", "stamp-*.webp", 56),
            _read(folder / "hands", "*.webp", 200),
        )

    def random_arm(self, look: Look, rng: np.random.Generator) -> Arm:
        """A photographed or a drawn hand, with this look's skin and sleeve."""
        if rng.random() < 0.3:
            arm = draw_arm(look, list(Pose)[rng.integers(len(Pose))], SPRITE_PX_PER_CARD)
        else:
            arm = cut_out_arm(self.hands[rng.integers(len(self.hands))], look, SPRITE_PX_PER_CARD)
        if rng.random() < 0.5:
            arm = lifelike(arm, look, rng)
        return arm.mirrored() if rng.random() < 0.5 else arm


def cut_out_arm(cut_out: np.ndarray, look: Look, px_per_card: float) -> Arm:
    """A whole arm from a BGRA hand, fingers up. The palm is the widest circle that fits in it."""
    solid = cut_out[..., 3] > 127
    depth = cv2.distanceTransform(np.pad(solid, 1).astype(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    rows, columns = np.nonzero(depth > 0.93 * depth.max())
    # Closed fingers are as wide as the palm, so take the end of the ridge nearer the wrist.
    palm_y = np.percentile(rows, 70)
    palm_x = columns[np.abs(rows - palm_y) < 2].mean()
    tip_y = np.flatnonzero(solid.any(axis=1))[0] + round(0.2 * depth.max())
    tip_x = np.argmax(depth[tip_y])
    scale = look.palm_width * px_per_card / (2 * depth.max())
    tinted = cut_out.astype(np.float32)
    tinted[..., :3] *= look.skin / np.median(tinted[solid][:, :3], axis=0)
    tinted[~solid, :3] = np.multiply(look.skin, 0.8)
    last = np.flatnonzero(solid.sum(axis=1) > 0.9 * depth.max())[-1]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    small = cv2.resize(tinted[:last], None, fx=scale, fy=scale, interpolation=method)
    bgra = np.clip(small, 0, 255).astype(np.uint8)
    hand = Arm(bgra, (palm_x * scale, palm_y * scale), (tip_x * scale, tip_y * scale), px_per_card)
    return with_forearm(hand, replace(look, cuff=max(look.cuff, 0.7 * look.palm_width)))


def _casino_deck() -> list[np.ndarray]:
    """Faces with a huge rank and suit side by side, each in a print of its own."""
    rng, faces = np.random.default_rng(0), []
    for card in DECK:
        pip = pip_mask(card.suit, STANDARD.pips)
        plates = Plates(letter_mask(STANDARD.letters[card.rank - 1], STANDARD.pen), pip, pip)
        face = print_beside(card, STANDARD, Beside.random(rng), plates, rng)
        faces.append(_shrunk(face.image, SPRITE_PX_PER_CARD))
    return faces


def _shrunk(picture: np.ndarray, height: int) -> np.ndarray:
    size = (round(height * picture.shape[1] / picture.shape[0]), height)
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _read(folder: Path, pattern: str, height: int) -> list[np.ndarray]:
    pictures = []
    for path in sorted(folder.glob(pattern)):
        sprite = path.suffix == ".webp"
        picture = cv2.imread(str(path), cv2.IMREAD_UNCHANGED if sprite else cv2.IMREAD_COLOR)
        assert picture is not None, path
        if sprite and picture.shape[2] == 3:
            picture = cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)
        pictures.append(_shrunk(picture, height))
    return pictures
