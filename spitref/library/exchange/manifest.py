"""`game.json`, the part of an export that holds everything but the video."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter

from spitref.library.errors import BadExportError
from spitref.referee.fields import MAX_SECONDS, MAX_TEXT
from spitref.referee.log import Author
from spitref.validation import FieldError, checked

FORMAT = 1
MAX_ENTRIES = 100_000
"""A hundred minutes of brisk play, with every revision, come to about 10,000."""
MAX_SEGMENTS = 1000
MAX_DEPTH = 32

_Text = Annotated[str, Field(max_length=MAX_TEXT)]
_Seconds = Annotated[float, Field(ge=-MAX_SECONDS, le=MAX_SECONDS)]
_Count = Annotated[int, Field(ge=0, lt=1 << 53)]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, from_attributes=True)


class HeaderPart(_Part):
    id: _Text
    game: _Text
    rules: dict[_Text, Any]
    players: Annotated[dict[_Text, _Text], Field(max_length=52)]
    setup: dict[_Text, Any]


class EntryPart(_Part):
    seq: _Count
    move_id: _Text
    type: _Text
    t: _Seconds
    frame: _Count | None = None
    """Never filled. Format 1 has it, and the first release refuses an export without it."""
    author: Author
    supersedes: _Count | None
    data: dict[str, Any]


class VideoPart(_Part):
    file: _Text
    start_t: _Seconds


class Manifest(_Part):
    kind: Literal["spitref game"] = "spitref game"
    format: Literal[1] = 1
    header: HeaderPart
    title: _Text
    started: Annotated[
        AwareDatetime,
        Field(gt=datetime(1971, 1, 1, tzinfo=UTC), lt=datetime(2999, 1, 1, tzinfo=UTC)),
    ]
    starred: bool
    finished: bool
    version_of: _Text | None = None
    """The id of the game's first version, if that is another."""
    entries: Annotated[list[EntryPart], Field(max_length=MAX_ENTRIES, fail_fast=True)]
    video: Annotated[list[VideoPart], Field(max_length=MAX_SEGMENTS, fail_fast=True)]


def read_manifest(text: bytes) -> Manifest:
    """Raises `BadExportError` with a cause that reads on from the file's name."""
    try:
        # Given bytes, `json` also reads what Windows editors save: a BOM, or UTF-16.
        fields = json.loads(text, parse_constant=_refuse)
        _check_values(fields)
    except RecursionError:
        raise BadExportError(f"is nested more than {MAX_DEPTH} deep") from None
    except ValueError as error:
        raise BadExportError(f"is damaged: game.json is not sound JSON ({error})") from None
    version = fields.get("format") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise BadExportError(
            f"has format {version}, newer than this spitref knows ({FORMAT}): update spitref"
        )
    try:
        manifest: Manifest = checked(TypeAdapter(Manifest), fields)
    except FieldError as error:
        raise BadExportError(f"is damaged: in game.json, {error}") from None
    if any(entry.seq != n for n, entry in enumerate(manifest.entries, 1)):
        raise BadExportError("is damaged: its log's entries are not numbered 1, 2, 3 and so on")
    return manifest


def _refuse(word: str) -> float:
    raise ValueError(f"{word} is not a number")


def _check_values(value: object, depth: int = 1) -> None:
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, str):
        value.encode()  # Fails on half a surrogate pair, which nothing can store or print.
    elif isinstance(value, float) and abs(value) == float("inf"):
        _refuse("1e999")
    elif isinstance(value, dict | list):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            _check_values(item, depth + 1)
