import shutil
import subprocess
import wave

import numpy as np
import pytest

from spitref.media.frames.frame import Sound
from spitref.simulator.filming.sounds import sound_track
from spitref.vision.slaps import heard_shout
from spitref.vision.slaps.sound import impacts


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("gap_s", [0.03, 0.2])
def test_two_impacts_are_timed_under_a_shout(seed, gap_s):
    sound = sound_track(2, [1, 1 + gap_s], [0.8], seed)
    assert impacts(sound) == pytest.approx([1, 1 + gap_s], abs=0.002)


@pytest.mark.parametrize("seed", range(6))
def test_a_shout_is_told_from_slaps(seed):
    assert heard_shout([sound_track(2.5, [1.5, 1.56], [1.1], seed)], 1.5) is True
    assert heard_shout([sound_track(2.5, [1.5, 1.56], [], seed)], 1.5) is False


@pytest.mark.parametrize(
    "sounds",
    [
        [],
        [Sound(0, np.zeros(48_000, np.float32), 16_000)],
        [Sound(0, np.random.default_rng(0).normal(0, 0.2, 48_000).astype(np.float32), 16_000)],
        [sound_track(0.8, [0.5])],
    ],
    ids=["no sound", "muted", "din", "stops early"],
)
def test_a_shout_is_not_judged_unless_it_could_have_been_heard(sounds):
    assert heard_shout(sounds, 1.5) is None


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
@pytest.mark.parametrize("voice", ["en", "en-us+f3", "en+m3"])
def test_synthesised_speech_is_a_shout_and_no_impact(tmp_path, voice):
    subprocess.run(["espeak-ng", "-v", voice, "-w", tmp_path / "s.wav", "Spit!"], check=True)
    with wave.open(str(tmp_path / "s.wav")) as file:
        speech, rate = np.frombuffer(file.readframes(10**6), np.int16) / 2**16, file.getframerate()
    room = sound_track(2.5, [1.5, 1.56])
    times = np.arange(len(room.samples)) / room.rate_hz
    room.samples[:] += np.interp(times, 0.9 + np.arange(len(speech)) / rate, speech, 0, 0)
    assert heard_shout([room], 1.5) is True
    assert [t for t in impacts(room) if t > 1.35] == pytest.approx([1.5, 1.56], abs=0.002)
