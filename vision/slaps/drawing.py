"""A verdict as a picture and as a slow-motion film. Both start from the verdict's JSON."""

import textwrap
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
from spitref.referee.seats import Seat
from spitref.vision.slaps import wording

SLOWED = 8

_BEFORE_S, _AFTER_S = 0.35, 0.25
_PANEL_PX = 540
_LINE_PX, _LETTER_PX = 44, 14
_COLOURS_BGR = {"top": (61, 184, 255), "bottom": (255, 196, 108)}
_WHITE = (245, 245, 245)
_SPELT = str.maketrans(
    {"±": "+/-", "♠": " of spades", "♥": " of hearts", "♦": " of diamonds", "♣": " of clubs"}
)
"""OpenCV's font has only ASCII."""
_NO_FRAMES = "there is no video of this photo finish"

Json = Mapping[str, Any]
Names = Mapping[str, str] | None


def replay_span(verdict: Json) -> tuple[float, float]:
    """The times between which frames are worth showing."""
    moments = [contact["t"] for contact in verdict["contacts"]]
    slowed_by = verdict.get("slowed_by", 1)
    return min(moments) - _BEFORE_S * slowed_by, max(moments) + _AFTER_S * slowed_by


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
    headline, *details = filter(None, wording.words(verdict, _plain(names)).values())
    wrapped = (
        line for text in details for line in textwrap.wrap(text, both.shape[1] // _LETTER_PX)
    )
    lines = [_line(text, both.shape[1]) for text in (headline, *wrapped)]
    return np.vstack([lines[0], both, *lines[1:]])


def save_slow_motion(
    frames: Iterable[Frame], verdict: Json, out: Path, names: Names = None
) -> None:
    """Zoomed, and SLOWED times slower than life. Each hand is outlined from its contact on."""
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
    t = (frame.t - verdict["contacts"][0]["t"]) / verdict.get("slowed_by", 1)
    clock = f"{t * 1000:+.0f} ms" if verdict.get("speed_known", True) else f"frame {frame.number}"
    headline, width = wording.headline(verdict, _plain(names)), panel.shape[1]
    picture = np.vstack([_line(headline, width), panel, _line(clock, width)])
    return ArrayFrame(frame.number, t * SLOWED, picture)


def _contact_panel(frame: Frame, verdict: Json, contact: Json, names: Names) -> np.ndarray:
    panel = _zoomed(frame, verdict["zoom"], [contact])
    player = contact["player"]
    caption = (
        f"{wording.name(player, _plain(names))}: {contact['t']:.3f} s, frame {contact['frame']}"
    )
    return np.vstack([panel, _line(caption, panel.shape[1], _COLOURS_BGR[player])])


def _zoomed(frame: Frame, zoom: list[float], contacts: Iterable[Json]) -> np.ndarray:
    left, top, right, bottom = (np.array(zoom) * np.tile(frame.size_wh, 2)).astype(int).tolist()
    scale = _PANEL_PX / (bottom - top)
    size = (2 * round((right - left) * scale / 2), _PANEL_PX)
    panel = cv2.resize(
        frame.region((left, top, right, bottom)), size, interpolation=cv2.INTER_CUBIC
    )
    for contact in contacts:
        colour = _COLOURS_BGR[contact["player"]]
        for shape, ink, thickness in (("ring", _WHITE, 2), ("outline", colour, 3)):
            if contact.get(shape):
                corners = (np.array(contact[shape]) * frame.size_wh - (left, top)) * scale
                cv2.polylines(panel, [corners.astype(np.int32)], True, ink, thickness, cv2.LINE_AA)
    return panel


def _plain(names: Names) -> dict[str, str]:
    """With accents dropped, and without names in other scripts, which then give the seat."""
    letters = {seat: unicodedata.normalize("NFKD", (names or {}).get(seat, "")) for seat in Seat}
    plain = {
        seat: "".join(c for c in name if not unicodedata.combining(c))
        for seat, name in letters.items()
    }
    return {seat: name for seat, name in plain.items() if name.isascii()}


def _line(text: str, width: int, colour: tuple[int, int, int] = _WHITE) -> np.ndarray:
    text, band = text.translate(_SPELT), np.full((_LINE_PX, width, 3), 24, np.uint8)
    (natural, _), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, 0.8, 1)
    size = 0.8 * min(1, 0.95 * (width - 24) / max(natural, 1))
    cv2.putText(band, text, (12, 30), cv2.FONT_HERSHEY_DUPLEX, size, colour, 1, cv2.LINE_AA)
    return band
