"""What `spitref read` says of a video."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from spitref.app.setup.coach import card_size
from spitref.app.setup.video_reading import VideoReading, read_video, write_annotated
from spitref.media.sources.video_file import VideoFile
from spitref.vision.cards.reader import CardReader

_STEPS = 1000


def describe_video(
    name: str, video: VideoFile, reader: CardReader, drawn: Path | None, as_json: bool
) -> str:
    """Read it, and write it to `drawn` with the cards outlined."""
    duration_s = video.duration_s
    quiet = as_json or not duration_s or not sys.stderr.isatty()
    with click.progressbar(length=_STEPS, label="Watching", file=sys.stderr, hidden=quiet) as bar:
        reading = read_video(
            video, reader, lambda t: bar.update(round(_STEPS * t / (duration_s or 1)) - bar.pos)
        )
    if video.warning:
        click.echo(f"spitref: warning: {video.warning}", err=True)
    if drawn:
        write_annotated(video, reading, drawn)
    return (_as_json if as_json else _as_text)(name, reading, drawn)


def _as_json(name: str, reading: VideoReading, drawn: Path | None) -> str:
    laid = [
        {
            "t": round(each.t, 3),
            "card": str(each.card),
            "xy": [round(part) for part in each.xy],
            "confidence": round(each.confidence, 4),
        }
        for each in reading.laid
    ]
    card_px = round(reading.card_px) if reading.card_px else None
    line: dict[str, Any] = {"video": name, "laid": laid, "card_px": card_px}
    if drawn:
        line["annotated"] = str(drawn)
    return json.dumps(line)


def _as_text(name: str, reading: VideoReading, drawn: Path | None) -> str:
    laid = reading.laid
    count = f"{len(laid) or 'no'} card{'s' * (len(laid) != 1)} laid"
    lines = [f"{click.format_filename(name)}: {count if reading.card_px else 'no cards'}"]
    lines += [f"{each.t:9.2f} s  {each.card.pretty}" for each in laid]
    if others := {stay.card for stay in reading.lying} - {each.card for each in laid}:
        lines.append(f"  also on the table: {' '.join(card.pretty for card in sorted(others))}")
    if doubts := sorted({stay.card for stay in reading.unsure}):
        lines.append(f"  too unsure to count: {' '.join(card.pretty for card in doubts)}")
    if reading.card_px:
        size = card_size(reading.card_px)
        lines.append(f"  cards are {size.measured} long. {size.message}".rstrip())
    if drawn:
        lines.append(f"  drawn in {click.format_filename(drawn)}")
    return "\n".join(lines)
