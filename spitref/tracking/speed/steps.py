"""How likely Speed makes each move, and which cards may have been laid unseen."""

from collections.abc import Hashable, Iterator

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act
from spitref.referee.centre.position import Action
from spitref.referee.seats import Seat
from spitref.referee.speed.position import Position
from spitref.tracking.centre import weigh
from spitref.tracking.centre.steps import (
    JUST_BEFORE_S,
    CentreSteps,
    Moment,
    Step,
    in_order,
    wants_explaining,
)
from spitref.tracking.evidence import Episode
from spitref.tracking.scoring import Terms


class SpeedSteps(CentreSteps[Position]):
    def situation(self, state: Position, episode: Moment) -> Hashable:
        assert isinstance(episode, Episode)
        stack, down = state.stack(episode.pile), self._which_are_down(state, episode)
        return stack, state.unanswered, state.last_t, state.out, state.cards_return, down

    def lone_flip(self, position: Position) -> Terms:
        """Remade side piles may be unequal."""
        if position.unanswered is None:
            return ()
        return (("flip_alone_late" if position.cards_return else "flip_alone", 1.0),)

    def _move(self, position: Position, action: Action, episode: Episode) -> Terms:
        late: Terms = ()
        if position.over:
            late = (("after_the_end", 1.0 if position.disproves_end(action) else 0.3),)
        if action.act is Act.FLIP:
            return late + weigh.flipping(position, action, episode)
        return late + weigh.playing(position, action)

    def _unseen_moves(
        self, position: Position, episode: Episode, card: Card
    ) -> Iterator[tuple[Step, Position, Terms]]:
        if not wants_explaining(position, episode, card):
            return
        pile, t = episode.pile, in_order(position, episode, (episode.after_t + episode.t) / 2)
        if position.accepts(pile, card, depth=1):
            yield from self._lifted_unseen(position, episode, t)
        room = weigh.unseen(episode)
        for action in position.possible_actions(pile, None, t):
            after, terms = position.after(action), room + self._move(position, action, episode)
            if after.accepts(pile, card):
                yield (action,), after, terms
                continue
            for seat in Seat:
                second = Action(Act.PLAY, pile, seat, None, t + JUST_BEFORE_S)
                if (later := after.after(second)).accepts(pile, card):
                    yield (action, second), later, terms + room + self._move(after, second, episode)
