import base64
import io

import numpy as np
import pytest
from PIL import Image

from spitref.media.frames.pictures import PictureError, open_picture

ORIENTATION = 0x0112
# 64×32, red on the left and blue on the right, to be shown turned a quarter clockwise.
TURNED_HEIC = base64.b64decode(
    "AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAchtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAA"
    "AAAAAAAAADRpbG9jAAAAAERAAAIAAQAAAAAB7AABAAAAAAAAAGoAAgAAAAACVgABAAAAAAAAACQAAAA4aWluZgAAAAAA"
    "AgAAABVpbmZlAgAAAAABAABodmMxAAAAABVpbmZlAgAAAQACAABFeGlmAAAAAA5waXRtAAAAAAABAAABB2lwcnAAAADm"
    "aXBjbwAAAHZodmNDAQNwAAAAkAAAAAAAHvAA/P34+AAADwNgAAEAGEABDAH//wNwAAADAJAAAAMAAAMAHroCQGEAAQAq"
    "QgEBA3AAAAMAkAAAAwAAAwAeoCCBBZbq5Ka5uAhoMCAAAAMDIAAAAwAhYgABAAZEAcFzwIkAAAATY29scm5jbHgAAQAN"
    "AAaAAAAAFGlzcGUAAAAAAAAAQAAAAEAAAAAoY2xhcAAAAEAAAAABAAAAIAAAAAEAAAAAAAAAAv///+AAAAACAAAAEHBp"
    "eGkAAAAAAwgICAAAAAlpcm90AwAAABlpcG1hAAAAAAAAAAEAAQaBAgMFhIYAAAAaaXJlZgAAAAAAAAAOY2RzYwACAAEA"
    "AQAAAJZtZGF0AAAAZigBrxOA+BDhp//8TSj/+nXPD9PMiYn/+tNSR/hUO//WicPySkWzrHl9nv8H4h1KpEq3xpK+HfM2"
    "sf+d4tvFAhneIy6JZXLEP+zlxMa+qdw77mN6fapRbf83mqG4xuGn3Gx6O58SuAAAAAZFeGlmAABNTQAqAAAACAABARIA"
    "AwAAAAEABgAAAAAAAA=="
)


def red_then_blue():
    picture = Image.new("RGB", (64, 32), "blue")
    picture.paste("red", (0, 0, 32, 32))
    return picture


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def opened(data):
    return open_picture(io.BytesIO(data), "it").astype(int)


def assert_red_above_blue(image):
    assert image.shape == (64, 32, 3)
    assert image[8, 16] == pytest.approx((0, 0, 255), abs=20)
    assert image[56, 16] == pytest.approx((255, 0, 0), abs=20)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_phone_held_upright(kind):
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    assert_red_above_blue(opened(saved(red_then_blue(), kind, exif=exif)))


def test_heic_is_turned_once():
    assert_red_above_blue(opened(TURNED_HEIC))


@pytest.mark.parametrize(("mode", "kind"), [("CMYK", "JPEG"), ("P", "PNG"), ("RGBA", "WEBP")])
def test_other_colour_modes(mode, kind):
    image = opened(saved(red_then_blue().convert(mode), kind))
    assert image[16, 8] == pytest.approx((0, 0, 255), abs=20)


def test_sixteen_bit_grey_keeps_its_tones():
    picture = Image.fromarray(np.full((8, 8), 100 * 257, np.uint16))
    assert (opened(saved(picture, "PNG")) == 100).all()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"QH TS", "is not a JPEG, PNG, WebP or HEIC picture"),
        (saved(red_then_blue(), "PNG")[:-40], "is damaged or cut short"),
    ],
    ids=["empty", "text", "cut"],
)
def test_a_bad_file_gets_its_cause(tmp_path, data, cause):
    (tmp_path / "a.jpg").write_bytes(data)
    with pytest.raises(PictureError, match=f"a.jpg {cause}"):
        open_picture(tmp_path / "a.jpg")


def test_a_huge_picture_is_refused_from_its_header():
    with pytest.raises(PictureError, match="more than 120 megapixels"):
        opened(saved(Image.new("1", (12000, 11000)), "PNG")[:200])
