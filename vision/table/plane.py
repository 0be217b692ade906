"""The view from straight above that the shapes of some cards imply."""

import math

import numpy as np

from spitref.vision.observations import CARD_WIDTH
from spitref.vision.table.geometry import mapped

_TIE = math.radians(12)
"""Rows this near to upright count as upright, since nobody deals in a straight line."""
_PERSPECTIVE_PRIOR = 1.5
"""Holds the fit back from strong perspective while few cards support it."""


def axes(outlines: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each card's centre, and its long and its short side as vectors."""
    a, b, c, d = outlines.transpose(1, 0, 2)
    return outlines.mean(axis=1), (d - a + c - b) / 2, (b - a + c - d) / 2


def flattening(centres: np.ndarray, lengths: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """The homography under which the cards are most nearly rectangles one unit long."""
    scale = 1 / np.median(np.linalg.norm(lengths, axis=1))
    x, y = -scale * centres.mean(axis=0)
    rough = np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]])

    def homography(p: np.ndarray) -> np.ndarray:
        return np.asarray(np.array([[p[0], p[1], 0], [p[1], p[2], 0], [p[3], p[4], 1]]) @ rough)

    def misfit(p: np.ndarray) -> np.ndarray:
        long, short = (
            mapped(homography(p), centres + side / 2) - mapped(homography(p), centres - side / 2)
            for side in (lengths, widths)
        )
        sizes = np.linalg.norm(long, axis=1) - 1, np.linalg.norm(short, axis=1) - CARD_WIDTH
        errors = np.concatenate([*sizes, (long * short).sum(axis=1)])
        # A card half under a hand has a poor outline, and must not pull the rest.
        return np.concatenate([0.12 * np.tanh(errors / 0.12), _PERSPECTIVE_PRIOR * p[3:]])

    p = np.array([1.0, 0, 1, 0, 0])
    p[:3] = _stretch(lengths * scale, widths * scale)
    for _ in range(8):
        errors = misfit(p)
        slopes = np.column_stack([(misfit(p + step) - errors) / 1e-4 for step in 1e-4 * np.eye(5)])
        p -= np.linalg.solve(slopes.T @ slopes + 0.1 * np.eye(5), slopes.T @ errors)
    return homography(p)


def _stretch(lengths: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """A first guess with no perspective: what undoes the cards' mean foreshortening."""
    sides = np.concatenate([lengths, widths / CARD_WIDTH])
    values, vectors = np.linalg.eigh(sides.T @ sides / len(lengths))
    undo = vectors / np.sqrt(np.maximum(values, 0.05)) @ vectors.T
    return np.array([undo[0, 0], undo[0, 1], undo[1, 1]])


def levelling(flat: np.ndarray, origin: np.ndarray, along: np.ndarray) -> np.ndarray:
    """The 2×2 turn that makes a row, which runs `along` in the flattened picture, level."""
    ends = mapped(np.linalg.inv(flat), np.array([origin, origin + along]))
    if _runs_backwards(ends[1] - ends[0]):
        along = -along
    return np.array([along, (-along[1], along[0])])


def mirroring(frame_width: int) -> np.ndarray:
    return np.array([[-1, 0, frame_width - 1], [0, 1, 0], [0, 0, 1]])


def _runs_backwards(along_px: np.ndarray) -> bool:
    """Left to right is what the smallest turn of the picture makes it, clockwise on a tie."""
    x, y = along_px / np.linalg.norm(along_px)
    # A clockwise quarter turn takes the picture's bottom to the left.
    return bool(y > 0 if abs(x) < math.sin(_TIE) else x < 0)
