"""Kill `spitref play` at random moments, and see what was lost.

`python benchmarks/crashes.py VIDEO`, where play begins early in VIDEO. Exits 1 unless, each time,
the library opens, every event that was shown is in it, at most 2 s of video is lost, and the game
is listed as interrupted and can be continued.
"""

import json
import random
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from spitref.archive.library import Library
from spitref.media.clips import frame_at

MAX_LOST_S = 2.0
PATIENCE_S = 120
State = dict[str, Any]


class Referee:
    def __init__(self, process: subprocess.Popen[bytes], port: int) -> None:
        self.process, self._port = process, port
        self.shown: set[str] = set()
        self.state: State = {}
        self.asked = 0.0

    def watch_until(self, done: Callable[[State], object]) -> None:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + PATIENCE_S
        while not (self.state and done(self.state)):
            if time.monotonic() > deadline or self.process.poll() is not None:
                raise click.ClickException("spitref play ended, or saw no move")
            time.sleep(0.05)
            try:
                with opener.open(f"http://127.0.0.1:{self._port}/api/state") as answer:
                    self.state, self.asked = json.load(answer), time.monotonic()
            except OSError:
                continue
            # Flags and results are worked out from a move, which is what must have been saved.
            self.shown |= {event.get("move") or event["id"] for event in self.state["events"]}


@contextmanager
def playing(video: Path, folder: str, *more: str) -> Iterator[Referee]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, "-m", "spitref", "play", "--source", str(video), "--no-browser"]
    command += ["--port", str(port), "--library", folder, *more]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            yield Referee(process, port)
        finally:
            process.kill()


def crash(video: Path, folder: str, after_s: float) -> tuple[float, list[str]]:
    """Seconds of video lost, and whatever else went wrong."""
    with playing(video, folder) as referee:
        referee.watch_until(lambda state: state["events"])
        first_t, due = referee.state["t"], time.monotonic() + after_s
        referee.watch_until(lambda _state: time.monotonic() > due)
        state = referee.state
        filmed_t = state["t"] + state["health"]["behind_s"] + time.monotonic() - referee.asked
    game_id = state["id"]
    with Library(folder) as library:
        entries, segments = library.entries(game_id), library.segments(game_id)
        saved_t = frame_at(segments, filmed_t).t if segments else first_t
        checks = {
            "not interrupted": library.game(game_id).status == "interrupted",
            "an event was lost": referee.shown <= {entry.move_id for entry in entries},
            "too much video was lost": filmed_t - saved_t <= MAX_LOST_S,
        }
        with playing(video, folder, "--continue", game_id) as again:
            again.watch_until(lambda _state: len(library.segments(game_id)) > len(segments))
            checks["not continued"] = (
                again.state["id"] == game_id
                and library.game(game_id).status == "live"
                and library.entries(game_id)[: len(entries)] == entries
            )
    return filmed_t - saved_t, [fault for fault, held in checks.items() if not held]


@click.command(help=__doc__)
@click.argument("video", type=click.Path(exists=True, path_type=Path))
@click.option("--kills", default=50, show_default=True)
@click.option("--within", "within_s", default=4.0, help="Seconds from the first move shown.")
def main(video: Path, kills: int, within_s: float) -> None:
    chance, losses, failed = random.Random(1), [], 0
    with tempfile.TemporaryDirectory() as folder:
        for number in range(1, kills + 1):
            lost_s, faults = crash(video, folder, chance.uniform(0, within_s))
            losses.append(lost_s)
            failed += bool(faults)
            click.echo(f"{number:3}  {lost_s:.2f} s of video lost  {', '.join(faults)}")
    click.echo(
        f"{kills - failed} of {kills} held; video lost: "
        f"median {sorted(losses)[kills // 2]:.2f} s, at most {max(losses):.2f} s"
    )
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
