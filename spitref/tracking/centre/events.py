"""A history as a list of actions, each with the position and the episode that it came from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Generic

from spitref.referee.centre.moves import Act
from spitref.referee.centre.position import Action
from spitref.tracking.centre.steps import Moment, P, Step
from spitref.tracking.evidence import Episode
from spitref.tracking.search import History, Search


@dataclass(frozen=True)
class Event(Generic[P]):
    action: Action
    before: P
    at: int
    moment: Moment

    @property
    def episode(self) -> Episode:
        """Of a card that landed, was found, was held out or was lifted."""
        assert isinstance(self.moment, Episode)
        return self.moment


def events_of(search: Search[P, Step, Moment], history: History[P, Step]) -> list[Event[P]]:
    return _without_feints(list(_events(search, history)))


def _events(search: Search[P, Step, Moment], history: History[P, Step]) -> Iterator[Event[P]]:
    for at, each in enumerate(reversed(list(history.back()))):
        assert each.earlier
        position = each.earlier.state
        for action in each.step or ():
            if position is each.earlier.state:
                position = search.game.after(position, (), search.episodes[at])
            yield Event(action, position, at, search.episodes[at])
            position = position.after(action)


def _without_feints(events: list[Event[P]]) -> list[Event[P]]:
    """A card that went back without ever lying on its pile was withdrawn, not played."""
    kept: list[Event[P]] = []
    for event in events:
        if event.action.act is Act.TAKE_BACK:
            play = event.before.stack(event.action.pile)[0].action
            at = next((n for n, each in enumerate(kept) if each.action == play), None)
            if at is not None and (shown := kept[at].episode.card) and not shown.lay:
                kept[at] = replace(kept[at], action=play._replace(act=Act.WITHDRAW))
                continue
        kept.append(event)
    return kept
