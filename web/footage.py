"""What the photo finish looks at: a game, live or saved, or an uploaded clip of a dispute."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from werkzeug.exceptions import NotFound

from spitref.media.frames.frame import Frame, Sound
from spitref.referee.corrections import SAME_CONTEST_S
from spitref.referee.games import Json
from spitref.referee.log import VERDICT, Entry
from spitref.referee.seats import Seat
from spitref.web.context import app


class Footage(Protocol):
    def frames(self, start: float, end: float) -> Iterable[Frame]: ...

    def sound(self, start: float, end: float) -> Sound | None: ...

    def verdict(self, verdict_id: str) -> tuple[dict[str, Any], Mapping[str, str]]:
        """The camera's verdict, with `overruled` if people did so, and their names by seat."""


class GameFootage:
    def __init__(self, game_id: str) -> None:
        self._id = game_id

    def frames(self, start: float, end: float) -> Iterable[Frame]:
        return app().playback(self._id).frames(start, end)

    def sound(self, start: float, end: float) -> Sound | None:
        return app().playback(self._id).sound(start, end)

    def verdict(self, verdict_id: str) -> tuple[dict[str, Any], Mapping[str, str]]:
        header, entries = app().log(self._id)
        for entry in reversed(entries):
            if (entry.type, entry.move_id) == (VERDICT, verdict_id) and entry.data.get("contacts"):
                ruled = _ruled_first(app().record(self._id), entry)
                overruled = {"overruled": ruled} if ruled and ruled != entry.data["first"] else {}
                return {**entry.data, **overruled}, header.players
        raise NotFound("The camera gave no such verdict in this game.")


def _ruled_first(record: Json, verdict: Entry) -> str | None:
    """Spit orders two slaps by a verdict, but a card by its time. Speed orders by a verdict."""
    events = record["events"]
    if record["game"] == "spit" and verdict.data.get("kind") != "slaps":
        rivals = [event for event in events if event.get("id") in verdict.data.get("moves", ())]
        moved = len(rivals) > 1 and any(rival.get("corrected") for rival in rivals)
        return rivals[0]["player"] if moved else None
    rulings = [
        event["first"]
        for event in events
        if event["type"] == VERDICT
        and event.get("corrected")
        and event["first"] in tuple(Seat)
        and (
            event["id"] == verdict.move_id
            or (record["game"] == "spit" and abs(event["t"] - verdict.t) <= SAME_CONTEST_S)
        )
    ]
    return rulings[-1] if rulings else None
