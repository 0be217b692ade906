"""Opens still pictures as phones and cameras save them."""

import warnings
from pathlib import Path
from typing import IO

import numpy as np
import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from spitref.errors import SpitrefError

MAX_MEGAPIXELS = 120
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "TIFF", "GIF")
# A JPEG is decoded at a half, a quarter or an eighth if that leaves at least this on each side.
_ENOUGH_PX = 2100
# Shows through transparent parts: darker than a card's paper and lighter than its ink.
_BACKGROUND = (128, 128, 128, 255)

pi_heif.register_heif_opener()


class PictureError(SpitrefError):
    """A file that is not a picture we can open."""


def open_picture(source: Path | IO[bytes], name: str | None = None) -> np.ndarray:
    """The picture as upright 8-bit BGR, whatever its extension. Errors call it `name`."""
    name = name or str(source)
    try:
        with warnings.catch_warnings():
            # Pillow warns of odd metadata, and of sizes that are checked here.
            warnings.simplefilter("ignore")
            with Image.open(source, formats=_FORMATS) as picture:
                if picture.width * picture.height > MAX_MEGAPIXELS * 1e6:
                    raise Image.DecompressionBombError
                picture.draft("RGB", (_ENOUGH_PX, _ENOUGH_PX))
                return _as_bgr(ImageOps.exif_transpose(picture))
    except Image.DecompressionBombError:
        raise PictureError(f"{name} has more than {MAX_MEGAPIXELS} megapixels") from None
    except UnidentifiedImageError:
        empty = isinstance(source, Path) and not source.stat().st_size
        cause = "is empty" if empty else "is not a JPEG, PNG, WebP or HEIC picture"
        raise PictureError(f"{name} {cause}") from None
    except (OSError, EOFError, RuntimeError, SyntaxError, ValueError) as error:
        if reason := getattr(error, "strerror", None):
            raise PictureError(f"cannot open {name}: {reason.lower()}") from error
        raise PictureError(f"{name} is damaged or cut short") from error


def _as_bgr(picture: Image.Image) -> np.ndarray:
    if picture.mode.startswith("I"):
        # Pillow's own conversion of 16-bit grey clips it to white.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        backdrop = Image.new("RGBA", picture.size, _BACKGROUND)
        picture = Image.alpha_composite(backdrop, picture.convert("RGBA"))
    return np.ascontiguousarray(np.asarray(picture.convert("RGB"))[..., ::-1])
