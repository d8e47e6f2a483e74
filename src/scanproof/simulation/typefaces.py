"""The fonts and alphabets that specimens are set in.

Liberation, Nimbus, FreeFont, DejaVu, Computer Modern, WenQuanYi and AR PL are left out on
purpose: the benchmark's documents are set in them.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from numpy.random import Generator
from PIL import ImageFont

from scanproof.errors import ScanproofError
from scanproof.simulation.fields import pick

FONT_FOLDER = Path("/usr/share/fonts")
DIGITS = "0123456789"
_LATIN = (
    "eeeeeeeetttttaaaaaoooooiiiiinnnnnssssrrrrhhhlllldddcccuuummffppggwwyybbvkxjqz"
    "ABCDEFGHIJKLMNOPQRSTUVWXYZéèäöüñç"
)


def _span(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


@dataclass(frozen=True)
class Script:
    letters: str
    families: tuple[str, ...]  # patterns for font files; one pattern's files are styles of a family
    joined: bool = False  # letters take their shape from their neighbours
    spaced: bool = True


_LATIN_FAMILIES = (
    *("NotoSans-*", "NotoSerif-*", "NotoSerifDisplay-*", "NotoSansMono-*", "OpenSans-*"),
    *("Roboto-*", "RobotoCondensed-*", "Lato-*", "Carlito-*", "Caladea-*", "Cabin-*"),
    *("Cantarell-*", "Comfortaa-*", "Quicksand-*", "CharisSIL-*", "Gentium-*", "Vollkorn-*"),
    *("EBGaramond12-[RIB]*", "OldStandard-*", "OldStandard-*", "LinLibertine_R*", "LinBiolinum_R*"),
    *("PTF*", "PTS*", "PTM*", "Hack-*", "Play-*", "Jura-*", "P052-*.otf", "C059-*.otf"),
    *("URWBookman-*.otf", "URWGothic-*.otf"),
)
LATIN = Script(_LATIN, _LATIN_FAMILIES)
_NOTO = ("NotoSans-*", "NotoSerif-*")
_CJK = ("NotoSansCJK-*", "NotoSerifCJK-*")
_CHINESE = Script(_span(0x4E00, 0x9FA5), _CJK, spaced=False)
_ARABIC = Script(
    _span(0x627, 0x63A) + _span(0x641, 0x64A),
    ("NotoNaskhArabic-*", "NotoSansArabic-*", "Amiri-*"),
    joined=True,
)
SCRIPTS = (
    *[LATIN] * 26,
    *[_CHINESE] * 5,
    *[_ARABIC] * 2,
    Script(_span(0x410, 0x44F), _NOTO),
    Script(_span(0x3B1, 0x3C9), _NOTO),
    Script(_span(0x3041, 0x3093) + _span(0xAC00, 0xAC80), _CJK, spaced=False),
    Script(_span(0x5D0, 0x5EA), ("NotoSansHebrew-*", "NotoSerifHebrew-*"), joined=True),
    Script(_span(0x915, 0x939) + "ािीुे", ("NotoS*Devanagari-*",), joined=True),
    Script(_span(0xE01, 0xE2E) + "าิี", ("NotoS*Thai-*",), joined=True),
)
HANDWRITING = (
    *("dkg*.ttf", "Breip.ttf", "Humor-Sans.ttf", "Rufscript*", "Kristi.ttf", "SteveHand.ttf"),
    *("Delphine.ttf", "DancingScript-Regular*", "Ecolier-court.ttf"),
    *("Lato-Hairline*", "Lato-Thin*", "Roboto-Thin*", "Quicksand-Light*", "Comfortaa-Light*"),
    *("Cantarell-Thin*", "Lato-Hairline*", "Quicksand-Light*"),
)


@cache
def styles(family: str) -> list[Path]:
    files = sorted(p for p in FONT_FOLDER.rglob(family) if p.suffix in (".ttf", ".otf", ".ttc"))
    if not files:
        raise ScanproofError(
            f"no font in {FONT_FOLDER} is named {family}",
            "Install the font packages that docs/training.md lists.",
        )
    return files


def random_style(rng: Generator, family: str) -> Path:
    """Mostly the regular weight, as in real documents."""
    regular = [path for path in styles(family) if path.stem.endswith(("-Regular", "-Roman"))]
    return pick(rng, regular if regular and rng.random() < 0.45 else styles(family))


def load(path: Path, em_px: float, *, shaped: bool = False) -> ImageFont.FreeTypeFont:
    engine = ImageFont.Layout.RAQM if shaped else ImageFont.Layout.BASIC
    return ImageFont.truetype(path, em_px, layout_engine=engine)


def random_word(rng: Generator, script: Script) -> str:
    if not script.joined and rng.random() < 0.28:
        digits = "".join(pick(rng, DIGITS) for _ in range(rng.integers(1, 8)))
        cut = int(rng.integers(len(digits)))
        mark = pick(rng, ".,..,-/:") if cut else pick(rng, ["", "", "", "$", "#", "+", "("])
        return digits[:cut] + mark + digits[cut:]
    word = "".join(
        pick(rng, script.letters) for _ in range(rng.integers(1, 6 if script.joined else 10))
    )
    if script.joined:
        return word
    word = word.upper() if rng.random() < 0.08 else word.lower() if rng.random() < 0.7 else word
    return word + (pick(rng, "....,,,,;:)?%") if rng.random() < 0.25 else "")


def typing_fonts() -> list[Path]:
    """What a forger picks from: mostly upright styles, of every Latin family."""
    return [
        style
        for family in _LATIN_FAMILIES
        for style in sorted(styles(family), key=lambda path: ("Ital" in path.stem, len(path.stem)))[
            :3
        ]
    ]
