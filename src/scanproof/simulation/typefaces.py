"""The fonts and alphabets that specimens are set in."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from numpy.random import Generator
from PIL import ImageFont

from scanproof.errors import ScanproofError
from scanproof.simulation.fields import pick

FONT_FOLDERS = Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts")
DIGITS = "0123456789"
_REGULAR = re.compile(r"-[Rr]egular$|-Roman$|^[A-Za-z]+(Sans|Serif)$")
_LATIN = (
    "eeeeeeeetttttaaaaaoooooiiiiinnnnnssssrrrrhhhlllldddcccuuummffppggwwyybbvkxjqz"
    "ABCDEFGHIJKLMNOPQRSTUVWXYZéèäöüñçßÄÖÜ"
)


def _span(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


@dataclass(frozen=True)
class Script:
    letters: str
    families: tuple[str, ...]  # patterns for font files; one pattern's files are styles of a family
    joined: bool = False  # letters take their shape from their neighbours
    spaced: bool = True
    digits: str = DIGITS


_LATIN_FAMILIES = (
    *("NotoSans-*", "NotoSerif-*", "NotoSerifDisplay-*", "NotoSansMono-*", "OpenSans-*"),
    *("Roboto-*", "RobotoCondensed-*", "Lato-*", "Carlito-*", "Caladea-*", "Cabin-*"),
    *("Cantarell-*", "Comfortaa-*", "Quicksand-*", "CharisSIL-*", "Gentium-*", "Vollkorn-*"),
    *("EBGaramond12-[RIB]*", "OldStandard-*", "OldStandard-*", "LinLibertine_R*", "LinBiolinum_R*"),
    *("PTF*", "PTS*", "PTM*", "Hack-*", "Play-*", "Jura-*", "P052-*.otf", "C059-*.otf"),
    *("URWBookman-*.otf", "URWGothic-*.otf"),
)
# Each group has the same widths, so one stands in for another where a PDF embeds none.
LOOK_ALIKE_FAMILIES = (
    ("LiberationSans-*", "NimbusSans-*.otf", "FreeSans*"),
    ("LiberationSerif-*", "NimbusRoman-*.otf", "FreeSerif*"),
    ("LiberationMono-*", "NimbusMonoPS-*.otf"),
)
_OFFICE_FAMILIES = (
    *(family for group in LOOK_ALIKE_FAMILIES for family in group),
    *("LiberationSans-*", "LiberationSerif-*", "LiberationSerif-*", "NimbusSansNarrow-*.otf"),
    *("DejaVuSans[.-]*", "DejaVuSerif[.-]*", "lmroman10-[rib]*", "lmroman10-[rib]*", "Carlito-*"),
)
LATIN = Script(_LATIN, _LATIN_FAMILIES + _OFFICE_FAMILIES)
_NOTO = ("NotoSans-*", "NotoSerif-*")
_CJK = ("NotoSansCJK-*", "NotoSerifCJK-*")
# Runs of code points share their radicals, and so hold many characters that look alike.
_CHINESE = Script(_span(0x4E00, 0x5500) + _span(0x8B40, 0x8C30), _CJK, spaced=False)
_ARABIC = Script(
    _span(0x627, 0x63A) + _span(0x641, 0x64A),
    ("NotoNaskhArabic-*", "NotoSansArabic-*", "Amiri-*"),
    joined=True,
    digits=_span(0x660, 0x669) * 2 + _span(0x6F0, 0x6F9),
)
SCRIPTS = (
    *[LATIN] * 26,
    *[_CHINESE] * 4,
    *[_ARABIC] * 4,
    *[Script(_span(0x410, 0x44F), (*_NOTO, "LiberationSerif-*", "LiberationSans-*"))] * 2,
    Script(_span(0x3B1, 0x3C9), _NOTO),
    Script(_span(0x3041, 0x3093) + _span(0xAC00, 0xAC80), _CJK, spaced=False),
    Script(_span(0x5D0, 0x5EA), ("NotoSansHebrew-*", "NotoSerifHebrew-*"), joined=True),
    Script(_span(0x915, 0x939) + "ािीुे", ("NotoS*Devanagari-*",), True, True, _span(0x966, 0x96F)),
    Script(_span(0xE01, 0xE2E) + "าิี", ("NotoS*Thai-*",), True, True, _span(0xE50, 0xE59)),
)
HANDWRITING = (
    *("dkg*.ttf", "Breip.ttf", "Humor-Sans.ttf", "Rufscript*", "Kristi.ttf", "SteveHand.ttf"),
    *("Delphine.ttf", "DancingScript-Regular*", "Ecolier-court.ttf"),
    *("Lato-Hairline*", "Lato-Thin*", "Roboto-Thin*", "Quicksand-Light*", "Comfortaa-Light*"),
    *("Cantarell-Thin*", "Lato-Hairline*", "Quicksand-Light*"),
)


@cache
def styles(family: str) -> list[Path]:
    named = (path for folder in FONT_FOLDERS for path in folder.rglob(family))
    files = sorted(path for path in named if path.suffix in (".ttf", ".otf", ".ttc"))
    if not files:
        raise ScanproofError(
            f"no font in {FONT_FOLDERS[0]} is named {family}",
            "Install the font packages that docs/training.md lists.",
        )
    return files


def random_style(rng: Generator, family: str) -> Path:
    """Mostly the regular weight, as in real documents."""
    regular = [path for path in styles(family) if _REGULAR.search(path.stem)]
    return pick(rng, regular if regular and rng.random() < 0.5 else styles(family))


def traits(font: Path) -> tuple[bool, bool]:
    """Whether it is slanted, and whether it is bold."""
    is_slanted = re.search(r"[Ii]talic|Oblique|_R.?I|\d6F", font.stem)
    return bool(is_slanted), bool(re.search(r"[Bb]old|Black|Heavy|Demi|_RB|7\dF", font.stem))


def stand_in(rng: Generator, family: str, font: Path) -> Path:
    """What a printer may take in place of a font that a PDF does not embed."""
    alike = next((group for group in LOOK_ALIKE_FAMILIES if family in group), None)
    others = styles(pick(rng, alike if alike and rng.random() < 0.7 else _OFFICE_FAMILIES))
    wanted = traits(font)[0], traits(font)[1] != (rng.random() < 0.1)
    return pick(rng, [other for other in others if traits(other) == wanted] or [font])


def load(path: Path, em_px: float, *, shaped: bool = False) -> ImageFont.FreeTypeFont:
    engine = ImageFont.Layout.RAQM if shaped else ImageFont.Layout.BASIC
    return ImageFont.truetype(path, em_px, layout_engine=engine)


def random_word(rng: Generator, script: Script) -> str:
    if rng.random() < 0.28 and (not script.joined or script.digits != DIGITS):
        digits = "".join(pick(rng, script.digits) for _ in range(rng.integers(1, 8)))
        cut = int(rng.integers(len(digits)))
        if script.joined:  # such fonts may lack the other signs
            return digits[:cut] + pick(rng, ["", ".", ","]) * bool(cut) + digits[cut:]
        mark = pick(rng, ".,..,-/:") if cut else pick(rng, ["", "", "", *"$#+(-@*&“["])
        return digits[:cut] + mark + digits[cut:]
    word = "".join(
        pick(rng, script.letters) for _ in range(rng.integers(1, 6 if script.joined else 10))
    )
    if script.joined:
        return word
    word = word.upper() if rng.random() < 0.08 else word.lower() if rng.random() < 0.7 else word
    return word + (pick(rng, ".....,,,,;::)??!%’”_") if rng.random() < 0.25 else "")


def typing_fonts() -> list[Path]:
    """What a forger picks from: mostly upright styles, of every Latin family."""
    return [
        style
        for family in _LATIN_FAMILIES
        for style in sorted(styles(family), key=lambda path: ("Ital" in path.stem, len(path.stem)))[
            :3
        ]
    ]
