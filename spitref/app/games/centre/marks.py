"""What was read, as outlines to draw over the picture."""

import math
from collections.abc import Iterable

import numpy as np

from spitref.app.games.watcher import Mark
from spitref.vision.observations import Detection, likeliest
from spitref.vision.table.geometry import Table, mapped
from spitref.vision.table.zones import outline_of

_SURE = 0.7
_ROUND_AN_INDEX = np.array([(-0.07, 0.08), (0.07, 0.08), (0.07, -0.18), (-0.07, -0.18)])


def marks_of(detections: Iterable[Detection], table: Table, size_wh: tuple[int, int]) -> list[Mark]:
    marks = []
    for detection in (each for each in detections if each.presence > _SURE):
        up = np.array([math.cos(detection.heading), math.sin(detection.heading)])
        corners = detection.xy + _ROUND_AN_INDEX @ np.array([(-up[1], up[0]), up])
        outline = outline_of(mapped(table.to_frame, corners), size_wh)
        marks.append(Mark(str(likeliest(detection.rank_p, detection.suit_p)), outline))
    return marks
