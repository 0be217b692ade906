import numpy as np
import pytest

from spitref.media.frames.frame import ArrayFrame
from spitref.vision.cards.indices import CORNER_SIGNS, Index
from spitref.vision.table.search import TableSearch


class Reader:
    """In any picture but a black one, reads four cards `share` of its height long, and a pip."""

    def __init__(self, share):
        self.share, self.heights = share, []

    def locate(self, image):
        self.heights.append(len(image))
        return []

    def read(self, image, spots):
        return self.cards(self.share * len(image)) if image.any() else []

    def cards(self, length):
        centres = (length * np.array([1 + 1.1 * n, 1]) for n in range(5))
        return [
            Index(
                rank_xy=tuple(centre - length * np.array([0.28, 0.4])),
                suit_xy=tuple(centre - length * np.array([0.28, 0.28])),
                rank_p=np.eye(13)[n],
                suit_p=np.eye(4)[0],
                presence=1.0,
                centre_xy=tuple(centre),
                corners=centre + CORNER_SIGNS * length * (0.35, 0.5) * (1 if n else 0.5),
            )
            for n, centre in enumerate(centres)
        ]


@pytest.mark.parametrize(("share", "height"), [(1 / 6, 720), (1 / 9, 1040)])
def test_only_small_cards_keep_the_search_at_the_larger_scale(share, height, monkeypatch):
    monkeypatch.setattr("spitref.vision.table.search.mirror_evidence", lambda *_: 0)
    search = TableSearch(reader := Reader(share))
    for grey in (0, 0, 200, 200, 200):
        search.search(ArrayFrame(0, 0.0, np.full((90, 160, 3), grey, np.uint8)))
    assert reader.heights == [720, 720, 1040, height, height]
