"""A film whose players walk away for a while, leaving a table under a restless light."""

import math
import threading

import cv2
import numpy as np

from spitref.media.frames.frame import ArrayFrame, Frame
from spitref.media.frames.planes import retimed
from support.scripted import wait_for


def flickering(image, t, rng):
    """A lamp's bands, a television's coloured glow from one side, a hunting exposure, and noise."""
    down, across = np.mgrid[0:1:54j, 0:1:96j]
    bands = 1 + 0.15 * np.sin(2 * np.pi * (4 * down + rng.random()))
    glow = 1 + across[..., None] * rng.uniform(0, 0.3, 3)
    light = (bands[..., None] * glow * (0.9 + 0.2 * math.sin(3 * t))).astype(np.float32)
    lit = cv2.multiply(image, cv2.resize(light, image.shape[1::-1]), dtype=cv2.CV_16S)
    return cv2.add(lit, rng.integers(-6, 7, image.shape, np.int16), dtype=cv2.CV_8U)


class Deserted:
    """A source with no end: `frames`, still for `for_s` from `at_s`, and silent after the last.

    It waits for the app rather than for the clock, every `ahead` frames.
    """

    name, warning, duration_s = "Deserted table", None, None

    def __init__(self, app, frames, at_s, for_s, still_fps=5, ahead=8):
        self._app, self._frames, self._still_fps = app, frames, still_fps
        self._at_s, self._for_s, self._ahead = at_s, for_s, ahead
        self.played_out, self._closed = threading.Event(), threading.Event()
        self.health = {}
        """What the app showed, by whole second."""

    def close(self):
        self._closed.set()

    def __iter__(self):
        for number, frame in enumerate(self._timeline()):
            if self._closed.is_set():
                return
            yield retimed(frame, frame.t, number)
            if int(frame.t) not in self.health or number % self._ahead == 0:
                wait_for(lambda n=number: self._app.snapshot().frame == n or self._closed.is_set())
                self.health[int(frame.t)] = self._app.snapshot().health
        wait_for(lambda: self._app.snapshot().frame == number)
        self.played_out.set()
        self._closed.wait()

    def _timeline(self):
        rng, shift_s = np.random.default_rng(0), 0.0
        for frame in (item for item in self._frames if isinstance(item, Frame)):
            if frame.t >= self._at_s and self._for_s and not shift_s:
                shift_s, image = self._for_s, frame.bgr()
                for t in frame.t + np.arange(self._for_s * self._still_fps) / self._still_fps:
                    yield ArrayFrame(0, float(t), flickering(image, t, rng))
            yield ArrayFrame(0, frame.t + shift_s, frame.bgr())
