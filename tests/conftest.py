import os
from pathlib import Path

import pytest

from spitref.cli import main


def pytest_addoption(parser):
    beside = Path(__file__).parents[2] / "shared"
    parser.addoption(
        "--shared",
        type=Path,
        default=os.environ.get("SPITREF_SHARED", beside),
        help="the folder of measuring photos, footage and training material",
    )


@pytest.fixture(scope="session")
def shared(request):
    folder = Path(request.config.getoption("--shared"))
    if not (folder / "score.py").is_file():
        pytest.skip(f"needs the measuring photos and footage, which are not in {folder}")
    return folder


@pytest.fixture(autouse=True)
def _own_library(tmp_path, monkeypatch):
    """No test touches the games of whoever runs it."""
    monkeypatch.setenv("SPITREF_LIBRARY", str(tmp_path / "default-library"))


@pytest.fixture
def cli(capsys):
    """Run a command in this process: `status, out, err = cli("games", "--json")`."""

    def run(*words):
        with pytest.raises(SystemExit) as stopped:
            main([str(word) for word in words])
        return (stopped.value.code, *capsys.readouterr())

    return run
