"""The card reader, loaded once and as late as possible, and the watchers that use it."""

import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import cv2

from spitref.app.games.registry import WATCHERS
from spitref.app.games.watcher import MakeWatcher, Recall, Watcher
from spitref.errors import SpitrefError
from spitref.library.library import Library
from spitref.referee.log import Header

if TYPE_CHECKING:
    from spitref.vision.cards.reader import CardReader

ReaderLoader = Callable[[Library, str | None], "CardReader"]
"""Given the library, and the name of a deck in it or None for any ordinary deck."""


def load_reader(library: Library, deck: str | None) -> "CardReader":
    from spitref.app.setup.decks import load_profile
    from spitref.vision.cards.reader import CardReader

    return CardReader(None if deck is None else load_profile(library, deck))


class WatcherFactory:
    """Safe to share between threads."""

    def __init__(
        self,
        library: Library,
        watchers: Mapping[str, MakeWatcher] = WATCHERS,
        load: ReaderLoader = load_reader,
    ) -> None:
        self._library, self._watchers, self._load = library, watchers, load
        # Capture, recording and watching have a thread each; OpenCV's own would only fight them.
        cv2.setNumThreads(1)
        self._lock = threading.Lock()
        self._loaded: tuple[str | None, CardReader] | None = None

    def reader(self, deck: str | None) -> "CardReader":
        with self._lock:
            if self._loaded is None or self._loaded[0] != deck:
                self._loaded = (deck, self._load(self._library, deck))
            return self._loaded[1]

    def forget(self) -> None:
        """A deck's profile has changed, so read it again."""
        with self._lock:
            self._loaded = None

    def watcher(self, header: Header, recall: Recall, deck: str | None) -> Watcher:
        if header.game not in self._watchers:
            raise SpitrefError(f"the camera cannot follow a game of {header.game}")
        return self._watchers[header.game](header, self.reader(deck), recall)
