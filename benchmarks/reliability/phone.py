"""A game filmed by Chromium as the phone, against `analyze` on the same film.

`python benchmarks/reliability/phone.py [VIDEO]` plays the film in real time into `spitref play
--source phone`, over HTTPS on loopback: directly, and then through a proxy that adds up to 200 ms
of jitter and a 3 s outage. Without VIDEO it renders one round. Needs Chromium, and an otherwise
idle machine.

Exits 1 unless the direct game has the same results and 98% of the moves, and the troubled one
loses none of those and moves no margin by a frame.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import urlopen

import click
import cv2

from spitref.media.recording.seekable_video import SeekableVideo

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
from support.browser import PHONE, open_page
from support.films import short_film
from support.network.bad_wifi import BadWifi
from support.network.phones import fake_camera

SPITREF = (sys.executable, "-m", "spitref")
LEAST_SHARE = 0.98
OUTAGE_S = 3
STILL_S = 3
"""The first and last frames are held this long: Chromium takes a moment to start, and it loops."""
PATIENCE = 10
"""How many times the film's length a busy machine may take."""

Record = dict[str, Any]


def make_camera(video: Path, folder: Path) -> tuple[list[str], float, float]:
    """Chromium's arguments, the film's frame rate, and its length as the camera plays it."""
    seekable, film, silence = SeekableVideo(video), folder / "camera.y4m", folder / "silence.wav"
    fps = round((len(seekable) - 1) / seekable.duration_s)
    width, height = seekable.frame(0).size_wh
    with film.open("wb") as file:
        file.write(f"YUV4MPEG2 W{width} H{height} F{fps}:1 Ip A1:1 C420jpeg\n".encode())
        for frame in seekable.between(0, seekable.duration_s):
            planes = cv2.cvtColor(frame.bgr(), cv2.COLOR_BGR2YUV_I420).tobytes()
            for _ in range(STILL_S * fps if frame.number in (0, len(seekable) - 1) else 1):
                file.write(b"FRAME\n" + planes)
    # Chromium's own fake microphone beeps, and a file's sound would not keep step with the film.
    with wave.open(str(silence), "wb") as sound:
        sound.setparams((1, 2, 48_000, 0, "NONE", ""))
        sound.writeframes(bytes(96_000))
    arguments = [*fake_camera(film), f"--use-file-for-fake-audio-capture={silence}"]
    return arguments, fps, seekable.duration_s + 1.5 * STILL_S


@contextmanager
def playing(library: Path) -> Iterator[tuple[str, str]]:
    """Gives the phone's link and the dashboard's address."""
    words = ("play", "--source", "phone", "--port", "0", "--no-browser", "--library", library)
    with subprocess.Popen([*SPITREF, *words], stdout=subprocess.PIPE, text=True) as laptop:
        try:
            printed = laptop.stdout.readline() + laptop.stdout.readline()
            yield re.search(r"https://\S+", printed)[0], re.search(r"http://\S+", printed)[0]
        finally:
            laptop.terminate()


def filmed(library: Path, camera: list[str], length_s: float, outage_t: float | None) -> Record:
    """The live state at the film's end. With `outage_t`, the Wi-Fi is bad, and fails then."""
    with playing(library) as (printed, dashboard):
        link = urlsplit(printed)
        with (
            BadWifi(link.port) if outage_t else nullcontext(link) as way,
            open_page(
                args=camera, viewport=PHONE, ignore_https_errors=True, allow=["net::"]
            ) as page,
        ):
            page.goto(link._replace(netloc=f"127.0.0.1:{way.port}").geturl())
            page.get_by_role("button", name="Start camera").click()
            deadline = time.monotonic() + PATIENCE * length_s
            while time.monotonic() < deadline:
                with urlopen(f"{dashboard}api/state") as answer:
                    state = json.load(answer)
                seen_s = state["t"] if state["frame"] and not lost(state) else 0
                if outage_t and seen_s + state["health"]["behind_s"] >= outage_t:
                    way.outage(OUTAGE_S)
                    outage_t = None
                if seen_s >= length_s or state["phase"] == "finished":
                    return state
                page.wait_for_timeout(250)
    raise click.ClickException("the film did not get through")


def lost(state: Record) -> bool:
    return any(trouble["kind"] == "camera_lost" for trouble in state["health"]["troubles"])


def of(record: Record, kinds: tuple[str, ...], *fields: str) -> list[str]:
    events = (event for event in record["events"] if event["type"] in kinds)
    return [str([event["type"], *map(event.get, fields)]) for event in events]


def moves(record: Record) -> list[str]:
    """Pile by pile, since moves on different piles may be a moment apart either way."""
    by_pile = {"events": sorted(record["events"], key=lambda event: str(event.get("pile")))}
    return of(by_pile, ("flip", "play", "take_back", "slap"), "player", "card", "pile")


def shared_moves(wanted: Record, found: Record) -> int:
    blocks = SequenceMatcher(None, moves(wanted), moves(found), False).get_matching_blocks()
    return sum(block.size for block in blocks)


def results(record: Record) -> list[str]:
    return of(record, ("round_end", "game_end"), "out", "takes", "cards", "winner")


def margins_ms(record: Record) -> list[float]:
    return [event["margin_ms"] for event in record["events"] if event["type"] == "verdict"]


@click.command(help=__doc__)
@click.argument("video", required=False, type=click.Path(exists=True, path_type=Path))
def main(video: Path | None) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if video is None:
            short_film().save(video := folder / "round.mp4")
        words = ("analyze", video, "--json", "--library", folder / "analyzed")
        analyzed = json.loads(subprocess.check_output([*SPITREF, *words]))
        camera, fps, length_s = make_camera(video, folder)
        # The outage covers the first slap, or else the middle of the film.
        slaps = (event["t"] + STILL_S for event in analyzed["events"] if event["type"] == "slap")
        direct = filmed(folder / "direct", camera, length_s, None)
        troubled = filmed(folder / "troubled", camera, length_s, next(slaps, length_s / 2) - 2)

    wanted = len(moves(analyzed))
    for label, record in {"analyze": analyzed, "direct": direct, "bad Wi-Fi": troubled}.items():
        same = "the same" if results(record) == results(analyzed) else "DIFFERENT"
        shared, gaps = shared_moves(analyzed, record), len(of(record, ("gap",)))
        click.echo(
            f"{label:<10}{shared} of {wanted} moves ({len(moves(record))} in all), {same} results,"
            f" margins {margins_ms(record)} ms, {gaps} gaps"
        )
    # Far fewer than the film's means that the machine was too busy for the check to count.
    rates = [f"{state['frame'] / state['t']:.1f}" for state in (direct, troubled)]
    click.echo(f"Frames a second: {fps} in the film, {' and '.join(rates)} from Chromium")
    before, after = margins_ms(direct), margins_ms(troubled)
    passed = (
        results(analyzed) == results(direct) == results(troubled) != []
        and shared_moves(analyzed, direct) >= LEAST_SHARE * wanted
        and shared_moves(analyzed, troubled) >= shared_moves(analyzed, direct)
        and len(before) == len(after)
        and all(abs(a - b) < 1000 / fps for a, b in zip(before, after, strict=True))
    )
    sys.exit(not passed)


if __name__ == "__main__":
    main()
