"""`spitref dispute`: who slapped first."""

import json
import sys
from pathlib import Path

import click

from spitref.cli.options import json_option
from spitref.cli.saving import check_target, force_option

_FILE = click.Path(dir_okay=False, path_type=Path)
_STEPS = 100


@click.command("dispute")
@click.argument("clip", type=click.Path(path_type=Path))
@click.option("--picture", type=_FILE, help="Save the contact frames, as .png or .jpg.")
@click.option("--slow-motion", type=_FILE, help="Save the finish as a slow-motion MP4.")
@force_option
@json_option
def command(
    clip: Path, picture: Path | None, slow_motion: Path | None, force: bool, as_json: bool
) -> None:
    """Say who slapped first in a clip of up to a minute, filmed from above."""
    import cv2

    from spitref.app.disputes import judge_clip
    from spitref.media.recording.atomic_write import written_whole
    from spitref.media.recording.seekable_video import SeekableVideo
    from spitref.vision.slaps.drawing import replay_span, save_slow_motion, verdict_picture

    if picture and picture.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise click.BadParameter("its name must end in .png or .jpg", param_hint="--picture")
    if any(out and out.resolve() == clip.resolve() for out in (picture, slow_motion)):
        raise click.UsageError(f"that would overwrite {clip}; choose another name")
    if picture and slow_motion and picture.resolve() == slow_motion.resolve():
        raise click.UsageError("--picture and --slow-motion need different names")
    for out in filter(None, (picture, slow_motion)):
        check_target(out, force)

    hidden = as_json or not sys.stderr.isatty()
    with click.progressbar(length=_STEPS, label="Judging", file=sys.stderr, hidden=hidden) as bar:
        verdict = judge_clip(clip, lambda share: bar.update(round(share * _STEPS) - bar.pos))
    record = verdict.as_json()
    if picture:
        image = verdict_picture(SeekableVideo(clip).between(*replay_span(record)), record)
        with written_whole(picture) as draft:
            draft.write_bytes(cv2.imencode(picture.suffix, image)[1].tobytes())
    if slow_motion:
        save_slow_motion(SeekableVideo(clip).between(*replay_span(record)), record, slow_motion)

    if as_json:
        click.echo(json.dumps(record))
        return
    click.echo(f"{verdict.headline()}.\n{verdict.reason}")
    for contact in verdict.contacts:
        when = f"{contact.t:.3f} s (frame {contact.frame})"
        click.echo(f"  {contact.player:<6}  {contact.pile} pile at {when}")
