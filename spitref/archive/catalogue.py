"""Finding games, and adding them up, from a stored summary of each and without their logs."""

import json
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime, time
from enum import StrEnum
from typing import Any

from spitref.archive.database import Database
from spitref.referee.log import Header


class Status(StrEnum):
    LIVE = "live"
    FINISHED = "finished"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True, kw_only=True)
class Summary:
    winner: str | None = None
    """A seat."""
    rounds: int = 0
    plays: int = 0
    fouls: int = 0
    """Sure flags; queries are not counted against anyone."""
    duration_s: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Game:
    """A line of the library."""

    id: str
    status: Status
    game: str
    title: str
    started: datetime
    players: Mapping[str, str]
    starred: bool
    deleted: bool
    video_bytes: int
    summary: Summary

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self) | {"started": self.started.isoformat(timespec="seconds")}
        return {name: value for name, value in fields.items() if name != "summary"} | asdict(
            self.summary
        )


@dataclass(frozen=True, kw_only=True)
class Search:
    """Which games to list. Text ignores case and accents; dates are local and inclusive."""

    player: str = ""
    """Part of a player's name or of the title."""
    since: date | None = None
    until: date | None = None
    starred: bool = False
    deleted: bool = False

    def sql(self) -> tuple[str, list[object]]:
        terms = {f"deleted IS {'NOT ' if self.deleted else ''}NULL AND starred >= ?": self.starred}
        values: dict[str, object] = dict(terms)
        if self.player.strip():
            values["instr(search, ?)"] = _loosely(self.player)
        if self.since:
            values["started >= ?"] = _local_stamp(self.since, time.min)
        if self.until:
            values["started <= ?"] = _local_stamp(self.until, time.max)
        return " AND ".join(values), list(values.values())


@dataclass(frozen=True)
class Rivalry:
    """Two people's games against each other. Each pair of figures is in the order of `names`."""

    names: tuple[str, str]
    game: str
    games: int
    wins: tuple[int, int]
    rounds_won: tuple[int, int]
    plays: tuple[int, int]
    fouls: tuple[int, int]


def stamp(moment: datetime) -> str:
    """A time as it is stored: UTC, and of one length, so that text order is time order."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def search_text(header: Header, title: str) -> str:
    return "\n".join(map(_loosely, (title, *header.players.values())))


def game_of(row: sqlite3.Row, status: Status) -> Game:
    return Game(
        id=row["id"],
        status=status,
        game=row["game"],
        title=row["title"],
        started=datetime.fromisoformat(row["started"]).astimezone(),
        players=json.loads(row["header"])["players"],
        starred=bool(row["starred"]),
        deleted=row["deleted"] is not None,
        video_bytes=row["video_bytes"],
        summary=Summary(**json.loads(row["summary"] or "{}")),
    )


def store_summary(db: Database, header: Header, record: Mapping[str, Any]) -> None:
    """Keep what listing and head-to-head records need of this game."""
    events = record.get("events", ())
    won = [e.get("winner") for e in events if e["type"] == "game_end"]
    rounds = Counter(_round_winner(e) for e in events if e["type"] == "round_end")
    plays = Counter(e.get("player") for e in events if e["type"] == "play")
    fouls = Counter(
        e.get("player") for e in events if e["type"] == "flag" and e.get("certainty") == "sure"
    )
    summary = Summary(
        winner=won[-1] if won else None,
        rounds=rounds.total(),
        plays=plays.total(),
        fouls=fouls.total(),
        duration_s=round(events[-1]["t"] - events[0]["t"], 1) if events else 0.0,
    )
    db.write("UPDATE games SET summary = ? WHERE id = ?", json.dumps(asdict(summary)), header.id)
    db.write("DELETE FROM seats WHERE game_id = ?", header.id)
    for seat, name in header.players.items():
        db.write(
            "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(header.id, seat, name, _person(name), seat == summary.winner),
            *(rounds[seat], plays[seat], fouls[seat]),
        )


def rivalries(db: Database, player: str) -> list[Rivalry]:
    """Every pair of named people who have met, most games first."""
    rows = db.read(
        """SELECT min(a.name), min(b.name), game, count(*), sum(a.won), sum(b.won),
               sum(a.rounds_won), sum(b.rounds_won), sum(a.plays), sum(b.plays),
               sum(a.fouls), sum(b.fouls)
           FROM games JOIN seats a ON a.game_id = id JOIN seats b ON b.game_id = id
           WHERE deleted IS NULL AND a.person != '' AND a.person < b.person
           GROUP BY a.person, b.person, game ORDER BY count(*) DESC, a.person, b.person"""
    )
    wanted = _loosely(player)
    return [
        Rivalry(row[0:2], row[2], row[3], row[4:6], row[6:8], row[8:10], row[10:12])
        for row in rows
        if any(wanted in _loosely(name) for name in row[0:2])
    ]


def _round_winner(event: Mapping[str, Any]) -> str | None:
    winner = event.get("winner") or event.get("out")
    return winner if isinstance(winner, str) else None


def _local_stamp(day: date, clock: time) -> str:
    # Not every system can convert times before 1970 or in the far future.
    day = min(max(day, date(1971, 1, 1)), date(2999, 1, 1))
    return stamp(datetime.combine(day, clock))


def _person(name: str) -> str:
    """ "ann " and "Ann" are one person; "Zoe" and "Zoë" need not be."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _loosely(text: str) -> str:
    letters = unicodedata.normalize("NFKD", _person(text))
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cs"))
