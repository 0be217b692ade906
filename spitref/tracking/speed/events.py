"""A history as a list of actions, each with the position and the episode that it came from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from spitref.referee.centre.moves import Act
from spitref.referee.speed.position import Action, Position
from spitref.tracking.evidence import Episode
from spitref.tracking.speed.margins import SpeedHistory, SpeedSearch


@dataclass(frozen=True)
class Event:
    action: Action
    before: Position
    at: int
    episode: Episode


def events_of(search: SpeedSearch, history: SpeedHistory) -> list[Event]:
    return _without_feints(list(_events(search, history)))


def _events(search: SpeedSearch, history: SpeedHistory) -> Iterator[Event]:
    for at, each in enumerate(reversed(list(history.back()))):
        assert each.earlier
        position = each.earlier.state
        for action in each.step or ():
            if position is each.earlier.state:
                position = search.game.after(position, (), search.episodes[at])
            yield Event(action, position, at, search.episodes[at])
            position = position.after(action)


def _without_feints(events: list[Event]) -> list[Event]:
    """A card that went back without ever lying on its pile was withdrawn, not played."""
    kept: list[Event] = []
    for event in events:
        if event.action.act is Act.TAKE_BACK:
            play = event.before.stack(event.action.pile)[0].action
            at = next((n for n, each in enumerate(kept) if each.action == play), None)
            if at is not None and (shown := kept[at].episode.card) and not shown.lay:
                kept[at] = replace(kept[at], action=play._replace(act=Act.WITHDRAW))
                continue
        kept.append(event)
    return kept
