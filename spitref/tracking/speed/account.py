"""Tells the best history as moves for the log, with a doubt on each foul that is not sure."""

import math

from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Pile, Seat
from spitref.referee.speed.position import Action
from spitref.tracking.speed.doubts import Doubts
from spitref.tracking.speed.events import Event, events_of
from spitref.tracking.speed.margins import Margins, SpeedHistory, SpeedSearch

_SHOWN_S = 0.15
"""No card is announced on less than this, since one in the air may look as if it lay."""
_WINNING_S = 0.6
"""A last card waits longer, since a win is not lightly taken back."""
_UNSURE_S = 1.2
"""A query waits this long for the hand to leave the card, or for the other flip."""
_RACED_S = 0.5
"""A card withdrawn this close to the opponent's landing lost a race; any other only hovered."""
_PLAINLY_READ = 0.85
_PLAYS_THAT_MAKE_A_GAME = 3
"""Cards that merely lie face up, or are being cleared away, are no game."""


class Account:
    def __init__(
        self, search: SpeedSearch, history: SpeedHistory, margins: Margins, now: float
    ) -> None:
        """With `now` infinite, nothing waits for more evidence."""
        self._events, self._now = events_of(search, history), now
        self._doubts = Doubts(self._events, search.episodes, margins, now)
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
            doubt = self._doubts.about(number, event)
            wait_s = _UNSURE_S if doubt else _WINNING_S if _wins(event) else _SHOWN_S
            if event.action.pile in held or self._now - event.episode.shown_t < wait_s:
                held.add(event.action.pile)
            else:
                moves.append(_move(event, doubt))
                self.untold_t = self.untold_t if held else math.nextafter(event.episode.t, math.inf)
        return sorted(moves, key=lambda move: move.t)

    def _worth_telling(self, event: Event) -> bool:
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


def _wins(event: Event) -> bool:
    dealt = event.before.rules.cards_each
    near = dealt != "any" and max(event.before.played) >= dealt - 1
    return near and event.before.after(event.action).out == event.action


def _move(event: Event, doubt: str | None) -> Move:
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
