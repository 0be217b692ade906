"""A microphone, for the sound of slaps and shouts."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from spitref.media.errors import SourceError
from spitref.media.frames.frame import Sound

_BLOCK_S = 0.02
_SLIP_S = 0.1
"""Samples are timed by counting them, until the count is this far from the machine's clock."""


class Microphone:
    """Hands `heard` pieces of sound timed by `time.monotonic`, from the sound system's thread."""

    def __init__(self, name: str, heard: Callable[[Sound], None]) -> None:
        sounddevice = _sounddevice()
        self._heard, self._next_t = heard, -np.inf
        try:
            # Windows lists each device once for every sound API, and a bare name is ambiguous.
            named = (
                device["index"]
                for device in sounddevice.query_devices()
                if device["max_input_channels"] and device["name"] == name
            )
            index = next(named, name or None)
            self._rate_hz = int(sounddevice.query_devices(index, "input")["default_samplerate"])
            self._stream = sounddevice.InputStream(
                device=index,
                channels=1,
                dtype="float32",
                samplerate=self._rate_hz,
                blocksize=round(_BLOCK_S * self._rate_hz),
                callback=self._on_block,
            )
            self._stream.start()
        except (sounddevice.PortAudioError, ValueError) as error:
            raise SourceError(f"the microphone cannot be opened ({error})") from None

    @property
    def warning(self) -> str | None:
        stopped = self._stream.closed or not self._stream.active
        return "The microphone was lost. Playing without sound" if stopped else None

    def close(self) -> None:
        self._stream.close()

    def _on_block(self, block: np.ndarray, count: int, _times: object, _status: object) -> None:
        # PortAudio's own times are zero on some systems, so they are not used.
        t = time.monotonic() - max(count / self._rate_hz, self._stream.latency)
        if abs(t - self._next_t) < _SLIP_S:
            t = self._next_t
        self._next_t = t + count / self._rate_hz
        self._heard(Sound(t, block[:, 0].copy(), self._rate_hz))


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError:
        raise SourceError("a microphone needs PortAudio: install libportaudio2") from None
    return sounddevice
