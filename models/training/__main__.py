"""Train every shipped network: `python -m spitref.models.training DATA RUN_FOLDER`.

DATA holds `material/` and `photos/`. The weights land in RUN_FOLDER. A run that is stopped carries
on where it was when the same command is given again.
"""

import hashlib
import json
import logging
import subprocess
import sys
from pathlib import Path

import click
import cv2
import torch

from spitref.errors import SpitrefError
from spitref.models.training.cards.plan import Plan, train_cards

_HAND_STEPS = 16500
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("data", type=_FOLDER)
@click.argument("run", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option(
    "--effort",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    show_default=True,
    help="Scales the scenes and the steps; 0.1 is enough to try an idea.",
)
@click.option("--hands/--no-hands", default=True, help="Also train the hand mask, alongside.")
@click.option(
    "--start-from",
    "start",
    type=_FOLDER,
    help="Carry on from the card networks in this folder, such as models/, in half the time.",
)
def main(data: Path, run: Path, seed: int, effort: float, hands: bool, start: Path | None) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("spitref").setLevel(logging.INFO)
    _claim(run, {"seed": seed, "effort": effort, **(_digests(start) if start else {})})
    cv2.setNumThreads(1)
    # These networks are too small to fill two cores, so the hand mask gets the second.
    torch.set_num_threads(max(torch.get_num_threads() - hands, 1))
    alongside = _start_hands(data, run, seed, effort) if hands else None
    try:
        train_cards(Plan(data, run, seed, effort, start))
        if alongside:
            if alongside.wait():
                raise SpitrefError("the hand mask failed to train")
            (run / "hands.onnx").write_bytes((run / "hands" / "hands.onnx").read_bytes())
    except SpitrefError as error:
        raise click.ClickException(str(error)) from error
    finally:
        if alongside:
            alongside.terminate()
    click.echo(
        f"Done. Measure the ONNX files in {run}, then copy them to models/ if they are better."
    )


def _digests(start: Path) -> dict[str, str]:
    paths = [start / f"{name}.onnx" for name in ("locator", "reader", "faces")]
    if missing := [path.name for path in paths if not path.is_file()]:
        raise click.UsageError(f"{start} has no {' or '.join(missing)} to start from")
    return {path.stem: hashlib.sha256(path.read_bytes()).hexdigest()[:12] for path in paths}


def _claim(run: Path, options: dict[str, float | str]) -> None:
    """Resuming with other options would mix two runs."""
    run.mkdir(parents=True, exist_ok=True)
    note = run / "options.json"
    if note.exists() and json.loads(note.read_text()) != options:
        raise click.UsageError(f"{run} holds a run with {note.read_text()}: use another folder")
    note.write_text(json.dumps(options))


def _start_hands(data: Path, run: Path, seed: int, effort: float) -> "subprocess.Popen[bytes]":
    steps = max(round(_HAND_STEPS * effort), 2)
    words = [data / "material", run / "hands", "--seed", seed, "--steps", steps]
    return subprocess.Popen([sys.executable, "-m", f"{__package__}.hands", *map(str, words)])


if __name__ == "__main__":
    main()
