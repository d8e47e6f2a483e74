"""Image files, read with Pillow."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, PngImagePlugin, TiffImagePlugin

from scanproof import limits
from scanproof.documents import heif
from scanproof.documents.orientation import orientation_of, upright
from scanproof.documents.source import Page, Source, check_proportions
from scanproof.errors import LimitError, ScanproofError, UnreadableError
from scanproof.pixels import Picture

pillow_heif.register_heif_opener()
# Editors write XMP past Pillow's 1 MB a chunk. Its limit for all chunks together still holds.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY

_FORMATS = ("JPEG", "PNG", "TIFF", "HEIF", "WEBP", "BMP", "JPEG2000")
_REDUCED_COPY, _WHITE_IS_ZERO = 1, 0  # TIFF 6.0, section 8
_THUMBNAIL_PX = 512  # a sheet at about 45 dpi; on a larger picture, print may be legible


def page_count(source: Source) -> int:
    with _opened(source) as image:
        frames = _page_frames(source, image)
        for frame in frames:
            image.seek(frame)
            check_proportions(source, *_square_pixel_size(image.size, _stretch(image)))
        return len(frames)


def has_further_pictures(source: Source) -> bool:
    """An animation or a burst, of which only the first picture is read."""
    with _opened(source) as image:
        return image.format in ("PNG", "WEBP", "HEIF") and getattr(image, "n_frames", 1) > 1


def join(pictures: Sequence[Source], path: Path) -> None:
    """Writes them as the pages of one TIFF file, without loss."""
    with TiffImagePlugin.AppendingTiffWriter(path, new=True) as file:  # one page in memory
        for own in pictures:
            page = Image.fromarray(render(Page(own, 0), colour=True))
            page.save(file, "TIFF", compression="tiff_adobe_deflate")
            file.newFrame()


def render(page: Page, *, colour: bool, pixels: int = 0) -> Picture:
    """It is reduced to the usual budget of pixels, unless more than that are asked for."""
    budget = limits.PAGE_PIXEL_BUDGET
    budget = limits.LARGE_SHEET_PIXEL_BUDGET if pixels > budget else budget
    with opened_page(page) as file:
        reduction = math.ceil(math.sqrt(file.width * file.height / budget))
        stretch = _stretch(file)
        file.draft("RGB" if colour else "L", (file.width // reduction, file.height // reduction))
        stored_size = file.size
        image = on_white(upright(file), "RGB" if colour else "L")
        size = _square_pixel_size(image.size, stretch if image.size == stored_size else 1 / stretch)
        if size != image.size:
            image = image.resize(size, Image.Resampling.BILINEAR)
        reduction = math.ceil(math.sqrt(image.width * image.height / budget))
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
            with warnings.catch_warnings():  # Pillow only warns of a cut-off page, and drops it
                warnings.filterwarnings("error", "Corrupt EXIF data|Truncated File Read")
                if frame:
                    image.seek(frame)
        except EOFError:
            break
        if image.width * image.height > limits.MAX_IMAGE_PIXELS:
            raise _too_large(source)
        if not _is_a_thumbnail(image):
            frames.append(frame)
        if len(frames) == enough:
            break
    return frames or [0]


def _is_a_thumbnail(image: Image.Image) -> bool:
    """The flag alone is not believed, since viewers show a flagged frame as a page."""
    flags = getattr(image, "tag_v2", {}).get(ExifTags.Base.NewSubfileType, 0)
    return bool(flags & _REDUCED_COPY) and max(image.size) <= _THUMBNAIL_PX


def _stretch(image: Image.Image) -> float:
    """A pixel's height over its width. Only a fax's are believed not to be square."""
    x_dpi, y_dpi = (float(dpi) for dpi in image.info.get("dpi", (1, 1)))
    if not (x_dpi > 0 and y_dpi > 0 and 1.2 < max(x_dpi / y_dpi, y_dpi / x_dpi) < 4.5):
        return 1
    is_turned = image.format == "TIFF" and orientation_of(image) > 4  # as its size already is
    return y_dpi / x_dpi if is_turned else x_dpi / y_dpi


def _square_pixel_size(size: tuple[int, int], stretch: float) -> tuple[int, int]:
    return round(size[0] * max(1 / stretch, 1)), round(size[1] * max(stretch, 1))


def _too_large(source: Source) -> LimitError:
    return LimitError(
        f"{source.name} has more than {limits.MAX_IMAGE_PIXELS // 10**6} megapixels",
        "Scan it at 300 or 600 dpi.",
    )


def on_white(image: Image.Image, mode: str) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips these at 255
        values = np.asarray(image, np.float32)
        tags = getattr(image, "tag_v2", {})
        if tags.get(ExifTags.Base.PhotometricInterpretation) == _WHITE_IS_ZERO:
            values = (values.max() if image.mode == "F" else 65535) - values
        image = Image.fromarray((values.clip(0) * (255 / (values.max() or 1))).astype(np.uint8))
    if image.mode == "LAB":  # Pillow has no direct way from there to grey
        image = image.convert("RGB")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == mode else image.convert(mode)
