"""A game that is in the library more than once counts once."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from spitref.library.exchange.export_file import export_game, import_game
from spitref.library.library import Library
from spitref.library.recovery import recover
from spitref.referee.log import Author
from support.saved_games import move, save_game

FIXTURES = Path(__file__).parent / "fixtures"
NO_FOUL = move(0.5, "play", "top", "6D", author=Author.PERSON)
"""Puts right the one foul of the saved game, which is Zoë's."""


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


def counted(library):
    """The games between Bob and Zoë, and her fouls in them."""
    (rivalry,) = library.head_to_head()
    return rivalry.games, rivalry.fouls[1]


def test_an_export_from_before_a_correction_does_not_count(library, tmp_path):
    export_game(library, save_game(library), tmp_path / "before")
    library.append("g1", [NO_FOUL])
    older = import_game(library, tmp_path / "before")

    assert counted(library) == (1, 0)
    assert import_game(library, tmp_path / "before") == older
    assert [(g.version_of, g.superseded) for g in map(library.game, ("g1", older))] == [
        ("g1", False),
        ("g1", True),
    ]
    library.versions.choose(older)
    assert counted(library) == (1, 1)
    library.delete(older)
    assert counted(library) == (1, 0)


def test_a_game_that_comes_back_corrected_counts_as_corrected(library, tmp_path):
    export_game(library, save_game(library), tmp_path / "sent")
    with Library(tmp_path / "there") as there:
        there.append(import_game(there, tmp_path / "sent"), [NO_FOUL])
        export_game(there, "g1", tmp_path / "back")
    import_game(library, tmp_path / "back")
    assert (library.count(), counted(library)) == (2, (1, 0))


@pytest.mark.parametrize("order", [("g1", "again"), ("again", "g1")])
def test_versions_are_still_versions_in_another_library(library, tmp_path, order):
    library.versions.add(save_game(library, "again"), save_game(library))
    library.append("again", [NO_FOUL])
    with Library(tmp_path / "there") as there:
        for game_id in order:
            export_game(library, game_id, tmp_path / game_id)
            import_game(there, tmp_path / game_id)
        assert (there.count(), counted(there)[0]) == (2, 1)


def test_another_game_with_the_same_id_is_no_version(library):
    save_game(library)
    library.append("g1", [NO_FOUL])
    import_game(library, FIXTURES / "format-1.spitref")
    assert counted(library) == (2, 1)


def test_versions_are_recovered_with_their_games(tmp_path):
    with Library(tmp_path) as library:
        library.versions.add(save_game(library, "again"), save_game(library))
    (tmp_path / "library.sqlite").write_bytes(b"spoilt")
    assert recover(tmp_path).restored == ["again", "g1"]
    with Library(tmp_path) as library:
        assert counted(library) == (1, 1)


@pytest.fixture
def released(tmp_path):
    """Format 1, with the copies of its game that it made, and a second game of the same people."""
    folder = shutil.copytree(FIXTURES / "format-1", tmp_path / "old")
    copies = [
        ("imported", "started", "title", False),
        ("again", "'2030-01-01T00:00:00.000000+00:00'", "title || ' (refereed again)'", True),
        ("other", "'2030-01-02T00:00:00.000000+00:00'", "title", False),
    ]
    with closing(sqlite3.connect(folder / "library.sqlite")) as database, database:
        for game_id, started, title, filmed in copies:
            database.executescript(
                f"""INSERT INTO games SELECT '{game_id}', game, replace(header, 'g1', '{game_id}'),
                    {started}, {title}, 0, 1, NULL, search, NULL FROM games WHERE id = 'g1';
                INSERT INTO entries SELECT '{game_id}', seq, move_id, type, t, frame, author,
                    supersedes, data FROM entries WHERE game_id = 'g1';
                INSERT INTO segments SELECT '{game_id}', number, start_t, duration_s, bytes
                    FROM segments WHERE game_id = 'g1' AND {filmed}"""
            )
    return folder


@pytest.mark.parametrize("writable", [True, False])
def test_the_copies_in_a_library_of_format_1_become_versions(released, monkeypatch, writable):
    before = (released / "library.sqlite").read_bytes()
    if not writable:
        monkeypatch.setattr(os, "access", lambda *_: False)
    for _ in range(2):
        with Library(released) as library:
            assert library.versions.of("again") == ["g1", "imported", "again"]
            assert {game.id for game in library.games() if not game.superseded} == {"g1", "other"}
            assert library.entries("again") == library.entries("g1") != []
    assert ((released / "library.sqlite").read_bytes() != before) == writable


def test_a_backup_in_format_1_restores_its_games(released):
    (released / "backups").mkdir()
    (released / "library.sqlite").rename(released / "backups" / "latest.sqlite")
    assert recover(released).restored == ["again", "g1", "imported", "other"]
