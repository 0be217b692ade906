"""Reads what has changed anywhere in the picture, and places it on a table that holds still."""

import math
from dataclasses import replace

import cv2
import numpy as np

from spitref.media.frames.frame import Frame
from spitref.vision.cards.indices import Index, as_point
from spitref.vision.cards.locator import each_once
from spitref.vision.cards.mirrors import EitherWay
from spitref.vision.cards.reader import CardReader
from spitref.vision.cards.whole_cards import whole_cards
from spitref.vision.hands import PX_PER_CARD, STRIDE, HandFinder
from spitref.vision.observations import IN_THE_WAY, Detection, Look, OcclusionMap, Surface
from spitref.vision.video.camera_motion import CameraMotion
from spitref.vision.video.history import History

_READING_PX_PER_CARD = 120
"""Well inside the reader's range, which leaves room for a camera that comes and goes."""
_CHANGE = 16
"""Grey levels in the small picture."""
_CONFIRM_S = 0.12
"""What has changed is read once more this long after, whatever the mask says of it."""
_MAY_BE_A_FACE = 0.1
_MARGIN_CARDS = 0.42
"""Round a change, so that an index is seen whole even with its suit beside its rank."""
_CELLS_PER_CARD = PX_PER_CARD / STRIDE
_FINER = 2
"""The camera is followed in a picture this much larger, in which the table's grain shows."""
_RENEW_S = 0.5
_FARTHEST_CARDS = 40
"""From the middle of the first frame. Beyond this nothing is known of arms."""
_PLAIN = 0.98
_ODD_SIZE = 2.0
"""An index that makes its card this many times too long or too short is print or a pip."""


class VideoObserver:
    """Positions are in card lengths from the middle of the first frame."""

    def __init__(
        self, reader: CardReader, hands: HandFinder, size_wh: tuple[int, int], card_px: float
    ) -> None:
        self._reader, self._hands, self._card_px = reader, hands, card_px
        self._either_way = EitherWay(reader)
        self.history = History(card_px)
        self.to_frame = np.array(
            [[card_px, 0, size_wh[0] / 2], [0, card_px, size_wh[1] / 2], [0, 0, 1]]
        )
        """From the table to the latest frame's pixels."""
        columns, rows = (max(1, round(side / card_px * _CELLS_PER_CARD)) for side in size_wh)
        self._small_wh = (columns * STRIDE, rows * STRIDE)
        self._to_cells = np.diag([columns / size_wh[0], rows / size_wh[1], 1])
        self._camera, self._renewed_t = CameraMotion(_FINER * PX_PER_CARD), -math.inf
        self._as_read: np.ndarray = np.zeros((rows * STRIDE, columns * STRIDE), np.uint8)
        self._confirm_t: np.ndarray = np.full((rows, columns), np.inf, np.float32)
        self._look: Look | None = None

    def look(self, frame: Frame) -> Look:
        fine_wh = (_FINER * self._small_wh[0], _FINER * self._small_wh[1])
        fine = cv2.resize(frame.thumbnail(fine_wh[0]), fine_wh)
        small = cv2.resize(fine, self._small_wh, interpolation=cv2.INTER_AREA)
        fine = cv2.cvtColor(fine, cv2.COLOR_BGR2GRAY)
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        moved = self._follow_camera(fine)
        changed = self._changed(grey) | (self._look is None)
        confirming = (self._confirm_t <= frame.t) & ~changed
        if self._look and not (moved or changed.any() or confirming.any()):
            self._look = replace(self._look, t=frame.t)
        else:
            classes = self._hands.find(small).classes
            cells = classes.argmax(axis=0).astype(np.uint8)
            blocked = np.isin(cells, IN_THE_WAY)
            if moved or frame.t - self._renewed_t > _RENEW_S:
                self._camera.renew(
                    fine, cv2.resize((~_grown(blocked, 0.1)).astype(np.uint8), fine_wh)
                )
                self._renewed_t = frame.t
            faces = _grown(classes[Surface.FACE] > _MAY_BE_A_FACE, 0.1)
            wanted = (changed & faces) | (confirming & _grown(~blocked, 0.1))
            detections = self._detections(frame, changed | confirming, wanted)
            np.copyto(self._as_read, grey, where=changed.repeat(STRIDE, 0).repeat(STRIDE, 1))
            self._confirm_t[confirming] = np.inf
            self._confirm_t[changed] = frame.t + _CONFIRM_S
            occlusion = self._on_the_table(cells)
            self._look = Look(t=frame.t, detections=detections, occlusion=occlusion, palms={})
        self.history.add(frame, self.to_frame, self._look.occlusion)
        return self._look

    def _follow_camera(self, fine: np.ndarray) -> bool:
        if (motion := self._camera.since_key(fine)) is None:
            return False
        motion[:2, 2] /= _FINER
        to_small = np.diag([STRIDE, STRIDE, 1]) @ self._to_cells
        self.to_frame = np.linalg.inv(to_small) @ motion @ to_small @ self.to_frame
        self._as_read = cv2.warpAffine(
            self._as_read, motion[:2], self._small_wh, flags=cv2.INTER_CUBIC
        )
        in_cells = motion[:2] / (1, 1, STRIDE)
        self._confirm_t = cv2.warpAffine(
            self._confirm_t, in_cells, self._confirm_t.shape[::-1], flags=cv2.INTER_NEAREST
        )
        return True

    def _changed(self, grey: np.ndarray) -> np.ndarray:
        widest = cv2.dilate(cv2.absdiff(grey, self._as_read), np.ones((3, 3), np.uint8))
        # An index may lie in cells that its card's coming or going hardly changed.
        return _grown(widest[::STRIDE, ::STRIDE] > _CHANGE, 0.1)

    def _detections(self, frame: Frame, due: np.ndarray, wanted: np.ndarray) -> list[Detection]:
        """The earlier ones that lie outside `due`, and those now read in `wanted`."""
        earlier = self._look.detections if self._look else ()
        cells = {each: self._cell(self.to_frame @ (*each.xy, 1)) for each in earlier}
        kept = [each for each, cell in cells.items() if cell and not due[cell]]
        count, parts, boxes, _ = cv2.connectedComponentsWithStats(
            _grown(wanted, _MARGIN_CARDS).astype(np.uint8)
        )
        near = _grown(wanted, 0.1)
        indices = [
            index
            for part in range(1, count)
            for index in self._read(frame, boxes[part])
            if (cell := self._cell((*index.rank_xy, 1))) and near[cell] and parts[cell] == part
        ]
        fresh = [self._placed(index) for index in each_once(indices, [1.0] * len(indices))]
        return kept + [new for new in fresh if all(math.dist(new.xy, k.xy) > 0.06 for k in kept)]

    def _read(self, frame: Frame, cells_xywh: np.ndarray) -> list[Index]:
        x, y, width, height = cells_xywh[:4]
        box = np.array([x, y, x + width, y + height]) / np.tile(self._to_cells.diagonal()[:2], 2)
        left, top, right, bottom = box.round().astype(int).tolist()
        scale = _READING_PX_PER_CARD / self._card_px
        picture = cv2.resize(
            frame.region((left, top, right, bottom)),
            None,
            fx=scale,
            fy=scale,
            interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA,
        )
        shift = 0.5 / scale - 0.5
        return [
            index.mapped(1 / scale, (left + shift, top + shift))
            for index in self._with_faces(picture, self._either_way.find(picture))
            if 1 / _ODD_SIZE < _length_px(index) / _READING_PX_PER_CARD < _ODD_SIZE
        ]

    def _with_faces(self, picture: np.ndarray, indices: list[Index]) -> list[Index]:
        """Lets the pips settle a doubtful index. On a small card they outlast it."""
        doubtful = [
            card
            for card in whole_cards(indices)
            if card.confidence < _PLAIN
            and not self._either_way.mirrored
            and any(index.on_top > 0.5 for index in card.indices)
        ]
        settled = {
            index: replace(index, rank_p=card.rank_p, suit_p=card.suit_p, presence=card.presence)
            for card in self._reader.faces.reconsider(picture, doubtful)
            for index in card.indices
        }
        return [settled.get(index, index) for index in indices]

    def _placed(self, index: Index) -> Detection:
        to_table = np.linalg.inv(self.to_frame)[:2]
        return Detection(
            xy=as_point(to_table @ (*index.rank_xy, 1)),
            heading=index.heading + math.atan2(to_table[1, 0], to_table[0, 0]),
            centre=as_point(to_table @ (*index.centre_xy, 1)),
            rank_p=index.rank_p,
            suit_p=index.suit_p,
            presence=index.presence,
            on_top=index.on_top,
        )

    def _cell(self, xy1_px: np.ndarray | tuple[float, ...]) -> tuple[int, int] | None:
        x, y, _ = self._to_cells @ xy1_px
        rows, columns = self._confirm_t.shape
        return (int(y), int(x)) if 0 <= y < rows and 0 <= x < columns else None

    def _on_the_table(self, cells: np.ndarray) -> OcclusionMap:
        rows, columns = cells.shape
        to_table = np.linalg.inv(self._to_cells @ self.to_frame)
        corners = to_table[:2] @ [[0, columns, columns, 0], [0, 0, rows, rows], [1, 1, 1, 1]]
        reach = np.minimum(abs(corners).max(axis=1) + 1, _FARTHEST_CARDS)
        half_x, half_y = np.ceil(reach * _CELLS_PER_CARD).astype(int).tolist()
        to_grid = np.array([[_CELLS_PER_CARD, 0, half_x], [0, _CELLS_PER_CARD, half_y]])
        grid = cv2.warpAffine(
            cells,
            to_grid @ to_table,
            (2 * half_x, 2 * half_y),
            flags=cv2.INTER_NEAREST,
            borderValue=(Surface.OUT_OF_VIEW.value,),
        )
        return OcclusionMap(grid, _CELLS_PER_CARD)


def _length_px(index: Index) -> float:
    return math.dist(index.corners[0], index.corners[3])


def _grown(cells: np.ndarray, by_cards: float) -> np.ndarray:
    side = 2 * round(by_cards * _CELLS_PER_CARD) + 1
    return cv2.dilate(cells.astype(np.uint8), np.ones((side, side), np.uint8)) > 0
