"""A library on a disk that is full, or read-only."""

import json
import os
import shutil
import sqlite3
from unittest.mock import Mock

import pytest

from spitref.library.errors import DiskFullError, LibraryError
from spitref.library.library import Library
from spitref.library.storage.reserve import Reserve
from spitref.referee.log import Draft, Header
from spitref.web.app import create_app
from support.saved_games import MOVES, save_game
from support.scripted import scripted_app, wait_for

BULKY = [Draft(move_id=f"c{n}", type="call", t=1, data={"x": "x" * 9000}) for n in range(3)]


def fill(library):
    save_game(library, finish=False)
    library._db.read("PRAGMA max_page_count = 1")
    library.append("g1", BULKY)
    assert "disk is full" in library.warning


def make_room(library):
    library._db.read("PRAGMA max_page_count = 100000")


def saved_entries(path):
    with Library(path) as other:
        return len(other.entries("g1"))


def test_waiting_moves_are_written_as_soon_as_there_is_room(tmp_path, monkeypatch):
    monkeypatch.setattr("spitref.library.game_store._RETRY_S", 0.01)
    with Library(tmp_path) as library:
        fill(library)
        make_room(library)
        wait_for(lambda: library.warning is None)
        assert saved_entries(tmp_path) == len(MOVES) + 3


def test_quitting_spends_the_room_that_was_set_aside(tmp_path, monkeypatch):
    with Library(tmp_path) as library:
        fill(library)
        assert (tmp_path / "library.reserve").stat().st_size == 1 << 20
        monkeypatch.setattr(Reserve, "spend", lambda _reserve: make_room(library))
    assert saved_entries(tmp_path) == len(MOVES) + 3


def test_a_game_can_begin_in_the_room_that_was_set_aside(tmp_path, monkeypatch):
    with Library(tmp_path) as library:
        library._db.read("PRAGMA max_page_count = 1")
        monkeypatch.setattr(Reserve, "spend", lambda _reserve: make_room(library))
        library.create(Header(id="g", setup={"x": "x" * 9000}))
        assert library.has("g")


def test_moves_that_cannot_be_saved_are_never_dropped_in_silence(tmp_path, cli, monkeypatch):
    def serve(app, **_):
        fill(app.library)
        raise KeyboardInterrupt

    monkeypatch.setattr("spitref.web.app.serve", serve)
    status, _, error = cli("serve", "--library", tmp_path)
    assert status == 2
    assert "the last 3 entries of game g1 are lost" in error


def test_at_a_terminal_quitting_waits_for_room(tmp_path, cli, monkeypatch):
    def serve(app, **_):
        fill(app.library)
        monkeypatch.setattr(
            "spitref.cli.refereeing.time", Mock(sleep=lambda _: make_room(app.library))
        )
        raise KeyboardInterrupt

    monkeypatch.setattr("spitref.web.app.serve", serve)
    monkeypatch.setattr("sys.stdin", Mock(isatty=lambda: True))
    status, _, error = cli("serve", "--library", tmp_path)
    assert (status, saved_entries(tmp_path)) == (0, len(MOVES) + 3)
    assert "Free some space" in error


@pytest.fixture
def fill_up(monkeypatch):
    """The disk is full until video is removed, as SQLite would find it."""
    usage, connect = shutil.disk_usage("."), sqlite3.connect

    def of(folder):
        def full():
            return any(folder.glob("videos/g1/*"))

        class Cramped(sqlite3.Connection):
            alone = False

            def execute(self, sql, *values):
                self.alone |= "locking_mode" in sql
                if full() and (not self.alone or sql == "BEGIN IMMEDIATE"):
                    error = sqlite3.OperationalError("disk I/O error")
                    error.sqlite_errorcode = (
                        sqlite3.SQLITE_FULL if self.alone else sqlite3.SQLITE_IOERR_SHMSIZE
                    )
                    raise error
                return super().execute(sql, *values)

        def connect_cramped(path, *args, **options):
            ours = str(path).endswith("library.sqlite")
            return connect(path, *args, **options | ({"factory": Cramped} if ours else {}))

        monkeypatch.setattr(sqlite3, "connect", connect_cramped)
        monkeypatch.setattr(
            shutil, "disk_usage", lambda _: usage._replace(free=0 if full() else 1e9)
        )

    return of


def test_on_a_full_disk_the_dashboard_opens_and_can_free_space(tmp_path, fill_up):
    with Library(tmp_path) as library:
        save_game(library, video=True)
        save_game(library, "g2")
    fill_up(tmp_path)
    with Library(tmp_path) as library, scripted_app(library) as app:
        client = create_app(app).test_client()
        assert "The disk is full" in client.get("/library").text
        with pytest.raises(DiskFullError):
            library.delete("g1")
        assert client.post("/api/games/g1/discard").status_code == 200
        assert "The disk is full" not in client.get("/library").text
        assert client.post("/api/games/g2/discard").status_code == 400
        with Library(tmp_path) as other:
            assert [game.id for game in other.games()] == ["g2"]


def test_a_read_only_library_is_listed_and_exported_and_left_alone(tmp_path, cli, monkeypatch):
    folder = tmp_path / "my games #1"
    with Library(folder) as library:
        save_game(library, video=True, finish=False)
        export = tmp_path / "game.spitref"

    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before, access = contents(), os.access
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK and access(path, mode))
    (game,) = json.loads(cli("games", "--json", "--library", folder)[1])
    assert (game["status"], game["plays"], game["fouls"]) == ("interrupted", 3, 1)
    assert cli("export", "g1", export, "--library", folder)[0] == 0
    with Library(folder) as library, pytest.raises(LibraryError, match="is read-only"):
        library.star("g1")
    assert contents() == before


def test_commits_are_flushed_past_the_drive_s_cache_on_macos(tmp_path):
    with Library(tmp_path) as library:
        assert library._db.read("PRAGMA fullfsync")[0][0] == 1
        assert library._db.read("PRAGMA synchronous")[0][0] == 2
