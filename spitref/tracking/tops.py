"""What one look says about which card lies on top of a pile."""

import math
from collections.abc import Sequence

from spitref.tracking.cards import CardDetection, CardTrack
from spitref.tracking.scoring import Terms
from spitref.vision.observations import CARD_WIDTH, Look, Point

_SETTLED_S = 0.13
"""A card in a moving hand is not in one place for this long."""
_GLYPH = 0.1
"""Card lengths round an index in which a finger spoils it."""
_INSIDE = 0.1
"""An index this deep within a card's outline could not show if that card lay on it."""
_SUREST = 0.02
"""The reader's opinions count for no more beyond this near to 0 or 1."""


def top_terms(track: CardTrack, others: Sequence[CardTrack], look: Look, spot: Point) -> Terms:
    """The evidence that this card is at rest on top; `others` show at the same pile."""
    card = track.detection
    best = card.corners[0]
    uncovered = [_log_odds(corner.on_top) for corner in card.corners]
    opposite = 2 * card.centre[0] - best.xy[0], 2 * card.centre[1] - best.xy[1]
    intruders = [
        corner.presence * corner.on_top**0.5
        for other in others
        if other is not track
        for corner in other.detection.corners
        if _lies_within(corner.xy, card)
    ]
    whole = card.diagonal is not None
    return (
        ("top", 1.0),
        ("top_whole", float(whole)),
        ("top_uncovered", sum(uncovered) / len(uncovered)),
        ("top_legible", _log_odds(card.sureness)),
        ("top_corner_missing", 0.0 if whole else 1 - look.occlusion.hidden(opposite, _GLYPH)),
        ("top_intruder", max(intruders, default=0.0)),
        ("top_on_old_index", float(track.on_old_index and not whole)),
        ("top_settled", min(1.0, (look.t - track.still_since_t) / _SETTLED_S)),
        ("top_off_pile", math.dist(card.centre, spot) ** 2),
    )


def _lies_within(xy: Point, card: CardDetection) -> bool:
    x, y = xy[0] - card.centre[0], xy[1] - card.centre[1]
    cos, sin = math.cos(card.heading), math.sin(card.heading)
    along, across = abs(x * cos + y * sin), abs(y * cos - x * sin)
    return along < 0.5 - _INSIDE and across < CARD_WIDTH / 2 - _INSIDE / 2


def _log_odds(p: float) -> float:
    p = min(max(p, _SUREST), 1 - _SUREST)
    return math.log(p / (1 - p))
