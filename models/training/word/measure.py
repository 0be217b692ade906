"""How often calls are heard, and other sounds taken for one, in scenes of voices never learnt.

MATERIAL is what `spitref.models.training.word.synthesis` wrote. Each of RECORDINGS is a folder
of recorded sounds, none of them a call.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import click
import numpy as np

from spitref.hearing.calls import AFTER_S, BEFORE_S
from spitref.hearing.recogniser import HEARD, NOT_HEARD, call_odds
from spitref.hearing.spectrogram import RATE_HZ
from spitref.media.frames.frame import Sound
from spitref.models.training.word.material import Utterance, utterances
from spitref.models.training.word.scenes import SceneMaker
from spitref.models.training.word.vocabulary import CALLS, NEAR


def _whisper(name: str) -> Callable[[Sound], float]:
    """The whole of Whisper, as it is published: is either word in its transcript?"""
    from transformers import pipeline

    transcribe = pipeline("automatic-speech-recognition", name, device="cpu")

    def odds(sound: Sound) -> float:
        options = {"language": "en", "max_new_tokens": 12, "num_beams": 1}
        text = transcribe(sound.samples, generate_kwargs=options)["text"].lower()
        return np.inf if any(word in text for word in CALLS) else -np.inf

    return odds


def _groups(
    voices: Sequence[Utterance], recordings: Sequence[Path]
) -> Iterator[tuple[str, Sequence[Utterance | None], bool]]:
    """A name, what is said, and whether to disguise it."""
    for word in CALLS:
        yield f"“{word}”", [said for said in voices if said.text == word], True
    yield "other words", [said for said in voices if said.text not in CALLS + NEAR], True
    yield "near rhymes", [said for said in voices if said.text in NEAR], True
    yield "no word", [None], False
    for folder in recordings:
        yield folder.name, utterances(folder), False


@click.command(help=__doc__)
@click.argument("material", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("recordings", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--run", type=click.Path(exists=True, path_type=Path), help="Other weights.")
@click.option("--whisper", help="Measure this Whisper's transcripts instead.")
@click.option("--scenes", default=200, show_default=True, help="For each row.")
@click.option("--harsh", is_flag=True, help="Scenes as hard as those of training.")
def main(
    material: Path,
    recordings: tuple[Path, ...],
    run: Path | None,
    whisper: str | None,
    scenes: int,
    harsh: bool,
) -> None:
    listen = _whisper(whisper) if whisper else partial(call_odds, folder=run)
    voices = utterances(material / "held-out")
    company = [said for said in voices if said.text not in NEAR]
    click.echo(f"{'':14} heard  no telling  not heard  CPU ms")
    for seed, (name, words, disguise) in enumerate(_groups(voices, recordings)):
        maker = SceneMaker(company, rng := np.random.default_rng([22, seed]), harsh=harsh)
        # In turn from each voice, so that one with much to say counts for no more.
        by_voice: dict[str, list[Utterance | None]] = {}
        for said in words:
            by_voice.setdefault(said.voice if said else "", []).append(said)
        turns = [list(by_voice.values())[n % len(by_voice)] for n in range(scenes)]
        tracks = [
            maker.scene(turn[rng.integers(len(turn))], BEFORE_S + AFTER_S, disguise=disguise)
            for turn in turns
        ]
        began = time.process_time()
        odds = np.array([listen(Sound(0, track, RATE_HZ)) for track in tracks])
        cpu_ms = 1000 * (time.process_time() - began) / scenes
        yes, no = (odds > HEARD).mean(), (odds < NOT_HEARD).mean()
        click.echo(f"{name:14}{yes:6.1%}{1 - yes - no:12.1%}{no:11.1%}{cpu_ms:8.0f}")


if __name__ == "__main__":
    main()
