"""Telling a cut-off HEIC, whose missing tiles libheif paints green without a word."""

from pathlib import Path

_MOST_BOXES = 1000


def is_whole(path: Path) -> bool:
    """No top-level box reaches past the end of the file (ISO/IEC 14496-12, 4.2)."""
    start, end = 0, path.stat().st_size
    with path.open("rb") as file:
        for _ in range(_MOST_BOXES):
            file.seek(start)
            header = file.read(16)
            size = int.from_bytes(header[8:] if header[:4] == b"\0\0\0\1" else header[:4])
            if (
                size < 8 or not header[4:8].isalnum()
            ):  # 0 runs to the end; phones append their own data
                break
            if (start := start + size) > end:
                return False
    return True
