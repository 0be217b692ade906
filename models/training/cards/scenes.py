"""Renders labelled pictures of cards on tables."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from spitref.models.training.cards.camera import photograph
from spitref.models.training.cards.decks import Deck, Kind, pick
from spitref.models.training.cards.distractors import backdrop, distractor
from spitref.models.training.cards.material import Material
from spitref.referee.cards import DECK, SUITS, Card
from spitref.simulator.art.cards import CARD_WH, Face, draw_back
from spitref.simulator.filming.canvas import Shadow, paste, placement
from spitref.vision.cards.crops import GLYPHS, NO_GLYPH

SCENE_PX = 320
UNKNOWN_SUIT = -1
# One index. `outline` is its card's centre, half-width and half-length, the last two as vectors
# that point right and down as the index is read. `seen` is the visible share of each glyph.
# `on_top` is 1 if no other card overlaps this one, `black` if its face is black, and `beside` if
# the suit stands beside the rank. What is not known is NaN.
LABEL = np.dtype(
    [
        ("scene", "i4"),
        ("glyph", "i2"),
        ("suit", "i2"),
        ("keypoints", "f4", (2, 2)),
        ("outline", "f4", (3, 2)),
        ("seen", "f4", (2,)),
        ("on_top", "f4"),
        ("black", "f4"),
        ("beside", "?"),
    ]
)
_PROBES = np.stack(np.meshgrid(*[np.linspace(-0.42, 0.42, 5)] * 2), axis=-1).reshape(-1, 2)
_CARD_CORNERS = np.array([(0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]) * (*CARD_WH, 1)
_KINDS = {Kind.USUAL: 0.7, Kind.BLACK: 0.12, Kind.BESIDE: 0.18}
Pose = tuple[np.ndarray, float]


@dataclass(frozen=True)
class Scene:
    """`cards` lists the face-up cards, lowest first."""

    image: np.ndarray
    labels: np.ndarray
    cards: list[Card]


class Table:
    """A scene in the making, which remembers what covers what."""

    def __init__(
        self,
        material: Material,
        rng: np.random.Generator,
        card_px: float,
        least_squash: float = 0.62,
    ) -> None:
        """`least_squash` is the cosine of the steepest angle that the table is seen at."""
        self._rng, self._card_px = rng, card_px
        self._image = backdrop(material, rng, SCENE_PX)
        self._layers = np.zeros((SCENE_PX, SCENE_PX), np.uint8)
        self._count = 0
        self._outlines: dict[int, np.ndarray] = {}
        self._dealt: list[tuple[int, Card | None, Deck, Face, np.ndarray]] = []
        self._narrowing = rng.uniform(0.86, 1.02)
        squash = rng.uniform(least_squash, 1) if rng.random() < 0.45 else rng.uniform(0.93, 1)
        turn = cv2.getRotationMatrix2D((SCENE_PX / 2,) * 2, rng.uniform(0, 180), 1)
        turn = np.vstack([turn, (0, 0, 1)])
        flatten = np.array([(1, 0, 0), (0, squash, SCENE_PX / 2 * (1 - squash)), (0, 0, 1)])
        self._view = (np.linalg.inv(turn) @ flatten @ turn)[:2]
        self._shadow = Shadow(
            (rng.normal(0, 1), rng.normal(0, 1)), rng.uniform(0.5, 2.5), rng.uniform(0.03, 0.45)
        )

    def lay(
        self, picture: np.ndarray, pose: Pose, size: float = 1, shadow: Shadow | None = None
    ) -> np.ndarray:
        """Put a picture on top, `size` card lengths long, and return the matrix that did it."""
        matrix = placement(picture, tuple(pose[0]), self._card_px * size, pose[1])
        matrix[:, 2] += matrix[:, 0] * (1 - self._narrowing) * picture.shape[1] / 2
        matrix[:, 0] *= self._narrowing
        matrix = self._view @ np.vstack([matrix, (0, 0, 1)])
        self._count += 1
        if picture.shape[1::-1] == CARD_WH:
            self._outlines[self._count] = (_CARD_CORNERS @ matrix.T).astype(np.float32)
        if landed := paste(self._image, picture, matrix, shadow or self._shadow):
            self._layers[landed.area][landed.occlusion > 0.5] = self._count
        return np.asarray(matrix)

    def deal(self, deck: Deck, card: Card | None, pose: Pose) -> None:
        """With no `card`, a joker that has an index."""
        face = deck.face(card) if card else deck.lettered_joker()
        # No two cards catch the light quite alike.
        dimming = int(self._rng.integers(14))
        matrix = self.lay(cv2.subtract(face.image, _dimmer(dimming)), pose)
        self._dealt.append((self._count, card, deck, face, matrix))

    def finish(self, coarse_px: float | None = None) -> Scene:
        """`coarse_px` is a card's length in the camera, if the picture was enlarged from that."""
        labels = []
        half = np.divide(CARD_WH, 2)
        for layer, card, deck, face, matrix in self._dealt:
            glyph = GLYPHS.index(deck.style.letters[card.rank - 1]) if card else NO_GLYPH
            suit = SUITS.index(card.suit) if card else UNKNOWN_SUIT
            kind = deck.kind is Kind.BLACK, deck.kind is Kind.BESIDE
            linear, shift = matrix[:, :2].T, matrix[:, 2]
            on_top = all(
                cv2.intersectConvexConvex(self._outlines[layer], outline)[0] < self._card_px**2 / 50
                for later, outline in self._outlines.items()
                if later > layer
            )
            for boxes in face.marks:
                keypoints = (boxes[:, :2] - 0.5) @ linear + shift
                if (keypoints < 0).any() or (keypoints > SCENE_PX).any():
                    continue
                probes = (boxes[:, None, :2] + boxes[:, None, 2:] * _PROBES) @ linear + shift
                x, y = np.moveaxis(np.clip(probes, 0, SCENE_PX - 1).astype(int), -1, 0)
                within = ((probes >= 0) & (probes < SCENE_PX)).all(axis=-1)
                seen = ((self._layers[y, x] == layer) & within).mean(axis=1)
                upright = 1 if boxes[0, 1] < half[1] else -1
                outline = np.vstack([half @ linear + shift, np.diag(half * upright) @ linear])
                labels.append((0, glyph, suit, keypoints, outline, seen, on_top, *kind))
        image = photograph(self._image, self._rng, self._card_px, coarse_px)
        return Scene(image, np.array(labels, LABEL), [each[1] for each in self._dealt if each[1]])


def render_scene(material: Material, rng: np.random.Generator, invented: float = 0.75) -> Scene:
    """Piles, fans and loose cards among other things, under hands."""
    kind = list(_KINDS)[rng.choice(len(_KINDS), p=list(_KINDS.values()))]
    card_px = rng.uniform(190, 330) if rng.random() < 0.15 else 78 * 2.6 ** rng.random()
    coarse_px = None
    if kind is Kind.BESIDE:
        card_px = 65 * 2.7 ** rng.random()
    elif rng.random() < 0.15:
        # In play, small cards are enlarged to the size that the networks know.
        card_px, coarse_px = rng.uniform(105, 165), rng.uniform(55, 95)
    # A bent card, or one at the edge of a wide lens, is seen more steeply than the table.
    least_squash = 0.45 if card_px > 130 and rng.random() < 0.4 else 0.62
    table, deck = Table(material, rng, card_px, least_squash), Deck(material, rng, invented, kind)
    for _ in range(rng.poisson(0.6)):
        table.lay(distractor(material, rng), _anywhere(rng), rng.uniform(0.5, 1.4))
    poses: list[Pose] = []
    for _ in range(1 + rng.poisson((150 / card_px) * 0.9)):
        # A fan would hide every suit that stands beside its rank.
        spread = _loose if kind is Kind.BESIDE else _fan
        poses += pick(rng, [pile, pile, spread, spread, _loose])(rng, card_px)
    # Other countries' letters are on four ranks only, so those decks deal more of them.
    foreign = deck.style.letters[10] != "J"
    odds = np.array([4 if foreign and not 1 < card.rank < 11 else 1 for card in DECK])
    order = rng.choice(len(DECK), len(DECK), replace=False, p=odds / odds.sum())
    for pose, number in zip(poses[:24], order, strict=False):
        chance = rng.random()
        if chance < 0.06:
            back = pick(rng, material.backs) if chance > 0.005 else draw_back()
            table.lay(back, pose)
        elif chance < 0.075:
            table.lay(deck.joker(), pose)
        elif chance < 0.105 and kind is not Kind.BESIDE:
            table.deal(deck, None, pose)
        else:
            table.deal(deck, DECK[number], pose)
    if rng.random() < 0.12:
        table.lay(distractor(material, rng), _anywhere(rng), rng.uniform(0.35, 0.6))
    if rng.random() < 0.3:
        tone = np.append(rng.uniform(0.4, 1.1) * rng.uniform(0.92, 1.08, 3), 1)
        shadow = Shadow(
            (rng.normal(0, 9), rng.normal(0, 9)), rng.uniform(3, 9), rng.uniform(0, 0.5)
        )
        hand = cv2.transform(pick(rng, material.hands), np.diag(tone))
        table.lay(hand, _anywhere(rng), rng.uniform(1.3, 2.2), shadow)
    return table.finish(coarse_px)


def pile(rng: np.random.Generator, card_px: float, centre: np.ndarray | None = None) -> list[Pose]:
    """Cards thrown at one spot."""
    centre = rng.uniform(0.2, 0.8, 2) * SCENE_PX if centre is None else centre
    heading, untidiness = rng.uniform(0, 360), pick(rng, [6, 15, 30, 90])
    scatter = card_px * rng.uniform(0.04, 0.22)
    return [
        (centre + rng.normal(0, scatter, 2), rng.normal(heading, untidiness))
        for _ in range(rng.integers(3, 9))
    ]


@cache
def _dimmer(levels: int) -> np.ndarray:
    return np.full((*CARD_WH[::-1], 4), (levels, levels, levels, 0), np.uint8)


def _anywhere(rng: np.random.Generator) -> Pose:
    return rng.uniform(0.05, 0.95, 2) * SCENE_PX, rng.uniform(0, 360)


def _loose(rng: np.random.Generator, _card_px: float) -> list[Pose]:
    return [_anywhere(rng) for _ in range(rng.integers(1, 5))]


def _fan(rng: np.random.Generator, card_px: float) -> list[Pose]:
    """Each card shows little more than the index of the one before."""
    count = int(rng.integers(4, 11))
    direction = pick(rng, [(1, 0), (1, 0), (1, 0.4), (1, -0.3), (0.1, 2)])
    step = np.multiply(direction, card_px * rng.uniform(0.1, 0.22))
    bend = pick(rng, [0, 1]) * rng.uniform(2, 11)
    heading, centre, poses = rng.uniform(0, 360), np.zeros(2), []
    for _ in range(count):
        poses.append((centre, heading + rng.normal(0, 2)))
        axes = cv2.getRotationMatrix2D((0, 0), -heading, 1)[:, :2]
        # A fan pivots low down, so its top corners move farther than its centres.
        pivoting = (np.radians(bend) * card_px * 0.4, 0)
        centre = centre + axes @ (step * rng.uniform(0.85, 1.2) - pivoting)
        heading += bend
    shift = rng.uniform(0.3, 0.7, 2) * SCENE_PX - poses[count // 2][0]
    return [(place + shift, angle) for place, angle in poses]
