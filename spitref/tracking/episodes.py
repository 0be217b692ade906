"""Cuts what is seen of the centre piles into episodes, where the search branches. Knows no game.

An episode lasts for as long as one card seems to be on top of a pile. It says what showed, and
what the hands did just before; whether anything was played is for the search to decide.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean

from spitref.referee.seats import Pile, Seat
from spitref.tracking.cards import CardTrack, CardTracks
from spitref.tracking.evidence import Episode, Hand, Showing, Tally
from spitref.tracking.hands import AWAY, Arms, HandVisits
from spitref.tracking.places import Places
from spitref.tracking.scoring import Terms, Weights
from spitref.tracking.sightings import Look, Point, Surface
from spitref.tracking.tops import top_terms

_MAY_BE_ON_TOP = -1.0
"""Log-odds. Low, since the search can set an episode aside and cannot invent one."""
_CLEAR_LEAD = 1.5
"""Log-odds by which a card must beat the one on top, while that still shows, to succeed it."""
_UNREAD_S = 0.5
"""A pile in view for this long with no top card has one that cannot be read."""
_LONGEST_LOOK_S = 0.1
"""No look counts for more time than this, however long since the last."""
_BREAK_S = 0.4
_HANDS_AROUND_S = (0.6, 0.15)
"""The hand that lays a card is there this long before it shows, and this long after."""
_MOMENT_S = 0.08
_FROM_THE_SIDE_S = 1.5
_LAYING_S = 0.2
"""From a hand's coming over a pile to its card's landing."""
_PEEPS_S = 1.0
"""A card that was covered at once may peep out this long after."""
_MOST_GLIMPSES = 3
_PILE_HALF_WIDTH = 0.3


@dataclass
class _Open:
    """The latest episode at a pile, which goes on gathering evidence."""

    at: int
    track: CardTrack | None
    t: float
    after_t: float
    before_t: float
    """When the episode before began."""
    unseen_s: float
    stale: bool
    top_t: float
    tallies: dict[CardTrack, Tally]
    glimpses: dict[CardTrack, Tally]
    unread_s: float = 0.0
    placed: bool = False


class Episodes:
    """`episodes` is in time order. Only the last of each pile is ever replaced."""

    def __init__(self, weights: Weights) -> None:
        self.episodes: list[Episode] = []
        self.places = Places({})
        self.changed_t = -math.inf
        """When `episodes` last changed."""
        self.no_faces_s = 0.0
        """For how long the piles have been watched with no face-up card showing on either."""
        self.face_down = False
        """Whether both piles are face down just now."""
        self.on_look: Callable[[float, Pile, CardTrack, Terms], object] | None = None
        """Told the evidence for each card in each look; for fitting."""
        self._weights, self._cards = weights, CardTracks()
        self._visits: dict[tuple[Seat, Pile], HandVisits] = defaultdict(HandVisits)
        self._side_visits: dict[tuple[Seat, Pile], HandVisits] = defaultdict(HandVisits)
        self._open: dict[Pile, _Open] = {}
        self._glimpses: dict[Pile, dict[CardTrack, Tally]] = {pile: {} for pile in Pile}
        self._bare_t = dict.fromkeys(Pile, -math.inf)
        self.unread_s = dict.fromkeys(Pile, 0.0)
        self._unseen_s = dict.fromkeys(Pile, math.inf)
        self._arms: Arms | None = None
        self._t = -math.inf

    @property
    def both_seen_t(self) -> float:
        """Each pile has shown a top card since then."""
        return min(self._open[pile].top_t if pile in self._open else -math.inf for pile in Pile)

    def move_to(self, spots: Mapping[Pile, Point]) -> None:
        """The table has been found, or found again: no card is where it was."""
        self.places, self._cards, self._arms = Places(spots), CardTracks(), None

    def see(self, look: Look) -> None:
        step_s, last_t, self._t = look.t - self._t, self._t, look.t
        if step_s > _BREAK_S:
            self._unseen_s = {pile: unseen + step_s for pile, unseen in self._unseen_s.items()}
        if self._arms is None or int(look.t) != int(last_t):
            self.places.find_sides(look.cover)
        if self._arms is None or self._arms.cover is not look.cover:
            self._arms = Arms(look.cover)
        self._follow_hands(look.t, self._arms)
        near = [each for each in look.sightings if self.places.pile_at(each.centre)]
        tracks: dict[Pile | None, list[CardTrack]] = defaultdict(list)
        for track in self._cards.see(look, near):
            tracks[self.places.pile_at(track.detection.centre)].append(track)
        self.no_faces_s += min(step_s, _BREAK_S)
        backs = [
            self._see_pile(pile, tracks[pile], look, min(step_s, _LONGEST_LOOK_S)) for pile in Pile
        ]
        self.face_down = all(backs)

    def _follow_hands(self, t: float, arms: Arms) -> None:
        for visits, spots in (
            (self._visits, self.places.spots),
            (self._side_visits, self.places.sides),
        ):
            for pile, xy in spots.items():
                for seat in Seat:
                    visits[seat, pile].see(t, arms.reach(seat, xy))

    def _see_pile(self, pile: Pile, tracks: list[CardTrack], look: Look, step_s: float) -> bool:
        """Whether the pile is face down."""
        spot, odds = self.places.spots[pile], {}
        for track in tracks:
            terms = top_terms(track, tracks, look, spot)
            odds[track] = self._weights.score(terms)
            if self.on_look:
                self.on_look(look.t, pile, track, terms)
        shares = look.cover.shares(spot, _PILE_HALF_WIDTH).tolist()
        face, back = shares[Surface.FACE], shares[Surface.BACK]
        top = self._top(pile, odds)
        if top or (tracks and face > 0.5):
            self.no_faces_s = 0.0
        elif not tracks and back + shares[Surface.TABLE] > 0.8:
            self._bare_t[pile] = look.t
            self._unseen_s[pile] = self._unseen_s[pile] if pile in self._open else 0.0
        unread = top is None and face > 0.9
        self.unread_s[pile] = 0.0 if top else self.unread_s[pile] + step_s * unread
        current = self._open.get(pile)
        if (top or self.unread_s[pile] > _UNREAD_S) and (not current or current.track is not top):
            current = self._begin(pile, top, look.t - self.unread_s[pile])
        if current:
            if top or unread:
                current.top_t, self._unseen_s[pile] = look.t, 0.0
            current.unread_s = max(current.unread_s, self.unread_s[pile] * (not current.track))
            self._gather(pile, current, odds, look, step_s)
        return bool(back > 0.6 and not tracks)

    def _top(self, pile: Pile, odds: Mapping[CardTrack, float]) -> CardTrack | None:
        held = self._open[pile].track if pile in self._open else None
        best = max(
            odds, key=lambda track: odds[track] + _CLEAR_LEAD * (track is held), default=None
        )
        return best if best and odds[best] > _MAY_BE_ON_TOP else None

    def _begin(self, pile: Pile, track: CardTrack | None, t: float) -> _Open:
        before = self._open.get(pile)
        t = max(t, self.episodes[-1].t) if self.episodes else t
        glimpses, self._glimpses[pile] = self._glimpses[pile], {}
        self._open[pile] = _Open(
            at=len(self.episodes),
            track=track,
            t=t,
            after_t=min(t, before.top_t if before else max(self._bare_t[pile], t - _PEEPS_S)),
            before_t=before.t if before else -math.inf,
            unseen_s=self._unseen_s[pile],
            stale=bool(track and before and track.still_since_t < before.t),
            top_t=t,
            tallies=defaultdict(Tally),
            glimpses={each: tally for each, tally in glimpses.items() if each is not track},
        )
        self.episodes.append(self._episode(pile, self._open[pile]))
        return self._open[pile]

    def _gather(
        self, pile: Pile, current: _Open, odds: Mapping[CardTrack, float], look: Look, step_s: float
    ) -> None:
        changed = look.t - current.t < _PEEPS_S
        for track, log_odds in odds.items():
            if track is current.track or log_odds > _MAY_BE_ON_TOP:
                changed |= current.tallies[track].add(track.detection, log_odds, look, step_s)
            if track is not current.track and track.first_t > current.before_t:
                early = look.t - current.t < _PEEPS_S
                for glimpses in (current.glimpses, self._glimpses[pile])[not early :]:
                    glimpses.setdefault(track, Tally()).add(track.detection, log_odds, look, step_s)
        if current.track and not current.placed and current.tallies[current.track].released_s > 0.2:
            current.placed = True
            self.places.note_top(pile, current.track.detection.centre)
        if changed or not current.track:
            episode = self._episode(pile, current, self.episodes[current.at])
            if vars(episode) != vars(self.episodes[current.at]):
                self.episodes[current.at], self.changed_t = episode, look.t

    def _episode(self, pile: Pile, current: _Open, last: Episode | None = None) -> Episode:
        track, spot = current.track, self.places.spots[pile]
        if last and self._t - current.t > 2 * _HANDS_AROUND_S[1]:
            hands, landed_t = last.hands, last.landed_t
        else:
            hands = {seat: self._hand(seat, pile, current) for seat in Seat}
            landed_t = self._landed_t(pile, current)
        tally = current.tallies.get(track) if track else None
        legible = (each for each in _showings(current.glimpses, spot, track) if each.legible > 0.2)
        glimpses = sorted(legible, key=lambda each: -each.legible - each.seen)
        return Episode(
            pile=pile,
            t=current.t,
            landed_t=landed_t,
            after_t=current.after_t,
            unseen_s=current.unseen_s,
            card=tally.showing(spot) if tally else None,
            stale=current.stale,
            unread_s=round(min(current.unread_s, 2.0), 1),
            others=tuple(_showings(current.tallies, spot, but=track)),
            glimpses=tuple(glimpses[:_MOST_GLIMPSES]),
            hands=hands,
        )

    def _hand(self, seat: Seat, pile: Pile, current: _Open) -> Hand:
        (before_s, after_s), t, here = _HANDS_AROUND_S, current.t, self._visits[seat, pile]
        hidden_t = max(current.after_t, t - before_s)
        during = here.reaches(hidden_t, t + _MOMENT_S)
        showing = here.reaches(t - 0.01, t + _MOMENT_S) or [AWAY]
        earlier = here.reaches(hidden_t - 2 * _MOMENT_S - 0.05, hidden_t - _MOMENT_S) or [AWAY]
        coming = here.reaches(hidden_t, hidden_t + 2 * _MOMENT_S) or [AWAY]
        visits = here.visits(current.after_t - _LAYING_S, t + after_s)
        sides = (self._side_visits[seat, each] for each in Pile)
        came = 0.0
        if track := current.track:
            came = (track.came_from[1] - track.detection.centre[1]) * (
                -1 if seat is Seat.TOP else 1
            )
        return Hand(
            nearness=fmean(reach.nearness for reach in showing),
            advance=fmean(r.depth for r in coming) - fmean(r.depth for r in earlier),
            share=max((reach.share for reach in during), default=0.0),
            carried=min(max(came, -0.5), 0.5),
            fresh=tuple(each.depth for each in visits if each.start_t > current.before_t),
            side=max(
                (r.share for side in sides for r in side.reaches(t - _FROM_THE_SIDE_S, t - 0.2)),
                default=0.0,
            ),
            opposite=max(
                (
                    r.depth
                    for r in self._visits[seat.other, pile.other].reaches(t - before_s, t + 1)
                ),
                default=0.0,
            ),
        )

    def _landed_t(self, pile: Pile, current: _Open) -> float:
        """A card may lie under the hand that brought it for a while before it shows."""
        visits = [v for s in Seat for v in self._visits[s, pile].visits(current.after_t, current.t)]
        came_t = max((visit.start_t for visit in visits if visit.depth > 0.5), default=current.t)
        earliest = max(current.after_t, current.t - _HANDS_AROUND_S[0], current.before_t + 0.01)
        return min(current.t, max(earliest, came_t + _LAYING_S))


def _showings(
    tallies: Mapping[CardTrack, Tally], spot: Point, but: CardTrack | None
) -> Iterator[Showing]:
    return (tally.showing(spot) for track, tally in tallies.items() if track is not but)
