"""How soon the photo finish is on the screen: `python benchmarks/photo_finish.py`.

Plays a rendered round at its own speed through the real referee, with the table open in Chromium.
Exits 1 unless the first frame of the replay is drawn within 2 s of the second slap.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click

from spitref.app.app import App
from spitref.library.library import Library
from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.media.sources.opening import open_source

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.browser import open_page, served
from support.films import short_film

LIMIT_S = 2


class Watched:
    """A paced file that notes when it first gave a frame from `t` on."""

    name, duration_s, warning = "Film", None, None

    def __init__(self, path: Path, t: float) -> None:
        self._source, self._t = open_source(str(path), paced=True), t
        self.close = self._source.close
        self.reached_at: float | None = None

    def __iter__(self) -> Iterator[Frame | Sound | Gap]:
        for seen in self._source:
            if self.reached_at is None and isinstance(seen, Frame) and seen.t >= self._t:
                self.reached_at = time.monotonic()
            yield seen


@click.command(help=__doc__)
def main() -> None:
    film = short_film()
    slap_t = max(event["t"] for event in film.truth()["events"] if event["type"] == "slap")
    with tempfile.TemporaryDirectory() as folder:
        film.save(video := Path(folder, "round.mp4"))
        with (
            Library(folder) as library,
            App(library) as app,
            served(app) as server,
            open_page() as page,
        ):
            app.reader()
            page.goto(server.url)
            app.start(source := Watched(video, slap_t))
            page.wait_for_function(
                "() => document.querySelector('.finish output')?.textContent",
                polling=20,
                timeout=300_000,
            )
            delay_s = time.monotonic() - source.reached_at
    click.echo(f"The replay was on the screen {delay_s:.2f} s after the second slap")
    sys.exit(delay_s > LIMIT_S)


if __name__ == "__main__":
    main()
