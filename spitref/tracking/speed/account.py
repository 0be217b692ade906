"""Tells the best history as moves for the log, with a doubt on each foul that is not sure."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from spitref.referee.centre.flips import FLIP_GRACE_S
from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Pile, Seat
from spitref.referee.speed.position import Action, Position
from spitref.tracking.evidence import Episode
from spitref.tracking.speed.margins import Margins, SpeedHistory, SpeedSearch
from spitref.tracking.speed.steps import Step

SURE_MARGIN = 3.5
"""Nats, or about 150 to 1, by which a foul must beat the best innocent history."""
_SHOWN_S = 0.15
"""No card is announced on less than this, since one in the air may look as if it lay."""
_WINNING_S = 0.6
_UNSURE_S = 1.2
"""A query waits this long for the hand to leave the card, or for the other flip."""
_A_CARD_TAKES_S = 0.18
"""The least time out of sight in which a hand lays two cards, unless it drops them together."""
_AT_ONCE_S = 0.25
_WELL_SEEN = 1.5
_TOGETHER_S = 0.15
_NEAR_S = 1.2
_RACED_S = 0.5
_PLAINLY_READ = 0.85
_PLAYS_THAT_MAKE_A_GAME = 3
"""Cards that merely lie face up, or are being cleared away, are no game."""


@dataclass(frozen=True)
class _Event:
    action: Action
    before: Position
    at: int
    episode: Episode


class Account:
    def __init__(
        self, search: SpeedSearch, history: SpeedHistory, margins: Margins, now: float
    ) -> None:
        """With `now` infinite, nothing waits for more evidence."""
        self._margins, self._now, self._episodes = margins, now, search.episodes
        self._events = _without_feints(list(_events(search, history)))
        self.untold_t = -math.inf
        """When the episodes begin that have not been told."""

    @property
    def shows_a_game(self) -> bool:
        """Both piles were seen to be turned up, or cards are being played on them."""
        flips = (e for e in self._events if e.action.act is Act.FLIP and e.episode.unseen_s < 1)
        plays = (e for e in self._events if e.action.act is Act.PLAY and e.action.card)
        fitting = sum(e.before.accepts(e.action.pile, e.action.card) for e in plays)
        turned_up = {e.action.pile for e in flips if e.action.card}
        return len(turned_up) == len(Pile) or fitting >= _PLAYS_THAT_MAKE_A_GAME

    @property
    def miscounts(self) -> list[Action]:
        """Plays that seemed to be a last card, and were not."""
        events = (each for each in self._events if each.before.disproves_end(each.action))
        return [event.before.out for event in events if event.before.out]

    def latest_play(self, seat: Seat) -> Action | None:
        plays = (e.action for e in reversed(self._events) if e.action.act is Act.PLAY)
        return next((play for play in plays if play.seat is seat), None)

    @property
    def is_whole(self) -> bool:
        """Whether the last card has lain long enough for nothing to be waited for."""
        return not self._events or self._now - self._events[-1].episode.t > 2 * _UNSURE_S

    def moves(self) -> list[Move]:
        moves: list[Move] = []
        held: set[Pile] = set()
        for number, event in enumerate(self._events):
            if not self._worth_telling(event):
                continue
            doubt = self._doubt(number, event)
            wait_s = _UNSURE_S if doubt else _WINNING_S if _wins(event) else _SHOWN_S
            if event.action.pile in held or self._now - event.episode.shown_t < wait_s:
                held.add(event.action.pile)
            else:
                moves.append(_move(event, doubt))
                self.untold_t = self.untold_t if held else math.nextafter(event.episode.t, math.inf)
        return sorted(moves, key=lambda move: move.t)

    def _worth_telling(self, event: _Event) -> bool:
        action, before = event.action, event.before
        if action.act is Act.WITHDRAW:
            seen = event.episode.card.seen if event.episode.card else 0.0
            return (
                seen > 1
                and bool(before.stack(action.pile))
                and any(
                    other.act is Act.PLAY
                    and other.pile is action.pile
                    and other.seat is not action.seat
                    and other.card != action.card
                    and abs(other.t - action.t) < _RACED_S
                    for other in (each.action for each in self._events)
                )
            )
        # Cards thrown in after the end are no fouls.
        return not before.over or before.disproves_end(action) or before.is_legal(action)

    def _doubt(self, number: int, event: _Event) -> str | None:
        action, before = event.action, event.before
        if action.act is Act.FLIP:
            return self._flip_doubt(number, event)
        if action.act is not Act.PLAY or before.accepts(action.pile, action.card):
            return None
        if before.over:
            return "the game may have been over"
        if before.lost_race(action):
            return "it lost a race to the pile, and may have been taken back unseen"
        if unsettled := self._unsettled(event):
            return unsettled
        margin, instead = self._margin(event)
        return None if margin >= SURE_MARGIN else _reason(action, instead)

    def _unsettled(self, event: _Event) -> str | None:
        """The search takes the episodes' order and piles as given, so it cannot doubt those."""
        play, shown = event.action, event.episode.card
        if play.card is None or shown is None or shown.seen < _WELL_SEEN:
            return "the card was only glimpsed"
        laid = [e.action for e in self._events if e.action.act in (Act.FLIP, Act.PLAY)]
        near = [other for other in laid if other != play and abs(other.t - play.t) < _NEAR_S]
        if any(other.pile is play.pile and abs(other.t - play.t) < _TOGETHER_S for other in near):
            return "two cards came at once, and their order is unclear"
        below_t = max(event.before.stack(play.pile)[0].action.t - _TOGETHER_S, play.t - 3 * _NEAR_S)
        elsewhere = {other.card for other in near}
        for episode in self._episodes:
            glimpse, here = episode.card, episode.pile is play.pile
            in_time = (below_t if here else play.t - _NEAR_S) < episode.t < play.t + 2 * _TOGETHER_S
            if not (glimpse and in_time and glimpse.legible > 0.5 and glimpse.off_pile < 1):
                continue
            between = play._replace(card=glimpse.likeliest)
            old = between.card in event.before.down and (
                episode.stale or glimpse.seen < _WELL_SEEN or not here
            )
            fits = event.before.is_legal(between) and event.before.after(between).is_legal(play)
            if fits and not old and between.card not in elsewhere:
                return "a card that would fit between them was glimpsed"
        return None

    def _flip_doubt(self, number: int, event: _Event) -> str | None:
        """An early move is sure only if the other pile was seen, after it, not yet flipped on."""
        flip, waiting = event.action, event.before.unanswered
        if waiting and waiting.pile is not flip.pile:
            return "the arms were hard to tell apart" if waiting.seat is flip.seat else None
        later = [e for e in self._events[number + 1 :] if e.action.act in (Act.FLIP, Act.PLAY)]
        answer = next(
            (e for e in later if e.action.act is Act.FLIP and e.action.pile is not flip.pile), None
        )
        if answer is None:
            first = not event.before.stack(flip.pile)
            return None if first and not later else "the opponent's flip was not seen"
        early = next((e for e in later if e.action.seat is flip.seat), answer)
        if early.action.t >= answer.action.t - FLIP_GRACE_S:
            return None
        proven = answer.episode.after_t > early.episode.shown_t + FLIP_GRACE_S and all(
            each.action.card and self._margin(each)[0] >= SURE_MARGIN
            for each in (event, early, answer)
        )
        return None if proven else "the opponent's flip may have landed sooner, under their hand"

    @cached_property
    def _hasty(self) -> bool:
        plays = (each for each in self._events if each.action.act is Act.PLAY)
        pairs = ((e.before.stack(e.action.pile)[0].action, e.action) for e in plays)
        return any(a.seat is b.seat and b.t - a.t < _AT_ONCE_S for a, b in pairs)

    def _margin(self, event: _Event) -> tuple[float, Step]:
        below = [laid.action for laid in event.before.stack(event.action.pile)[:1]]
        since = next((each.at for each in self._events if each.action in below), event.at)
        roomy = self._hasty or event.episode.shown_t - event.episode.after_t > _A_CARD_TAKES_S
        return self._margins.of(event.action, (since, event.at), self._now, roomy=roomy)


def _events(search: SpeedSearch, history: SpeedHistory) -> Iterator[_Event]:
    for at, each in enumerate(reversed(list(history.back()))):
        assert each.earlier
        position = each.earlier.state
        for action in each.step or ():
            if position is each.earlier.state:
                position = search.game.after(position, (), search.episodes[at])
            yield _Event(action, position, at, search.episodes[at])
            position = position.after(action)


def _without_feints(events: list[_Event]) -> list[_Event]:
    """A card that went back without ever lying on its pile was withdrawn, not played."""
    kept: list[_Event] = []
    for event in events:
        if event.action.act is Act.TAKE_BACK:
            play = event.before.stack(event.action.pile)[0].action
            at = next((n for n, each in enumerate(kept) if each.action == play), None)
            if at is not None and (shown := kept[at].episode.card) and not shown.lay:
                kept[at] = replace(kept[at], action=play._replace(act=Act.WITHDRAW))
                continue
        kept.append(event)
    return kept


def _wins(event: _Event) -> bool:
    dealt = event.before.rules.cards_each
    near = dealt != "any" and max(event.before.played) >= dealt - 1
    return near and event.before.after(event.action).out == event.action


def _move(event: _Event, doubt: str | None) -> Move:
    act, pile, seat, card, t = event.action
    rank_p = card_p = 1.0
    if card and event.episode.card and act is not Act.TAKE_BACK:
        rank_p, card_p = event.episode.card.says(card)
        card_p *= 1 - event.episode.suit_slip
    return Move(
        t=round(t, 3),
        act=act,
        player=seat,
        card=card,
        pile=pile,
        doubt=doubt,
        rank_sure=rank_p >= _PLAINLY_READ,
        suit_sure=card_p >= _PLAINLY_READ,
    )


def _reason(play: Action, instead: Step) -> str:
    """The rival history, in a few words."""
    last = instead[-1] if instead else None
    if last is None or last.act in (Act.WITHDRAW, Act.TAKE_BACK):
        return "the card may not have been laid down"
    if len(instead) > 1:
        lifted = instead[0].act is Act.TAKE_BACK
        return f"a card may have been {'taken back' if lifted else 'laid'} unseen just before"
    if last.act is not Act.PLAY:
        return "it may have been a flip"
    if last.seat is not play.seat:
        return "it may have been the opponent's card"
    return "it or the card below may have been misread"
