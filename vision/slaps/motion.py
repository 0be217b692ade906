"""Measures how an arm moved between two frames, to a fraction of a pixel.

Only the arm's own outline and fine detail are compared, so the table under it, a shadow over it
and the other player's hand across it do not count. Points and motions are complex numbers in the
close-up's sharp pixels: a motion (turn, shift) takes z to turn * z + shift.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from spitref.referee.seats import Seat
from spitref.vision.slaps.close_up import SHARP_PX_PER_CARD, CloseUp, disc

_RADIUS_PX = 2.3 * SHARP_PX_PER_CARD
"""Takes in the forearm, which is all that shows of a hand that lies underneath."""
_FASTEST_PX_PER_S = 40 * SHARP_PX_PER_CARD
_WIDEST_SEARCH_PX = 1.4 * SHARP_PX_PER_CARD
_SEARCH_STEP_PX = 4
_SEARCH_POINTS = 160
_FIT_POINTS = 900
_LEAST_POINTS = 60
_DETAIL_GAIN = 7.0
"""Makes a knuckle's contrast count about as much as the outline's."""
_OUTLINE_GAIN = np.array([0.6, 1], np.float32)
"""The mask is less exact than the detail."""
_OUTLIER = 0.25
_UNCHANGED = 0.45
"""The share of an arm's detail that noise and a passing shadow may alter."""
_CLEARLY = 0.75
_LEAST_CORNERS = 8
_STEADY_PX = 0.25
"""The table seems to move this much under a camera that is fixed."""


@dataclass(frozen=True)
class Motion:
    turn: complex = 1
    shift: complex = 0

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(self.turn * points + self.shift)

    def then(self, later: "Motion") -> "Motion":
        return Motion(later.turn * self.turn, later.turn * self.shift + later.shift)

    def undone(self) -> "Motion":
        return Motion(1 / self.turn, -self.shift / self.turn)


class ArmFollower:
    """Follows one player's arm from frame to frame."""

    def __init__(self, close_up: CloseUp, seat: Seat) -> None:
        self._close_up, self._seat = close_up, seat
        self.shaken = False
        """Whether the camera has been seen to move."""
        self._known: dict[int, np.ndarray] = {}

    def points(self, index: int, near: complex) -> np.ndarray:
        """Pixels on the arm and just beside it, clear of the other player's, telling ones first."""
        arm, detail, clear, _ = cv2.split(self._layers(index))
        y, x = np.nonzero(
            (arm > 0.5) & disc(arm.shape, np.array([near.real, near.imag]), _RADIUS_PX)
        )
        if not len(x):
            return np.zeros(0, complex)
        # The player's other hand, lying still nearby, must not vote.
        _, parts = cv2.connectedComponents((arm > 0.5).astype(np.uint8))
        own = parts == np.bincount(parts[y, x], 1 / (np.abs(x + 1j * y - near) + 10) ** 2).argmax()
        usable = (cv2.dilate(own.astype(np.uint8), np.ones((7, 7))) > 0) & (clear > 0.7)
        y, x = np.nonzero(usable & disc(arm.shape, np.array([near.real, near.imag]), _RADIUS_PX))
        worth = np.abs(detail[y, x]) + 0.5 * arm[y, x] * (1 - arm[y, x]) + 0.03
        order = np.argsort(np.random.default_rng(0).exponential(size=len(x)) / worth)
        return (x + 1j * y)[order[:_FIT_POINTS]]

    def motion(self, index: int, to_index: int, near: complex) -> Motion | None:
        """How the arm at `near` moved over the table, or None if too little of it shows."""
        points = self.points(index, near)
        if len(points) < _LEAST_POINTS:
            return None
        source, target = self._layers(index), self._layers(to_index)
        elapsed = abs(self._close_up.times[index] - self._close_up.times[to_index])
        reach_px = min(_FASTEST_PX_PER_S * elapsed, _WIDEST_SEARCH_PX)
        soft = cv2.blur(source, (5, 5)), cv2.blur(target, (5, 5))
        moved = _refine(*soft, points, _search(*soft, points[:_SEARCH_POINTS], reach_px))
        moved, camera = _refine(source, target, points, moved), self._camera(to_index, index)
        self.shaken |= camera != Motion()
        # The mask flickers when another hand comes near, so the pixels have the last word.
        if _lay_still(moved, camera.undone(), source, target, points):
            return Motion()
        return moved.then(camera)

    def _layers(self, index: int) -> np.ndarray:
        """The arm's mask, its detail, where it is not hidden, and the whole picture's detail."""
        if index not in self._known:
            grey = cv2.cvtColor(self._close_up.picture(index), cv2.COLOR_BGR2GRAY)
            arm = self._close_up.arm(index, self._seat)
            inside = np.clip(cv2.erode(arm * (grey > 0), np.ones((3, 3))) * 4 - 1.6, 0, 1)
            light = cv2.GaussianBlur(np.log(grey + np.float32(12)), (5, 5), 0.9)
            local = cv2.blur(light * inside, (11, 11)) / (cv2.blur(inside, (11, 11)) + 1e-3)
            detail = np.tanh((light - local) * _DETAIL_GAIN) * inside
            plain = np.tanh((light - cv2.blur(light, (7, 7))) * _DETAIL_GAIN)
            other = np.clip(self._close_up.arm(index, self._seat.other) * 4 - 1.4, 0, 1)
            hidden = np.maximum(other, grey == 0)
            clear = 1 - cv2.dilate(hidden, np.ones((7, 7)))
            self._known[index] = cv2.merge([cv2.blur(arm, (3, 3)), detail, clear, plain])
        return self._known[index]

    def _camera(self, index: int, to_index: int) -> Motion:
        """How the table moved in the picture, as it does when a phone is held in the hand."""
        before, after = (
            cv2.cvtColor(self._close_up.picture(i), cv2.COLOR_BGR2GRAY) for i in (index, to_index)
        )
        busy = sum(self._layers(i)[..., 0] + 1 - self._layers(i)[..., 2] for i in (index, to_index))
        table = cv2.erode((np.asarray(busy) < 0.3).astype(np.uint8), np.ones((19, 19)))
        corners = cv2.goodFeaturesToTrack(before, 40, 0.03, 8, mask=table)
        if corners is None or len(corners) < _LEAST_CORNERS:
            return Motion()
        moved, _, _ = cv2.calcOpticalFlowPyrLK(
            before, after, corners, corners.copy(), winSize=(13, 13), maxLevel=2
        )
        if np.median(np.linalg.norm(moved - corners, axis=2)) < _STEADY_PX:
            return Motion()
        fit, agree = cv2.estimateAffinePartial2D(corners, moved, ransacReprojThreshold=0.6)
        if fit is None or agree.mean() < 0.5:
            return Motion()
        return Motion(complex(*fit[:, 0]), complex(*fit[:, 2]))


def _sample(layers: np.ndarray, points: np.ndarray) -> np.ndarray:
    x, y = (np.atleast_2d(part).astype(np.float32) for part in (points.real, points.imag))
    return cv2.remap(layers, x, y, cv2.INTER_LINEAR).reshape(*points.shape, -1)


def _lay_still(
    moved: Motion, still: Motion, source: np.ndarray, target: np.ndarray, points: np.ndarray
) -> bool:
    wanted = _sample(source, points)
    if_moved, if_still = _sample(target, moved(points)), _sample(target, still(points))
    weight = (wanted[:, 0] > 0.7) * if_moved[:, 2] * if_still[:, 2]
    wrong_moved, wrong_still = (
        weight @ (f[:, 3] - wanted[:, 3]) ** 2 for f in (if_moved, if_still)
    )
    return bool(wrong_still < min(_CLEARLY * wrong_moved, _UNCHANGED * weight @ wanted[:, 3] ** 2))


def _search(source: np.ndarray, target: np.ndarray, points: np.ndarray, reach_px: float) -> Motion:
    """The best of a grid of shifts."""
    steps = int(reach_px / _SEARCH_STEP_PX) + 1
    along = np.arange(-steps, steps + 1) * _SEARCH_STEP_PX
    shifts = (along[np.abs(along) <= 0.7 * along[-1]] + 1j * along[:, None]).ravel()
    wanted = _sample(source, points)
    found = _sample(target, points + shifts[:, None])
    wrong = np.abs(found[..., 0] - wanted[:, 0]) + np.abs(found[..., 1] - wanted[:, 1])
    # A hidden point counts as a middling match, so that hiding the arm is no way to fit it.
    cost = ((wrong * found[..., 2]).sum(axis=1) + 0.4 * 10) / (found[..., 2].sum(axis=1) + 10)
    return Motion(1, shifts[np.argmin(cost + 2e-4 * np.abs(shifts))])


def _refine(source: np.ndarray, target: np.ndarray, points: np.ndarray, guess: Motion) -> Motion:
    """Gauss-Newton on shift, turn and scale, giving little weight to what does not match."""
    centre = points.mean()
    spokes = points - centre
    wanted = _sample(source, points)[:, :2]
    turn, shift = guess.turn, guess(centre) - centre
    for _ in range(8):
        at = centre + shift + turn * spokes
        here, right, left, below, above = _sample(
            target, at + np.array([0, 1, -1, 1j, -1j])[:, None]
        )
        slope = ((right - left) + 1j * (below - above))[:, :2] / 2
        spun = slope * spokes.conj()[:, None] / SHARP_PX_PER_CARD
        jacobian = np.stack([slope.real, slope.imag, spun.real, spun.imag], axis=-1).reshape(-1, 4)
        error = wanted - here[:, :2]
        weighted = (
            jacobian.T * (here[:, 2:3] * _OUTLINE_GAIN**2 / (1 + (error / _OUTLIER) ** 2)).ravel()
        )
        step = np.linalg.solve(weighted @ jacobian + 0.02 * np.eye(4), weighted @ error.ravel())
        shift += complex(*step[:2])
        turn += complex(*step[2:]) / SHARP_PX_PER_CARD
        if np.abs(step).max() < 0.04:
            break
    return Motion(turn, centre + shift - turn * centre)
