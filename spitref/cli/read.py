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

    from spitref.media.sources.video_file import VideoFile
    from spitref.vision.cards.photos import PhotoReading
    from spitref.vision.cards.reader import CardReader

_THREADS = 2
_VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".ts", ".3gp", ".wmv")


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path())
@click.option("--annotate", is_flag=True, help="Draw what was found, as NAME.read.jpg or .mp4.")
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
    files: tuple[str, ...],
    annotate: bool,
    out: Path | None,
    letters: str | None,
    deck: str | None,
    library_dir: Path,
    as_json: bool,
) -> None:
    """Name the cards in photos (JPEG, PNG, WebP, HEIC), or those laid down in videos."""
    reader = _reader(letters, deck, library_dir)
    folder = (out or Path()) if annotate or out else None
    refusals = []
    # On a terminal the lines themselves show the progress.
    quiet = as_json or len(files) == 1 or sys.stdout.isatty() or not sys.stderr.isatty()
    with click.progressbar(files, label="Reading", file=sys.stderr, hidden=quiet) as names:
        for name in names:
            try:
                opened = _open(name)
            except SpitrefError as error:
                refusals.append(str(error))
                if as_json and len(files) > 1:
                    kind, found = ("video", "laid") if _named_as_video(name) else ("image", "cards")
                    click.echo(json.dumps({kind: name, found: [], "error": str(error)}))
                continue
            click.echo(_read(name, opened, reader, folder, as_json))
    if refusals:
        others = f" (and {len(refusals) - 1} more could not be opened)" * (len(refusals) > 1)
        raise SpitrefError(refusals[0] + others)


def _open(name: str) -> "np.ndarray | VideoFile":
    """By what the file holds. Its extension only decides which complaint is the more helpful."""
    from spitref.media.errors import VideoError
    from spitref.media.frames.pictures import PictureError, open_picture
    from spitref.media.sources.video_file import VideoFile

    try:
        return open_picture(Path(name), name)
    except PictureError as not_a_picture:
        # A HEIC photo that was refused would open as a video of one tile.
        if Path(name).suffix.lower() in (".heic", ".heif", ".avif"):
            raise
        try:
            return VideoFile(name, sound=False, threads=_THREADS)
        except VideoError:
            if _named_as_video(name):
                raise
            raise not_a_picture from None


def _named_as_video(name: str) -> bool:
    return Path(name).suffix.lower() in _VIDEO_SUFFIXES


def _read(
    name: str,
    opened: "np.ndarray | VideoFile",
    reader: "CardReader",
    folder: Path | None,
    as_json: bool,
) -> str:
    from spitref.cli.read_video import describe_video
    from spitref.media.sources.video_file import VideoFile
    from spitref.vision.cards.photos import read_photo

    if isinstance(opened, VideoFile):
        drawn = _free_name(folder, name, ".mp4") if folder else None
        return describe_video(name, opened, reader, drawn, as_json)
    reading = read_photo(opened, reader)
    drawn = _draw(opened, reading, _free_name(folder, name, ".jpg")) if folder else None
    return (_as_json if as_json else _as_text)(name, reading, drawn)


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


def _free_name(folder: Path, name: str, suffix: str) -> Path:
    """A name that is not taken, since two files may share a stem."""
    stem, number = Path(name).stem, 1
    path = folder / f"{stem}.read{suffix}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        while path.exists():
            number += 1
            path = folder / f"{stem}.read-{number}{suffix}"
    except OSError as error:
        raise SpitrefError(f"cannot write {path}: {error.strerror}") from error
    return path


def _draw(image: "np.ndarray", reading: "PhotoReading", path: Path) -> Path:
    import cv2

    from spitref.media.recording.atomic_write import written_whole
    from spitref.vision.cards.annotate import annotated

    with written_whole(path) as draft:
        draft.write_bytes(cv2.imencode(".jpg", annotated(image, reading))[1].tobytes())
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
