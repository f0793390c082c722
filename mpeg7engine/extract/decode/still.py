"""Still pictures, read with Pillow."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from mpeg7engine.errors import MediaError

MAX_PIXELS = 150_000_000  # above the largest medium-format sensors
LONGEST_SIDE = 2048  # pixels; no descriptor or thumbnail uses more
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "JPEG2000", "PPM")
_TOO_LARGE = f"over the limit of {MAX_PIXELS:,} pixels for a picture"
_TURNED = (5, 6, 7, 8)  # EXIF orientations that swap width and height


def read_still(source: Path | str | bytes, max_side: int = LONGEST_SIDE) -> NDArray[np.uint8]:
    """(height, width, 4) sRGB with alpha, upright, reduced if it is over `max_side`."""
    with _opened(source) as stored:
        profile = stored.info.get("icc_profile")
        stored.draft(None, (max_side, max_side))
        image = ImageOps.exif_transpose(stored)
        if image.mode.startswith("I"):
            image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
        if image.has_transparency_data or image.mode not in ("RGB", "CMYK", "L"):
            image = image.convert("RGBA")
        image.thumbnail((max_side, max_side))
        if profile and image.mode != "L":
            image = _in_srgb(image, profile)
        return np.array(image.convert("RGBA"))


def still_facts(path: Path) -> tuple[int, int, str | None]:
    """Upright width and height, and when it was taken."""
    with _opened(path) as image:
        exif = image.getexif()
        width, height = image.size
        if exif.get(ExifTags.Base.Orientation) in _TURNED and image.format != "TIFF":  # Pillow turns a TIFF
            width, height = height, width
        taken = str(exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal, ""))
    try:
        return width, height, datetime.strptime(taken.strip("\0 "), "%Y:%m:%d %H:%M:%S").isoformat()
    except ValueError:
        return width, height, None


@contextmanager
def _opened(source: Path | str | bytes) -> Iterator[Image.Image]:
    Image.init()
    formats = [each for each in _FORMATS if each in Image.OPEN]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of large pictures and odd EXIF fields
            with Image.open(
                io.BytesIO(source) if isinstance(source, bytes) else source, "r", formats
            ) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise MediaError(_TOO_LARGE)
                yield image
    except Image.DecompressionBombError as error:
        raise MediaError(_TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise MediaError("not a video or picture in a known format, or too damaged to open") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise MediaError(f"the picture cannot be read: {getattr(error, 'strerror', 0) or error}") from error


def _in_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    """A profile that is broken, or meant for another colour model, is ignored, as viewers ignore it."""
    from PIL import ImageCms

    with suppress(ImageCms.PyCMSError):
        mode = "RGBA" if image.mode == "RGBA" else "RGB"
        target = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(image, io.BytesIO(profile), target, outputMode=mode) or image
    return image
