"""`spitref read`."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from spitref.cli.options import json_option, library_option
from spitref.errors import SpitrefError

if TYPE_CHECKING:
    import numpy as np

    from spitref.vision.cards.photos import PhotoReading
    from spitref.vision.cards.reader import CardReader

_THREADS = 2


@click.command()
@click.argument("images", nargs=-1, required=True, type=click.Path())
@click.option("--annotate", is_flag=True, help="Draw what was found, as NAME.read.jpg.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Draw what was found, in this folder. Default with --annotate: the current one.",
)
@click.option(
    "--letters",
    type=click.Choice(["JQK", "BVH", "BDK", "VDR"], case_sensitive=False),
    help="The letters on the deck's jack, queen and king. Default: JQK.",
)
@click.option("--deck", metavar="NAME", help="A deck that was shown to the dashboard.")
@library_option
@json_option
def command(
    images: tuple[str, ...],
    annotate: bool,
    out: Path | None,
    letters: str | None,
    deck: str | None,
    library_dir: Path,
    as_json: bool,
) -> None:
    """Name the cards in photos: JPEG, PNG, WebP or HEIC."""
    from spitref.media.frames.pictures import PictureError, open_picture
    from spitref.vision.cards.photos import read_photo

    reader = _reader(letters, deck, library_dir)
    refusals = []
    # On a terminal the lines themselves show the progress.
    quiet = as_json or len(images) == 1 or sys.stdout.isatty() or not sys.stderr.isatty()
    with click.progressbar(images, label="Reading", file=sys.stderr, hidden=quiet) as names:
        for name in names:
            try:
                image = open_picture(Path(name), name)
            except PictureError as error:
                refusals.append(str(error))
                if as_json and len(images) > 1:
                    click.echo(json.dumps({"image": name, "cards": [], "error": str(error)}))
                continue
            reading = read_photo(image, reader)
            drawn = _draw(image, reading, out or Path(), name) if annotate or out else None
            show = _as_json if as_json else _as_text
            click.echo(show(name, reading, drawn))
    if refusals:
        others = f" (and {len(refusals) - 1} more could not be opened)" * (len(refusals) > 1)
        raise PictureError(refusals[0] + others)


def _reader(letters: str | None, deck: str | None, library_dir: Path) -> "CardReader":
    from spitref.vision.cards.letters import Letters
    from spitref.vision.cards.profiles import Profile
    from spitref.vision.cards.reader import CardReader

    profile = Profile()
    if deck is not None:
        from spitref.app.setup.decks import load_profile
        from spitref.library.library import Library

        with Library(library_dir) as library:
            profile = load_profile(library, deck)
    if letters:
        profile = replace(profile, letters=Letters(letters.upper()))
    return CardReader(profile, _THREADS)


def _draw(image: "np.ndarray", reading: "PhotoReading", folder: Path, name: str) -> Path:
    """Save under a name that is not taken, since two photos may share a stem."""
    import cv2

    from spitref.media.recording.atomic_write import written_whole
    from spitref.vision.cards.annotate import annotated

    stem, number = Path(name).stem, 1
    path = folder / f"{stem}.read.jpg"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        while path.exists():
            number += 1
            path = folder / f"{stem}.read-{number}.jpg"
        with written_whole(path) as draft:
            draft.write_bytes(cv2.imencode(".jpg", annotated(image, reading))[1].tobytes())
    except OSError as error:
        raise SpitrefError(f"cannot write {path}: {error.strerror}") from error
    return path


def _as_json(name: str, reading: "PhotoReading", drawn: Path | None) -> str:
    cards = [{"card": str(c.card), "confidence": round(c.confidence, 4)} for c in reading.cards]
    line: dict[str, Any] = {"image": name, "cards": cards}
    if reading.mirrored:
        line["mirrored"] = True
    if reading.suggested_letters:
        line["suggested_letters"] = reading.suggested_letters.value
    if drawn:
        line["annotated"] = str(drawn)
    return json.dumps(line)


def _as_text(name: str, reading: "PhotoReading", drawn: Path | None) -> str:
    cards = sorted((found.card for found in reading.cards), key=lambda card: (card.suit, card.rank))
    lines = [f"{click.format_filename(name)}: {' '.join(c.pretty for c in cards) or 'no cards'}"]
    if doubts := sorted({found.card for found in reading.unsure}.difference(cards)):
        lines.append(f"  too unsure to count: {' '.join(card.pretty for card in doubts)}")
    if reading.mirrored:
        lines.append("  this photo is mirrored, so it was read the other way round")
    if letters := reading.suggested_letters:
        lines.append(
            f"  this deck seems to be lettered {'/'.join(letters)}: try --letters {letters}"
        )
    if drawn:
        lines.append(f"  drawn in {click.format_filename(drawn)}")
    return "\n".join(lines)
