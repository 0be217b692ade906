"""Runs the Spit watcher on frames, with no threads and no library."""

from collections import deque
from functools import cache

from spitref.media.frames import Frame
from spitref.pipeline.spit.watcher import SpitWatcher
from spitref.vision.reader import CardReader
from support.following import Logged

_reader = cache(CardReader)


class Watching(Logged):
    def __init__(self, header):
        super().__init__(header)
        self._frames = deque()
        self.watcher = SpitWatcher(header, _reader(), self._recall)

    def _recall(self, start_t, end_t):
        return [frame for frame in self._frames if start_t <= frame.t <= end_t]

    def see(self, seen):
        if isinstance(seen, Frame):
            self._frames.append(seen)
            while self._frames[0].t < seen.t - 3:
                self._frames.popleft()
        self.log(self.watcher.watch(seen), seen.t)

    def watch(self, source):
        for seen in source:
            self.see(seen)
        self.log(self.watcher.finish())
        return self
