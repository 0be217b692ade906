"""Films two players going for the centre piles, with the moment of each contact known exactly."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from spitref.media.frames.frame import Frame, Sound
from spitref.media.recording.encoding import KEPT, Mp4Writer
from spitref.referee.cards import Card, Suit
from spitref.referee.seats import Pile, Seat
from spitref.simulator.art.cards import draw_back, draw_face
from spitref.simulator.art.hands import Arm, Look, Pose, draw_arm
from spitref.simulator.art.tables import Surface, draw_table
from spitref.simulator.filming.canvas import Shadow, paste, placement
from spitref.simulator.filming.sounds import sound_track

_TABLE_CARDS_WH = (8.0, 6.0)
_CAMERA_HEIGHT_CARDS = 9


@dataclass(frozen=True)
class Reach:
    """A hand landing at `t`. One that `hovers` waits over the pile first; a card's leaves again."""

    t: float
    pile: Pile = Pile.LEFT
    hovers: bool = False
    with_card: bool = False


@dataclass(frozen=True, kw_only=True)
class Dispute:
    """`seed` chooses the table, the people, the light and how each hand moves."""

    reaches: Mapping[Seat, Reach] = field(default_factory=dict)
    seed: int = 0
    fps: float = 30
    duration_s: float = 1.4
    uneven: bool = False
    """Frames come early and late, and one in twenty is lost."""
    handheld: bool = False
    with_sound: bool = False
    turn_deg: float = 0
    px_per_card: int = 56


class _Hand:
    """One arm, and its path as x, y and height in card lengths."""

    def __init__(
        self, arm: Arm, seat: Seat, reach: Reach | None, spot: np.ndarray, rng: np.random.Generator
    ) -> None:
        side = -1 if seat is Seat.TOP else 1
        self.arm, self.reach = arm, reach
        self.shoulder = (rng.normal(0, 1.5), side * 6.5)
        self._home = np.array([rng.uniform(-2.2, 2.2), side * rng.uniform(2.6, 3.6), 0.3])
        short = 1.15 if reach and reach.with_card else rng.uniform(0.1, 0.55)
        self._down = np.array([spot[0] + rng.normal(0, 0.12), spot[1] + side * short, 0])
        back = rng.choice([0.1, 0.5, 0.9])
        self._hover = self._down + np.array([0, side * back, rng.uniform(0.8, 1.4)])
        self._travel_s, self._drop_s = rng.uniform(0.14, 0.32), rng.uniform(0.06, 0.12)
        self._wait_s, self._arc = rng.uniform(0.12, 0.3), rng.uniform(0.4, 1.2)
        # The speed over the table at contact, against the mean: 0 glides in, 2 is still gaining.
        self._final_speed = rng.uniform(0, 2)
        self._slide = np.array([*rng.normal(0, 0.012, 2), 0])

    def at(self, t: float) -> np.ndarray:
        if self.reach is None:
            return np.asarray(self._home + 0.04 * np.sin(5 * t + self._home))
        since = t - self.reach.t
        if since >= 0 and self.reach.with_card:
            return self._move(self._down, self._home, (since - 0.06) / 0.3, 0)
        if since >= 0:
            return np.asarray(self._down + self._slide * (1 - np.exp(-since / 0.04)))
        if not self.reach.hovers:
            return self._move(self._home, self._down, 1 + since / self._travel_s, self._final_speed)
        hover = self._hover + 0.02 * np.sin(11 * t + self._home)
        if since > -self._drop_s:
            return np.asarray(hover + (self._down - hover) * (1 + since / self._drop_s) ** 1.6)
        return self._move(self._home, hover, 1 + (since + self._drop_s + self._wait_s) / 0.25, 0)

    def _move(self, start: np.ndarray, end: np.ndarray, part: float, speed: float) -> np.ndarray:
        u = min(max(part, 0), 1)
        gone = u * u * (3 - 2 * u) + speed * u * u * (u - 1)
        return np.asarray(start + (end - start) * gone + (0, 0, self._arc * np.sin(np.pi * u * u)))


class _LazyFrame(Frame):
    def __init__(
        self, number: int, t: float, size_wh: tuple[int, int], draw: Callable[[float], np.ndarray]
    ) -> None:
        self.number, self.t, self.size_wh, self._draw = number, t, size_wh, draw

    def bgr(self) -> np.ndarray:
        return self._draw(self.t)


class DisputeFilm:
    """`frames` are drawn when looked at. `to_table` and `spots` are what a set-up would find."""

    def __init__(self, dispute: Dispute) -> None:
        self.dispute = dispute
        rng, px = np.random.default_rng(dispute.seed), dispute.px_per_card
        self._middle = np.array(_TABLE_CARDS_WH) * px / 2
        gap = rng.uniform(0.7, 1.05)
        self.spots = {Pile.LEFT: (-gap, 0.0), Pile.RIGHT: (gap, 0.0)}
        self._table = self._lay_table(gap, rng)
        self._hands = self._seat_players(rng)
        self._sun, self._shade = rng.normal(0, 0.4, 2) * px, rng.uniform(0.15, 0.5)
        self._exposure_s = min(rng.uniform(0.2, 0.9) / dispute.fps, 1 / 50)
        self._grain = rng.normal(0, rng.uniform(1, 4), (24 * px, 12 * px, 3)).astype(np.int8)

        turn = cv2.getRotationMatrix2D(self._middle.tolist(), -dispute.turn_deg, 1)
        size = (np.abs(turn[:, :2]) @ self._middle).round().astype(int)
        turn[:, 2] += size - self._middle
        self._to_frame, self._size_wh = turn, (2 * int(size[0]), 2 * int(size[1]))
        from_table = np.array([[px, 0, self._middle[0]], [0, px, self._middle[1]], [0, 0, 1]])
        self.to_table = np.linalg.inv(np.vstack([turn, (0, 0, 1)]) @ from_table)

        times = np.arange(0, dispute.duration_s, 1 / dispute.fps)
        if dispute.uneven:
            later = times[1:] + rng.uniform(-0.2, 0.2, len(times) - 1) / dispute.fps
            times = np.append(0, later[rng.random(len(later)) > 0.05])
        self.frames: list[Frame] = [
            _LazyFrame(number, float(t), self._size_wh, self._draw)
            for number, t in enumerate(times)
        ]
        self.sounds: list[Sound] = []
        if dispute.with_sound:
            lag_s = rng.uniform(-0.04, 0.08)
            slaps = [r.t + lag_s for r in dispute.reaches.values() if not r.with_card]
            shouts = [t - rng.uniform(0, 0.5) for t in slaps[:1]]
            self.sounds.append(sound_track(dispute.duration_s, slaps, shouts, dispute.seed))

    def save(self, path: Path) -> None:
        writer = Mp4Writer(path, self.frames[0], KEPT, sound=bool(self.sounds))
        items: list[Frame | Sound] = [*self.sounds, *self.frames]
        for item in items:
            writer.write(item)
        writer.close()

    def _lay_table(self, gap: float, rng: np.random.Generator) -> np.ndarray:
        px = self.dispute.px_per_card
        width, height = (2 * self._middle).astype(int).tolist()
        table = draw_table(
            (width, height), list(Surface)[rng.integers(len(Surface))], self.dispute.seed
        )
        for side in (-1, 1):
            faces = [
                draw_face(Card(int(rank), Suit.HEARTS)).image for rank in rng.integers(1, 14, 3)
            ]
            for x, card in [(gap + 1.5, draw_back()), *((gap, face) for face in faces)]:
                at = self._middle + rng.normal((side * x, 0), 0.06) * px
                paste(table, card, placement(card, at, px, rng.normal(0, 12)), Shadow())
        return table

    def _seat_players(self, rng: np.random.Generator) -> list[_Hand]:
        """The hands from the lowest up: idle ones, then the first to land, then the second."""
        hands = []
        for seat in Seat:
            look, reach = Look.random(rng), self.dispute.reaches.get(seat)
            spot = np.array(self.spots[reach.pile if reach else Pile.LEFT])
            pose = Pose.PINCH if reach and reach.with_card else list(Pose)[rng.integers(2)]
            left, px = bool(rng.integers(2)), self.dispute.px_per_card
            hands.append(_Hand(draw_arm(look, pose, px, left), seat, reach, spot, rng))
            hands.append(_Hand(draw_arm(look, Pose.RELAXED, px, not left), seat, None, spot, rng))
        return sorted(hands, key=lambda hand: hand.reach.t if hand.reach else -1)

    def _draw(self, t: float) -> np.ndarray:
        picture = self._table.copy()
        for hand in self._hands:
            if hand.reach and hand.reach.with_card:
                to_picture = self._place(hand, min(t, hand.reach.t))
                card = draw_face(Card(7, Suit.SPADES)).image
                tip = to_picture @ (*hand.arm.fingertip, 1)
                paste(picture, card, placement(card, tip, self.dispute.px_per_card), Shadow())
        for hand in self._hands:
            # A moving hand is drawn at several moments of the exposure, and these are averaged.
            travel = np.linalg.norm(
                hand.at(t + self._exposure_s / 2) - hand.at(t - self._exposure_s / 2)
            )
            count = min(4, 1 + int(travel / 0.05))
            moments = t + ((np.arange(count) + 0.5) / count - 0.5) * self._exposure_s
            mean = picture
            for n, moment in enumerate(moments, 1):
                layer, height = picture.copy(), hand.at(moment)[2] + 0.12
                soft = self.dispute.px_per_card * (0.03 + 0.08 * height)
                shadow = Shadow(tuple(self._sun * height), soft, self._shade)
                paste(layer, hand.arm.bgra, self._place(hand, moment), shadow)
                mean = cv2.addWeighted(mean, 1 - 1 / n, layer, 1 / n, 0)
            picture = mean
        return self._film(picture, t)

    def _place(self, hand: _Hand, t: float) -> np.ndarray:
        x, y, height = hand.at(t)
        nearer = self.dispute.px_per_card * _CAMERA_HEIGHT_CARDS / (_CAMERA_HEIGHT_CARDS - height)
        camera = np.array([[nearer, 0, self._middle[0]], [0, nearer, self._middle[1]]])
        return np.asarray(camera @ hand.arm.placement((x, y), hand.shoulder))

    def _film(self, picture: np.ndarray, t: float) -> np.ndarray:
        to_frame = self._to_frame.astype(float)
        if self.dispute.handheld:
            sway = 0.08 * np.sin([7 * t, 9 * t + 1]) + 0.015 * np.sin([43 * t, 37 * t])
            to_frame[:, 2] += sway * self.dispute.px_per_card
        picture = cv2.warpAffine(picture, to_frame, self._size_wh, borderMode=cv2.BORDER_REPLICATE)
        width, height = self._size_wh
        row = int(t * 1e5) % (len(self._grain) - height)
        return cv2.add(picture, self._grain[row : row + height, :width], dtype=cv2.CV_8U)
