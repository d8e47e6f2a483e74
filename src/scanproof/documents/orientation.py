"""The way up that an image's EXIF asks for."""

from PIL import ExifTags, Image

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def exif_tag(image: Image.Image, tag: int) -> object:
    """None if it is absent. Viewers show a picture whose EXIF is broken, so that is no error."""
    try:
        return image.getexif().get(tag)
    except Exception:  # Pillow raises whatever its parsing happens to hit
        return None


def orientation_of(image: Image.Image) -> int:
    """From 1 to 8, as in EXIF."""
    value = exif_tag(image, ExifTags.Base.Orientation)
    return value if isinstance(value, int) and value in _TURNS else 1


def upright(image: Image.Image) -> Image.Image:
    """Pillow's `exif_transpose` also writes the other tags again, and fails on a mistyped one."""
    image.load()  # which turns a TIFF, and drops its orientation
    turn = _TURNS.get(orientation_of(image))
    return image if turn is None else image.transpose(turn)
