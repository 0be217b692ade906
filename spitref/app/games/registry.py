"""Which eyes watch which game. Each is imported when it is first needed, as that takes time."""

import pkgutil
from collections.abc import Mapping
from typing import TYPE_CHECKING

from spitref.app.games.watcher import MakeWatcher, Recall, Watcher
from spitref.referee.log import Header

if TYPE_CHECKING:
    from spitref.vision.cards.reader import CardReader


def _lazily(name: str) -> MakeWatcher:
    def make(header: Header, reader: "CardReader", recall: Recall) -> Watcher:
        factory: MakeWatcher = pkgutil.resolve_name(name)
        return factory(header, reader, recall)

    return make


WATCHERS: Mapping[str, MakeWatcher] = {
    "spit": _lazily("spitref.app.games.spit.watcher:SpitWatcher"),
    "speed": _lazily("spitref.app.games.speed.watcher:SpeedWatcher"),
    "super_spit": _lazily("spitref.app.games.super_spit.watcher:SuperSpitWatcher"),
}
