import pytest

from spitref.referee.cards import DECK
from spitref.vision.cards import locator
from support.card_photos import spread


@pytest.mark.parametrize("tile_px", [200, 520])
def test_a_picture_read_in_tiles_gives_the_same_spots_as_read_whole(monkeypatch, tile_px):
    image = spread([str(card) for card in DECK])[:699, :901]
    monkeypatch.setattr(locator, "_TILE_PX", 1000)
    whole = locator.Locator().locate(image)
    monkeypatch.setattr(locator, "_TILE_PX", tile_px)
    tiled = locator.Locator().locate(image)
    assert len(tiled) == len(whole) > 20
    for one, other in zip(sorted(tiled, key=place), sorted(whole, key=place), strict=True):
        assert place(one) == pytest.approx(place(other), abs=0.01)


def place(spot):
    return (*spot.rank_xy, *spot.suit_xy, spot.score)
