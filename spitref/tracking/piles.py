"""The episodes of one pile: each time a card turns up on it, or comes to the top again.

An episode says what showed and what the hands did. Whether anything was played is for the search.
"""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.tracking.cards import CardTrack, coincidence
from spitref.tracking.evidence import Episode, Tally
from spitref.tracking.hands import WATCHED_AFTER_S, Hand, Hands
from spitref.tracking.places import Places
from spitref.tracking.suits import SuitSlips
from spitref.vision.observations import Look, Point, Surface

_MAY_LEAD = -0.7
"""Log-odds of being on top, below which no card is taken to be."""
_PLAIN = 1.0
"""Log-odds above which it plainly is."""
_CLEAR_LEAD = 1.0
"""Log-odds by which a card must beat the one on top, while that still shows, to succeed it."""
_TAKES_OVER = 1.8
"""Nats in the lead, about one good look, after which a card is the one that others succeed."""
_LEGIBLE = 0.6
_OVERLAPPED = 0.2
"""A reader's `on_top` below this is of a corner that peeps out."""
_PEEPS_S = 1.0
"""A card that was covered at once may peep out this long after."""
_HIDDEN_S = 0.6
"""The longest that a card is taken to have lain under a hand before it shows."""
_HELD_OUT_S = 8.0
"""The longest that a player waits with a card that they have shown over a pile."""
_GONE_S = 0.5
"""A card that has not shown for this long starts a new episode if it comes back."""
_AT_REST_S = 0.12
_SET_DOWN = 0.15
"""Card lengths. One that moves further before it is let go had not landed yet."""
_UNREAD_S = 0.5
"""A pile in view for this long with no top card has one that cannot be read."""
_HALF_WIDTH = 0.3
"""Of the square in the middle of a pile that any card on it covers."""


@dataclass(eq=False)
class _Open:
    """An episode that is still gathering evidence."""

    track: CardTrack | None
    t: float
    shown_t: float
    after_t: float
    before_t: float
    """When the top card before it landed."""
    whole_t: float
    unseen_s: float
    xy: Point
    beneath: bool = False
    stale: bool = False
    comes_later: bool = False
    stayed: bool = False
    suit_slip: float = 0.0
    in_place: float = 0.0
    lead: float = 0.0
    unread_s: float = 0.0
    tally: Tally = field(default_factory=Tally)
    hands: Mapping[Seat, Hand] | None = None


class PileEpisodes:
    def __init__(self, pile: Pile, places: Places, hands: Hands, suits: SuitSlips) -> None:
        self.changed_t = self.top_t = -math.inf
        """`top_t` is when the pile's top, be it a card or not, was last in view."""
        self.unseen_s = math.inf
        """How much has not been filmed since then."""
        self.unread_s = 0.0
        self.face_up = self.face_down = False
        self.left_lying: tuple[Card, float] | None = None
        """A card that this look has shown to be let go, and when it landed."""
        self._pile, self._places, self._hands, self._suits = pile, places, hands, suits
        self._episodes: dict[_Open, Episode] = {}
        self._open: dict[CardTrack | None, _Open] = {}
        self._top: _Open | None = None
        self._landed_t = -math.inf
        """When the last card came that was then left lying on top."""
        self._plain_t = self._whole_t = -math.inf
        """When the top card last showed plainly as such, and with both corners too."""
        self._covered: deque[_Open] = deque(maxlen=2)
        self._former: deque[Card] = deque(maxlen=32)
        """Earlier top cards, whose corners are no news."""

    @property
    def topped(self) -> bool:
        """Whether a face-up card has ever been on top."""
        return self._top is not None

    def shown_since(self, t: float) -> list[Episode]:
        """Those of the cards that still show, or have only just gone."""
        episodes = (self._episodes.get(each) for each in self._open.values())
        return [each for each in episodes if each and each.shown_t >= t]

    def since(self, t: float) -> list[Episode]:
        """Earlier ones are forgotten."""
        self._episodes = {key: each for key, each in self._episodes.items() if each.t >= t}
        return list(self._episodes.values())

    def see(self, look: Look, odds: Mapping[CardTrack, float], step_s: float) -> None:
        held, self.left_lying = self._top.track if self._top else None, None
        lead = max(odds, key=lambda t: odds[t] + _CLEAR_LEAD * (t is held), default=None)
        lead = lead if lead and odds[lead] > _MAY_LEAD else None
        if self._top and held and lead is held and odds[held] > _PLAIN:
            self._see_plainly(self._top, held, look.t)
        changed = self._see_surface(look, lead, bool(odds), step_s)
        if lead and (old := self._open.get(lead)) and self._lay_beneath(old):
            del self._open[lead]
        for track, log_odds in odds.items():
            if track not in self._open and (track is lead or self._is_news(track, look.t)):
                self._begin(track, look.t, leading=track is lead)
            if (each := self._open.get(track)) is None:
                continue
            # Only one card is on top, so another's good odds count against this one.
            rival = max((odds[other] for other in odds if other is not track), default=-math.inf)
            log_odds -= math.log1p(math.exp(rival))
            nats = each.tally.add(track.detection, log_odds, step_s, self._hands.arms)
            if nats is not None:
                changed.add(each)
            if track is lead or log_odds > 0:
                changed |= self._led(each, track, look.t, nats or 0.0)
        self._see_beneath(odds, look.t)
        for each in list(self._open.values()):
            if each in changed or look.t - each.shown_t < WATCHED_AFTER_S:
                self._tell(each, look.t)
            if each is not self._top and each.track and look.t - each.track.seen_t > _GONE_S:
                del self._open[each.track]

    def note_landing(self, card: Card, t: float, now: float) -> None:
        """If this card showed here a little earlier, it was probably only held out."""
        for each, episode in reversed(self._episodes.items()):
            if t - each.t > _HELD_OUT_S:
                break
            held = each.tally.released_s < 2 * _AT_REST_S and each.t < t - _GONE_S
            if held and episode.card and episode.card.likeliest == card:
                each.comes_later = True
                self._tell(each, now)

    def _see_plainly(self, top: _Open, track: CardTrack, t: float) -> None:
        self._plain_t = t
        if top.tally.released_s > _AT_REST_S and not top.stale and self._landed_t != top.t:
            self.left_lying, self._landed_t = (track.likeliest, top.t), top.t
        if track.detection.diagonal and (top.tally.released_s or not top.stale):
            self._whole_t = t

    def _see_surface(
        self, look: Look, lead: CardTrack | None, read: bool, step_s: float
    ) -> set[_Open]:
        shares = look.occlusion.shares(self._places.spots[self._pile], _HALF_WIDTH).tolist()
        table, face, back = (shares + [0.0] * 2)[: Surface.BACK + 1]
        self.face_up, self.face_down = bool(lead or (read and face > 0.5)), back > 0.6 and not read
        if not self._top and not read and table + back > 0.8:
            self.top_t, self.unseen_s = look.t, 0.0
        self.unread_s = 0.0 if lead else self.unread_s + step_s * (face > 0.9)
        if self.unread_s <= _UNREAD_S:
            return set()
        if None not in self._open:
            self._take_over(self._begin(None, look.t - self.unread_s, leading=True))
        self._open[None].unread_s = max(self._open[None].unread_s, self.unread_s)
        return {self._open[None]}

    def _see_beneath(self, odds: Mapping[CardTrack, float], t: float) -> None:
        """A card that still peeps out once the next has been let go was not just passing."""
        top = self._top
        if not (top and top.tally.released_s and top.track in odds and t - top.t < 2 * _PEEPS_S):
            return
        for each in (*self._covered, *self._open.values()):
            lay_before = each.track in odds and each.track is not top.track and each.t < top.t
            if lay_before and each.track and not each.stayed:
                each.stayed = math.dist(each.xy, each.track.detection.centre) < 2 * _SET_DOWN
                self._tell(each, t)

    def _lay_beneath(self, each: _Open) -> bool:
        """One that lay by itself before the top card came is not landing, but showing again."""
        covered = self._top is not None and self._top is not each and each.t < self._top.t
        return covered and each.tally.released_s > 2 * _AT_REST_S

    def _is_news(self, track: CardTrack, t: float) -> bool:
        card = track.detection
        if t - track.still_since_t > _GONE_S or card.sureness < _LEGIBLE:
            return False
        peeps = card.on_top < _OVERLAPPED and t - self._hands.last_t(self._pile) > _PEEPS_S
        return not peeps and (card.diagonal is not None or track.likeliest not in self._former)

    def _begin(self, track: CardTrack | None, t: float, *, leading: bool) -> _Open:
        top, spot = self._top, self._places.spots[self._pile]
        each = _Open(track, t, t, min(t, self.top_t), -math.inf, self._whole_t, self.unseen_s, spot)
        self._anchor(each, t)
        if track and top and not leading and t - top.shown_t <= _PEEPS_S and t == self._plain_t:
            each.beneath = track.detection.on_top < _OVERLAPPED
        if top and each.beneath:
            each.t, each.shown_t = top.t - 0.01, top.shown_t
            each.after_t, each.before_t, each.unseen_s = top.after_t, top.before_t, top.unseen_s
        if track:
            each.suit_slip = self._suits.of(track.likeliest)
        self._open[track] = each
        return each

    def _anchor(self, each: _Open, t: float) -> None:
        """It showed where it now lies at `t`, over whatever was on top."""
        top, track = self._top, each.track
        if top is not each:
            each.before_t, each.unseen_s = self._landed_t, self.unseen_s
            each.whole_t = max(min(t - 0.03, self._whole_t), t - 2 * _HIDDEN_S)
            each.after_t = max(min(t - 0.03, self.top_t), t - 2 * _HIDDEN_S)
            if top and top.track and track:
                each.in_place = round(coincidence(track.detection, top.track.detection), 1)
            each.stale = bool(top and track and track.still_since_t < top.t)
        earliest = max(
            each.after_t, t - _HIDDEN_S, top.t + 0.02 if top and top is not each else -math.inf
        )
        each.t = max(earliest, self._hands.laid_t(self._pile, each.after_t, t))
        each.shown_t, each.beneath, each.hands = t, False, None
        each.xy = track.detection.centre if track else each.xy

    def _led(self, each: _Open, track: CardTrack, t: float, nats: float) -> set[_Open]:
        """The episodes that it changes."""
        changed = set()
        xy, spot = track.detection.centre, self._places.spots[self._pile]
        moved = track.still_since_t > each.shown_t and math.dist(each.xy, xy) > _SET_DOWN
        if each is not self._top:
            each.lead += nats
            if each.lead < _TAKES_OVER:
                return set()
            if moved or each.beneath or (self._top and each.t <= self._top.t):
                lay_t = max(track.still_since_t, each.shown_t)
                self._anchor(each, lay_t if self._top and lay_t > self._top.shown_t else t)
            self._take_over(each)
            changed.add(each)
        elif track.still_since_t == t > each.shown_t and self._still_landing(each, xy, spot):
            # The hand that brought it was seen best as it came, unless it has waited since.
            if t - each.shown_t > WATCHED_AFTER_S:
                each.after_t = max(each.after_t, t - _GONE_S / 4)
                self._anchor(each, t)
            each.t, each.xy = max(each.t, t), xy
            changed.add(each)
        self.top_t, self.unseen_s = t, 0.0
        return changed

    def _still_landing(self, each: _Open, xy: Point, spot: Point) -> bool:
        """Whether the top card, which has just moved, was still on its way or only held out."""
        nearer = math.dist(each.xy, spot) - math.dist(xy, spot)
        held_out = nearer > _SET_DOWN and each.tally.released_s < _AT_REST_S
        return held_out or (each.tally.steadiest_s < _AT_REST_S and nearer > 0)

    def _take_over(self, each: _Open) -> None:
        if (old := self._top) is not None:
            self._open.pop(old.track, None)
            self._covered.append(old)
            if old.track and old.tally.released_s > _AT_REST_S:
                self._former.append(old.track.likeliest)
                if not old.stale:
                    self._suits.note(self._former[-1])
                    self._places.note_top(self._pile, old.tally.centre)
        for other in self._open.values():
            other.lead = 0.0
        self._top = each

    def _tell(self, each: _Open, now: float) -> None:
        if each.hands is None or now - each.shown_t < WATCHED_AFTER_S:
            times = each.before_t, each.whole_t, each.after_t, each.shown_t
            each.hands = {
                seat: self._hands.at(self._pile, seat, times, each.track) for seat in Seat
            }
        stray = partial(self._places.stray, self._pile)
        episode = Episode(
            pile=self._pile,
            t=each.t,
            shown_t=each.shown_t,
            after_t=each.after_t,
            hidden_s=max(0.0, each.shown_t - each.whole_t),
            unseen_s=each.unseen_s,
            card=each.tally.showing(stray) if each.track else None,
            in_place=each.in_place,
            stale=each.stale,
            comes_later=each.comes_later,
            stayed=each.stayed,
            suit_slip=each.suit_slip,
            unread_s=round(min(each.unread_s, 2.0), 1),
            hands=each.hands,
        )
        if each not in self._episodes or vars(self._episodes[each]) != vars(episode):
            self._episodes[each], self.changed_t = episode, now
