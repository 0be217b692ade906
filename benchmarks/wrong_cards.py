"""Render a film of one wrong card after another, for `live.py` to time the flags on.

`python benchmarks/wrong_cards.py FILM.mp4 --size 1920 1080 --fps 30` joins the openings of seeded
rounds, each cut just after its foul. FILM.json says when a hand left each wrong card.
"""

import json
import sys
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import click

from spitref.media.frames.frame import Frame
from spitref.media.frames.planes import retimed
from spitref.media.recording.encoding import KEPT, Mp4Writer
from spitref.referee.centre.flags import Kind
from spitref.simulator.filming.camera import Camera
from spitref.simulator.filming.film import Film
from spitref.simulator.habits import PACES, TIDY
from spitref.simulator.script import Script
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.playing import play

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.tracking.following import uncovered_fouls

_LATEST_FOUL_S = 7.0
_AFTERWARDS_S = 1.5


def openings(first_seed: int) -> Iterator[tuple[Script, float, str]]:
    """Rounds with an early foul: the script, when the card was uncovered, and the card."""
    for seed in count(first_seed):
        pace = PACES["frantic" if seed % 2 else "brisk"]
        plan = Plan(
            seed=seed,
            habits=TIDY,
            rounds=1,
            pace=pace,
            fouls=(Kind.WRONG_RANK,),
            already_dealt=True,
        )
        script = play(plan)
        yield from ((script, t, card) for t, card in uncovered_fouls(script) if t < _LATEST_FOUL_S)


@click.command(help=__doc__)
@click.argument("film", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--size", "size_wh", type=(int, int), default=(1920, 1080), show_default=True)
@click.option("--fps", default=30, show_default=True)
@click.option("--fouls", default=20, type=click.IntRange(1), show_default=True)
@click.option("--first-seed", default=0, show_default=True)
def main(film: Path, size_wh: tuple[int, int], fps: int, fouls: int, first_seed: int) -> None:
    camera = Camera(size_wh=size_wh, fps=fps, exposure_s=0.008, noise=2)
    writer, uncovered, number = None, [], 0
    for script, t, card in islice(openings(first_seed), fouls):
        uncovered.append((number / fps + t, card))
        for seen in Film(script, camera, until_s=t + _AFTERWARDS_S):
            if isinstance(seen, Frame):
                frame, number = retimed(seen, number / fps, number), number + 1
                writer = writer or Mp4Writer(film, frame, KEPT, sound=False)
                writer.write(frame)
    assert writer
    writer.close()
    film.with_suffix(".json").write_text(json.dumps({"uncovered": uncovered}))


if __name__ == "__main__":
    main()
