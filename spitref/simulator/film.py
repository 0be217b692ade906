"""A simulated game as a source of frames, and as a video with its truth."""

import json
import random
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spitref.media.encoding import KEPT, Mp4Writer
from spitref.media.frames import ArrayFrame, Frame, Gap, Sound
from spitref.referee.centre.moves import Act, Move
from spitref.simulator.camera import Camera
from spitref.simulator.painter import Painter
from spitref.simulator.script import Script
from spitref.simulator.sounds import sound_track

_LINGER_S = 2.0
_SHOUT_LEAD_S = 0.3
_COVERING_S = 0.1
"""A card on its way hides the pile for about this long before it lands."""
_LISTED = (Act.FLIP, Act.PLAY, Act.TAKE_BACK, Act.SLAP, Act.STALEMATE)


class Film:
    """A `Source`. If `paced` it runs at its own speed, and slows down rather than skip frames."""

    name = "Simulated match"
    warning: str | None = None

    def __init__(
        self,
        script: Script,
        camera: Camera | None = None,
        *,
        paced: bool = False,
        until_s: float | None = None,
    ) -> None:
        self.script, self.camera, self._paced = script, camera or Camera(), paced
        self._end_t = until_s or max(gesture.until for gesture in script.gestures) + _LINGER_S
        self.duration_s: float | None = self._end_t
        self._closed = threading.Event()

    def __iter__(self) -> Iterator[Frame | Sound | Gap]:
        camera, painter = self.camera, Painter(self.script, self.camera)
        luck, track = random.Random(self.script.plan.seed), self._sound()
        dark_from, dark_until = camera.blackout or (0.0, 0.0)
        began, number, dark = time.monotonic(), 0, False
        for tick in range(int(self._end_t * camera.fps)):
            t = tick / camera.fps
            if self._closed.wait(max(0.0, began + t - time.monotonic()) if self._paced else 0):
                return
            began = max(began, time.monotonic() - t - 1 / camera.fps)
            if dark_from <= t < dark_until:
                dark = True
                continue
            if dark:
                dark = False
                yield Gap(dark_from, t, "The camera sent nothing")
            if tick == 0 or luck.random() >= camera.lost_frames:
                yield ArrayFrame(number, t, painter.paint(t))
                number += 1
            if track:
                first, last = (round(n / camera.fps * track.rate_hz) for n in (tick, tick + 1))
                yield Sound(t, track.samples[first:last], track.rate_hz)

    def close(self) -> None:
        self._closed.set()

    def truth(self) -> dict[str, Any]:
        """The centre moves, planted fouls and results, as a record."""
        moves = [move for move in self.script.moves if move.act in _LISTED]
        events = [self._event(move, moves[n + 1 :]) for n, move in enumerate(moves)]
        events = [event for event in events + self.script.rulings if event["t"] <= self._end_t]
        camera, cards = self.camera, self.script.start_cards
        return {
            "game": "spit",
            "about": {"fps": camera.fps, "size": list(camera.frame_wh), "start_cards": cards},
            "rules": dict(self.script.plan.rules),
            "start_cards": cards,
            "events": sorted(events, key=lambda event: event["t"]),
        }

    def save(self, path: Path) -> None:
        """Write an MP4, and its truth beside it as JSON."""
        items = (item for item in self if not isinstance(item, Gap))
        first = next(item for item in items if isinstance(item, Frame))
        writer = Mp4Writer(path, first, KEPT, sound=self.camera.sound)
        try:
            writer.write(first)
            for item in items:
                writer.write(item)
        finally:
            writer.close()
        path.with_suffix(".json").write_text(json.dumps(self.truth(), indent=1), encoding="utf-8")

    def _event(self, move: Move, later: list[Move]) -> dict[str, Any]:
        data = {k: v for k, v in move.as_data().items() if k in ("player", "card", "pile")}
        event = {"t": move.t, "type": str(move.act), **data}
        if move.act is Act.PLAY:
            covered_t = next((m.t for m in later if m.pile is move.pile), self._end_t)
            shown_s = 0 if move.id in self.script.hidden else covered_t - move.t - _COVERING_S
            event["visible_frames"] = max(0, int(shown_s * self.camera.fps))
        return event

    def _sound(self) -> Sound | None:
        if not self.camera.sound:
            return None
        slaps = [move for move in self.script.moves if move.act is Act.SLAP]
        shouts = [slap.t - _SHOUT_LEAD_S for slap in slaps if slap.shout]
        return sound_track(self._end_t, [slap.t for slap in slaps], shouts, self.script.plan.seed)
