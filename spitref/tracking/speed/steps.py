"""What may have happened in one episode of Speed."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import lru_cache

from spitref.referee.cards import SUITS, Card
from spitref.referee.centre.moves import Act
from spitref.referee.seats import Seat
from spitref.referee.speed.position import Action, Position
from spitref.tracking.evidence import Episode, Showing
from spitref.tracking.scoring import Terms
from spitref.tracking.speed import weigh
from spitref.tracking.suits import twin

Step = tuple[Action, ...]
Option = tuple[Step, Terms]

ANSWERED_WITHIN_S = 3.5
"""A flip that the opponent has not matched by then was made alone."""
_BREAK_S = 0.5
"""With this much unfilmed, any card may be found on top."""
_JUST_BEFORE_S = 0.02
_RANK_WORTH_TRYING = 0.1
_WORTH_EXPLAINING = 1.0
"""A card that was seen less than this is more easily a misreading than anything else."""


class SpeedSteps:
    """Speed as a `search.Game`."""

    def after(self, state: Position, step: Step, episode: Episode) -> Position:
        position = _without_lone_flip(state, episode)
        for action in step:
            position = position.after(action)
        return position

    def situation(self, state: Position, episode: Episode) -> Hashable:
        down = tuple(card in state.down for card in _cards_in_question(episode))
        stack, waiting = state.stack(episode.pile), state.unanswered
        return stack, waiting, state.last_t, state.out, state.side_piles_spent, down

    def layout(self, state: Position) -> Hashable:
        return state.left, state.right, state.unanswered

    def steps(self, state: Position, episode: Episode) -> Iterator[Option]:
        position = _without_lone_flip(state, episode)
        lone = () if position is state else weigh.lone_flip(state)
        for options in (_no_landing, _landings, _landings_after_unseen_moves):
            for step, terms in options(position, episode):
                yield step, terms + lone


def _without_lone_flip(position: Position, episode: Episode) -> Position:
    if position.unanswered and episode.t - position.unanswered.t > ANSWERED_WITHIN_S:
        return replace(position, unanswered=None)
    return position


def _no_landing(position: Position, episode: Episode) -> Iterator[Option]:
    """The top card stays, or is lifted off, or another only passes over it or shows from below."""
    pile, stack, shown = episode.pile, position.stack(episode.pile), episode.card
    stays = weigh.visible(episode, stack[0].action.card if stack else None)
    yield (), stays
    if shown is None:
        return
    card = _readings(shown)[0]
    if card in position.down and not (stack and card.rank in stack[0].ranks):
        yield (), (("stirred", 1.0), ("stirred_seen", shown.seen), ("stirred_plain", shown.plain))
    elif card not in position.down:
        seat = max(Seat, key=lambda seat: episode.hands[seat].share + episode.hands[seat].carried)
        held: Terms = (
            ("held", 1.0),
            ("held_seen", shown.seen),
            ("held_released", shown.released),
            ("held_plain", shown.plain),
        )
        yield (Action(Act.WITHDRAW, pile, seat, card, episode.t),), held
    if stack and card not in position.down and episode.in_place > 0 and shown.whole < 0.7:
        visited = max((depth for hand in episode.hands.values() for depth in hand.fresh), default=0)
        misread: Terms = (
            ("misread", 1.0),
            ("misread_seen", shown.seen),
            ("misread_in_place", episode.in_place),
            ("misread_visited", visited),
        )
        yield (), misread
    lifted = position.take_back(pile, _time(position, episode, episode.t))
    if lifted and card.rank in stack[1].ranks and shown.seen >= _WORTH_EXPLAINING:
        yield (
            (lifted,),
            weigh.lifting(position, episode) + weigh.visible(episode, stack[1].action.card),
        )
    if episode.unseen_s > _BREAK_S:
        found = Action(Act.JOIN, pile, None, card, _time(position, episode, episode.shown_t))
        yield (found,), (("found", 1.0), *weigh.visible(episode, card))


def _landings(position: Position, episode: Episode) -> Iterator[Option]:
    t = _time(position, episode, episode.t)
    unread: Terms = (("unread", 1.0), ("unread_for", episode.unread_s))
    for card, evidence in (*_new_cards(position, episode), (None, unread)):
        for action in position.possible_actions(episode.pile, card, t):
            yield (action,), evidence + weigh.landing(position, action, episode)


def _landings_after_unseen_moves(position: Position, episode: Episode) -> Iterator[Option]:
    """The innocent ways to a card that does not fit."""
    pile, stack, waiting = episode.pile, position.stack(episode.pile), position.unanswered
    if episode.card is None or episode.card.seen < _WORTH_EXPLAINING:
        return
    for card, evidence in _new_cards(position, episode)[:2]:
        lost_race = bool(stack) and not stack[0].fitted
        owed = waiting is not None and waiting.pile is not pile
        if position.accepts(pile, card) and not (lost_race or owed):
            continue
        for first, before, terms in _unseen_moves(position, episode, card):
            t = max(_time(position, episode, episode.t), first[-1].t + _JUST_BEFORE_S)
            for seat in Seat:
                play = Action(Act.PLAY, pile, seat, card, t)
                visits = weigh.spare_visits(episode, first, seat)
                visits += (
                    (
                        "take_back_beaten",
                        float(weigh.beaten_unseen(position, first[0], play, episode)),
                    ),
                )
                yield (
                    (*first, play),
                    evidence + terms + visits + weigh.landing(before, play, episode),
                )


def _unseen_moves(
    position: Position, episode: Episode, card: Card
) -> Iterator[tuple[Step, Position, Terms]]:
    """Each with the position that it leaves, on which `card` fits."""
    pile = episode.pile
    t = _time(position, episode, (episode.after_t + episode.t) / 2)
    if (lifted := position.take_back(pile, t)) and position.accepts(pile, card, depth=1):
        yield (
            (lifted,),
            position.after(lifted),
            (("take_back_unseen", 1.0), *weigh.lifting(position, episode)),
        )
    room: Terms = (("unseen", 1.0), ("unseen_time", weigh.time_hidden(episode)))
    for action in position.possible_actions(pile, None, t):
        after, terms = position.after(action), room + weigh.game(position, action, episode)
        if after.accepts(pile, card):
            yield (action,), after, terms
            continue
        for seat in Seat:
            second = Action(Act.PLAY, pile, seat, None, t + _JUST_BEFORE_S)
            if (later := after.after(second)).accepts(pile, card):
                yield (action, second), later, terms + room + weigh.game(after, second, episode)


def _new_cards(position: Position, episode: Episode) -> list[tuple[Card, Terms]]:
    """A card is in one place, so one that is down already was more likely misread."""
    found: list[tuple[Card, Terms]] = []
    if (shown := episode.card) is None:
        return found
    lying: Terms = (
        ("legible", shown.legible),
        ("off_pile", shown.off_pile**2),
        ("off_pile_in_hand", shown.off_pile**2 * (1 - shown.released)),
        ("stayed", float(episode.stayed)),
        ("comes_later", float(episode.comes_later)),
        ("stale", float(episode.stale)),
    )
    for card in _readings(shown):
        evidence = lying + weigh.visible(episode, card)
        if card not in position.down:
            found.append((card, evidence))
        elif episode.stale or shown.seen < _WORTH_EXPLAINING:
            continue  # It is the old card's corner, showing again.
        elif position.side_piles_spent:
            found.append((card, evidence))
        else:
            if (other := twin(card)) not in position.down:
                suit_p = shown.suit_p[SUITS.index(other.suit)] + episode.suit_slip
                found.append((other, (*evidence, ("other_suit", math.log(suit_p)))))
            found.append((card, (*evidence, ("again", 1.0))))
    return found


@lru_cache(maxsize=16)
def _cards_in_question(episode: Episode) -> list[Card]:
    read = _readings(episode.card) if episode.card else []
    return read + [twin(card) for card in read]


@lru_cache(maxsize=256)
def _readings(shown: Showing) -> list[Card]:
    """The likeliest first."""
    suit = SUITS[shown.suit_p.index(max(shown.suit_p))]
    first, second = sorted(range(13), key=lambda rank: -shown.rank_p[rank])[:2]
    ranks = (first, second) if shown.rank_p[second] >= _RANK_WORTH_TRYING else (first,)
    return [Card(rank + 1, suit) for rank in ranks]


def _time(position: Position, episode: Episode, t: float) -> float:
    """As near to `t` as keeps the pile in order."""
    stack = position.stack(episode.pile)
    return max(t, stack[0].action.t + _JUST_BEFORE_S) if stack else max(t, 0.0)
