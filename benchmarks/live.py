"""Does live refereeing keep pace, and stay flat over a long game?

`python benchmarks/live.py VIDEO --minutes 100` plays a film over and over at its own speed, with
recording on and a consumer of the preview and the events, as a browser is. `--browser` has
Chromium watch instead, and times the flags on its page if the film is from `wrong_cards.py`.
Linux and macOS.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import click
from spectator import spectator
from stopwatch import Stopwatch, peak_mb, spread_ms, stolen_s

from spitref.app.app import App
from spitref.app.live.clock import Clock
from spitref.app.live.game_runner import GameRunner
from spitref.app.publishing.changes import change
from spitref.app.publishing.events import Topic
from spitref.library.library import Library
from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.media.frames.planes import retimed
from spitref.media.sources.video_file import VideoFile
from spitref.referee.cards import Card

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.browser import served

_BETWEEN_LOOPS_S = 1.0
_UNPACED_LEAD = 4
"""Frames."""


class Loop:
    """A film as a camera would give it. A frame is late from the moment it was due."""

    name = "loop"
    warning = None

    def __init__(self, video: Path, duration_s: float, paced: bool) -> None:
        self.duration_s: float | None = duration_s
        self.given = self.watched = 0
        self.started = 0.0
        self._video, self._end_t, self._paced = video, duration_s, paced
        self._closed = threading.Event()

    def __iter__(self) -> Iterator[Frame | Sound | Gap]:
        self.started, start_t, last_t = time.monotonic(), 0.0, 0.0
        while True:
            for item in map(Clock(start_t).timed, VideoFile(self._video)):
                if item.t > self._end_t or self._closed.is_set():
                    return
                if isinstance(item, Frame):
                    self._wait_for(item.t)
                    item, last_t = retimed(item, item.t, self.given), item.t
                    self.given += 1
                yield item
            start_t = last_t + _BETWEEN_LOOPS_S
            yield Gap(last_t, start_t, "the film starts again")

    def close(self) -> None:
        self._closed.set()

    def _wait_for(self, t: float) -> None:
        if self._paced:
            self._closed.wait(self.started + t - time.monotonic())
        while not self._paced and self.given - self.watched > _UNPACED_LEAD:
            if self._closed.wait(0.002):
                return


class Figures:
    def __init__(self, loop: Loop, duration_s: float, stopwatch: Stopwatch) -> None:
        self.frame_delays: list[float] = []
        self.calls: list[tuple[float, str]] = []
        """What the page announced, and when by the film's clock."""
        self._loop, self._duration_s, self._stopwatch = loop, duration_s, stopwatch
        self._tenth, self._mark = 0, self._so_far()

    def watched(self, frame: Frame, app: App) -> None:
        self._loop.watched = frame.number + 1
        self.frame_delays.append(time.monotonic() - self._loop.started - frame.t)
        if frame.t >= (self._tenth + 1) * self._duration_s / 10:
            self.end_tenth(app)

    def end_tenth(self, app: App) -> None:
        since, self._mark = self._mark, self._so_far()
        if frames := self._mark[0] - since[0]:
            self._tenth += 1
            now, spent_s = app.snapshot(), self._mark[1] - since[1]
            # Decoding is the same work in every tenth, so it shows how fast the machine was.
            ratio = spent_s / (self._mark[2] - since[2] or math.nan)
            click.echo(
                f"{self._tenth:5} {1000 * spent_s / frames:11.2f} {ratio:11.2f} "
                f"{_resident_mb():9} {len(now.record['events']):7}  {now.health.shed.name.lower()}"
            )

    def _so_far(self) -> tuple[int, float, float]:
        return len(self.frame_delays), time.process_time(), self._stopwatch.spent_s["decoding"]

    def consume_pictures(self, app: App) -> None:
        serial = None
        while not app.bus.closed:
            if picture := app.preview(serial, 0.5):
                serial = picture.serial

    def consume_events(self, app: App) -> None:
        after, held = None, {}
        while not app.bus.closed:
            for event in app.bus.read(after, 0.5):
                after = event.id
                json.dumps(change(held, event.data))
                held = event.data if event.topic is Topic.STATE else held

    @contextmanager
    def in_chromium(self, app: App) -> Iterator[None]:
        with served(app) as server, spectator(server.url) as calls:
            yield
        started = time.time() - (time.monotonic() - self._loop.started)
        self.calls = [(at - started, words) for at, words in calls]

    def flag_delays(self, uncovered: list[tuple[float, str]]) -> list[float]:
        """A flag that never showed counts as endlessly late."""
        return [
            next(
                (
                    at - t
                    for at, words in self.calls
                    if abs(at - t) < 3 and f"{Card.parse(card).pretty} does not go" in words
                ),
                math.inf,
            )
            for t, card in uncovered
        ]


def _resident_mb() -> int:
    command = ("ps", "-o", "rss=", "-p", str(os.getpid()))
    return int(subprocess.check_output(command)) >> 10


@click.command(help=__doc__)
@click.argument("video", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--minutes", type=click.FloatRange(0.01), help="Default: the film once.")
@click.option("--unpaced", is_flag=True, help="As fast as it goes, with no video: flatness only.")
@click.option("--browser", is_flag=True, help="Needs Chromium and the dev extra.")
def main(video: Path, minutes: float | None, unpaced: bool, browser: bool) -> None:
    duration_s = 60 * minutes if minutes else VideoFile(video).duration_s or 60
    loop, stopwatch = Loop(video, duration_s, paced=not unpaced), Stopwatch()
    with tempfile.TemporaryDirectory() as folder, Library(folder) as library, App(library) as app:
        app.change_settings({"record_video": not unpaced})
        app.reader()
        figures = Figures(loop, duration_s, stopwatch)
        see, processor, stolen = GameRunner.see, time.process_time(), stolen_s()

        def see_and_note(runner: GameRunner, item: Frame | Sound | Gap) -> None:
            see(runner, item)
            if isinstance(item, Frame):
                figures.watched(item, app)

        GameRunner.see = see_and_note
        for consume in () if browser else (figures.consume_pictures, figures.consume_events):
            threading.Thread(target=consume, args=(app,), daemon=True).start()
        click.echo("tenth  ms a frame  × decoding  memory MB  events  shed")
        with figures.in_chromium(app) if browser else nullcontext():
            app.start(loop)
            while (camera := app.snapshot().camera) and camera.running:
                time.sleep(0.2)
        figures.end_tenth(app)
        health, processor_s = app.snapshot().health, time.process_time() - processor
        games = len(library.games())

    watched = len(figures.frame_delays)
    click.echo(f"\n{loop.given} frames, {games} games")
    click.echo(f"Frames never watched: {loop.given - watched}")
    if not unpaced:
        click.echo(f"Frames left out of the video: {health.frames_unrecorded}")
        click.echo(f"From a frame's capture to its ruling: {spread_ms(figures.frame_delays)}")
        if browser and (truth := video.with_suffix(".json")).exists():
            delays = figures.flag_delays(json.loads(truth.read_text()).get("uncovered", []))
            click.echo(f"From uncovering a wrong card to its flag on the page: {spread_ms(delays)}")
            click.echo("Each, in ms: " + " ".join(f"{1000 * delay:.0f}" for delay in delays))
        click.echo(f"Cores used: {processor_s / duration_s:.2f}")
        click.echo(f"Cores taken away by the host: {(stolen_s() - stolen) / duration_s:.2f}")
    click.echo(stopwatch.report(watched, processor_s))
    click.echo(f"Peak memory: {peak_mb()} MB")
    for message in health.troubles.values():
        click.echo(f"At the end: {message}")


if __name__ == "__main__":
    main()
