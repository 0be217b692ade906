"""Films two players going for the centre piles, with the moment of each contact known exactly."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np

from spitref.media.frames.frame import Frame, Sound
from spitref.media.frames.planes import retimed
from spitref.media.recording.encoding import KEPT, Mp4Writer, Quality
from spitref.referee.cards import DECK, Card, Suit
from spitref.referee.seats import Pile, Seat
from spitref.simulator.art.cards import draw_back, draw_face
from spitref.simulator.art.hands import Look, Pose, draw_arm
from spitref.simulator.art.tables import Surface, draw_table
from spitref.simulator.filming.camera import moved
from spitref.simulator.filming.canvas import Shadow, paste, placement
from spitref.simulator.filming.dispute_hands import Hand, Reach, Style
from spitref.simulator.filming.sounds import sound_track

__all__ = ["Dispute", "DisputeFilm", "Reach", "Style"]

_TABLE_CARDS_WH = (8.0, 6.0)
_CAMERA_HEIGHT_CARDS = 9
_SLOWED_FPS = 30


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
    tilt_deg: float = 0
    tilt_towards_deg: float = 0
    """0 is a camera that leans back from behind the bottom player, and 90 one at the side."""
    layout: int = 0
    """How many face-up cards the top player still has laid out."""
    px_per_card: int = 56


class _LazyFrame(Frame):
    def __init__(
        self, number: int, t: float, size_wh: tuple[int, int], draw: Callable[[float], np.ndarray]
    ) -> None:
        self.number, self.t, self.size_wh, self._draw = number, t, size_wh, partial(draw, t)

    def bgr(self) -> np.ndarray:
        return self._draw()


class DisputeFilm:
    """`frames` are drawn when looked at. `to_table` and `spots` are what a set-up would find."""

    def __init__(self, dispute: Dispute) -> None:
        self.dispute = dispute
        rng, px = np.random.default_rng(dispute.seed), dispute.px_per_card
        self._middle = np.array(_TABLE_CARDS_WH) * px / 2
        gap = rng.uniform(0.6, 1.05)
        self.spots = {Pile.LEFT: (-gap, 0.0), Pile.RIGHT: (gap, 0.0)}
        self._table = self._lay_table(gap, rng)
        self._piles = {pile: self._heap(rng) for pile in Pile}
        self._hands = self._seat_players(rng)
        # Only the first hand on a pile can drag it.
        firsts = {hand.reach.pile: hand for hand in reversed(self._hands) if hand.reach}
        self._draggers = {pile: hand for pile, hand in firsts.items() if hand.drags}
        for pile in self._piles.keys() - self._draggers.keys():
            self._paste_pile(self._table, pile, np.zeros(2))
        self._sun, self._shade = rng.normal(0, 0.4, 2) * px, rng.uniform(0.15, 0.5)
        self._exposure_s = min(rng.uniform(0.2, 0.9) / dispute.fps, 1 / 50)
        self._grain = rng.normal(0, rng.uniform(1, 4), (24 * px, 12 * px, 3)).astype(np.int8)

        size = np.abs(moved(np.zeros(2), dispute.turn_deg)[:2, :2]) @ self._middle
        self._size_wh = (2 * round(size[0]), 2 * round(size[1]))
        tilt, towards = np.radians(dispute.tilt_deg), dispute.tilt_towards_deg
        lean = -np.sin(tilt) / (_CAMERA_HEIGHT_CARDS * px)
        self._to_frame = (
            moved(size, dispute.turn_deg + towards)
            @ np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, lean, 1]])
            @ moved(np.zeros(2), -towards)
            @ moved(-self._middle)
        )
        # A raised hand seems to lie further from a tilted camera.
        self._parallax = np.tan(tilt) * moved(np.zeros(2), towards)[:2, :2] @ (0, -1)
        from_table = np.array([[px, 0, self._middle[0]], [0, px, self._middle[1]], [0, 0, 1]])
        self.to_table = np.linalg.inv(self._to_frame @ from_table)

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
            slaps = [r.t + lag_s for r in dispute.reaches.values() if r.is_loud]
            shouts = [t - rng.uniform(0, 0.5) for t in slaps[:1]]
            self.sounds.append(sound_track(dispute.duration_s, slaps, shouts, dispute.seed))

    def save(
        self,
        path: Path,
        quality: Quality = KEPT,
        *,
        slowed_from_s: float | None = None,
        tagged: bool = False,
    ) -> None:
        """From `slowed_from_s` on, every frame is kept but shown at 30 fps, as a phone exports it.

        `tagged` adds Android's note of the true rate.
        """
        frames, sounds = self.frames, self.sounds
        if slowed_from_s is not None:
            every = round(self.dispute.fps / _SLOWED_FPS)
            kept = (f for f in frames if f.t >= slowed_from_s or f.number % every == 0)
            frames, sounds = [retimed(f, n / _SLOWED_FPS, n) for n, f in enumerate(kept)], []
        writer = Mp4Writer(path, frames[0], quality, sound=bool(sounds))
        items: list[Frame | Sound] = [*sounds, *frames]
        for item in items:
            writer.write(item)
        writer.close()
        if tagged:
            _tag(path, self.dispute.fps)

    def _lay_table(self, gap: float, rng: np.random.Generator) -> np.ndarray:
        px = self.dispute.px_per_card
        width, height = (2 * self._middle).astype(int).tolist()
        table = draw_table(
            (width, height), list(Surface)[rng.integers(len(Surface))], self.dispute.seed
        )
        reserves = [(side * (gap + rng.uniform(1, 1.6)), 0.0, draw_back()) for side in (-1, 1)]
        row = [(x - 2.0, -1.7, _face(rng)) for x in rng.permutation(5)[: self.dispute.layout]]
        for x, y, card in reserves + row:
            at = self._middle + rng.normal((x, y), 0.06) * px
            paste(table, card, placement(card, at, px, rng.normal(0, 6)), Shadow())
        return table

    def _heap(self, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray, float]]:
        """Each card's picture, offset and angle."""
        mess = rng.uniform(0.3, 1.6)
        return [
            (_face(rng), rng.normal(0, 0.06 * mess, 2), rng.normal(0, 14 * mess))
            for _ in range(rng.integers(2, 6))
        ]

    def _paste_pile(self, picture: np.ndarray, pile: Pile, dragged: np.ndarray) -> None:
        px = self.dispute.px_per_card
        for card, offset, angle_deg in self._piles[pile]:
            at = self._middle + (self.spots[pile] + offset + dragged) * px
            paste(picture, card, placement(card, at, px, angle_deg), Shadow())

    def _seat_players(self, rng: np.random.Generator) -> list[Hand]:
        """The hands from the lowest up: idle ones, then the first to land, then the second."""
        hands = []
        for seat in Seat:
            look, reach = Look.random(rng), self.dispute.reaches.get(seat)
            spot = np.array(self.spots[reach.pile if reach else Pile.LEFT])
            pose = Pose.PINCH if reach and reach.with_card else list(Pose)[rng.integers(2)]
            left, px = bool(rng.integers(2)), self.dispute.px_per_card
            hands.append(Hand(draw_arm(look, pose, px, left), seat, reach, spot, rng))
            hands.append(Hand(draw_arm(look, Pose.RELAXED, px, not left), seat, None, spot, rng))
        return sorted(hands, key=lambda hand: hand.layer)

    def _draw(self, t: float) -> np.ndarray:
        picture = self._table.copy()
        for pile, hand in self._draggers.items():
            self._paste_pile(picture, pile, hand.dragged(t))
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

    def _place(self, hand: Hand, t: float) -> np.ndarray:
        *xy, height = hand.at(t)
        x, y = xy + self._parallax * height
        nearer = self.dispute.px_per_card * _CAMERA_HEIGHT_CARDS / (_CAMERA_HEIGHT_CARDS - height)
        camera = np.array([[nearer, 0, self._middle[0]], [0, nearer, self._middle[1]]])
        return np.asarray(camera @ hand.arm.placement((x, y), hand.shoulder))

    def _film(self, picture: np.ndarray, t: float) -> np.ndarray:
        to_frame = self._to_frame
        if self.dispute.handheld:
            sway = 0.08 * np.sin([7 * t, 9 * t + 1]) + 0.015 * np.sin([43 * t, 37 * t])
            to_frame = moved(sway * self.dispute.px_per_card) @ to_frame
        picture = cv2.warpPerspective(
            picture, to_frame, self._size_wh, borderMode=cv2.BORDER_REPLICATE
        )
        width, height = self._size_wh
        row = int(t * 1e5) % (len(self._grain) - height)
        return cv2.add(picture, self._grain[row : row + height, :width], dtype=cv2.CV_8U)


def _face(rng: np.random.Generator) -> np.ndarray:
    return draw_face(DECK[rng.integers(len(DECK))]).image


def _tag(path: Path, capture_fps: float) -> None:
    options = {"movflags": "use_metadata_tags"}
    with (
        av.open(io.BytesIO(path.read_bytes()), "r") as plain,
        av.open(f"file:{path}", "w", "mp4", container_options=options) as tagged,
    ):
        tagged.metadata["com.android.capture.fps"] = f"{capture_fps:f}"
        track = tagged.add_stream_from_template(plain.streams.video[0])
        for packet in plain.demux(video=0):
            if packet.size:
                packet.stream = track
                tagged.mux(packet)
