"""No command overwrites a file unasked, leaves debris, or fails aloud at a full disk."""

import errno
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from spitref.atomic_files import draft_beside
from spitref.library.exchange.export_file import export_game
from spitref.library.library import Library
from support.saved_games import save_game
from support.scripted import write_film

TESTS = Path(__file__).parents[1]


@pytest.fixture
def folder(tmp_path):
    with Library(tmp_path / "default-library") as library:
        save_game(library, video=True)
    return library.path


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["export", "g1"], "a.spitref"),
        (["export", "g1"], "a.csv"),
        (["dispute", "clip.mp4", "--picture"], "a.png"),
        (["dispute", "clip.mp4", "--slow-motion"], "a.mp4"),
    ],
)
def test_a_file_that_is_there_is_overwritten_only_by_force(folder, cli, tmp_path, words, name):
    (file := tmp_path / name).write_text("precious")
    status, _, error = cli(*words, file)
    assert (status, file.read_bytes()) == (2, b"precious")
    assert "--force" in error
    _, _, error = cli(*words, file, "--force")
    assert "clip.mp4" in error if "dispute" in words else file.read_bytes() != b"precious"


def test_output_that_cannot_be_written_is_one_line(folder, cli, monkeypatch):
    class Full(io.StringIO):
        def flush(self):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(sys, "stdout", Full())
    for words in (["games"], ["show", "g1", "--json"], ["--help"]):
        status, _, error = cli(*words)
        assert status == 2
        assert error == "spitref: the output cannot be written: No space left on device\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_python_adds_nothing_as_it_exits(folder):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "spitref", "games"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


# Each stops when the most is half done.
_STOPPING = """
import shutil, time
from spitref.library.videos import Videos
from spitref.cli import main
from spitref.app.games.watcher_factory import WatcherFactory
from support.scripted import ROUND, ScriptedWatcher
def stop(*_):
    print("half done", flush=True)
    while True:
        time.sleep(0.01)
WatcherFactory.watcher = lambda *_, **__: ScriptedWatcher(ROUND)
Videos.measure = shutil.copyfileobj = stop
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has only the kill")
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("import", "SIGHUP"),
        *(
            pytest.param(command, name, marks=pytest.mark.slow)
            for command, name in [
                ("analyze", "SIGHUP"),
                ("export", "SIGTERM"),
                *((command, "SIGKILL") for command in ("import", "analyze", "export")),
            ]
        ),
    ],
)
def test_a_command_that_is_ended_leaves_nothing(folder, cli, tmp_path, command, name):
    with Library(tmp_path / "other") as other:
        export_game(other, save_game(other, "g2", video=True), tmp_path / "g2.spitref")
    words = {
        "import": [tmp_path / "g2.spitref"],
        "analyze": [write_film(tmp_path / "film.mp4", duration_s=1.5)],
        "export": ["g1", tmp_path / "out"],
    }[command]

    def files():
        return {path for path in tmp_path.rglob("*") if path.is_file()}

    before, listed, number = files(), cli("games", "--json"), getattr(signal, name)
    with subprocess.Popen(
        [sys.executable, "-c", _STOPPING, command, *words],
        cwd=TESTS,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline() == b"half done\n"
            cli("games")  # Another spitref leaves the work of a living one alone.
            assert any(path.suffix in (".mp4", ".part") for path in files() - before)
            process.send_signal(number)
            status = process.wait(60)
        finally:
            process.kill()
    if name != "SIGKILL":
        assert (status, files()) == (128 + number, before)
    assert cli("games", "--json") == listed
    assert files() == before


def test_what_the_first_release_left_behind_is_cleared(folder, cli):
    for name in (".import-x1/1.mp4", "transfers/0123456789abcdef", "transfers/tax.pdf"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    cli("games")
    assert [path.name for path in folder.glob("[.t]*/*")] == ["tax.pdf"]


def test_an_abandoned_draft_goes_when_the_folder_is_next_written_to(tmp_path):
    old, growing = draft_beside(tmp_path / "a"), draft_beside(tmp_path / "b")
    old.touch()
    growing.touch()
    os.utime(old, (0, 0))
    draft_beside(tmp_path / "c")
    assert list(tmp_path.iterdir()) == [growing]
