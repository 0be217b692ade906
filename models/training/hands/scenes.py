"""Small pictures of a Spit table with arms over it, and what each pixel is."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import cv2
import numpy as np

from spitref.models.training.cards.unusual import blackened
from spitref.models.training.hands.material import SPRITE_PX_PER_CARD, Material
from spitref.models.training.hands.obstacles import HEAD_RADIUS_PX, draw_leaner, draw_thing
from spitref.models.training.hands.people import draw_thumb
from spitref.models.training.hands.surfaces import random_surface, spoil
from spitref.simulator.art.hands import Arm, Look, Point
from spitref.vision.observations import MASK_CLASSES, Surface

WIDTH, HEIGHT = 176, 144
_PEAK_SIGMA_CARDS = 0.17
_LOOKS_KEPT = 200
_LEAST_CONTRAST = 35
_T = TypeVar("_T")


@dataclass(frozen=True)
class Scene:
    """`targets` is [h/2, w/2, 10], 0 to 255: six classes, two palm and two fingertip heatmaps."""

    bgr: np.ndarray
    targets: np.ndarray


@dataclass(frozen=True)
class Person:
    look: Look
    arms: list[Arm]
    thumb: np.ndarray
    head: np.ndarray

    @classmethod
    def random(cls, material: Material, rng: np.random.Generator) -> "Person":
        look = Look.random(rng)
        if rng.random() < 0.12:
            look = replace(look, palm_width=rng.uniform(0.5, 0.65))  # A small child.
        arms = [material.random_arm(look, rng) for _ in range(2)]
        return cls(look, arms, draw_thumb(look, SPRITE_PX_PER_CARD, rng), draw_leaner(look, rng))


class SceneMaker:
    """Draws scenes without end. Arms are slow to draw, so a slowly changing stock is kept."""

    def __init__(self, material: Material, rng: np.random.Generator) -> None:
        self._material, self._rng = material, rng
        self._people: deque[Person] = deque(maxlen=_LOOKS_KEPT)

    def scene(self) -> Scene:
        rng = self._rng
        if len(self._people) < 40 or rng.random() < 0.04:
            self._people.append(Person.random(self._material, rng))
        people = [_pick(self._people, rng) for _ in range(2)]
        if rng.random() < 0.12:
            people[1] = people[0]
        painter = _Painter(self._material, rng, people[0].look)
        painter.cards()
        painter.clutter()
        painter.arms(people)
        return painter.finish()


class _Painter:
    def __init__(self, material: Material, rng: np.random.Generator, look: Look) -> None:
        self.material, self.rng = material, rng
        self.px = rng.uniform(16, 34) if rng.random() < 0.6 else rng.uniform(21, 27)
        squash = np.diag(np.exp(rng.normal(0, 0.08, 2)))
        self.view = np.eye(3)
        self.view[:2, :2] = self.px * squash @ _pose(0, 0, rng.normal(0, 0.08))[:2, :2]
        self.view[:2, 2] = (WIDTH / 2 + rng.normal(0, 18), HEIGHT / 2 + rng.normal(0, 9))
        self.bgr = random_surface(material, look.skin, (WIDTH, HEIGHT), rng)
        self.table_colour = cv2.mean(self.bgr)[:3]
        self.labels = np.zeros((HEIGHT, WIDTH), np.uint8)
        self.peaks = np.zeros((HEIGHT // 2, WIDTH // 2, 4), np.float32)
        self.deck, self.back = _pick(material.decks, rng), _pick(material.backs, rng).copy()
        if rng.random() < 0.5:
            self.back[..., :3] = self.back[..., rng.permutation(3)]
        self.black_paper: int | None = int(rng.integers(5, 50)) if rng.random() < 0.04 else None
        self.paper = rng.uniform(0.8, 1.0)
        self.sun = rng.normal(0, 0.35, 2) * self.px
        self.shade = rng.uniform(0, 0.6)
        self.pile_x = rng.uniform(0.6, 1.15)

    def clutter(self) -> None:
        rng = self.rng
        for _ in range(rng.poisson(0.45)):
            thing = _pick(self.material.stamps, rng) if rng.random() < 0.5 else draw_thing(rng)
            at = _pose(rng.uniform(-4.5, 4.5), rng.uniform(-3, 3), rng.uniform(0, 6.3))
            length = rng.uniform(1.1, 2.1) * len(thing) / max(thing.shape)
            place = self.view @ at @ _centred(thing, length)
            self.paste(thing, place, Surface.OTHER, rng.uniform(0.8, 1), lift=rng.uniform(0.2, 0.8))

    def cards(self) -> None:
        rng = self.rng
        for side in (-1, 1):
            if rng.random() < 0.85:
                self.pile(side * self.pile_x, 0, int(rng.integers(1, 6)), 0.12, 0.95)
            if rng.random() < 0.85:
                self.pile(side * (self.pile_x + rng.uniform(1.1, 1.8)), 0, 2, 0.04, 0.02)
        if rng.random() < 0.75:
            pitch, row = rng.uniform(0.85, 1.25), rng.uniform(1.3, 2.1)
            for side in (-1, 1):
                for place in np.flatnonzero(rng.random(5) < 0.8):
                    self.pile((place - 2) * pitch, side * row, int(rng.integers(1, 3)), 0.04, 0.8)
        for _ in range(rng.poisson(0.4)):
            self.pile(rng.uniform(-4, 4), rng.uniform(-3, 3), 1, 0.6, 0.5)

    def pile(self, x: float, y: float, count: int, mess: float, face_chance: float) -> None:
        rng = self.rng
        y += rng.normal(0, 0.07)
        for depth in range(count, 0, -1):
            face_up = rng.random() < (face_chance if depth == 1 else face_chance**4)
            self.card(_pose(*rng.normal((x, y, 0), (mess, mess, 3 * mess))), face_up)

    def card(self, pose: np.ndarray, face_up: bool, blur: np.ndarray | None = None) -> None:
        card = _pick(self.deck, self.rng) if face_up else self.back
        if face_up and self.black_paper:
            card = blackened(card, (self.black_paper,) * 3, (230, 230, 230))
        to_picture = self.view @ pose @ _centred(card, 1)
        self.paste(
            card, to_picture, Surface.FACE if face_up else Surface.BACK, self.paper, blur, lift=0.06
        )

    def arms(self, people: list[Person]) -> None:
        rng = self.rng
        contested = rng.normal((rng.choice([-1, 1]) * self.pile_x, 0), 0.15)
        clash = rng.random() < 0.55
        hands = [
            (seat, hand) for seat in (0, 1) for hand in (0, 1) if rng.random() < 0.9 - hand / 4
        ]
        for index in rng.permutation(len(hands)):
            seat, hand = hands[index]
            side = 2 * seat - 1
            if clash and hand == 0:
                at = contested + rng.normal((0, 0.25 * side), 0.25)
            else:
                reach = rng.uniform(-1.0, 3.0) if hand == 0 else rng.uniform(1.2, 3.9)
                at = np.array([rng.uniform(-2.8, 2.8), side * reach])
            shoulder = (0.3 * at[0] + rng.normal(0, 1.9), side * rng.uniform(4.8, 7))
            if rng.random() < 0.08:
                at[0] *= 1.3
                shoulder = (np.sign(at[0]) * 8, at[1] + side * rng.uniform(0.5, 5))
            self.arm(people[seat], hand, seat, (at[0], at[1]), shoulder)
        for seat, person in enumerate(people):
            if rng.random() < 0.11:
                self.lean(person, 2 * seat - 1)

    def arm(self, person: Person, hand: int, seat: int, at: Point, to: Point) -> None:
        rng, arm = self.rng, person.arms[hand]
        lift = rng.choice([0.15, 0.5, 1.4]) * rng.uniform(0.5, 1.3)
        arm = arm.mirrored() if rng.random() < 0.5 else arm
        near_the_lens = rng.uniform(1.1, 1.8) if rng.random() < 0.09 else 1
        on_table = arm.placement(at, to, near_the_lens * (rng.uniform(0.95, 1.1) + 0.12 * lift))
        tip = on_table @ (*arm.fingertip, 1)
        blur = _streak(rng.normal(0, (0.22, 0.35)) * self.px) if rng.random() < 0.35 else None
        holding = rng.random()
        if holding < 0.25:
            self.card(_pose(*rng.normal((*tip[:2], 0), (0.15, 0.2, 0.4))), holding < 0.19, blur)
        fanned = holding > 0.68 and abs(at[1]) > 1.3
        angle = math.atan2(at[0] - to[0], to[1] - at[1]) + rng.normal(0, 0.45)
        if fanned and holding > 0.92:
            self.fan(tip[:2], angle, None, seat)
        to_picture = self.view @ on_table
        self.paste(arm.bgra, to_picture, Surface.TOP_ARM + seat, rng.uniform(0.85, 1.1), blur, lift)
        if fanned and holding <= 0.92:
            grip = at + rng.uniform(0.15, 0.8) * (tip[:2] - at) + rng.normal(0, 0.13, 2)
            self.fan(grip, angle, person.thumb, seat)
        for channel, point in ((seat, arm.palm), (2 + seat, arm.fingertip)):
            x, y, _ = (to_picture @ (*point, 1) - 0.5) / 2
            spread = 2 * (_PEAK_SIGMA_CARDS * self.px / 2) ** 2
            bell = np.outer(
                np.exp(-((np.arange(HEIGHT // 2) - y) ** 2) / spread),
                np.exp(-((np.arange(WIDTH // 2) - x) ** 2) / spread),
            )
            self.peaks[..., channel] = np.maximum(self.peaks[..., channel], bell)

    def fan(self, at: np.ndarray, angle: float, thumb: np.ndarray | None, seat: int) -> None:
        """Cards spread from `at`, which is where a thumb pins them."""
        rng = self.rng
        count, face_up = int(rng.integers(2, 8)), rng.random() < 0.7
        held = _pose(at[0], at[1], angle) @ np.diag([1.1, rng.uniform(0.75, 1.2), 1])
        for turn in (np.arange(count) - (count - 1) / 2) * rng.uniform(0.08, 0.33):
            self.card(held @ _pose(0, 0.2, turn) @ _pose(0, -0.5, 0), face_up)
        if thumb is not None:
            length = len(thumb) / SPRITE_PX_PER_CARD
            pinned = held @ _pose(0, -0.2, rng.normal(0, 0.55)) @ _pose(0, length / 2, 0)
            self.paste(thumb, self.view @ pinned @ _centred(thumb, length), Surface.TOP_ARM + seat)

    def lean(self, person: Person, side: int) -> None:
        rng = self.rng
        y, x = np.array(person.head.shape[:2]) // 2
        hair = cv2.mean(person.head[y - 12 : y + 12, x - 12 : x + 12])
        if math.dist(hair[:3], self.table_colour) < _LEAST_CONTRAST:
            return  # A head that cannot be seen would teach it to see heads in bare table.
        at = _pose(rng.normal(0, 1.1), side * rng.uniform(0.3, 4.2), rng.normal(0, 0.3))
        length = rng.uniform(0.8, 1.9) * len(person.head) / HEAD_RADIUS_PX
        place = self.view @ at @ np.diag([side, side, 1]) @ _centred(person.head, length)
        blur = _streak(rng.normal(0, 3, 2)) if rng.random() < 0.4 else None
        self.paste(person.head, place, Surface.OTHER, rng.uniform(0.8, 1.1), blur, lift=2)

    def paste(
        self,
        bgra: np.ndarray,
        to_picture: np.ndarray,
        label: int,
        gain: float = 1.0,
        blur: np.ndarray | None = None,
        lift: float = 0.1,
    ) -> None:
        """Lay a sprite and its shadow on the picture; `lift` is its height in card lengths."""
        h, w = bgra.shape[:2]
        corners = to_picture[:2] @ [[0, w, w, 0], [0, 0, h, h], [1, 1, 1, 1]]
        pad = 2 + lift * (np.abs(self.sun).max() + 8) + (0 if blur is None else len(blur) // 2)
        left, top = np.maximum(corners.min(axis=1) - pad, 0).astype(int)
        right, bottom = np.minimum(corners.max(axis=1) + pad, (WIDTH, HEIGHT)).astype(int)
        if right - left < 2 or bottom - top < 2:
            return
        size, local = (right - left, bottom - top), to_picture[:2] - [[0, 0, left], [0, 0, top]]
        layer = cv2.warpAffine(cv2.cvtColor(bgra, cv2.COLOR_RGBA2mRGBA), local, size)
        if blur is not None:
            layer = cv2.filter2D(layer, -1, blur)
        alpha = np.ascontiguousarray(layer[..., 3])
        local[:, 2] += self.sun * lift
        shadow = cv2.warpAffine(np.ascontiguousarray(bgra[..., 3]), local, size)
        soft = 1 + 2 * round(0.6 + lift * self.rng.uniform(1, 5))
        lit = 255 - cv2.convertScaleAbs(cv2.blur(shadow, (soft, soft)), alpha=self.shade)
        through = cv2.cvtColor(cv2.multiply(lit, 255 - alpha, scale=1 / 255), cv2.COLOR_GRAY2BGR)
        under = cv2.multiply(self.bgr[top:bottom, left:right], through, scale=1 / 255)
        over = cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR)
        self.bgr[top:bottom, left:right] = cv2.addWeighted(under, 1, over, gain, 0)
        self.labels[top:bottom, left:right][alpha > 127] = label

    def finish(self) -> Scene:
        rng = self.rng
        bgr = spoil(self.bgr, rng)
        if rng.random() < 0.35:
            # What a warp leaves where the camera's picture ends.
            corners = np.array([(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)], float)
            inwards = np.sign((WIDTH / 2, HEIGHT / 2) - corners) * rng.normal(4, 12, (4, 2))
            seen = np.zeros((HEIGHT, WIDTH), np.uint8)
            cv2.fillConvexPoly(seen, (corners + inwards).astype(np.int32), 1)
            bgr *= seen[..., None]
            self.labels *= seen
            self.peaks *= seen[::2, ::2, None]
        self.peaks *= self.labels[::2, ::2, None] != Surface.OTHER
        half = (WIDTH // 2, HEIGHT // 2)
        classes = [
            cv2.resize(
                (self.labels == label.value) * np.uint8(255), half, interpolation=cv2.INTER_AREA
            )
            for label in MASK_CLASSES
        ]
        return Scene(bgr, np.dstack([*classes, (self.peaks * 255).astype(np.uint8)]))


def _pick(items: Sequence[_T], rng: np.random.Generator) -> _T:
    return items[int(rng.integers(len(items)))]


def _pose(x: float, y: float, angle: float) -> np.ndarray:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])


def _centred(sprite: np.ndarray, length: float) -> np.ndarray:
    h, w = sprite.shape[:2]
    return np.array([[length / h, 0, -length * w / h / 2], [0, length / h, -length / 2], [0, 0, 1]])


def _streak(travel_px: np.ndarray) -> np.ndarray:
    dx, dy = np.clip(travel_px / 2, -10, 10).astype(int).tolist()
    r = max(abs(dx), abs(dy))
    kernel = np.zeros((2 * r + 1, 2 * r + 1), np.float32)
    cv2.line(kernel, (r - dx, r - dy), (r + dx, r + dy), 1)
    return np.asarray(kernel / kernel.sum())
