"""Paints a simulated game as its camera sees it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from spitref.media.frames.frame import Box
from spitref.referee.cards import Card
from spitref.referee.seats import Seat
from spitref.simulator.arms import Flight, Reach
from spitref.simulator.art.cards import CARD_WH, draw_back, draw_face, draw_joker
from spitref.simulator.art.hands import Arm, Look, Pose, draw_arm
from spitref.simulator.art.heads import draw_head
from spitref.simulator.art.tables import draw_table
from spitref.simulator.filming.bars import add_bars
from spitref.simulator.filming.camera import Camera, moved, project
from spitref.simulator.filming.sprites import Shade, around, bounds, draw, overlap, prepared
from spitref.simulator.heads import Head
from spitref.simulator.lies import Lie
from spitref.simulator.motion import Motion
from spitref.simulator.script import JOKER, LEFT_HAND, SIDE, Area, Script
from spitref.simulator.sensing.readings import as_point

_CLOTH_WH = (12, 8)
"""In card lengths; it is mirrored beyond that."""
_GRIP = 0.08
"""From the fingertips to the middle of the card that they hold, in card lengths."""
_SHOWN_OF_A_NEAT_STACK = 4
_CARD_SHADE = Shade((1.5, 2.0), 3.0, 0.3)
_DIM, _LAMPLIT_BGR = 0.72, (0.9, 1.03, 1.14)
_GRAIN_MARGIN_PX = 64
_PALM_WIDTHS = (0.52, 1.1)
"""From a small child's to a large man's, in card lengths."""
_HEAD_PX = 40
"""A head is near the lens and out of focus, so it is drawn this small in radius and enlarged."""


class Painter:
    """The cards at rest are kept painted, and only the parts that change are done again."""

    def __init__(self, script: Script, camera: Camera) -> None:
        self._camera, self._motion = camera, Motion(script)
        self._seed = script.plan.seed
        rng = np.random.default_rng(self._seed)
        self._looks = {
            seat: _sized(Look.random(rng), script.habits.of(seat).hand_size) for seat in Seat
        }
        self._sun = rng.uniform(0.15, 0.4, 2) * rng.choice([-1, 1], 2)
        self._px_per_card = camera.card_px
        self._sprite, self._arm = cache(self._make_sprite), cache(self._make_arm)
        self._head = cache(self._make_head)
        self._cloth = self._lay_cloth()
        width, height = camera.frame_wh
        self._grain = None
        if camera.noise:
            shape = (height + _GRAIN_MARGIN_PX, width + _GRAIN_MARGIN_PX, 3)
            grain = rng.standard_normal(shape, np.float32) * camera.noise + 128.5
            self._grain = grain.clip(0, 255).astype(np.uint8)
        self._aim(0.0)

    def paint(self, t: float) -> np.ndarray:
        """A new picture; quickest when `t` is close to the last one."""
        if self._camera.bumped(t) != self._bumped:
            self._aim(t)
        self._settle(self._motion.resting(t))
        picture = self._still.copy()
        for hand, reach in self._motion.reaches(t).items():
            earlier = self._motion.fingertips(hand, t - self._camera.exposure_s)
            path = np.array([as_point(earlier), as_point(reach.key.xy)])
            moved_px = np.ptp(project(self._view, path), axis=0)
            smear = (int(moved_px[0]) | 1, int(moved_px[1]) | 1)
            self._paint_hand(picture, *hand, reach, smear)
        for head in self._motion.heads(t):
            self._paint_head(picture, head)
        return self._exposed(picture, t)

    def _aim(self, t: float) -> None:
        self._bumped, self._view = self._camera.bumped(t), self._camera.view(t)
        to_table = moved(-np.divide(_CLOTH_WH, 2), scale=_CLOTH_WH[0] / self._cloth.shape[1])
        self._bare = cv2.warpPerspective(
            self._cloth, self._view @ to_table, self._camera.frame_wh, borderMode=cv2.BORDER_REFLECT
        )
        self._still = self._bare.copy()
        self._painted: dict[Lie, Box] = {}

    def _lay_cloth(self) -> np.ndarray:
        px = round(0.8 * self._px_per_card)
        cloth = draw_table((_CLOTH_WH[0] * px, _CLOTH_WH[1] * px), self._camera.surface, self._seed)
        if self._camera.clutter:
            # A mug of coffee, a phone, and a white note of about a card's size.
            for radius, colour in ((0.48, (235, 235, 230)), (0.39, (25, 45, 75))):
                cv2.circle(
                    cloth, (2 * px, round(2.6 * px)), round(radius * px), colour, -1, cv2.LINE_AA
                )
            for x, y, w, h, grey in ((10.1, 5.3, 0.8, 1.6, 30), (1.9, 5.2, 0.8, 0.9, 240)):
                corners = cv2.boxPoints(((x * px, y * px), (w * px, h * px), 20))
                cv2.fillPoly(cloth, [corners.astype(np.int32)], (grey,) * 3, cv2.LINE_AA)
        return cloth

    def _settle(self, resting: list[Lie]) -> None:
        shown, above = [], Counter[object]()
        for lie in reversed(resting):
            above[lie.place] += 1
            neat = lie.place.area in (Area.RESERVE, Area.STOCK, Area.DRAW, Area.LOOSE)
            if not neat or above[lie.place] <= _SHOWN_OF_A_NEAT_STACK:
                shown.append(lie)
        before, self._painted = self._painted, {}
        for lie in reversed(shown):
            self._painted[lie] = before.get(lie) or bounds(*self._placed(lie), margin_px=8)
        dirty: dict[object, Box] = {}
        for lie in before.keys() ^ self._painted.keys():
            box = before.get(lie) or self._painted[lie]
            dirty[lie.place] = around(box, dirty.get(lie.place, box))
        for box in dirty.values():
            self._repaint(box)

    def _repaint(self, dirty: Box) -> None:
        if (box := overlap(dirty, (0, 0, *self._camera.frame_wh))) is None:
            return
        area = np.s_[box[1] : box[3], box[0] : box[2]]
        self._still[area] = self._bare[area]
        shade = _CARD_SHADE if self._camera.shadows else None
        for lie, covered in self._painted.items():
            if overlap(covered, box):
                draw(self._still, *self._placed(lie), within=box, shade=shade)

    def _placed(self, card: Lie | Flight) -> tuple[np.ndarray, np.ndarray]:
        sprite = self._sprite(card.card if card.face_up else None)
        width = card.width if isinstance(card, Flight) else 1.0
        length, across = sprite.shape[:2]
        centred = np.array(
            [[width, 0, -width * (across - 1) / 2], [0, 1, (1 - length) / 2], [0, 0, 1]]
        )
        on_table = moved(np.array(as_point(card.xy)), card.angle_deg, card.scale / length)
        return sprite, self._view @ on_table @ centred

    def _paint_hand(
        self, picture: np.ndarray, seat: Seat, hand: int, reach: Reach, smear: tuple[int, int]
    ) -> None:
        key, px = reach.key, self._px_per_card
        shade = None
        if self._camera.shadows:
            x, y = self._sun * (0.2 + key.height) * px
            shade = Shade((x, y), (0.1 + 0.15 * key.height) * px, 0.3)

        def paint_cards(flights: Sequence[Flight]) -> None:
            for flight in flights:
                draw(picture, *self._placed(flight), shade=shade, smear_px=smear)

        paint_cards(reach.cards)
        pinching = reach.cards or reach.cards_above
        pose = Pose.FLAT if key.palm > 0.2 else Pose.PINCH if pinching else Pose.RELAXED
        arm, holding = self._arm(seat, hand, pose), self._arm(seat, hand, Pose.RELAXED)
        fingers = math.dist(holding.palm, holding.fingertip) / holding.px_per_card + _GRIP
        palm = key.xy + reach.back * fingers * (1 - key.palm)
        matrix = self._view @ arm.placement(as_point(palm), as_point(palm + reach.back))
        draw(picture, self._in_view(arm, matrix), matrix, shade=shade, smear_px=smear)
        paint_cards(reach.cards_above)

    def _paint_head(self, picture: np.ndarray, head: Head) -> None:
        sprite, crown = self._head(head.seat)
        size = SIDE[head.seat] * head.radius / _HEAD_PX
        on_table = moved(np.array(as_point(head.xy - crown * size)), scale=size)
        draw(picture, sprite, self._view @ on_table)

    def _in_view(self, arm: Arm, matrix: np.ndarray) -> np.ndarray:
        """The arm's picture, cut off where it has left the frame."""
        rows = np.linspace(arm.palm[1], arm.bgra.shape[0], 16)
        spine = project(matrix, np.column_stack([np.full_like(rows, arm.palm[0]), rows]))
        margin = 0.8 * self._px_per_card
        outside = ((spine < -margin) | (spine > np.add(self._camera.frame_wh, margin))).any(axis=1)
        return arm.bgra[: int(rows[outside.argmax()])] if outside.any() else arm.bgra

    def _exposed(self, picture: np.ndarray, t: float) -> np.ndarray:
        if self._camera.lamp_at is not None:
            gain = _LAMPLIT_BGR if t >= self._camera.lamp_at else (_DIM,) * 3
            picture = cv2.transform(picture, np.diag(gain))
        if self._camera.softness_px:
            picture = cv2.GaussianBlur(picture, (5, 5), self._camera.softness_px)
        if self._grain is not None:
            x, y = np.random.default_rng(round(t * 1000)).integers(_GRAIN_MARGIN_PX, size=2)
            grain = self._grain[y : y + picture.shape[0], x : x + picture.shape[1]]
            picture = cv2.addWeighted(picture, 1, grain, 1, -128)
        if self._camera.bars:
            add_bars(picture, self._camera.bars, t)
        return picture

    def _make_sprite(self, card: Card | None) -> np.ndarray:
        """A little larger than it is shown, so that thin strokes survive being turned."""
        deck = self._camera.deck
        if card == JOKER:
            picture = prepared(draw_joker(deck))
        else:
            picture = prepared(draw_face(card, deck).image if card else draw_back(deck))
        scale = min(1.0, 1.3 * self._px_per_card / CARD_WH[1])
        return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

    def _make_head(self, seat: Seat) -> tuple[np.ndarray, complex]:
        sprite, crown = draw_head(self._looks[seat], _HEAD_PX)
        return cv2.blur(prepared(sprite), (2, 2)), crown

    def _make_arm(self, seat: Seat, hand: int, pose: Pose) -> Arm:
        arm = draw_arm(self._looks[seat], pose, min(100, self._px_per_card), hand == LEFT_HAND)
        left, top, width, _ = cv2.boundingRect(cv2.extractChannel(arm.bgra, 3))
        palm, tip = ((x - left, y - top) for x, y in (arm.palm, arm.fingertip))
        return Arm(prepared(arm.bgra[top:, left : left + width]), palm, tip, arm.px_per_card)


def _sized(look: Look, hand_size: float) -> Look:
    return replace(look, palm_width=float(np.clip(look.palm_width * hand_size, *_PALM_WIDTHS)))
