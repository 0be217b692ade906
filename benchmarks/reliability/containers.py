"""Does one film give the same moves however it is saved?

`python benchmarks/reliability/containers.py VIDEO` saves the start of VIDEO in each container and
codec, runs `spitref analyze` on each, and compares the moves with the first one's. Exits 1 if any
differ.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np

from spitref.media.frames.frame import ArrayFrame, Frame
from spitref.media.sources.video_file import VideoFile

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
from support.footage.videos import RATE_HZ, SAVED_AS, write_video

SAME_TIME_S = 0.2
Frames = Iterable[Frame]


def uneven(frames: Frames) -> Iterator[Frame]:
    """As a phone films in poor light: a sixth of the frames missing, the rest a little off."""
    chance = random.Random(1)
    for frame in frames:
        if frame.number == 0:
            yield frame
        elif chance.random() > 1 / 6:
            yield ArrayFrame(frame.number, frame.t + chance.uniform(-0.004, 0.004), frame.bgr())


def mirrored(frames: Frames) -> Iterator[Frame]:
    return (ArrayFrame(frame.number, frame.t, cv2.flip(frame.bgr(), 1)) for frame in frames)


def in_4k(frames: Frames) -> Iterator[Frame]:
    return (ArrayFrame(f.number, f.t, cv2.resize(f.bgr(), (3840, 2160))) for f in frames)


REFILMED: dict[str, Callable[[Frames], Frames]] = {
    "variable-rate.mp4": uneven,
    "mirrored.mp4": mirrored,
    "4k.mp4": in_4k,
    "no-sound.mp4": iter,
}


def moves_in(video: Path) -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "spitref", "analyze", str(video), "--json", "--no-video"]
    done = subprocess.run([*command, "--library", str(video.parent)], stdout=subprocess.PIPE)
    events = json.loads(done.stdout)["events"] if done.returncode == 0 else []
    moves = (event for event in events if event["type"] in ("flip", "play", "slap"))
    # Two hands may land within a frame of each other, so only the order on each pile counts.
    return sorted(moves, key=lambda move: (move.get("pile") or "", move["t"]))


def same(one: dict[str, Any], other: dict[str, Any]) -> bool:
    named_alike = all(one.get(key) == other.get(key) for key in ("type", "player", "card", "pile"))
    return named_alike and abs(one["t"] - other["t"]) <= SAME_TIME_S


@click.command(help=__doc__)
@click.argument("video", type=click.Path(exists=True, path_type=Path))
@click.option("--seconds", default=10.0, show_default=True)
@click.option("--only", multiple=True, help="Besides the first, only the names that hold this.")
def main(video: Path, seconds: float, only: tuple[str, ...]) -> None:
    hiss = np.random.default_rng(1).normal(0, 0.002, int(seconds * RATE_HZ)).astype(np.float32)
    expected, differing = None, 0
    with tempfile.TemporaryDirectory() as folder:
        for name in (*SAVED_AS, *REFILMED):
            if expected and only and not any(part in name for part in only):
                continue
            frames = takewhile(lambda frame: frame.t < seconds, VideoFile(video).frames())
            sound = None if name == "no-sound.mp4" else hiss
            refilmed = REFILMED.get(name, iter)(frames)
            path = write_video(Path(folder, name), refilmed, sound=sound, **SAVED_AS.get(name, {}))
            moves = moves_in(path)
            path.unlink()
            expected = expected or moves
            if not expected:
                raise click.ClickException(f"no move was found in the first {seconds:g} s")
            found = sum(any(same(move, other) for other in moves) for move in expected)
            differing += not found == len(expected) == len(moves)
            click.echo(f"{name:<30}{found} of {len(expected)} moves, {len(moves) - found} others")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
