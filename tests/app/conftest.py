import pytest

from spitref.library.library import Library
from support.scripted import scripted_app, write_film


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def app(library):
    with scripted_app(library) as opened:
        yield opened


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    return write_film(tmp_path_factory.mktemp("film") / "Zoë v Bob.mp4")
