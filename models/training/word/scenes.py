"""The sound around a claim: a word, slaps, cards, other people and the room."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from spitref.hearing.spectrogram import RATE_HZ
from spitref.models.training.word import acoustics
from spitref.models.training.word.acoustics import at_level
from spitref.models.training.word.material import Utterance
from spitref.models.training.word.speakers import disguised
from spitref.models.training.word.vocabulary import CALLS, KEYWORDS

_ENGINE_SHARES = {"kokoro": 0.5, "piper": 0.28, "flite": 0.1, "espeak": 0.12}
"""By how natural they sound, and how many voices they have."""
_RIVAL_SHARE = 0.12


class Lottery:
    """Draws utterances so that no engine outweighs its share by being cheap to run."""

    def __init__(self, utterances: Sequence[Utterance]) -> None:
        engines = [utterance.voice.split("-")[0] for utterance in utterances]
        counts = Counter(engines)
        weights = np.array([_ENGINE_SHARES[name] / counts[name] for name in engines])
        self._utterances, self._chances = utterances, weights / weights.sum()

    def draw(self, rng: np.random.Generator) -> Utterance:
        return self._utterances[rng.choice(len(self._chances), p=self._chances)]


class SceneMaker:
    def __init__(
        self, voices: Sequence[Utterance], rng: np.random.Generator, *, harsh: bool = True
    ) -> None:
        """`harsh` adds noise that can drown an s, and a rival who shouts over the word."""
        self._rng, self._harsh = rng, harsh
        self.others = Lottery([said for said in voices if said.text not in KEYWORDS])
        self.calls = Lottery([said for said in voices if said.text in CALLS])

    def scene(self, word: Utterance | None, duration_s: float, *, disguise: bool) -> np.ndarray:
        """Levels are in decibels above the word's vowel."""
        rng, track = self._rng, np.zeros(round(duration_s * RATE_HZ))
        if word:
            self._say(track, word, disguise=disguise)
        if rng.random() < 0.35:
            for _ in range(rng.integers(1, int(2 + 2 * duration_s))):
                self._anywhere(track, self.others.draw(rng).samples, rng.uniform(-24, -6))
        for _ in range(rng.choice(3, p=(0.2, 0.3, 0.5))):
            self._anywhere(track, acoustics.impact(rng), rng.uniform(-16, 4))
        for _ in range(rng.poisson(0.6 * duration_s)):
            self._anywhere(track, acoustics.rustle(rng), rng.uniform(-30, -8))
        for _ in range(rng.poisson(2 * duration_s) if rng.random() < 0.1 else 0):
            self._anywhere(track, acoustics.note(rng), rng.uniform(-28, -8))
        if rng.random() < 0.75:
            track = acoustics.in_a_room(track, rng)
        noise_db = rng.uniform(-55, -14 if self._harsh else -25)
        track += at_level(acoustics.room_noise(len(track), rng), noise_db)
        return acoustics.recorded(track, rng).astype(np.float32)

    def _say(self, track: np.ndarray, word: Utterance, *, disguise: bool) -> None:
        rng = self._rng
        said = disguised(word.samples, rng) if disguise else word.samples
        start = int(rng.integers(max(1, len(track) - len(said))))
        _add(track, at_level(said, 0), start)
        company = rng.uniform(0 if self._harsh else _RIVAL_SHARE, 1)
        if company < _RIVAL_SHARE:
            # The opponent shouts too, a moment before or after.
            rival = (self.calls if word.text in CALLS else self.others).draw(rng).samples
            at = start + round(rng.normal(0, 0.15) * RATE_HZ)
            _add(track, at_level(disguised(rival, rng), rng.uniform(-8, 0)), at)
        elif company < 0.3:
            # "Yes! Spit!"
            more, gap = (
                disguised(self.others.draw(rng).samples, rng),
                int(rng.integers(RATE_HZ // 6)),
            )
            at = start - len(more) - gap if rng.random() < 0.5 else start + len(said) + gap
            _add(track, at_level(more, rng.uniform(-6, 3)), at)

    def _anywhere(self, track: np.ndarray, sound: np.ndarray, db: float) -> None:
        _add(track, at_level(sound, db), int(self._rng.integers(-len(sound) // 4, len(track))))


def _add(track: np.ndarray, sound: np.ndarray, at: int) -> None:
    part = sound[max(0, -at) :][: max(0, len(track) - max(0, at))]
    track[max(0, at) :][: len(part)] += part
