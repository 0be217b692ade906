"""Reading a ZIP file from a stranger. No name in it is ever used as a path."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spitref.atomic_files import sync
from spitref.library.errors import BadExportError
from spitref.library.observations import MAX_BYTES, pack, unpack

MANIFEST = "game.json"
OBSERVATIONS = "observations.bin"
MAX_MANIFEST_BYTES = 32 << 20
_MAX_INDEX_BYTES = 1 << 20
"""The list of members: room for ten times the most video files that a game may have."""
_CHUNK_BYTES = _MAX_INDEX_BYTES // 2
_MAX_GROWTH = 3
"""Video hardly compresses, so members that unpack to more than this many times the archive, and
a megabyte, are not video."""


class Archive:
    def __init__(self, members: zipfile.ZipFile, size: int) -> None:
        self._zip, self._size = members, size
        names = members.namelist()
        for name in names:
            if re.search(r"(^|[/\\])\.\.([/\\]|$)|^[/\\]|^[A-Za-z]:", name):
                raise BadExportError(f"holds a name that leads out of it: {name[:80]!r}")
        # Unpacked and zipped again, the files usually end up in a folder.
        found = [name for name in names if re.fullmatch(rf"([^/]+/)?{re.escape(MANIFEST)}", name)]
        if len(found) != 1:
            raise BadExportError(f"is not a game exported by spitref: it needs one {MANIFEST}")
        self._prefix = found[0].removesuffix(MANIFEST)

    def manifest(self) -> bytes:
        if self._member(MANIFEST).file_size > MAX_MANIFEST_BYTES:
            raise BadExportError(f"has a log above the limit of {MAX_MANIFEST_BYTES >> 20} MB")
        return b"".join(self._chunks(MANIFEST))

    def observations(self) -> list[bytes]:
        """None are no fault: not every game has them."""
        if self._prefix + OBSERVATIONS not in self._zip.namelist():
            return []
        if self._member(OBSERVATIONS).file_size > MAX_BYTES:
            raise BadExportError(f"has observations above the limit of {MAX_BYTES >> 20} MB")
        packed = b"".join(self._chunks(OBSERVATIONS))
        chunks = unpack(packed)
        if len(pack(chunks)) != len(packed):
            raise BadExportError(f"is damaged: {OBSERVATIONS} is not a row of whole chunks")
        return chunks

    def unpacked_bytes(self, names: list[str]) -> int:
        total = sum(self._member(name).file_size for name in names)
        if total > _MAX_GROWTH * self._size + (1 << 20):
            raise BadExportError("unpacks to far more than its own size, which video never does")
        return total

    def unpack(self, name: str, target: Path) -> None:
        with target.open("wb") as out:
            out.writelines(self._chunks(name))
            sync(out)

    def _chunks(self, name: str) -> Iterator[bytes]:
        # `zipfile` stops at the size that a member states, and then its checksum fails.
        with self._zip.open(self._member(name)) as member:
            while chunk := member.read(_CHUNK_BYTES):
                yield chunk

    def _member(self, name: str) -> zipfile.ZipInfo:
        try:
            member = self._zip.getinfo(self._prefix + name)
        except KeyError:
            raise BadExportError(f"is damaged: {name[:80]!r} is missing from it") from None
        # The other methods unpack a whole block at once, however large it grows.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadExportError("is packed in a way that spitref does not use")
        if member.flag_bits & 1:
            raise BadExportError("is locked with a password")
        return member


class _SmallReads(io.FileIO):
    """`zipfile` takes in the whole list of members with one read, before they can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_INDEX_BYTES:
            raise BadExportError("holds far more files than a game has")
        return super().read(size)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """Raises `BadExportError` with a cause that reads on from the file's name."""
    try:
        with _SmallReads(path) as file, zipfile.ZipFile(file) as members:
            yield Archive(members, path.stat().st_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise BadExportError(f"is damaged or cut short ({error})") from None
