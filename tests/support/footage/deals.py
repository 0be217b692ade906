"""Short films of one hand laying cards, in the simulator's art."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from spitref.media.frames.frame import ArrayFrame
from spitref.media.recording.encoding import CLIP, Mp4Writer
from spitref.referee.cards import Card
from spitref.simulator.art.cards import draw_face
from spitref.simulator.art.hands import Look, Pose, draw_arm
from spitref.simulator.art.tables import Surface, draw_table
from spitref.simulator.filming.canvas import Shadow, paste, placement


@dataclass(frozen=True)
class Move:
    """A card is carried to `to` by `t`. Places are x + iy, in card lengths from the middle."""

    card: str
    t: float
    to: complex
    angle_deg: float = 0.0
    takes_s: float = 0.25
    held_s: float = 0.0
    """How long the hand stays on it."""


@dataclass
class Deal:
    """Cards come from beyond the bottom edge, or from where they lie. Those at t = 0 lay there."""

    moves: list[Move]
    duration_s: float
    size_wh: tuple[int, int] = (400, 300)
    card_px: float = 100
    fps: float = 15
    shake: float = 0.0
    """How far a hand-held camera wanders, in card lengths."""
    pan_per_s: complex = 0j
    seed: int = 0
    surface: Surface = Surface.WOOD
    art: dict = field(default_factory=dict)
    """BGRA pictures by card, in place of the simulator's."""

    def frames(self):
        rng = np.random.default_rng(self.seed)
        whole_wh = tuple(2 * side for side in self.size_wh)
        table = draw_table(whole_wh, self.surface, self.seed)
        arm = draw_arm(Look.random(rng), Pose.PINCH, self.card_px)
        rates, phases = np.array([0.9, 2.3, 6.0, 19.0]), rng.uniform(0, 6.3, (4, 4))
        for number in range(round(self.duration_s * self.fps)):
            t, picture = number / self.fps, table.copy()
            self._draw(picture, arm, t)
            x, y, turn, zoom = self.shake * np.sin(rates * t + phases) @ (1, 0.4, 0.1, 0.02)
            middle = np.add(self.size_wh, np.multiply(_xy(self.pan_per_s * t), self.card_px))
            camera = cv2.getRotationMatrix2D(middle.tolist(), 8 * turn, 1 + 0.15 * zoom)
            camera[:, 2] += np.multiply((x, y), self.card_px) + np.divide(self.size_wh, 2) - middle
            yield ArrayFrame(number, t, cv2.warpAffine(picture, camera, self.size_wh))

    def _draw(self, picture, arm, t):
        off = 1j * (self.size_wh[1] / self.card_px / 2 + 1)
        places, hand = {}, None
        for move in self.moves:
            if move.t and t < move.t - move.takes_s:
                continue
            start, _ = places.pop(move.card, (off, 0))
            left = max(move.t - t, 0) / move.takes_s
            at = move.to + (start - move.to) * left**2
            places[move.card] = at, move.angle_deg + 20 * left
            leaving = max(t - move.t - move.held_s, 0) / move.takes_s
            if move.t and leaving < 1:
                hand = at + (off - at) * leaving + (-0.1 + 0.3j)
        for code, (at, angle_deg) in places.items():
            art = self.art[code] if self.art else draw_face(Card.parse(code)).image
            paste(picture, art, placement(art, self._px(at), self.card_px, angle_deg), Shadow())
        if hand is not None:
            reach = arm.placement(self._px(hand), self._px(3 * off - 2), self.card_px, True)
            paste(picture, arm.bgra, reach[:2], Shadow((4, 6), 3))

    def _px(self, at):
        return tuple(np.add(self.size_wh, np.multiply(_xy(at), self.card_px)))


def _xy(at):
    return at.real, at.imag


def write_film(frames, path):
    frames = list(frames)
    writer = Mp4Writer(path, frames[0], CLIP, sound=False)
    for frame in frames:
        writer.write(frame)
    writer.close()
    return path
