"""The library: a folder of games that several processes may use at once."""

import json
import math
import re
import secrets
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spitref.archive import catalogue
from spitref.archive.catalogue import Game, Rivalry, Search, Status, stamp
from spitref.archive.database import Database
from spitref.archive.errors import GameInUseError, LibraryError, NoSuchGameError
from spitref.archive.holds import Holds
from spitref.archive.journal import Journal
from spitref.archive.preferences import Decks, Settings
from spitref.archive.videos import DiskUse, Videos
from spitref.errors import SpitrefError
from spitref.referee.games import GAMES
from spitref.referee.log import Draft, Entry, Header

if TYPE_CHECKING:
    from spitref.media.clips import Segment
    from spitref.media.recorder import Recorder

ID_PATTERN = r"(?!(?i:con|prn|aux|nul|com.|lpt.)$)[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
"""Ids name folders, so they hold nothing that a file system could take for a path or device."""
MAX_TITLE = 200
UNDO_DAYS = 30
"""How long a deleted game can be brought back."""
STORAGE_LIMIT = "storage_limit_bytes"
"""The setting that bounds the video kept. While it is unset, no video is ever removed."""

_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
_ROWS = """SELECT *, (SELECT coalesce(sum(bytes), 0) FROM segments WHERE game_id = id)
           AS video_bytes FROM games"""


class Library:
    """Safe to share between threads.

    A game is live from `create` or `resume` until `finish`. If it is released instead, or its
    process dies, it is interrupted. While live it can be changed only through this object.
    """

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).expanduser()
        self._db = Database(self.path / "library.sqlite")
        self._holds = Holds(self.path / "live")
        self._journal = Journal(self._db)
        self._videos = Videos(self._db, self.path / "videos")
        self.settings = Settings(self._db)
        self.decks = Decks(self._db)
        self.setting, self.set_setting = self.settings.get, self.settings.set

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._journal.flush()
        self._holds.drop_all()
        self._db.close()

    @property
    def warning(self) -> str | None:
        """Set while moves wait in memory because the disk is full."""
        return self._journal.warning

    @staticmethod
    def new_id() -> str:
        return f"{datetime.now():%Y%m%d-%H%M}-{secrets.token_hex(3)}"

    def create(self, header: Header, title: str = "", started: datetime | None = None) -> None:
        """Start a live game."""
        with self._db.transaction():
            self._insert(header, title, started or datetime.now(UTC))
            self._holds.take(header.id)

    def append(self, game_id: str, drafts: Iterable[Draft]) -> list[Entry]:
        """Commit these to the log. For a live game a full disk only sets `warning`."""
        if self._holds.mine(game_id):
            return self._journal.append_live(game_id, drafts)
        self._check_free(game_id)
        entries = self._journal.append(game_id, drafts)
        self._summarise(game_id)
        return entries

    def set_header(self, header: Header) -> None:
        """Change a game's names, rules or set-up."""
        self._check_free(header.id)
        self._db.write(
            "UPDATE games SET header = ?, game = ?, search = ?, summary = NULL WHERE id = ?",
            *(_as_json(header), header.game),
            *(catalogue.search_text(header, self._row(header.id)["title"]), header.id),
        )

    def finish(self, game_id: str) -> None:
        """Nothing more will be refereed; corrections can still be appended."""
        self._check_free(game_id)
        if not self._journal.flush():
            return
        self._db.write("UPDATE games SET finished = 1 WHERE id = ?", game_id)
        self._summarise(game_id)
        self._journal.forget(game_id)
        self._holds.drop(game_id, for_good=True)
        self.tidy()

    def release(self, game_id: str) -> None:
        """Stop refereeing a game that is not over; it is listed as interrupted."""
        if self._journal.flush():
            self._journal.forget(game_id)
            self._holds.drop(game_id)

    def resume(self, game_id: str) -> float:
        """Make a game live again. Gives the time up to which it has log or video."""
        self._row(game_id)
        self._holds.take(game_id)
        self._db.write("UPDATE games SET finished = 0 WHERE id = ?", game_id)
        ends = [segment.end_t for segment in self._videos.segments(game_id, live=False)]
        return max([0.0, *ends, *(entry.t for entry in self.entries(game_id))])

    def adopt(self, game: Game, header: Header, log: list[Entry], video: "list[Segment]") -> None:
        """Add a whole game and move its video files in: all of it, or none."""
        with self._db.transaction():
            self._insert(header, game.title, game.started)
            self._journal.insert(header.id, log)
            self._db.write(
                "UPDATE games SET starred = ?, finished = ? WHERE id = ?",
                *(game.starred, game.status is Status.FINISHED, header.id),
            )
            self._videos.adopt(header.id, video)

    def has(self, game_id: str) -> bool:
        """Whether the id is taken, if only by a deleted game."""
        return bool(self._db.read("SELECT 1 FROM games WHERE id = ? COLLATE NOCASE", game_id))

    def header(self, game_id: str) -> Header:
        return Header(**json.loads(self._row(game_id)["header"]))

    def entries(self, game_id: str, after: int = 0) -> list[Entry]:
        """The log, in the order it was written. Sequence numbers start at 1."""
        self._row(game_id)
        return self._journal.entries(game_id, after)

    def record(self, game_id: str) -> dict[str, Any]:
        """The game as the rules read it now, corrections applied."""
        header = self.header(game_id)
        return GAMES[header.game].record_of(header, self.entries(game_id))

    def game(self, game_id: str) -> Game:
        return self._game(self._row(game_id))

    def games(
        self,
        player: str = "",
        since: date | None = None,
        until: date | None = None,
        *,
        starred: bool = False,
        deleted: bool = False,
        limit: int = -1,
        offset: int = 0,
    ) -> list[Game]:
        """The games that match, newest first; see `Search`."""
        search = Search(player=player, since=since, until=until, starred=starred, deleted=deleted)
        where, values = search.sql()
        sql = f"{_ROWS} WHERE {where} ORDER BY started DESC LIMIT ? OFFSET ?"
        return [self._game(row) for row in self._db.read(sql, *values, limit, offset)]

    def count(
        self,
        player: str = "",
        since: date | None = None,
        until: date | None = None,
        *,
        starred: bool = False,
        deleted: bool = False,
    ) -> int:
        search = Search(player=player, since=since, until=until, starred=starred, deleted=deleted)
        where, values = search.sql()
        return int(self._db.read(f"SELECT count(*) FROM games WHERE {where}", *values)[0][0])

    def head_to_head(self, player: str = "") -> list[Rivalry]:
        for row in self._db.read("SELECT id FROM games WHERE summary IS NULL"):
            self._summarise(row["id"])
        return catalogue.rivalries(self._db, player)

    def rename(self, game_id: str, title: str) -> None:
        title = _tidy(title)
        if len(title) > MAX_TITLE:
            raise LibraryError(f"a title may have {MAX_TITLE} characters at most")
        search = catalogue.search_text(self.header(game_id), title)
        self._db.write(
            "UPDATE games SET title = ?, search = ? WHERE id = ?", title, search, game_id
        )

    def star(self, game_id: str, on: bool = True) -> None:
        self._row(game_id)
        self._db.write("UPDATE games SET starred = ? WHERE id = ?", on, game_id)

    def delete(self, game_id: str) -> None:
        """Hide a game; `undelete` brings it back for `UNDO_DAYS`."""
        if self.game(game_id).status is Status.LIVE:
            raise GameInUseError(f"game {game_id} is being refereed: end it first")
        self._db.write("UPDATE games SET deleted = ? WHERE id = ?", stamp(datetime.now()), game_id)

    def undelete(self, game_id: str) -> None:
        self._row(game_id, deleted_too=True)
        self._db.write("UPDATE games SET deleted = NULL WHERE id = ?", game_id)

    def segments(self, game_id: str) -> "list[Segment]":
        """The game's video files in time order, the one being written included."""
        self._row(game_id)
        return self._videos.segments(game_id, live=self._holds.held(game_id))

    def recorder(self, game_id: str) -> "Recorder":
        """Starts a thread: close it before the game is finished or released."""
        self._check_free(game_id)
        return self._videos.recorder(game_id)

    def keep_video(
        self,
        game_id: str,
        path: Path,
        progress: Callable[[float], None] = lambda _share: None,
        start: float = 0.0,
        end: float = math.inf,
    ) -> None:
        """Keep a file, or a stretch of it, as the video of a game that runs on its clock."""
        self._check_free(game_id)
        self._videos.keep(game_id, path, progress, start, end)

    def disk_use(self) -> DiskUse:
        return self._videos.use()

    def tidy(self) -> list[str]:
        """Purge long-deleted games and apply the storage limit; gives those that lost video."""
        expired = stamp(datetime.now(UTC) - timedelta(days=UNDO_DAYS))
        for row in self._db.read("SELECT id FROM games WHERE deleted < ?", expired):
            self.discard(row["id"])
        limit = self.setting(STORAGE_LIMIT)
        return self._videos.trim(limit, self._holds.held) if limit else []

    def discard(self, game_id: str) -> None:
        """Remove for good a deleted game, or one that this process holds and abandons."""
        if not self._row(game_id, deleted_too=True)["deleted"] and not self._holds.mine(game_id):
            raise LibraryError(f"game {game_id} must be deleted before it is removed for good")
        self._db.write("UPDATE games SET deleted = ? WHERE id = ?", stamp(_LONG_AGO), game_id)
        self._journal.forget(game_id)
        self._holds.drop(game_id, for_good=True)
        if self._videos.remove(game_id):
            self._db.write("DELETE FROM games WHERE id = ?", game_id)

    def _insert(self, header: Header, title: str, started: datetime) -> None:
        if not re.fullmatch(ID_PATTERN, header.id):
            raise LibraryError(f"{header.id[:70]!r} cannot be a game's id")
        if self.has(header.id):
            raise LibraryError(f"there is already a game {header.id}")
        title = _tidy(title)[:MAX_TITLE]
        self._db.write(
            "INSERT INTO games (id, game, header, started, title, search) VALUES (?,?,?,?,?,?)",
            *(header.id, header.game, _as_json(header), stamp(started)),
            *(title, catalogue.search_text(header, title)),
        )

    def _row(self, game_id: str, deleted_too: bool = False) -> sqlite3.Row:
        valid = re.fullmatch(ID_PATTERN, game_id)
        rows = self._db.read(f"{_ROWS} WHERE id = ?", game_id) if valid else ()
        if not rows or (rows[0]["deleted"] and not deleted_too):
            raise NoSuchGameError(f"there is no game {game_id[:70]!r} in the library {self.path}")
        return rows[0]

    def _game(self, row: sqlite3.Row) -> Game:
        live = not row["finished"] and self._holds.held(row["id"])
        if row["summary"] is None or not (live or row["finished"]):
            # Read again: the game may have been finished since the row was read.
            if row["summary"] is None:
                self._summarise(row["id"])
            row = self._row(row["id"], deleted_too=True)
        idle = Status.FINISHED if row["finished"] else Status.INTERRUPTED
        return catalogue.game_of(row, Status.LIVE if live else idle)

    def _check_free(self, game_id: str) -> None:
        self._row(game_id)
        if not self._holds.mine(game_id) and self._holds.held(game_id):
            raise GameInUseError(f"game {game_id} is being refereed by another spitref: use that")

    def _summarise(self, game_id: str) -> None:
        # A summary is only a convenience: neither a full disk nor a log that these rules cannot
        # read may stop the rest of the library from being listed.
        with suppress(SpitrefError):
            header, entries = self.header(game_id), self.entries(game_id)
            record = self.record(game_id)
            with self._db.transaction():
                last = self._db.read("SELECT max(seq) FROM entries WHERE game_id = ?", game_id)
                if (last[0][0] or 0) == len(entries) and self.header(game_id) == header:
                    catalogue.store_summary(self._db, header, record)


def _as_json(header: Header) -> str:
    fields = {name: dict(getattr(header, name)) for name in ("rules", "players", "setup")}
    return json.dumps({"id": header.id, "game": header.game, **fields})


def _tidy(text: str) -> str:
    """One line of valid Unicode; file names can hold anything."""
    return " ".join(text.encode(errors="replace").decode().replace("\0", "").split())
