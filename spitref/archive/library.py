"""The library: a folder of games that several processes may use at once."""

import math
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from spitref.archive import catalogue
from spitref.archive.catalogue import Game, Rivalry, Search, Status, one_line, stamp
from spitref.archive.errors import GameInUseError, LibraryError
from spitref.archive.files import size_of
from spitref.archive.logbook import MAX_TITLE, Logbook
from spitref.archive.observations import Observations
from spitref.archive.preferences import Decks, Settings
from spitref.archive.videos import DiskUse, Videos
from spitref.referee.log import Entry, Header

if TYPE_CHECKING:
    from spitref.media.clips import Segment
    from spitref.media.recorder import Recorder

UNDO_DAYS = 30
"""How long a deleted game can be brought back."""
STORAGE_LIMIT = "storage_limit_bytes"
"""The setting that bounds the video kept. While it is unset, no video is ever removed."""

_FOLDERS = ("videos", "observations", "live")
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
_ROWS = """SELECT *,
    (SELECT coalesce(sum(bytes), 0) FROM segments WHERE game_id = id) AS video_bytes,
    EXISTS (SELECT 1 FROM segments WHERE game_id = id AND bytes IS NULL) AS unmeasured
    FROM games"""


class Library(Logbook):
    """The logbook, with what people keep around their games: video, titles, stars and settings."""

    def __init__(self, path: Path | str) -> None:
        super().__init__(path)
        self._videos = Videos(self._db, self.path / "videos")
        self._observations = Observations(self.path / "observations")
        self.decks = Decks(self._db)
        self.settings = Settings(self._db)
        self.setting, self.set_setting = self.settings.get, self.settings.set

    def finish(self, game_id: str) -> None:
        super().finish(game_id)
        with suppress(LibraryError):
            self.tidy()

    def resume(self, game_id: str) -> float:
        logged_t = super().resume(game_id)
        return max([logged_t, *(s.end_t for s in self._videos.segments(game_id, live=False))])

    def adopt(
        self,
        header: Header,
        log: list[Entry],
        video: "list[Segment]",
        observations: Sequence[bytes] = (),
        *,
        title: str,
        started: datetime,
        starred: bool,
        finished: bool,
    ) -> None:
        """Add a whole game and move its video files in: all of it, or none."""
        with self._db.transaction():
            self._insert(header, title, started)
            self._journal.insert(header.id, log)
            self._db.write(
                "UPDATE games SET starred = ?, finished = ? WHERE id = ?",
                *(starred, finished, header.id),
            )
            try:
                self._observations.add(header.id, observations)
                self._videos.adopt(header.id, video)
            except BaseException:
                self._observations.remove(header.id)
                raise

    def game(self, game_id: str) -> Game:
        self._row(game_id)
        return self._game(self._db.read(f"{_ROWS} WHERE id = ?", game_id)[0])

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
        for row in self._db.read("SELECT id FROM games WHERE summary IS NULL AND deleted IS NULL"):
            self._summarise(row["id"])
        return catalogue.rivalries(self._db, player)

    def rename(self, game_id: str, title: str) -> None:
        title = one_line(title)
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

    def recorder(
        self, game_id: str, give_way: Callable[[float], object] = lambda _spare_s: None
    ) -> "Recorder":
        """Starts a thread: close it before the game is finished or released."""
        self._check_free(game_id)
        return self._videos.recorder(game_id, give_way)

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
        self.tidy()

    def copy_video(self, from_id: str, to_id: str) -> None:
        """Give a game another's video. Where the disk has hard links, that takes no more room."""
        self._check_free(to_id)
        self._videos.copy(self.segments(from_id), to_id)

    def add_observations(self, game_id: str, chunk: bytes) -> None:
        """Keep a chunk of what the camera saw, after those that the game has."""
        self._check_free(game_id)
        self._observations.add(game_id, [chunk])

    def observations(self, game_id: str) -> list[bytes]:
        """The chunks, in the order they were added."""
        self._row(game_id)
        return self._observations.read(game_id)

    def owns(self, file: Path) -> bool:
        """Whether writing this file would damage the library."""
        root = self.path.resolve()
        inside = file.resolve().relative_to(root).parts if root in file.resolve().parents else ("",)
        return inside[0] in _FOLDERS or inside[0].startswith("library.sqlite")

    def disk_use(self) -> DiskUse:
        database = sum(map(size_of, self.path.glob("library.sqlite*")))
        return self._videos.use(database + self._observations.total_bytes())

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
        if self._videos.remove(game_id) and self._observations.remove(game_id):
            self._db.write("DELETE FROM games WHERE id = ?", game_id)

    def _game(self, row: sqlite3.Row) -> Game:
        game_id = row["id"]
        live = not row["finished"] and self._holds.held(game_id)
        if row["summary"] is None:
            self._summarise(game_id)
        if row["summary"] is None or not row["finished"]:
            # It may have been finished between the reading of the row and the look at its lock.
            row = next(iter(self._db.read(f"{_ROWS} WHERE id = ?", game_id)), row)
        idle = Status.FINISHED if row["finished"] else Status.INTERRUPTED
        growing = self._videos.unmeasured_bytes(game_id) if row["unmeasured"] else 0
        return catalogue.game_of(row, Status.LIVE if live else idle, row["video_bytes"] + growing)
