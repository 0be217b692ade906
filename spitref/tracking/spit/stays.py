"""Follows each corner index for as long as it keeps its place."""

import math
from bisect import insort
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from spitref.referee.cards import DECK, Card
from spitref.referee.seats import Seat
from spitref.vision.observations import ARM, Detection, Look, Point, likeliest

SAME_PLACE = 0.04
"""Card lengths: a little over the jitter of a glyph's position, a third of its height."""
_SAME_HEADING = math.radians(20)
_LEAST_PRESENCE = 0.3
_CLEAR_READING = 0.6
"""Two readings this sure that disagree are two cards, however neatly one lies on the other."""
_PLAIN_PRESENCE = 0.8
_MOSTLY = 0.7
_UNMISTAKABLE = 0.92
_ON_TOP, _COVERED = 0.55, 0.3
_REST_S = 0.05
"""A carried card does not keep its place for this long."""
_GLIMPSE_MEMORY_S = 0.6
_HISTORY_S = 3.0
_AWAY_S = 0.25
"""Longer than a reading drops out."""
_LONG_BURIED_S = 1.5
"""A corner that was covered or gone for this long, and now lies on top, may have come anew."""
_BACK_S = 1.0
"""A card that is taken back lies in its layout again within this."""
_WORTH_REVIVING = 2.5
"""Three good readings. A poorer stay that has gone was a misreading, and does not come back."""
_GLYPH_REACH = 0.08
_CARD_REACH = 0.4
_ARM_MEMORY_S = 0.35
"""How long before a card is first read the arm that brought it may have left."""
_ARM_HALF_LIFE_S = 0.03
"""Short, since in a race the first arm is still leaving as the second card lands."""
_TOUCHED = 0.03
"""The share of a card that a fingertip hides."""


def turn_between(heading: float, other: float) -> float:
    return abs(math.remainder(heading - other, math.tau))


@dataclass(eq=False)
class Stay:
    """An index in one place. One that was seen for a moment only is a glimpse."""

    xy: Point
    heading: float
    centre: Point
    first_t: float
    last_t: float
    absent_t: float
    """The last time, before it came, that its place was in plain view."""
    arms: dict[Seat, float]
    """How much of the card each player hid as it came."""
    rivals: list["Stay"] = field(default_factory=list)
    """Different indices read in the very same place."""
    rank_votes: np.ndarray = field(default_factory=lambda: np.zeros(13))
    suit_votes: np.ndarray = field(default_factory=lambda: np.zeros(4))
    weight: float = 0.0
    """The sum of its readings' presence."""
    reads: int = 0
    card: Card = DECK[0]
    """The likeliest so far."""
    released: bool = False
    """Whether the card was ever seen with no hand on it."""
    gone_t: float | None = None
    """Since when its place has been in plain view without it."""
    absences: list[tuple[float, float]] = field(default_factory=list)
    """The earlier stretches in which it had gone, only to show again."""
    top_times: list[float] = field(default_factory=list)
    """When it was read with no other card overlapping its own."""
    covered_times: list[float] = field(default_factory=list)

    @property
    def rested(self) -> bool:
        return self.last_t - self.first_t >= _REST_S

    @property
    def plain(self) -> bool:
        """Whether it was read as only an index that nothing half hides is."""
        return self.weight >= _PLAIN_PRESENCE * self.reads

    @property
    def buried(self) -> bool:
        """Whether it only ever peeped out from under other cards, as most misreadings do."""
        return not self.top_times and len(self.covered_times) > _MOSTLY * self.reads

    @property
    def came_covered(self) -> bool:
        """Whether it peeped out at first, whatever came to lie in its place later."""
        late = bool(self.top_times) and self.top_times[0] > self.first_t + 2 * _AWAY_S
        return self.buried or (late and len(self.covered_times) > 1)

    @property
    def came_on_top(self) -> bool:
        """Whether it was read on top more than once, and from the start."""
        return len(self.top_times) > 1 and self.top_times[0] < self.first_t + _AWAY_S

    @property
    def unmistakable(self) -> bool:
        """Whether rank and suit were read twice beyond doubt, with the card on top."""
        least = _UNMISTAKABLE * self.reads
        sure = min(self.rank_votes.max(), self.suit_votes.max()) >= least
        return self.rested and len(self.top_times) > 1 and bool(sure)

    @property
    def misread(self) -> bool:
        """A better-seen index had the very same place before and after, or this one was read
        there only in passing."""
        brief = self.reads <= 2 and self.last_t - self.first_t < _AWAY_S
        return any(
            (
                self.weight < _WORTH_REVIVING
                and rival.first_t < self.first_t <= self.last_t < rival.last_t
            )
            or (brief and rival.first_t - _AWAY_S < self.last_t < rival.last_t + 2 * _AWAY_S)
            for rival in self.rivals
            if rival.weight > self.weight
        )

    @property
    def replaces(self) -> bool:
        return any(rival.first_t < self.first_t and rival.reads > 1 for rival in self.rivals)

    def vote(self, detection: Detection, t: float) -> None:
        if detection.on_top > _ON_TOP:
            insort(self.top_times, t)
        elif detection.on_top < _COVERED:
            insort(self.covered_times, t)
        self.rank_votes += detection.presence * detection.rank_p
        self.suit_votes += detection.presence * detection.suit_p
        self.weight += detection.presence
        self.reads += 1
        self.card = likeliest(self.rank_votes, self.suit_votes)
        # Later readings of the outline are better, once the fingers have gone.
        share = max(detection.presence / self.weight, 0.2)
        (x, y), (new_x, new_y) = self.centre, detection.centre
        self.centre = (x + share * (new_x - x), y + share * (new_y - y))
        self.xy = detection.xy

    def lies_as(self, other: "Detection | Stay") -> bool:
        return (
            math.dist(self.xy, other.xy) <= SAME_PLACE
            and turn_between(self.heading, other.heading) <= _SAME_HEADING
        )

    def is_away(self, t: float) -> bool:
        return self.gone_t is not None and t - self.gone_t > _AWAY_S

    def may_be(self, detection: Detection, t: float) -> bool:
        """Whether a reading in its place is of this index, and not of a card laid over it."""
        unseen_s = t - (self.first_t if self.buried else self.gone_t or t)
        if detection.on_top > _ON_TOP and unseen_s > _LONG_BURIED_S:
            return False
        if self.is_away(t):
            lain = self.released and self.weight >= _WORTH_REVIVING
            return lain and self.card == likeliest(detection.rank_p, detection.suit_p)
        return not any(
            votes.argmax() != p.argmax()
            and min(votes.max() / self.weight, p.max()) >= _CLEAR_READING
            for votes, p in (
                (self.rank_votes, detection.rank_p),
                (self.suit_votes, detection.suit_p),
            )
        )


class Stays:
    """Every stay of a round."""

    def __init__(self, in_centre: Callable[[Point], bool]) -> None:
        self._in_centre = in_centre
        self.all: list[Stay] = []
        self._open: list[Stay] = []
        self._known: dict[Detection, Stay] = {}
        self._history: deque[Look] = deque()
        self._on_top_in_rows = 0
        """How many more readings in the layouts were on top than were covered."""

    @property
    def showing(self) -> Iterable[Stay]:
        """Those read in the latest look."""
        return self._known.values()

    def see(self, look: Look) -> list[Stay]:
        """Returns the stays that have just come to rest or been let go of."""
        known, news = {}, []
        for detection in look.detections:
            if detection.presence >= _LEAST_PRESENCE:
                stay = self._known.get(detection) or self._file(look.t, detection, look, self._open)
                if stay.gone_t is not None and look.t - stay.last_t > _AWAY_S:
                    stay.absences.append((stay.last_t, look.t))
                was = stay.rested, stay.released
                stay.last_t, stay.gone_t = look.t, None
                stay.released = stay.released or (
                    stay.rested and look.occlusion.hidden(stay.centre, _CARD_REACH) < _TOUCHED
                )
                known[detection] = stay
                news += [stay] if was != (stay.rested, stay.released) else []
        self._known = known
        for stay in self._open:
            unseen = stay.last_t < look.t and stay.gone_t is None
            if unseen and not look.occlusion.hidden(stay.xy, _GLYPH_REACH):
                stay.gone_t = look.t
        self._open = [stay for stay in self._open if self._may_return(stay, look.t)]
        self._history.append(look)
        while self._history[0].t < look.t - _HISTORY_S:
            self._history.popleft()
        return news

    def see_again(self, t: float, detection: Detection) -> None:
        """Take in a reading from a second look at an earlier frame."""
        if detection.presence < _LEAST_PRESENCE or not self._history:
            return
        look = min(self._history, key=lambda look: abs(look.t - t))
        stay = self._file(
            t, detection, look, [s for s in self.all if s.rested or abs(s.last_t - t) < 0.2]
        )
        # A poor reading in its place may be of the card that lay there before.
        if stay.card.rank == likeliest(detection.rank_p, detection.suit_p).rank:
            if t < stay.first_t - _AWAY_S / 2:
                stay.arms = self._arms(detection, look)
            stay.first_t, stay.last_t = min(stay.first_t, t), max(stay.last_t, t)
            stay.absent_t = min(stay.absent_t, t)

    def _may_return(self, stay: Stay, t: float) -> bool:
        """A buried card shows again in its place. In a layout, one that does has been away."""
        if not stay.rested:
            return t - stay.last_t < _GLIMPSE_MEMORY_S
        away = stay.gone_t is not None and t - min(stay.last_t, stay.gone_t) > _GLIMPSE_MEMORY_S
        return not (away and t - (stay.gone_t or t) > _AWAY_S) or self._in_centre(stay.centre)

    def _file(self, t: float, detection: Detection, look: Look, among: list[Stay]) -> Stay:
        detection = self._trusted(detection)
        near = [stay for stay in among if stay.lies_as(detection)]
        alike = (
            stay for stay in near if stay.may_be(detection, t) and not self._went_back(stay, t)
        )
        if (stay := max(alike, key=lambda stay: stay.last_t, default=None)) is None:
            stay = self._begin(t, detection, look)
            stay.rivals = near
            for rival in near:
                rival.rivals.append(stay)
            self._open.append(stay)
        stay.vote(detection, t)
        return stay

    def _trusted(self, detection: Detection) -> Detection:
        """A layout shows top cards. With a deck that has them seem covered, that tells nothing."""
        if detection.presence > _PLAIN_PRESENCE and not self._in_centre(detection.centre):
            self._on_top_in_rows += (detection.on_top > _ON_TOP) - (detection.on_top < _COVERED)
        return detection if self._on_top_in_rows >= 0 else replace(detection, on_top=0.5)

    def _went_back(self, stay: Stay, t: float) -> bool:
        """Whether its card has lain in a layout since, and so must have been played anew."""
        return stay.is_away(t) and any(
            other.card == stay.card and other.released and not self._in_centre(other.centre)
            for other in self.all
            if 0 < other.first_t - stay.last_t < _BACK_S and other.reads > 1 and other.plain
        )

    def _begin(self, t: float, detection: Detection, look: Look) -> Stay:
        earlier = [past for past in reversed(self._history) if past.t < look.t]
        in_view = (
            past.t for past in earlier if not past.occlusion.hidden(detection.xy, _GLYPH_REACH)
        )
        absent_t = next(in_view, earlier[-1].t if earlier else t)
        arms = self._arms(detection, look)
        stay = Stay(detection.xy, detection.heading, detection.centre, t, t, absent_t, arms)
        self.all.append(stay)
        return stay

    def _arms(self, detection: Detection, look: Look) -> dict[Seat, float]:
        arms = dict.fromkeys(Seat, 0.0)
        recent = (past for past in self._history if 0 < look.t - past.t <= _ARM_MEMORY_S)
        for past in (look, *recent):
            recency = 0.5 ** ((look.t - past.t) / _ARM_HALF_LIFE_S)
            shares = past.occlusion.shares(detection.centre, _CARD_REACH)
            for seat in Seat:
                arms[seat] += recency * shares[ARM[seat]]
        return arms
