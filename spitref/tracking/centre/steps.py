"""What may have happened in one episode at a centre pile, in any game that has two."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Generic, Protocol, TypeVar

from spitref.referee.cards import SUITS, Card
from spitref.referee.centre.moves import Act
from spitref.referee.centre.position import Action, CentrePosition
from spitref.referee.seats import Seat
from spitref.tracking.centre import weigh
from spitref.tracking.evidence import Episode, Showing
from spitref.tracking.scoring import Terms
from spitref.tracking.suits import twin


class Moment(Protocol):
    """An episode at a pile, or anything else at which a game's search branches."""

    @property
    def t(self) -> float: ...


P = TypeVar("P", bound=CentrePosition)
Step = tuple[Action, ...]
Option = tuple[Step, Terms]

ANSWERED_WITHIN_S = 3.5
"""A flip that the opponent has not matched by then was made alone."""
BREAK_S = 0.5
"""With this much unfilmed, any card may be found on top."""
JUST_BEFORE_S = 0.02
RANK_WORTH_TRYING = 0.1
WORTH_EXPLAINING = 1.0
"""A card that was seen less than this is more easily a misreading than anything else."""
_PLAINLY_SEEN = 2.0


class CentreSteps(ABC, Generic[P]):
    """A `search.Game`. Each game says how likely its moves are, and which may not have shown."""

    width = 16

    @abstractmethod
    def situation(self, state: P, episode: Moment) -> Hashable: ...

    @abstractmethod
    def lone_flip(self, position: P) -> Terms:
        """What the unanswered flip costs if no answer comes."""

    @abstractmethod
    def _move(self, position: P, action: Action, episode: Episode) -> Terms:
        """How likely the game makes this flip or play."""

    @abstractmethod
    def _unseen_moves(
        self, position: P, episode: Episode, card: Card
    ) -> Iterator[tuple[Step, P, Terms]]:
        """Cards that never showed, with the position that they leave, on which `card` fits."""

    def layout(self, state: P) -> Hashable:
        return state.left, state.right, state.unanswered

    def after(self, state: P, step: Step, episode: Moment) -> P:
        position = self._waited(state) if self._too_late(state, episode) else state
        for action in step:
            position = position.after(action)
        return position

    def steps(self, state: P, episode: Moment) -> Iterator[Option]:
        lone = self.lone_flip(state) if self._too_late(state, episode) else ()
        for step, terms in self._options(self.after(state, (), episode), episode):
            yield step, terms + lone

    def _too_late(self, position: P, episode: Moment) -> bool:
        waiting = position.unanswered
        return waiting is not None and episode.t - waiting.t > ANSWERED_WITHIN_S

    def _waited(self, position: P) -> P:
        """Once no answer to a flip can come any more."""
        return replace(position, unanswered=None)

    def _options(self, position: P, episode: Moment) -> Iterator[Option]:
        assert isinstance(episode, Episode)
        yield from self._no_landing(position, episode)
        yield from self._landings(position, episode)
        yield from self._landings_after_unseen_moves(position, episode)

    def _cards(self, episode: Episode) -> Sequence[Card]:
        """What the card that showed may be."""
        return readings(episode.card) if episode.card else ()

    def _ways_to_land(
        self, position: P, episode: Episode, card: Card | None, t: float
    ) -> Iterator[Action]:
        return position.possible_actions(episode.pile, card, t)

    def _holder(self, episode: Episode, card: Card) -> tuple[Seat, Terms]:
        """Who would have held the card out, with any evidence that they did no more."""
        return max(Seat, key=lambda s: episode.hands[s].share + episode.hands[s].carried), ()

    def _lifting(self, position: P, episode: Episode) -> Terms:
        return weigh.lifting(position, episode)

    def _landing(self, position: P, action: Action, episode: Episode) -> Terms:
        return weigh.hand(action, episode) + self._move(position, action, episode)

    def _which_are_down(self, position: P, episode: Episode) -> tuple[bool, ...]:
        cards = self._cards(episode)
        return tuple(each in position.down for card in cards for each in (card, twin(card)))

    def _no_landing(self, position: P, episode: Episode) -> Iterator[Option]:
        """The top card stays or is lifted off, or another passes over it or shows from below."""
        pile, stack, shown = episode.pile, position.stack(episode.pile), episode.card
        yield (), weigh.visible(episode, stack[0].action.card if stack else None)
        if shown is None:
            return
        card = readings(shown)[0]
        if card in position.down and not (stack and card.rank in stack[0].ranks):
            yield (), weigh.stirred(shown)
        elif card not in position.down:
            seat, terms = self._holder(episode, card)
            yield (Action(Act.WITHDRAW, pile, seat, card, episode.t),), weigh.held(shown) + terms
        if stack and card not in position.down and episode.in_place > 0 and shown.whole < 0.7:
            yield (), weigh.misread(episode, shown)
        lifted = position.take_back(pile, in_order(position, episode, episode.t))
        if lifted and card.rank in stack[1].ranks and shown.seen >= WORTH_EXPLAINING:
            uncovered = weigh.visible(episode, stack[1].action.card)
            yield (lifted,), self._lifting(position, episode) + uncovered
        if episode.unseen_s > BREAK_S:
            found = Action(Act.JOIN, pile, None, card, in_order(position, episode, episode.shown_t))
            yield (found,), (("found", 1.0), *weigh.visible(episode, card))

    def _landings(self, position: P, episode: Episode) -> Iterator[Option]:
        t = in_order(position, episode, episode.t)
        cards: list[tuple[Card | None, Terms]] = [*self._new_cards(position, episode)]
        if episode.card is None or episode.card.seen < _PLAINLY_SEEN:
            cards.append((None, weigh.unread(episode)))
        for card, evidence in cards:
            for action in self._ways_to_land(position, episode, card, t):
                yield (action,), evidence + self._landing(position, action, episode)

    def _landings_after_unseen_moves(self, position: P, episode: Episode) -> Iterator[Option]:
        """The innocent ways to a card that does not fit."""
        if episode.card is None or episode.card.seen < WORTH_EXPLAINING:
            return
        for card, evidence in self._new_cards(position, episode)[:2]:
            for first, before, terms in self._unseen_moves(position, episode, card):
                t = max(in_order(position, episode, episode.t), first[-1].t + JUST_BEFORE_S)
                for seat in Seat:
                    play = Action(Act.PLAY, episode.pile, seat, card, t)
                    beaten = weigh.beaten_unseen(position, first[0], play, episode)
                    visits = (*weigh.spare_visits(episode, first, seat), beaten)
                    landing = self._landing(before, play, episode)
                    yield (*first, play), evidence + terms + visits + landing

    def _lifted_unseen(
        self, position: P, episode: Episode, t: float
    ) -> Iterator[tuple[Step, P, Terms]]:
        if lifted := position.take_back(episode.pile, t):
            terms = (("take_back_unseen", 1.0), *self._lifting(position, episode))
            yield (lifted,), position.after(lifted), terms

    def _new_cards(self, position: P, episode: Episode) -> list[tuple[Card, Terms]]:
        """A card is in one place, so one that is down already was more likely misread."""
        found: list[tuple[Card, Terms]] = []
        if (shown := episode.card) is None:
            return found
        for card in self._cards(episode):
            evidence = weigh.lying(episode, shown) + weigh.visible(episode, card)
            if card not in position.down:
                found.append((card, evidence))
            elif episode.stale or shown.seen < WORTH_EXPLAINING:
                continue  # It is the old card's corner, showing again.
            elif position.cards_return:
                found.append((card, evidence))
            else:
                if (other := twin(card)) not in position.down:
                    suit_p = shown.suit_p[SUITS.index(other.suit)] + episode.suit_slip
                    found.append((other, (*evidence, ("other_suit", math.log(suit_p)))))
                found.append((card, (*evidence, ("again", 1.0))))
        return found


def wants_explaining(position: CentrePosition, episode: Episode, card: Card) -> bool:
    """Whether the card does not fit, or the pile may not have been as it was last seen."""
    stack, waiting = position.stack(episode.pile), position.unanswered
    lost_race = bool(stack) and not stack[0].fitted
    owed = waiting is not None and waiting.pile is not episode.pile
    return lost_race or owed or not position.accepts(episode.pile, card)


@lru_cache(maxsize=256)
def readings(shown: Showing) -> list[Card]:
    """The likeliest first."""
    suit = SUITS[shown.suit_p.index(max(shown.suit_p))]
    first, second = sorted(range(13), key=lambda rank: -shown.rank_p[rank])[:2]
    ranks = (first, second) if shown.rank_p[second] >= RANK_WORTH_TRYING else (first,)
    return [Card(rank + 1, suit) for rank in ranks]


def in_order(position: CentrePosition, episode: Episode, t: float) -> float:
    """As near to `t` as keeps the pile in order."""
    stack = position.stack(episode.pile)
    return max(t, stack[0].action.t + JUST_BEFORE_S) if stack else max(t, 0.0)
