"""Show me your deck: look at spread cards, take a person's fixes, and save a deck profile."""

import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from spitref.errors import SpitrefError
from spitref.library.library import Library
from spitref.referee.cards import SUITS, Card
from spitref.vision.cards.crops import GLYPHS, NO_GLYPH
from spitref.vision.cards.examples import example_crops, portrait_jpeg
from spitref.vision.cards.letters import Letters
from spitref.vision.cards.photos import LEAST_CONFIDENCE, read_photo
from spitref.vision.cards.profiles import PROFILE_VERSION, Profile, ProfileError
from spitref.vision.cards.reader import CardReader

MAX_NAME_LENGTH = 60
# Several whole decks, in 15 MB of memory.
_DETECTIONS_KEPT = 500
# Two showings of a two-corner deck. Each example adds to the time a reader takes to load.
_EXAMPLES_KEPT = 450


class DeckError(SpitrefError):
    """A deck that cannot be found, named or taught as asked."""


@dataclass(frozen=True, eq=False)
class ShownCard:
    """One card as it was shown. `letter` is what is printed on it, if that was plain."""

    id: str
    card: Card
    confidence: float
    letter: str
    crops: np.ndarray
    portrait_jpeg: bytes

    @property
    def sure(self) -> bool:
        return self.confidence >= LEAST_CONFIDENCE


def load_profile(library: Library, name: str) -> Profile:
    if saved := library.decks.get(name):
        return Profile.from_bytes(saved.profile, saved.version)
    known = ", ".join(library.decks.names()) or "none has been shown yet"
    raise DeckError(f"there is no deck called {name[:MAX_NAME_LENGTH]!r} ({known})")


class DeckTutor:
    """Remembers what it was shown until that is saved. Safe to share between threads."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._detections: dict[str, ShownCard] = {}

    def decks(self) -> list[dict[str, str | None]]:
        """Each saved deck's name and letters; the letters are None if its profile is unusable."""
        listed = []
        for name in self._library.decks.names():
            try:
                letters = load_profile(self._library, name).letters.value
            except (DeckError, ProfileError):
                letters = None
            listed.append({"name": name, "letters": letters})
        return listed

    def look(
        self, image_bgr: np.ndarray, name: str, letters: Letters
    ) -> tuple[list[ShownCard], Letters]:
        """Read the picture as the deck `name` would be. If other letters fit better, use those."""
        with self._lock:
            profile = replace(self._so_far(name.strip()), letters=letters)
            reading = read_photo(image_bgr, CardReader(profile))
            if reading.suggested_letters:
                letters = reading.suggested_letters
                reading = read_photo(image_bgr, CardReader(replace(profile, letters=letters)))
            image_bgr = reading.unmirrored(image_bgr)
            detections = [
                ShownCard(
                    secrets.token_hex(8),
                    found.card,
                    found.confidence,
                    found.indices[0].letter,
                    np.concatenate([example_crops(image_bgr, index) for index in found.indices]),
                    portrait_jpeg(image_bgr, found.indices[0]),
                )
                for found in (*reading.cards, *reading.repeats, *reading.unsure)
            ]
            kept = [*self._detections.values(), *detections][-_DETECTIONS_KEPT:]
            self._detections = {detection.id: detection for detection in kept}
        return detections, letters

    def detection(self, detection_id: str) -> ShownCard:
        try:
            return self._detections[detection_id]
        except KeyError:
            raise DeckError("Those cards are no longer in memory. Show them again.") from None

    def save(self, name: str, letters: Letters, answers: Mapping[str, Card | None]) -> str:
        """Add what each detection truly is (None: not a card) to the deck, and return its name."""
        name = name.strip()
        if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
            raise DeckError(f"Give the deck a name of up to {MAX_NAME_LENGTH} ordinary characters.")
        with self._lock:
            old = self._so_far(name)
            crops, glyphs, suits = [old.crops], [old.glyphs], [old.suits]
            for detection_id, card in answers.items():
                detection = self.detection(detection_id)
                crops.append(detection.crops)
                glyphs.append(np.full(len(detection.crops), _glyph(detection, card, letters)))
                suits.append(np.full(len(detection.crops), SUITS.index(card.suit) if card else -1))
            newest = (np.concatenate(parts)[-_EXAMPLES_KEPT:] for parts in (crops, glyphs, suits))
            self._library.decks.save(name, PROFILE_VERSION, Profile(letters, *newest).to_bytes())
        return name

    def _so_far(self, name: str) -> Profile:
        """A deck that is new, or whose profile cannot be read, starts from nothing."""
        try:
            return load_profile(self._library, name)
        except (DeckError, ProfileError):
            return Profile()


def _glyph(detection: ShownCard, card: Card | None, letters: Letters) -> int:
    if card is None:
        return NO_GLYPH
    printed = letters.glyphs_of(card.rank)
    return GLYPHS.index(detection.letter if detection.letter in printed else printed[0])
