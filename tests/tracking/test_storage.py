import bz2
import json
from dataclasses import replace

import numpy as np
import pytest

from spitref.referee.seats import Pile, Seat
from spitref.tracking import storage
from spitref.tracking.storage import ObservationsError, pack, unpack, unpack_all
from spitref.vision.observations import (
    Detection,
    Look,
    OcclusionMap,
    Rereading,
    Surface,
    TableFound,
    TableLost,
)


def detection(seed):
    luck = np.random.default_rng(seed)
    return Detection(
        xy=tuple(luck.uniform(-4, 4, 2)),
        heading=luck.uniform(-4, 7),
        centre=tuple(luck.uniform(-4, 4, 2)),
        rank_p=luck.dirichlet(np.full(13, 0.1)).astype(np.float32),
        suit_p=np.array([0.0, 1.0, 0.0, 0.0]),
        presence=luck.random(),
    )


def occlusion(seed, shape=(6, 8)):
    return OcclusionMap(
        np.random.default_rng(seed).integers(0, len(Surface), shape, np.uint8), 12.0
    )


A, B, C = map(detection, range(3))
FIRST = Look(t=1 / 3, detections=[A, B], occlusion=occlusion(0), palms={Seat.TOP: [(0.25, -1.5)]})
LOOKS = [
    FIRST,
    replace(FIRST, t=0.4),
    replace(FIRST, t=0.5, detections=[B, C, A], occlusion=occlusion(1)),
    replace(FIRST, t=0.6, detections=[C], occlusion=occlusion(2, (5, 3)), palms={}),
]


def chunk_of(items, cells=b""):
    return b"SPOB\x01" + bz2.compress(json.dumps(items).encode() + b"\n" + cells)


def test_every_kind_of_observation_comes_back():
    found = TableFound(0.1, 1.6234567, {Pile.LEFT: (-0.5, 0.01)})
    given = [found, *LOOKS, Rereading(0.7, [(0.45, C)]), TableLost(0.8)]
    first, *looks, again, last = unpack(pack(given))
    assert (first, last) == (found, TableLost(0.8))
    for look, true in zip(looks, LOOKS, strict=True):
        assert (look.t, look.palms, look.occlusion.cells_per_card) == (true.t, true.palms, 12)
        assert np.array_equal(look.occlusion.cells, true.occlusion.cells)
        assert [s.xy for s in look.detections] == [
            pytest.approx(s.xy, abs=1e-3) for s in true.detections
        ]
    [(frame_t, read)] = again.readings
    assert (again.t, frame_t, read.on_top) == (0.7, 0.45, 0.5)
    assert (*read.centre, read.heading) == pytest.approx((*C.centre, C.heading), abs=1e-3)
    assert [*read.rank_p, *read.suit_p, read.presence] == pytest.approx(
        [*C.rank_p, *C.suit_p, C.presence], rel=0.011, abs=2e-6
    )


@pytest.mark.parametrize("cut", range(5))
def test_what_has_not_changed_is_the_same_object_wherever_the_chunks_are_cut(cut):
    one, two, three, four = unpack_all([pack(LOOKS[:cut]), pack(LOOKS[cut:])])
    a, b = one.detections
    assert two.detections == [a, b] and two.occlusion is one.occlusion
    assert three.detections == [b, *four.detections, a] and three.occlusion is not two.occlusion


def test_a_chunk_of_version_1_is_read():
    reading = [[1000, -500], 1571, [280, 400], [-690] * 12 + [690, 690, -690, -690, -690, 0, 0]]
    items = [
        ["look", 2.5, [reading], [1, 2, 12.0], {"top": [[0, -1000]]}],
        ["look", 2.6, [0], [1, 2, 12.0], {}],
    ]
    one, two = unpack(chunk_of(items, bytes([1, 3, 0, 3])))
    assert (one.occlusion.cells.tolist(), two.occlusion.cells.tolist()) == ([[1, 3]], [[1, 0]])
    [king] = two.detections
    assert (king.centre, king.rank_p.argmax(), king.presence) == ((1.28, -0.1), 12, 0.5)


@pytest.mark.parametrize(
    "chunk",
    [
        pytest.param(b"", id="empty"),
        pytest.param(b"SPOB", id="no version"),
        pytest.param(b"SPOB\x01", id="no stream"),
        pytest.param(b"\x80\x04something else", id="another format"),
        pytest.param(pack(LOOKS)[:-9], id="cut short"),
        pytest.param(pack(LOOKS)[:99] + b"\0\0" + pack(LOOKS)[101:], id="overwritten"),
        pytest.param(chunk_of([["dance", 1]]), id="unknown kind"),
        pytest.param(chunk_of([["lost", float("nan")]]), id="no time"),
        pytest.param(chunk_of([["look", 1, [], None, {}]]), id="no cover"),
        pytest.param(chunk_of([["look", 1, [0], [1, 1, 12], {}]], b"\0"), id="unknown detection"),
        pytest.param(chunk_of([["look", 1, [], [1, 1, 12], {}]], b"\x09"), id="unknown surface"),
        pytest.param(chunk_of([["look", 1, [], [2, 2, 12], {}]], b"\0"), id="too few cells"),
        pytest.param(chunk_of([["look", 1, [], [1, 1, 12], {}]], b"\0\0"), id="too many cells"),
    ],
)
def test_damage_is_reported(chunk):
    with pytest.raises(ObservationsError, match="damaged"):
        unpack(chunk)


def test_a_later_version_is_named():
    with pytest.raises(ObservationsError, match="version 2"):
        unpack(b"SPOB\x02" + pack(LOOKS)[5:])


@pytest.mark.parametrize("limit", ["MAX_ITEMS_BYTES", "MAX_CELLS_BYTES"])
def test_an_oversized_chunk_is_neither_written_nor_read(limit, monkeypatch):
    chunk = pack(LOOKS)
    monkeypatch.setattr(storage, limit, 100)
    with pytest.raises(ObservationsError):
        unpack(chunk)
    with pytest.raises(ObservationsError, match="too many"):
        pack(LOOKS)
