"""Table tops, and things on them that are not cards."""

import cv2
import numpy as np

from spitref.models.training.cards.decks import any_colour, pick
from spitref.models.training.cards.material import Material, text_mask
from spitref.simulator.art.cards import stamp
from spitref.simulator.art.tables import Surface, draw_table

_CHARACTERS = "AAJJQQKK2345678910BDVHROSCEXMWTaegos&@$%*+#"


def backdrop(material: Material, rng: np.random.Generator, side: int) -> np.ndarray:
    """A table, or now and then a photo of anything."""
    chance = rng.random()
    if chance < 0.16:
        surface = Surface.WHITE if chance < 0.1 else pick(rng, list(Surface))
        return draw_table((side, side), surface, int(rng.integers(2**31)))
    source = pick(rng, material.clutter if chance < 0.34 else material.tables)
    centre = rng.random(2) * source.shape[1::-1]
    matrix = cv2.getRotationMatrix2D(centre.tolist(), rng.uniform(0, 360), rng.uniform(0.6, 1.8))
    matrix[:, 2] = matrix[:, 2] + side / 2 - centre
    table = cv2.warpAffine(source, matrix, (side, side), borderMode=cv2.BORDER_REFLECT)
    return np.ascontiguousarray(table[..., rng.permutation(3)]) if rng.random() < 0.2 else table


def distractor(material: Material, rng: np.random.Generator) -> np.ndarray:
    """A BGRA object, printed page, keyboard or poker chip."""
    chance = rng.random()
    if chance < 0.3 or not material.fonts:
        return pick(rng, material.objects)
    return _print(material, rng) if chance < 0.75 else _chip(material, rng)


def _print(material: Material, rng: np.random.Generator) -> np.ndarray:
    paper, ink = any_colour(rng, 215), pick(rng, [any_colour(rng, 0, 60), (40, 30, 200)])
    if rng.random() < 0.25:
        paper, ink = any_colour(rng, 0, 120), paper
    page = np.full((260, 260, 4), (*paper, 255), np.uint8)
    font, height, keys = pick(rng, material.fonts), int(rng.integers(16, 44)), rng.random() < 0.25
    step_x, step_y = (height * 2,) * 2 if keys else (int(height * 0.8), int(height * 1.3))
    for y in range(height, 260 - height // 2, step_y):
        for x in range(height, 260 - height // 2, step_x):
            if rng.random() < 0.8:
                mask = text_mask(font, pick(rng, _CHARACTERS))
                stamp(page, mask, np.array([x, y, height * 0.68, height]), ink)
            if keys:
                cv2.rectangle(page, (x - height, y - height), (x + height, y + height), (*ink, 255))
    return page


def _chip(material: Material, rng: np.random.Generator) -> np.ndarray:
    chip, middle = np.zeros((200, 200, 4), np.uint8), (100, 100)
    colour = pick(rng, [any_colour(rng), (30, 30, 30), (40, 30, 200)])
    white = (240, 240, 240, 255)
    cv2.circle(chip, middle, 98, (*colour, 255), cv2.FILLED)
    for angle in range(0, 360, pick(rng, [45, 60, 90])):
        cv2.ellipse(chip, middle, (86, 86), angle, 0, 14, white, 20)
        if rng.random() < 0.4:
            x, y = (
                100 + 80 * np.cos(np.radians(angle + 30)),
                100 + 80 * np.sin(np.radians(angle + 30)),
            )
            pip = pick(rng, list(pick(rng, material.pip_sets).values()))
            stamp(chip, pip, np.array([x, y, 22, 22]), white[:3])
    if rng.random() < 0.7:
        cv2.circle(chip, middle, 58, white, cv2.FILLED)
        value = pick(rng, ["1", "2", "5", "10", "25", "50", "100"])
        box = np.array([100, 100, 30 * len(value), 50])
        stamp(chip, text_mask(pick(rng, material.fonts), value), box, colour)
    return chip
