import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from tabletop import InputError
from vision.pictures import MAX_PICTURE_BYTES, decode_picture, read_picture

GREY = cv2.resize(np.random.default_rng(1).integers(0, 256, (6, 8), np.uint8), (96, 64))
FORMATS = ["JPEG", "PNG", "PPM", "BMP", "TIFF", "WEBP"]


def saved(pixels, kind, **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(
        file, kind, **({"quality": 98} if kind in ("JPEG", "WEBP") else {}), **options
    )
    return file.getvalue()


def assert_grey(pixels):
    assert (pixels.dtype, pixels.shape) == (np.uint8, GREY.shape)
    assert np.abs(pixels.astype(int) - GREY).mean() < 1.5


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("pixels", [GREY, np.dstack([GREY] * 3)], ids=["grey", "colour"])
def test_formats_are_known_by_their_content(tmp_path, kind, pixels):
    path = tmp_path / "Königsberg.dat"
    path.write_bytes(saved(pixels, kind))
    assert_grey(read_picture(path))
    assert_grey(decode_picture(path.read_bytes(), "upload"))


@pytest.mark.parametrize("suffix", [".png", ".pgm", ".tif"])
@pytest.mark.parametrize("white", [1023, 65535])
def test_deep_pictures_fill_eight_bits(suffix, white):
    assert_grey(
        decode_picture(cv2.imencode(suffix, (GREY * (white / 255)).astype(np.uint16))[1].tobytes(), "")
    )


def test_a_clear_background_is_white():
    assert_grey(decode_picture(saved(np.dstack([GREY * 0] * 3 + [255 - GREY]), "PNG"), "tag.png"))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_orientation_is_ignored(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert_grey(decode_picture(saved(GREY, kind, exif=exif), "phone"))


def test_a_pgm_with_comments_is_mapped(tmp_path):
    path = tmp_path / "frame.pgm"
    path.write_bytes(b"P5 # by 3 4\n3\t2\n# another\n255\n" + b"\n #abc")
    pixels = read_picture(path)
    assert pixels.tobytes() == b"\n #abc"
    with path.open("r+b") as file:
        file.seek(-1, 2)
        file.write(b"z")
    assert pixels[1, 2] == ord("z")


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("share", [0.02, 0.5, 0.95])
def test_truncated_pictures_are_refused_quietly(tmp_path, capfd, kind, share):
    data = saved(GREY, kind)
    path = tmp_path / "cut"
    path.write_bytes(data[: int(len(data) * share)])
    with pytest.raises(InputError, match="cut is truncated"):
        read_picture(path)
    assert capfd.readouterr() == ("", "")


def test_a_scrambled_tiff_is_refused_with_nothing_on_standard_output(capfd):
    data = saved(GREY, "TIFF", compression="tiff_lzw")
    with pytest.raises(InputError, match="damaged"):
        decode_picture(data[:20] + b"\xff" * 50 + data[70:], "scan.tif")
    assert capfd.readouterr().out == ""


def png_header(width, height):
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + chunk + struct.pack(">I", zlib.crc32(chunk)) + b"\0\0\0\1IDAT"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"name,type\n", "not a picture"),
        (b"\0\0\0\x18ftypcrx ", "Export it as a JPEG"),
        (b"P5 0 0 255\n", "damaged"),
        (b"P5 90000 90000 255\n", "over the limit of 70 megapixels"),
        (png_header(60_000, 60_000), "60000 × 60000 pixels"),
    ],
)
def test_what_is_not_a_usable_picture(tmp_path, data, message):
    (tmp_path / "a.jpg").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_picture(tmp_path / "a.jpg")


def test_missing_files_folders_and_huge_files(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_picture(tmp_path / "a.jpg")
    with pytest.raises(InputError, match="folder"):
        read_picture(tmp_path)
    with (tmp_path / "a.jpg").open("wb") as file:
        file.truncate(MAX_PICTURE_BYTES + 1)
    with pytest.raises(InputError, match="100 MB"):
        read_picture(tmp_path / "a.jpg")
