"""A verdict as a picture and as a slow-motion film. Both start from the verdict's JSON."""

import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from spitref.media.errors import VideoError
from spitref.media.frames.frame import ArrayFrame, Frame
from spitref.media.recording.atomic_write import written_whole
from spitref.media.recording.encoding import CLIP, Mp4Writer
from spitref.media.recording.seekable_video import SAME_S

SLOWED = 8

_BEFORE_S, _AFTER_S = 0.35, 0.25
_PANEL_PX = 540
_LINE_PX = 44
_COLOURS_BGR = {"top": (61, 184, 255), "bottom": (255, 196, 108)}
_WHITE = (245, 245, 245)
_NO_FRAMES = "there is no video of this photo finish"

Json = Mapping[str, Any]
Names = Mapping[str, str] | None


def replay_span(verdict: Json) -> tuple[float, float]:
    """The times between which frames are worth showing."""
    moments = [contact["t"] for contact in verdict["contacts"]]
    return min(moments) - _BEFORE_S, max(moments) + _AFTER_S


def verdict_picture(frames: Iterable[Frame], verdict: Json, names: Names = None) -> np.ndarray:
    """The frame of each contact side by side, each hand outlined, under the call. BGR."""
    waiting, panels, frame = list(verdict["contacts"]), [], None
    for frame in frames:
        while waiting and frame.t >= waiting[0]["t"] - SAME_S:
            panels.append(_contact_panel(frame, verdict, waiting.pop(0), names))
    if frame is None:
        raise VideoError(_NO_FRAMES)
    panels += [_contact_panel(frame, verdict, contact, names) for contact in waiting]
    both = np.hstack(panels)
    width = both.shape[1]
    return np.vstack([_line(_call(verdict, names), width), both, _line(verdict["reason"], width)])


def save_slow_motion(
    frames: Iterable[Frame], verdict: Json, out: Path, names: Names = None
) -> None:
    """The frames zoomed and SLOWED times slower; each hand is outlined from its contact on."""
    slowed = (_slow_frame(frame, verdict, names) for frame in frames)
    first = next(slowed, None)
    if first is None:
        raise VideoError(_NO_FRAMES)
    with written_whole(out) as draft:
        writer = Mp4Writer(draft, first, CLIP, sound=False)
        try:
            writer.write(first)
            for frame in slowed:
                writer.write(frame)
        finally:
            writer.close()


def _slow_frame(frame: Frame, verdict: Json, names: Names) -> Frame:
    down = [contact for contact in verdict["contacts"] if frame.t >= contact["t"] - SAME_S]
    panel = _zoomed(frame, verdict["zoom"], down)
    clock = f"{(frame.t - verdict['contacts'][0]['t']) * 1000:+.0f} ms"
    width = panel.shape[1]
    picture = np.vstack([_line(_call(verdict, names), width), panel, _line(clock, width)])
    return ArrayFrame(frame.number, frame.t * SLOWED, picture)


def _contact_panel(frame: Frame, verdict: Json, contact: Json, names: Names) -> np.ndarray:
    panel = _zoomed(frame, verdict["zoom"], [contact])
    player = contact["player"]
    caption = f"{_name(player, names)}: {contact['t']:.3f} s, frame {contact['frame']}"
    return np.vstack([panel, _line(caption, panel.shape[1], _COLOURS_BGR[player])])


def _zoomed(frame: Frame, zoom: list[float], contacts: Iterable[Json]) -> np.ndarray:
    left, top, right, bottom = (np.array(zoom) * np.tile(frame.size_wh, 2)).astype(int).tolist()
    scale = _PANEL_PX / (bottom - top)
    size = (2 * round((right - left) * scale / 2), _PANEL_PX)
    panel = cv2.resize(
        frame.region((left, top, right, bottom)), size, interpolation=cv2.INTER_CUBIC
    )
    for contact in contacts:
        if contact["outline"]:
            corners = (np.array(contact["outline"]) * frame.size_wh - (left, top)) * scale
            colour = _COLOURS_BGR[contact["player"]]
            cv2.polylines(panel, [corners.astype(np.int32)], True, colour, 3, cv2.LINE_AA)
    return panel


def _call(verdict: Json, names: Names) -> str:
    if verdict["first"] not in _COLOURS_BGR:
        return "Too close to call"
    name = _name(verdict["first"], names)
    if verdict["margin_ms"] is None:
        return f"{name} alone"
    return f"{name} first by {verdict['margin_ms']:.0f} +/- {verdict['uncertainty_ms']:.0f} ms"


def _name(seat: str, names: Names) -> str:
    """OpenCV's font has only ASCII, so accents are dropped and other scripts give the seat."""
    letters = unicodedata.normalize("NFKD", (names or {}).get(seat, ""))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return plain if plain and plain.isascii() else seat.title()


def _line(text: str, width: int, colour: tuple[int, int, int] = _WHITE) -> np.ndarray:
    band = np.full((_LINE_PX, width, 3), 24, np.uint8)
    (natural, _), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, 1, 1)
    size = min(0.8, (width - 24) / max(natural, 1))
    cv2.putText(band, text, (12, 30), cv2.FONT_HERSHEY_DUPLEX, size, colour, 1, cv2.LINE_AA)
    return band
