"""Image files, read with Pillow."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from scanproof import limits
from scanproof.documents import heif
from scanproof.documents.source import Page, Source
from scanproof.errors import LimitError, ScanproofError, UnreadableError
from scanproof.pixels import Picture

pillow_heif.register_heif_opener()

_FORMATS = ("JPEG", "PNG", "TIFF", "HEIF", "WEBP", "BMP", "JPEG2000")
_NEW_SUBFILE_TYPE, _REDUCED_COPY = 254, 1  # TIFF 6.0, section 8


def page_count(source: Source) -> int:
    with _opened(source) as image:
        return len(_page_frames(source, image))


def render(page: Page, *, colour: bool) -> Picture:
    with opened_page(page) as file:
        reduction = math.ceil(math.sqrt(file.width * file.height / limits.PAGE_PIXEL_BUDGET))
        x_dpi, y_dpi = (float(dpi) for dpi in file.info.get("dpi", (1, 1)))
        stretch = x_dpi / y_dpi if y_dpi > 0 else 1
        file.draft("RGB" if colour else "L", (file.width // reduction, file.height // reduction))
        stored_size = file.size
        ImageOps.exif_transpose(file, in_place=True)
        stretch = stretch if file.size == stored_size else 1 / stretch
        image = on_white(file, "RGB" if colour else "L")
        if 1.2 < max(stretch, 1 / (stretch or 1)) < 4.5:  # a fax's pixels are not square
            size = (image.width * max(1 / stretch, 1), image.height * max(stretch, 1))
            image = image.resize((round(size[0]), round(size[1])), Image.Resampling.BILINEAR)
        reduction = math.ceil(math.sqrt(image.width * image.height / limits.PAGE_PIXEL_BUDGET))
        return np.asarray(image.reduce(reduction) if reduction > 1 else image)


@contextmanager
def opened_page(page: Page) -> Iterator[Image.Image]:
    with _opened(page.source) as file:
        file.seek(_page_frames(page.source, file, page.index + 1)[page.index])
        yield file


@contextmanager
def _opened(source: Source) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about odd metadata and large sizes
            with Image.open(source.path, formats=_FORMATS) as image:
                if image.format == "TIFF":  # it only warns of a cut-off page, and drops it
                    warnings.filterwarnings("error", "Corrupt EXIF data|Truncated File Read")
                if image.format == "HEIF" and not heif.is_whole(source.path):
                    raise EOFError
                yield image
    except Image.DecompressionBombError as error:
        raise _too_large(source) from error
    except ScanproofError:
        raise
    except Exception as error:  # decoders raise whatever their parsing happens to hit
        raise UnreadableError(
            f"{source.name} is a damaged or cut-off image", "Ask for the file again, or rescan it."
        ) from error


def _page_frames(source: Source, image: Image.Image, enough: int | None = None) -> list[int]:
    """Only a TIFF has pages; further pictures in other files are previews, depth maps or frames."""
    frames: list[int] = []
    for frame in range(2 * limits.MAX_PAGES + 2 if image.format == "TIFF" else 1):
        try:
            if frame:
                image.seek(frame)
        except EOFError:
            break
        if image.width * image.height > limits.MAX_IMAGE_PIXELS:
            raise _too_large(source)
        if not (frame and getattr(image, "tag_v2", {}).get(_NEW_SUBFILE_TYPE, 0) & _REDUCED_COPY):
            frames.append(frame)
        if len(frames) == enough:
            break
    return frames


def _too_large(source: Source) -> LimitError:
    return LimitError(
        f"{source.name} has more than {limits.MAX_IMAGE_PIXELS // 10**6} megapixels",
        "Scan it at 300 or 600 dpi.",
    )


def on_white(image: Image.Image, mode: str) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips these at 255
        values = np.asarray(image, np.float32)
        image = Image.fromarray((values.clip(0) * (255 / (values.max() or 1))).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == mode else image.convert(mode)
