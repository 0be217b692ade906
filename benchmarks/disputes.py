"""Judges seeded, simulated disputes as `spitref dispute` does, from compressed clips.

python benchmarks/disputes.py fit --cache DIR        # writes vision/slaps/calibration.json
python benchmarks/disputes.py measure --cache DIR    # on other seeds

What each clip measured is kept in DIR, so the weighing can be refitted without rendering again.
Empty it after any other change.
"""

import json
import math
import pickle
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import click
import cv2
import numpy as np
from scipy.optimize import minimize

from spitref.app.disputes import DisputeError, judge_clip
from spitref.media.recording.encoding import Quality
from spitref.referee.seats import Seat
from spitref.simulator.filming.dispute_draws import RATES, Saving, random_dispute
from spitref.simulator.filming.dispute_film import Dispute, DisputeFilm, Reach, Style
from spitref.vision.slaps import Verdict
from spitref.vision.slaps.weighing import (
    CALIBRATION_FILE,
    Calibration,
    Call,
    chance_landed,
    lead_chances,
    weigh,
)

FIRST_FITTED, FIRST_MEASURED = 0, 100_000
BOUNDS = {
    "stretch": (0.3, 3),
    "floor_s": (0.001, 0.02),
    "tails": (2, 6),
    "astray": (0.005, 0.3),
    "underneath": (1, 12),
    "misseen": (0.004, 0.2),
    "heard": (0.1, 0.9),
}
"""The tails are never made lighter than this, since real hands do more than simulated ones."""


@dataclass(frozen=True)
class Trial:
    dispute: Dispute
    saving: Saving
    verdict: Verdict | None

    @property
    def landed(self) -> dict[Seat, Reach]:
        return {s: r for s, r in self.dispute.reaches.items() if r.style is not Style.HOVER}

    @property
    def first(self) -> Seat:
        return min(self.landed, key=lambda seat: self.landed[seat].t)

    @property
    def margin_s(self) -> float | None:
        times = sorted(reach.t for reach in self.landed.values())
        return times[1] - times[0] if len(times) == 2 else None

    @cached_property
    def call(self) -> Call | None:
        return weigh(self.verdict.evidence) if self.verdict else None

    @property
    def outcome(self) -> str:
        if self.call is None or not self.call.decided:
            return "undecided"
        return "right" if self.call.leader is self.first else "wrong"

    @property
    def covered(self) -> bool | None:
        """None where no margin is given, or there is none."""
        call, timed = self.call, self.verdict and self.verdict.speed_known
        if not timed or self.margin_s is None or call.margin_s is None:
            return None
        error_s = abs(call.margin_s - self.margin_s)
        return self.outcome != "wrong" and error_s <= call.uncertainty_s + 0.0005


def film(seed: int, path: Path) -> None:
    dispute, saving = random_dispute(seed)
    slowed_from_s = {Saving.AS_FILMED: None, Saving.IN_PART: 0.2}.get(saving, 0)
    quality = Quality(1920, "superfast", 20 + seed % 7, 10_000)
    DisputeFilm(dispute).save(
        path, quality, slowed_from_s=slowed_from_s, tagged=saving is Saving.TAGGED
    )


def tried(seed: int, cache: Path) -> Trial:
    kept = cache / f"{seed}.pickle"
    if not kept.exists():
        with tempfile.TemporaryDirectory() as folder:
            film(seed, clip := Path(folder, "clip.mp4"))
            try:
                verdict = judge_clip(clip)
            except DisputeError:
                verdict = None
        kept.write_bytes(pickle.dumps(verdict))
    return Trial(*random_dispute(seed), pickle.loads(kept.read_bytes()))


def fitted(trials: Sequence[Trial]) -> Calibration:
    """Makes the true margins likeliest, and then which hands truly landed."""
    judged = [trial for trial in trials if trial.verdict]
    races = [
        (t.verdict.evidence, t.margin_s if t.first is Seat.TOP else -t.margin_s)
        for t in judged
        if t.margin_s and t.verdict.speed_known and len(t.verdict.evidence.arrivals) == 2
    ]
    hands = [
        (a, seat in t.landed) for t in judged for seat, a in t.verdict.evidence.arrivals.items()
    ]

    def timing(calibration: Calibration) -> float:
        posteriors = ((*lead_chances(evidence, calibration), true) for evidence, true in races)
        return -sum(math.log(np.interp(true, x, p) / p.sum()) for x, p, true in posteriors)

    def landing(calibration: Calibration) -> float:
        chances = ((chance_landed(arrival, calibration), did) for arrival, did in hands)
        return -sum(math.log((p if did else 1 - p) + 1e-4) for p, did in chances)

    weights = dict.fromkeys(("landed", "landed_odds", "landed_waver"), (0.05, 10))
    weights["landed_waver"] = (0.05, 4.5)
    return _minimised(landing, _minimised(timing, Calibration(), BOUNDS), weights)


def _minimised(
    loss: Callable[[Calibration], float], start: Calibration, bounds: dict[str, tuple[float, float]]
) -> Calibration:
    def at(logs: np.ndarray) -> Calibration:
        return replace(start, **dict(zip(bounds, np.exp(logs).tolist(), strict=True)))

    first = np.log([getattr(start, name) for name in bounds])
    limits, options = np.log(list(bounds.values())), {"maxiter": 15}
    return at(minimize(lambda logs: loss(at(logs)), first, bounds=limits, options=options).x)


def report(trials: Sequence[Trial]) -> None:
    def styled(style: Style) -> Callable[[Trial], bool]:
        return lambda t: any(reach.style is style for reach in t.dispute.reaches.values())

    groups: dict[str, Callable[[Trial], object]] = {
        "All": lambda t: True,
        "Two frames or more apart": lambda t: (t.margin_s or 0) * t.dispute.fps >= 2,
        **{f"{fps} fps": lambda t, fps=fps: t.dispute.fps == fps for fps in RATES},
        **{each.capitalize(): lambda t, each=each: t.saving is each for each in list(Saving)[1:]},
        "One pile": lambda t: len({reach.pile for reach in t.dispute.reaches.values()}) == 1,
        "Different piles": lambda t: len({reach.pile for reach in t.landed.values()}) == 2,
        **{f"A {style}": styled(style) for style in (Style.TOUCH, Style.GRAB, Style.TAP)},
        "Later hand hovers first": lambda t: any(r.hovers for r in t.dispute.reaches.values()),
        "One hand never lands": styled(Style.HOVER),
        "Tilted 30 to 45°": lambda t: t.dispute.tilt_deg,
        "Hand-held": lambda t: t.dispute.handheld,
        "With sound": lambda t: t.dispute.with_sound and t.saving is Saving.AS_FILMED,
    }
    click.echo("| Disputes | Count | Right | Undecided | Wrong | Within uncertainty | Median ± |")
    click.echo("|---" * 7 + "|")
    for label, belongs in groups.items():
        group = list(filter(belongs, trials))
        counts = [sum(t.outcome == each for t in group) for each in ("right", "undecided", "wrong")]
        timing = ["", ""]
        if timed := [trial for trial in group if trial.covered is not None]:
            stated_ms = np.median([trial.call.uncertainty_s for trial in timed]) * 1000
            timing = [f"{sum(t.covered for t in timed)} of {len(timed)}", f"{stated_ms:.0f} ms"]
        click.echo(f"| {' | '.join(map(str, [label, len(group), *counts, *timing]))} |")
    named = [trial.call.chance for trial in trials if trial.outcome != "undecided"]
    click.echo(f"Its own probabilities expect {len(named) - sum(named):.1f} wrong.")


@click.command(help=__doc__)
@click.argument("task", type=click.Choice(["fit", "measure"]))
@click.option("--count", default=2000, show_default=True)
@click.option(
    "--cache", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True
)
def main(task: str, count: int, cache: Path) -> None:
    cv2.setNumThreads(1)
    first = FIRST_FITTED if task == "fit" else FIRST_MEASURED
    trials = [tried(seed, cache) for seed in range(first, first + count)]
    if task == "fit":
        values = {name: float(f"{value:.3g}") for name, value in asdict(fitted(trials)).items()}
        CALIBRATION_FILE.write_text(json.dumps(values, indent=1) + "\n", encoding="utf-8")
    report(trials)


if __name__ == "__main__":
    main()
