"""Judges seeded, simulated disputes and counts the verdicts that were right, wrong and undecided.

python benchmarks/disputes.py --count 500 --plot docs/disputes.svg
"""

import math
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import click
import cv2
import numpy as np

from spitref.media.frames.frame import ArrayFrame
from spitref.referee.seats import Pile, Seat
from spitref.simulator.filming.dispute_film import Dispute, DisputeFilm, Reach
from spitref.vision.hands import HandFinder
from spitref.vision.slaps import Verdict, judge_slaps

MARGINS_MS = (5, 10, 20, 40, 80, 160, 250)
RATES = (30, 60, 30, 60, 30, 60, 30, 60, 24, 120, 30, 60, 30, 60, 30, 60, 30, 60, 24, 240)
COLOURS = {"right": "#2a7f62", "undecided": "#c9c9c9", "wrong": "#c0392b"}


@dataclass(frozen=True)
class Trial:
    dispute: Dispute
    verdict: Verdict | None

    @property
    def margin_ms(self) -> float:
        first, second = self.dispute.reaches.values()
        return (second.t - first.t) * 1000

    @property
    def outcome(self) -> str:
        if self.verdict is None or self.verdict.first is None:
            return "undecided"
        return "right" if self.verdict.first is next(iter(self.dispute.reaches)) else "wrong"

    @property
    def covered(self) -> bool:
        if self.verdict is None or self.verdict.margin_ms is None or self.outcome == "wrong":
            return False
        return abs(self.verdict.margin_ms - self.margin_ms) <= self.verdict.uncertainty_ms


def random_dispute(seed: int) -> Dispute:
    rng = np.random.default_rng([seed, 1])
    first, pile = list(Seat)[rng.integers(2)], list(Pile)[rng.integers(2)]
    t = rng.uniform(0.65, 0.7)
    margin_s = math.exp(rng.uniform(math.log(MARGINS_MS[0]), math.log(MARGINS_MS[-1]))) / 1000
    second = Reach(t + margin_s, pile if rng.random() < 0.7 else pile.other, rng.random() < 0.25)
    return Dispute(
        reaches={first: Reach(t, pile), first.other: second},
        seed=seed,
        fps=RATES[seed % len(RATES)],
        duration_s=t + margin_s + 0.35,
        uneven=rng.random() < 0.3,
        handheld=rng.random() < 0.2,
        with_sound=rng.random() < 0.25,
    )


def report(label: str, trials: list[Trial]) -> None:
    if not trials:
        return
    counts = [sum(trial.outcome == outcome for trial in trials) for outcome in COLOURS]
    covered = np.mean([trial.covered for trial in trials])
    stated = np.median([t.verdict.uncertainty_ms or 0 for t in trials if t.verdict])
    cells = [label, len(trials), *counts, f"{covered:.1%}", f"{stated:.0f} ms"]
    click.echo(f"| {' | '.join(map(str, cells))} |")


def plot(trials: list[Trial]) -> str:
    """Stacked bars of the outcomes against the margin, at 30 and 60 fps, as SVG."""
    parts = ['<rect width="800" height="320" fill="white"/>']

    def text(x: float, y: float, words: object) -> None:
        parts.append(f'<text x="{x}" y="{y}" text-anchor="middle">{words}</text>')

    for share in (0, 50, 100):
        text(24, 244 - 2 * share, f"{share}%")
    for left, fps in ((50, 30), (430, 60)):
        text(left + 174, 18, f"{fps} fps (disputes in each bar above it)")
        text(left + 174, 280, "true margin, ms")
        for column, (low, high) in enumerate(pairwise(MARGINS_MS)):
            group = [t for t in trials if t.dispute.fps == fps and low <= t.margin_ms < high]
            x, y = left + 58 * column, 240.0
            for outcome, colour in COLOURS.items():
                height = 200 * sum(t.outcome == outcome for t in group) / max(len(group), 1)
                y -= height
                parts.append(f'<path d="M{x} {y:.1f}h52v{height:.1f}h-52z" fill="{colour}"/>')
            text(x + 26, 36, len(group))
            text(x + 26, 258, f"{low}-{high}")
    for column, (outcome, colour) in enumerate(COLOURS.items()):
        parts.append(f'<path d="M{250 + 110 * column} 296h14v14h-14z" fill="{colour}"/>')
        text(302 + 110 * column, 308, outcome)
    svg = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 320" font-family="sans-serif"'
    return "\n".join([f'<svg {svg} font-size="13">', *parts, "</svg>\n"])


def cpu_s_for_one_verdict(finder: HandFinder) -> float:
    film = DisputeFilm(
        Dispute(reaches=random_dispute(1).reaches, fps=60, duration_s=1.5, px_per_card=130)
    )
    frames = [ArrayFrame(frame.number, frame.t, frame.bgr()) for frame in film.frames]
    started = time.process_time()
    judge_slaps(frames, film.to_table, film.spots, finder)
    return time.process_time() - started


@click.command(help=__doc__)
@click.option("--count", default=500, show_default=True)
@click.option("--first-seed", default=10_000, show_default=True)
@click.option("--plot", "plot_path", type=click.Path(dir_okay=False, path_type=Path))
def main(count: int, first_seed: int, plot_path: Path | None) -> None:
    cv2.setNumThreads(1)
    finder, trials = HandFinder(), []
    for seed in range(first_seed, first_seed + count):
        film = DisputeFilm(random_dispute(seed))
        verdict = judge_slaps(film.frames, film.to_table, film.spots, finder, film.sounds)
        trials.append(Trial(film.dispute, verdict))
    click.echo("| Disputes | Count | Right | Undecided | Wrong | Within uncertainty | Median ± |")
    click.echo("|---" * 7 + "|")
    report("All", trials)
    for fps in sorted(set(RATES)):
        report(f"{fps} fps", [t for t in trials if t.dispute.fps == fps])
    for label, belongs in {
        "Different piles": lambda d: len({reach.pile for reach in d.reaches.values()}) == 2,
        "Later hand hovers": lambda d: any(reach.hovers for reach in d.reaches.values()),
        "Uneven timestamps": lambda d: d.uneven,
        "Hand-held camera": lambda d: d.handheld,
        "With sound": lambda d: d.with_sound,
    }.items():
        report(label, [t for t in trials if belongs(t.dispute)])
    click.echo(f"One verdict on 1.5 s at 60 fps: {cpu_s_for_one_verdict(finder):.2f} CPU s")
    if plot_path:
        plot_path.write_text(plot(trials), encoding="utf-8")


if __name__ == "__main__":
    main()
