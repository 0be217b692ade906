import numpy as np
import pytest

from spitref.referee.seats import Pile
from spitref.simulator.filming.camera import Camera, project
from spitref.vision.table.geometry import mapped
from spitref.vision.table.rows import find_rows
from spitref.vision.table.zones import table_of, zones_of

CARD = np.array([(-0.35, -0.5), (0.35, -0.5), (0.35, 0.5), (-0.35, 0.5)])
DEAL = [(1.05 * slot, y) for y in (-1.6, 1.6) for slot in range(-2, 3)]
LANDMARKS = np.array([(-0.8, 0), (0.8, 0), (2.1, -1.6), (-2.1, 1.6)])


def found(centres, camera):
    """With outlines a few pixels off, as the reader gives them."""
    outlines = np.array([project(camera.view(0), CARD + centre) for centre in centres])
    outlines += np.random.default_rng(0).normal(0, 2, outlines.shape)
    width = camera.frame_wh[0]
    if camera.mirror:
        outlines = outlines[:, [1, 0, 3, 2]] * (-1, 1) + (width - 1, 0)
    return find_rows(outlines, width, mirrored=camera.mirror)


@pytest.mark.parametrize(
    "camera",
    [
        Camera(),
        Camera(tilt_deg=45),
        Camera(quarter_turns=1),
        Camera(quarter_turns=2),
        Camera(quarter_turns=3),
        Camera(mirror=True),
        Camera(size_wh=(3840, 2160), tilt_deg=30, mirror=True),
    ],
)
def test_the_table_is_seen_from_above_with_seats_and_piles_on_their_proper_sides(camera):
    rows = found(DEAL, camera)
    seen = mapped(rows.table.to_table, project(camera.view(0), LANDMARKS))
    assert rows.cards == (5, 5)
    assert np.abs(seen - LANDMARKS).max() < 0.2


def test_cards_in_the_centre_are_no_row():
    rows = found([*DEAL[:3], *DEAL[5:], (-0.8, 0), (0.8, 0)], Camera())
    assert (rows.cards, rows.between) == ((3, 5), 2)
    assert rows.table.row_y == pytest.approx(1.6, abs=0.1)


def test_one_row_is_no_table():
    assert found(DEAL[:5], Camera()) is None


def test_zones_dragged_together_move_the_table_with_them():
    size_wh, table = (1280, 720), found(DEAL, Camera()).table
    zones = zones_of(table, {Pile.LEFT: (-0.8, 0)}, size_wh)
    dragged = {name: [(x + 0.05, y) for x, y in outline] for name, outline in zones.items()}
    moved = table_of(dragged, size_wh)
    shift_px = mapped(moved.to_frame, LANDMARKS) - mapped(table.to_frame, LANDMARKS)
    assert np.abs(shift_px - (64, 0)).max() < 4


def test_zones_dragged_onto_each_other_are_ignored():
    row = [(0.2, 0.1), (0.8, 0.1), (0.8, 0.3), (0.2, 0.3)]
    assert table_of({"top": row, "bottom": row}, (1280, 720)) is None
