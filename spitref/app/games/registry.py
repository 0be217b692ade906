"""Which watcher follows which game."""

from spitref.app.games.watcher import MakeWatcher
from spitref.lazy import LazyTable

WATCHERS = LazyTable[MakeWatcher](
    {
        "spit": "spitref.app.games.spit.watcher:SpitWatcher",
        "speed": "spitref.app.games.speed.watcher:SpeedWatcher",
        "super_spit": "spitref.app.games.super_spit.watcher:SuperSpitWatcher",
    }
)
