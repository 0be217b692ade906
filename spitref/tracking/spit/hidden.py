"""Cards that may have been laid on a pile and covered before they showed."""

from collections.abc import Iterator, Sequence
from itertools import compress

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act
from spitref.referee.centre.position import Action
from spitref.referee.centre.ranks import fits
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.position import Position
from spitref.tracking.centre import weigh
from spitref.tracking.centre.steps import (
    JUST_BEFORE_S,
    Step,
    in_order,
)
from spitref.tracking.scoring import Terms
from spitref.tracking.spit.odds import BACK_HOME_S, MoveOdds
from spitref.tracking.spit.sources import Landing, Missing
from spitref.tracking.suits import twin

JUST_LEFT = 0.7
"""As `Source.left` counts."""
_MOST_UNSEEN, _MOST_UNKNOWN = 3, 2
"""Cards in a row that never showed on their pile; and those that no layout showed either."""
_CONFUSED = 0.1
"""A deck whose suits slip more than this has two cards that read alike."""

Chain = tuple[Step, Position, Terms]
"""Moves, the position that they leave, and the evidence for them."""


class HiddenCards:
    def __init__(self, position: Position, episode: Landing, odds: MoveOdds) -> None:
        self._start: Chain = ((), position, ())
        self._episode, self._odds = episode, odds

    def known(self) -> Iterator[Chain]:
        """Each card that fits and has left a layout."""
        return self._one_more(self._start, unknown=False)

    def leading_to(self, card: Card, lifted: Sequence[Chain], *, unknown: bool) -> Iterator[Chain]:
        """The runs on which `card` fits, from the top card or from where `lifted` leaves off."""
        episode, chains = self._episode, [self._start, *lifted]
        for _ in range(_MOST_UNSEEN):
            chains = [
                longer
                for chain in chains
                for longer in self._one_more(chain, unknown=unknown)
                if longer[0][-1].card != card or episode.suit_slip > _CONFUSED
            ]
            fitting = [chain[1].accepts(episode.pile, card) for chain in chains]
            for chain in compress(chains, fitting):
                yield _from_the_hand(chain, self._start[1], episode, card)
            chains = [
                chain
                for chain, done in zip(chains, fitting, strict=True)
                if sum(action.card is None for action in chain[0]) < (1 if done else _MOST_UNKNOWN)
            ]

    def _one_more(self, chain: Chain, *, unknown: bool) -> Iterator[Chain]:
        """The chain with one more card that fits and never showed."""
        (step, position, terms), episode = chain, self._episode
        pile = episode.pile
        terms += weigh.unseen(episode)
        latest_t = episode.t - JUST_BEFORE_S * (_MOST_UNSEEN - len(step))
        for missing in episode.sources.missing if position.stack(pile) else ():
            if position.accepts(pile, missing.card) and (card := _free(missing, position)):
                t = in_order(position, episode, min(missing.t, latest_t))
                play = Action(Act.PLAY, pile, missing.seat, card, t)
                known: Terms = (
                    *self._odds.of_any_play(position, play, episode),
                    ("unseen_known", 1.0),
                    ("unseen_left", missing.left),
                    ("unseen_late", min(max(0.0, missing.t - episode.shown_t), 0.5)),
                    ("unseen_twin", float(card != missing.card and episode.suit_slip < _CONFUSED)),
                )
                yield (*step, play), position.after(play), terms + known
        if unknown and len(step) < _MOST_UNKNOWN:
            t = in_order(position, episode, min((episode.after_t + episode.t) / 2, latest_t))
            for action in position.possible_actions(pile, None, t):
                if action.act is Act.PLAY or not step:
                    weighed = self._odds.of(position, action, episode)
                    yield (*step, action), position.after(action), terms + weighed


def _free(missing: Missing, position: Position) -> Card | None:
    """The card that has left the layout, unless it is in a pile already."""
    if missing.card not in position.down:
        return missing.card
    other, left_t = twin(missing.card), missing.t - BACK_HOME_S / 2
    played = played_since(position, missing.card, missing.seat, left_t)
    return other if missing.left > JUST_LEFT and other not in position.down and not played else None


def played_since(position: Position, card: Card, seat: Seat, t: float) -> bool:
    """Whether that player has laid such a card since about `t`, or may have, deeper in a pile."""
    for pile in Pile:
        landed = [
            laid.action for laid in position.stack(pile) if laid.action.t > t - BACK_HOME_S / 2
        ]
        alike = (each for each in landed if each.card and each.card.rank == card.rank)
        if len(landed) > 1 or any(each.seat is seat for each in alike):
            return True
    return False


def _from_the_hand(chain: Chain, before: Position, episode: Landing, card: Card) -> Chain:
    """An unknown card is likelier if its player is known to hold one that would do."""
    step, after, terms = chain
    if len(step) > 1 or step[0].card or step[0].act is not Act.PLAY:
        return chain
    known = any(
        seat is step[0].seat
        and held not in before.down
        and before.accepts(episode.pile, held)
        and fits(card, held, before.rules)
        for held, seat in episode.sources.in_hand
    )
    return step, after, (*terms, ("unseen_in_hand", float(known)))
