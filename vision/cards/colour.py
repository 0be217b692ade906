"""Tells a picture with no colour, in which red ink looks like black."""

import cv2
import numpy as np

_SAMPLES_A_SIDE = 40
# In levels: what compression and noise leave of colour in a grey picture.
_STRAY_COLOUR = 3.5
# Colour is stored more coarsely than tone, so at an edge it has the tint of a tone this far off.
_SMEARED_TONE = 70
_STRONGEST_TINT = 0.25
# Ink that is this much redder than its paper, for each level that it is darker, is red.
_RED_INK = 0.06


def is_colourless(image_bgr: np.ndarray) -> bool:
    """Whether its colour follows from its lightness: grey, sepia, or a night mode's tint."""
    rows, columns = (max(side // _SAMPLES_A_SIDE, 1) for side in image_bgr.shape[:2])
    pixels = image_bgr[::rows, ::columns].reshape(-1, 3).astype(np.float32)
    pixels -= pixels.mean(axis=0)
    tone, tints = pixels[:, 1], pixels[:, ::2] - pixels[:, 1:2]
    slopes = tone @ tints / (tone @ tone + 1)
    allowed = _STRAY_COLOUR + np.minimum(np.abs(slopes), _STRONGEST_TINT) * _SMEARED_TONE
    stray = np.abs(tints - np.outer(tone, slopes)) > allowed
    return bool(slopes[1] > -_RED_INK and stray.mean() < 0.005)


def greyed(pictures: np.ndarray) -> np.ndarray:
    """N×H×W×3 with three equal channels, by which the networks know to go by shape alone."""
    grey = cv2.cvtColor(pictures.reshape(-1, *pictures.shape[2:]), cv2.COLOR_BGR2GRAY)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR).reshape(pictures.shape)
