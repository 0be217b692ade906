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
@click.option(
    "--speed",
    metavar="SPEED",
    help="For slow motion with no tag: 8 or 1/8 if it is eight times slower, or the rate that it "
    "was filmed at, as 240fps. 1 says that it is not slowed.",
)
@force_option
@json_option
def command(
    clip: Path,
    picture: Path | None,
    slow_motion: Path | None,
    speed: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Say who slapped first in a clip of up to a minute, filmed from above."""
    import cv2

    from spitref.app.disputes import judge_clip
    from spitref.media.recording.atomic_write import written_whole
    from spitref.media.recording.seekable_video import SeekableVideo
    from spitref.vision.slaps import wording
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
        verdict = judge_clip(clip, lambda share: bar.update(round(share * _STEPS) - bar.pos), speed)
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
    headline, reason, exactly = wording.words(record, {}).values()
    click.echo(f"{headline}{f' ({exactly})' if exactly else ''}.\n{reason}")
    if not verdict.speed_known:
        click.echo("If you know how much, give it with --speed.")
    if verdict.shout is not None:
        click.echo(f"{'A' if verdict.shout else 'No'} shout of “Spit!” or “Speed!” was heard.")
    for contact in verdict.contacts:
        click.echo(f"  {contact.player.title():<6}  at {contact.t:.3f} s (frame {contact.frame})")
