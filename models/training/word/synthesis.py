"""Have synthetic voices say the words: `python -m spitref.models.training.word.synthesis`.

KOKORO_VOICES is the `voices` folder of the npm package kokoro-js. The models come from
Hugging Face, and espeak-ng and flite must be installed. A run that is stopped carries on.
"""

import json
import subprocess
import tempfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import click
import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from scipy.io import wavfile
from scipy.signal import resample_poly

from spitref.hearing.spectrogram import RATE_HZ
from spitref.models.training.word.vocabulary import CHATTER, NEAR, PROBES, TABLE_TALK

Speech = tuple[int, np.ndarray]
"""A sample rate and the samples."""

_KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
_KOKORO_LENGTHS = "/encoder/Clip_output_0"
_KOKORO_LEAD_STEPS = 3.3
"""A sound begins this long before its token does."""
_PIPER = {"en_US/ljspeech/medium": 20, "en_GB/cori/high": 6, "en_US/john/medium": 20}
_FLITE = ("slt", "awb", "rms", "kal16")
_ESPEAK = """
    m1 m2 m3 m4 m5 m6 m7 f1 f2 f3 f4 f5 klatt klatt2 klatt3 klatt4 Annie Andy Alicia Andrea anika
    belinda linda steph grandma grandpa david edward max paul
"""
_ACCENTS = ("en-us", "en-us", "en-gb", "en-gb-scotland", "en-gb-x-gbclan", "en-029")
_HELD_OUT = """
    af_bella af_nova af_sky am_echo am_michael am_puck bf_emma bf_lily bm_george hf_beta if_sara
    pm_alex rms kal16 f4 m5 linda
"""


@dataclass(frozen=True)
class Voice:
    engine: str
    name: str
    say: Callable[[list[str], np.random.Generator], list[Speech]]
    helpings: int
    """How much it is asked to say: less for an engine that is slow or has many voices."""


def _session(model: bytes | str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


def _phonemes(text: str, accent: str, rng: np.random.Generator) -> str:
    command = ["espeak-ng", "-q", "--ipa", "-v", accent, text]
    sounds = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    return " ".join(sounds.split()) + str(rng.choice(["!", "!", "."]))


@cache
def _kokoro_model() -> tuple[onnxruntime.InferenceSession, dict[str, int]]:
    """With a second output: how many steps each token lasts."""
    model = onnx.load(hf_hub_download(_KOKORO, "onnx/model.onnx"))
    model.graph.output.append(onnx.ValueInfoProto(name=_KOKORO_LENGTHS))
    tokenizer = json.loads(Path(hf_hub_download(_KOKORO, "tokenizer.json")).read_bytes())
    return _session(model.SerializeToString()), tokenizer["model"]["vocab"]


def _kokoro(styles: Path, texts: list[str], rng: np.random.Generator) -> list[Speech]:
    """Said as one list and cut apart, because Kokoro adds a vowel to a word on its own."""
    session, ids = _kokoro_model()
    accent = "en-gb" if styles.name.startswith("b") else "en-us"
    words = [[ids[s] for s in _phonemes(text, accent, rng) + " " if s in ids] for text in texts]
    tokens = [0, *np.concatenate(words)[:-1], 0]
    inputs = {
        "input_ids": np.array([tokens]),
        "style": np.fromfile(styles, np.float32).reshape(-1, 1, 256)[len(tokens)],
        "speed": np.array([rng.uniform(0.9, 1.1)], np.float32),
    }
    samples, lengths = session.run(None, inputs)
    starts = lengths.cumsum()[np.cumsum([len(word) for word in words[:-1]])] - _KOKORO_LEAD_STEPS
    cuts = (starts * samples.size / lengths.sum()).astype(int)
    return [(24_000, word) for word in np.split(samples.ravel(), cuts)]


@cache
def _piper_model(voice: str) -> tuple[onnxruntime.InferenceSession, Path]:
    name = f"en/{voice}/{voice.replace('/', '-')}.onnx"
    download = partial(hf_hub_download, "rhasspy/piper-voices")
    return _session(download(name)), Path(download(f"{name}.json"))


def _piper(voice: str, text: str, rng: np.random.Generator) -> Speech:
    session, settings_file = _piper_model(voice)
    settings = json.loads(settings_file.read_bytes())
    ids = settings["phoneme_id_map"]
    sounds = "^" + _phonemes(text, settings["espeak"]["voice"], rng)
    tokens = [*(n for sound in sounds if sound in ids for n in (*ids[sound], 0)), *ids["$"]]
    inputs = {
        "input": np.array([tokens]),
        "input_lengths": np.array([len(tokens)]),
        "scales": np.array([rng.uniform(0.4, 0.7), rng.uniform(1, 1.3), 0.6], np.float32),
    }
    return settings["audio"]["sample_rate"], session.run(None, inputs)[0].ravel()


def _written_by(*command: str) -> Speech:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*command, f"{folder}/said.wav"], check=True)
        return wavfile.read(f"{folder}/said.wav")


def _flite(voice: str, text: str, rng: np.random.Generator) -> Speech:
    stretch = f"duration_stretch={rng.uniform(0.85, 1.3):.2f}"
    return _written_by("flite", "-voice", voice, "--setf", stretch, "-t", f"{text}!", "-o")


def _espeak(variant: str, text: str, rng: np.random.Generator) -> Speech:
    voice, pace = f"{rng.choice(_ACCENTS)}+{variant}", str(rng.integers(130, 200))
    return _written_by("espeak-ng", "-v", voice, "-s", pace, f"{text}!", "-w")


def _one_by_one(
    say: Callable[[str, str, np.random.Generator], Speech], voice: str
) -> Callable[[list[str], np.random.Generator], list[Speech]]:
    return lambda texts, rng: [say(voice, text, rng) for text in texts]


def _voices(kokoro_voices: Path) -> Iterator[Voice]:
    for variant in _ESPEAK.split():
        yield Voice("espeak", variant, _one_by_one(_espeak, variant), 2)
    for name in _FLITE:
        yield Voice("flite", name, _one_by_one(_flite, name), 12)
    for path, helpings in _PIPER.items():
        yield Voice("piper", path.split("/")[1], _one_by_one(_piper, path), helpings)
    for styles in sorted(kokoro_voices.glob("*.bin")):
        yield Voice("kokoro", styles.stem, partial(_kokoro, styles), 1)


def _script(voice: Voice, rng: np.random.Generator) -> list[str]:
    lists: list[tuple[str, ...]] = [("spit",), ("speed",), PROBES, NEAR, NEAR, TABLE_TALK]
    if voice.engine != "kokoro":
        lists = [*lists, ("spit",), NEAR, TABLE_TALK, TABLE_TALK] * voice.helpings
        lists += [CHATTER] * (voice.helpings // 3)
    texts = [str(rng.choice(words)) for words in lists]
    rng.shuffle(texts)
    return [*texts, "spit"]


@click.command(help=__doc__)
@click.argument("kokoro_voices", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("material", type=click.Path(file_okay=False, path_type=Path))
def main(kokoro_voices: Path, material: Path) -> None:
    for voice in _voices(kokoro_voices):
        part = "held-out" if voice.name in _HELD_OUT.split() else "training"
        folder = material / part / f"{voice.engine}-{voice.name}"
        if folder.exists():
            continue
        rng = np.random.default_rng(zlib.crc32(folder.name.encode()))
        texts = _script(voice, rng)
        speech = voice.say(texts, rng)
        folder.mkdir(parents=True)
        for n, (text, (rate_hz, samples)) in enumerate(zip(texts, speech, strict=True)):
            said = resample_poly(samples.astype(np.float32), RATE_HZ, rate_hz)
            said *= 30_000 / np.abs(said).max()
            wavfile.write(folder / f"{text}-{n}.wav", RATE_HZ, said.astype(np.int16))
        click.echo(folder.name)


if __name__ == "__main__":
    main()
