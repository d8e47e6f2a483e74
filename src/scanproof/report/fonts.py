"""Finding fonts on this machine for the letters of a PDF report."""

import os
from collections.abc import Iterator
from functools import cache
from importlib import resources
from pathlib import Path

from fontTools.ttLib import TTFont

# The report's own typeface, which has Western letters only.
REGULAR, BOLD = (
    Path(str(resources.files("reportlab") / "fonts" / name)) for name in ("Vera.ttf", "VeraBd.ttf")
)
_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    os.environ.get("WINDIR", "C:/Windows") + "/Fonts",
)
# These look like the report's own or have many scripts, and so spare a search through all.
_FIRST = "dejavusans.", "arial.", "arial unicode", "notosanscjk-r", "msyh.", "wqy", "notosans"


def fonts_for(letters: set[str]) -> Iterator[tuple[Path, set[str]]]:
    """Each with those of the letters that it is the first to have. Some may be in none."""
    wanted = set(letters)
    for path in (REGULAR, *(_installed() if letters - letters_of(REGULAR) else ())):
        if own := wanted and wanted & letters_of(path):
            wanted -= own
            yield path, own


@cache
def letters_of(path: Path) -> frozenset[str]:
    try:
        with TTFont(path, fontNumber=0, lazy=True) as font:
            is_outlined = "glyf" in font or "CFF " in font
            return frozenset(map(chr, font.getBestCmap() or ())) if is_outlined else frozenset()
    except Exception:  # a damaged font is one that has no letters for us
        return frozenset()


@cache
def _installed() -> list[Path]:
    def preference(path: Path) -> tuple[int, bool, str]:
        name = path.name.lower()
        rank = next((n for n, start in enumerate(_FIRST) if name.startswith(start)), len(_FIRST))
        return rank, "regular" not in name, name

    files = (path for folder in _FOLDERS for path in Path(folder).expanduser().rglob("*"))
    return sorted(
        (f for f in files if f.suffix.lower() in (".ttf", ".otf", ".ttc")), key=preference
    )
