"""Remembers the rounds that are settled, so that a move costs as much in round 50 as in round 2."""

from dataclasses import dataclass

from spitref.referee.log import Entry, Header
from spitref.referee.spit.engine import opening, referee
from spitref.referee.spit.fields import start_cards
from spitref.referee.spit.match import Bookmark, Event, Match
from spitref.referee.spit.rules import Rules
from spitref.referee.spit.timeline import step_of


@dataclass(frozen=True)
class _Settled:
    """Rulings look ahead, so `bookmark` holds only while the whole round after it is unchanged."""

    bookmark: Bookmark
    at: int
    """Where the bookmark's flip is in the log."""
    until: int
    """Just past the first flip of the round after."""


@dataclass(frozen=True)
class _Worked:
    header: Header
    log: list[Entry]
    match: Match
    events: list[Event]
    settled: _Settled | None


_GAMES_KEPT = 4
"""A live game, an uploaded one, and a replay or two."""
# Only ever replaced whole, so threads can at worst repeat each other's work.
_recent: tuple[_Worked, ...] = ()


def work_out(header: Header, log: list[Entry]) -> tuple[Match, list[Event]]:
    """The same as refereeing `log` from its start. The results are shared: do not change them."""
    global _recent
    last = next((worked for worked in _recent if worked.header == header), None)
    if last is None or last.log != log:
        last = _go_on(header, log, last)
        others = (worked for worked in _recent if worked.header.id != header.id)
        _recent = (last, *others)[:_GAMES_KEPT]
    return last.match, last.events


def _holds(settled: _Settled, before: list[Entry], log: list[Entry]) -> bool:
    number = settled.bookmark.round.number
    recounted = any(e.data.get("for_round", number + 1) <= number for e in log[settled.until :])
    return not recounted and before[: settled.until] == log[: settled.until]


def _go_on(header: Header, log: list[Entry], last: _Worked | None) -> _Worked:
    settled = last.settled if last else None
    if last and settled and _holds(settled, last.log, log):
        start, at, before = settled.bookmark, settled.at, last.events[: settled.bookmark.said]
    else:
        start = opening(Rules.parse(header.rules), start_cards(header.setup.get("start_cards")))
        at, before, settled = 0, [], None
    steps = [step_of(entry) for entry in log[at:]]
    match = referee(steps, start, complete=bool(header.setup.get("complete")))
    if len(match.bookmarks) >= 2 and match.bookmarks[-2].round.number > 1:
        where = {entry.move_id: n for n, entry in enumerate(log[at:], at)}
        bookmark, following = match.bookmarks[-2:]
        flips = (where[mark.flip_id or ""] for mark in (bookmark, following))
        settled = _Settled(bookmark, next(flips), next(flips) + 1)
    return _Worked(header, log, match, before + match.events, settled)
