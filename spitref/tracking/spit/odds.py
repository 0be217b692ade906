"""How likely Spit makes a flip or a play, given where its card was and what the counts say."""

import math
from dataclasses import replace

from spitref.referee.cards import SUITS, Card
from spitref.referee.centre.moves import Act
from spitref.referee.centre.position import Action
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.position import Position
from spitref.tracking.centre import weigh
from spitref.tracking.evidence import Episode
from spitref.tracking.scoring import Terms
from spitref.tracking.spit.counts.expectation import Expectation, nats
from spitref.tracking.spit.sources import Landing

BACK_HOME_S = 0.6
"""A card that seems to lie in its layout this long after it was played is truly there."""
_CLAIMED_BY_S = 1.2
SLOWEST_ANSWER_S = 8.0
"""A player who should have a reserve is waited for this long."""


class MoveOdds:
    def __init__(self, expected: Expectation) -> None:
        self._expected = expected

    def of(self, position: Position, action: Action, episode: Landing) -> Terms:
        """Once a player is out, a claim soon follows and not another card."""
        assert action.seat
        late = action.t - position.last_t > _CLAIMED_BY_S
        out = late and self._expected.is_out(position, action.seat.other) > 0.9
        terms: Terms = (("after_out", float(out)),)
        if position.flips_on_alone(action):
            position, terms = position.after_lone_flip(), terms + self.lone_flip(position)
        return self._from_where(position, action, episode) + terms

    def of_any_play(self, position: Position, play: Action, episode: Landing) -> Terms:
        """From a layout or a hand, whether or not the card showed."""
        assert play.seat
        return (
            *weigh.playing(self._unhurried(position), play),
            ("count", nats(1 - self._expected.is_out(position, play.seat))),
            ("on_absent_card", float(top_has_left(position, episode))),
        )

    def lone_flip(self, position: Position) -> Terms:
        if (flip := position.unanswered) is None or flip.seat is None:
            return ()
        return (("count", nats(self._expected.is_spent(position, flip.seat.other))),)

    def _from_where(self, position: Position, action: Action, episode: Landing) -> Terms:
        assert action.seat
        seat, waiting = action.seat, position.unanswered
        own, other = episode.source(action.card, seat), episode.source(action.card, seat.other)
        laid_out = seat in episode.sources.laid_out
        seen = min(1.0, episode.card.seen) if episode.card and action.card else 0.0
        if waiting and (action.act is Act.PLAY or seat is waiting.seat):
            position = self._unhurried(position)
        if action.act is Act.PLAY and action.origin is None:
            return (
                *self.of_any_play(position, action, episode),
                ("moves_on", float(episode.sources.moves_on and action.card is not None)),
                ("layout_left", own.left),
                ("layout_owned", own.owned),
                ("layout_glimpsed", own.glimpsed),
                ("layout_stays", own.stays),
                ("layout_returns", own.returns),
                ("layout_opponents", max(0.0, other.owned + other.glimpsed - 2 * own.owned) / 2),
                ("from_nowhere", (1 - own.glimpsed) * laid_out),
                ("unseen_from_nowhere", (1 - own.glimpsed) * laid_out * (1 - seen)),
            )
        from_the_reserve: Terms = (
            ("on_absent_card", float(top_has_left(position, episode))),
            ("count", nats(1 - self._expected.is_spent(position, seat))),
            ("flip_from_layout", max(own.left, other.left) * max(own.owned, other.owned)),
            ("flip_stays", max(own.stays, other.stays)),
        )
        if action.act is Act.PLAY:
            side = ("reserve_play_from_side", at_the_reserve(position, episode, seat))
            return (
                *weigh.playing(position, action),
                ("reserve_play_holding", float(not laid_out)),
                *from_the_reserve,
                ("reserve_play", 1.0),
                side,
            )
        return self._flipping(position, action, episode) + from_the_reserve

    def _flipping(self, position: Position, flip: Action, episode: Landing) -> Terms:
        assert flip.seat
        terms = weigh.flipping(position, flip, episode)
        if position.unanswered or not position.stack(flip.pile):
            return terms
        cards = (Card(rank, SUITS[0]) for rank in episode.sources.waiting)
        unstuck = any(position.accepts(pile, card) for card in cards for pile in Pile)
        alone = self._expected.is_spent(position, flip.seat.other)
        return (*terms, ("flip_unstuck", float(unstuck)), ("flip_alone", round(alone, 1)))

    def _unhurried(self, position: Position) -> Position:
        """Nobody waits for the flip of a player who has no reserve."""
        waiting = position.unanswered
        alone = waiting and waiting.seat and self._expected.is_spent(position, waiting.seat.other)
        return replace(position, unanswered=None) if alone and alone > 0.5 else position


def at_the_reserve(position: Position, episode: Episode, seat: Seat) -> float:
    """How plainly their hand had just been there, if it lies beside their centre pile."""
    hand = episode.hands[seat]
    return hand.side if position.owner(episode.pile) is seat else hand.other_side


def top_has_left(position: Position, episode: Landing) -> bool:
    """Whether the card that is thought to be on top has been seen in a layout since."""
    stack = position.stack(episode.pile)
    if not stack or (play := stack[0].action).act is not Act.PLAY or play.card is None:
        return False
    return episode.sources.returned.get(play.card, -math.inf) > play.t + BACK_HOME_S
