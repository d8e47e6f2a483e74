"""Windows on retyped characters, and on the least usual genuine ones of the same pages."""

import string
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium
from numpy.random import Generator
from PIL import Image
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from scanproof.layout.ink import resized
from scanproof.pixels import Array, Grey, Rect
from scanproof.recognition.quick_reader import read_quickly
from scanproof.recognition.words import SURE, strip_of
from scanproof.simulation import typefaces
from scanproof.simulation.fields import pick
from scanproof.simulation.ledgers import LAYOUTS
from scanproof.simulation.overtyping import overtype
from scanproof.simulation.printer import Printer
from scanproof.simulation.sensor import Sensor
from scanproof.simulation.stationery import random_stationery
from scanproof.tampering.glyphs.windows import (
    COLUMNS,
    FEWEST_GLYPHS,
    ROWS,
    Windows,
    has_an_exact_twin,
)
from scanproof.tampering.lettering import lettering_of
from scanproof.training.indexes import training_rows

_EDITS, _WORDS_READ = 14, 40  # on a page
_FONTS_AT_HAND = 12
_PRINTED_PIXELS = 2_500_000  # a band of the page is enough to print again, and quicker
_BASE_FONTS = [
    ("Helvetica", "Helvetica-Bold"),
    ("Times-Roman", "Times-Bold"),
    ("Courier", "Courier-Bold"),
]
# Most statements are in these, and so is what forgers type. A font alone must not be suspect.
_USUAL_FONTS = [
    ("FreeSans.ttf", "FreeSansBold.ttf"),
    ("LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf"),
]
_ALPHABETS = string.digits, "acemnorsuvxz", "bdhk", "ABCDEFGHKLMNOPRSTUVXYZ"


@dataclass(frozen=True)
class Sources:
    scans: Sequence[Path]
    documents: Sequence[Path]  # PDFs, to take screenshots of


def sources_of(indexes: Sequence[Path], documents: Sequence[Path]) -> Sources:
    """A fifth of the scans, chosen by name, is kept back to set the bar for a finding on."""
    paths = (own.parent / row["file"] for own in indexes for row in training_rows(own, ("file",)))
    return Sources([path for path in paths if zlib.crc32(path.name.encode()) % 5], documents)


def lot(sources: Sources, seed: int, number: int) -> tuple[Array, Array]:
    """The windows of one page, and which of them are on a retyped character."""
    rng = np.random.default_rng([seed, number])
    page, is_printed = _page(sources, rng)
    edits = [*retyped(page, rng, _EDITS, like_fonts(), 0.75)]
    page = (printed_again if is_printed else _saved)(page, rng)
    lettering = lettering_of(page)
    if len(lettering.boxes) < FEWEST_GLYPHS:
        return np.zeros((0, 3, ROWS, COLUMNS), np.uint8), np.zeros(0, bool)
    windows = Windows(lettering)
    centres = (lettering.boxes[:, :2] + lettering.boxes[:, 2:]) / 2
    places = cv2.perspectiveTransform(centres[None], lettering.to_page)[0][:, None]
    boxes = np.reshape(edits, (-1, 4))
    offsets = abs(places - (boxes[:, :2] + boxes[:, 2:]) / 2) / (boxes[:, 2:] - boxes[:, :2])
    apart = offsets.max(2).min(1, initial=np.inf)
    unusual = windows.least_usual()
    chosen = unusual[(apart[unusual] < 0.35) | (apart[unusual] > 0.8)]
    seen, is_retyped = windows.around(chosen), apart[chosen] < 0.35
    # Those were typed in the page's own font, or twice, and would teach false alarms.
    is_kept = ~(is_retyped & has_an_exact_twin(seen))
    return seen[is_kept], is_retyped[is_kept]


@cache
def like_fonts() -> list[Path]:
    """The upright styles of every Latin family, but for those that the benchmark types in."""
    families = {own for own in typefaces.LATIN.families if not own.startswith("Liberation")}
    styles = (style for family in sorted(families) for style in typefaces.styles(family)[:8])
    return [style for style in styles if not typefaces.traits(style)[0]]


def retyped(
    page: Grey,
    rng: Generator,
    count: int,
    fonts: Sequence[Path],
    digits: float,
    careful: float = 0.5,
) -> Iterator[tuple[float, ...]]:
    """Changes `page`, and gives the places in fractions. The last two are shares."""
    characters = [*_characters(page, rng)]
    weights = np.array([digits if old.isdigit() else (1 - digits) / 5 for old, _ in characters])
    order = np.argsort(-np.log(weights + 1e-30) - rng.gumbel(size=len(weights)))
    done: list[Rect] = []
    for old, box in (characters[at] for at in order if weights[at]):
        if len(done) < count and not any(box.grown(2 * box.height, 0).overlaps(o) for o in done):
            new = pick(rng, next(own for own in _ALPHABETS if old in own).replace(old, ""))
            at_hand = [fonts[at] for at in rng.permutation(len(fonts))[:_FONTS_AT_HAND]]
            overtype(page, box, old, new, at_hand, rng, is_careful=rng.random() < careful)
            done.append(box)
            yield Rect.of(page).fractions(box)


def printed_again(page: Grey, rng: Generator) -> Grey:
    return Sensor.scanner(rng).capture(Printer.random(rng).print(page, rng), rng)


def _characters(page: Grey, rng: Generator) -> Iterator[tuple[str, Rect]]:
    """Those that were read surely, in a sample of the words that favours figures."""
    lettering = lettering_of(page)
    words = sorted(
        zip(lettering.words, lettering.spans, strict=True),
        key=lambda own: rng.random() - 0.9 * all(glyph.top > 1.2 for glyph in own[0]),
    )
    for word, span in words[:_WORDS_READ]:
        reading = read_quickly(strip_of(lettering.picture, lettering.box_of(span))[1]).reading
        letters = [own for own in reading.letters if own.text.isalnum()]
        for at, own in enumerate(letters if len(letters) == len(word) else [], span.start):
            box = Rect.of(page).part(lettering.fractions(lettering.box_of(slice(at, at + 1))))
            kinds = _ALPHABETS if len(word) > 2 else _ALPHABETS[:1]  # a lone letter may be a logo
            if own.chance > SURE and any(own.text in kind for kind in kinds) and box.area > 12:
                yield own.text, box


def _page(sources: Sources, rng: Generator) -> tuple[Grey, bool]:
    """And whether to print it after the edit."""
    kind = rng.random()
    if sources.scans and kind < 0.42:
        page = np.array(Image.open(pick(rng, sources.scans)).convert("L"))
        return (_band(page, rng), True) if rng.random() < 0.15 else (page, False)
    if sources.documents and kind < 0.78:
        document = pdfium.PdfDocument(
            _statement(rng) if rng.random() < 0.55 else pick(rng, sources.documents)
        )
        is_printed, is_faxed = (way := rng.random()) < 0.25, way > 0.8
        dpi = 300 if is_printed else rng.uniform(200, 300) if is_faxed else rng.uniform(85, 200)
        # PDFium sets each glyph on a whole pixel, and most viewers do not.
        finer = 1 if is_printed else pick(rng, [1, 2] if is_faxed else [1, 3, 4])
        drawn = document[int(rng.integers(len(document)))].render(finer * dpi / 72, grayscale=True)
        page = cv2.resize(drawn.to_numpy(), None, None, 1 / finer, 1 / finer, cv2.INTER_AREA)
        return _band(np.uint8(255) * (page > 127) if is_faxed else page, rng), is_printed
    page = random_stationery(rng).page.copy()
    if kind < 0.9:
        return resized(page, rng.uniform(0.28, 0.7)), False
    return (page, True) if kind < 0.95 else (printed_again(page, rng).copy(), False)


def _statement(rng: Generator) -> bytes:
    """A few lines are in another style, as totals are, and so have few twins."""
    files = [own for own in like_fonts() if own.suffix == ".ttf"]
    at = int(rng.integers(len(files)))
    font, other = _registered(files[at]), _registered(files[at - 1])  # mostly of one family
    if (chance := rng.random()) < 0.2:
        font, other = pick(rng, _BASE_FONTS)
    elif chance < 0.6:
        font, other = (_registered(typefaces.styles(own)[0]) for own in pick(rng, _USUAL_FONTS))
    font, other = (other, font) if rng.random() < 0.2 else (font, other)
    ledger, size = pick(rng, LAYOUTS)(rng), rng.uniform(8, 11)
    emphasised = {
        int(number): (pick(rng, [font, other]), size * pick(rng, [1, 1, 0.8, 1.2]))
        for number in rng.integers(len(ledger.lines), size=rng.integers(5))
    }
    return ledger.typeset(font, size, ruled=rng.random() < 0.3, emphasised=emphasised)


@cache
def _registered(font: Path) -> str:
    pdfmetrics.registerFont(TTFont(font.stem, font))
    return font.stem


def _band(page: Grey, rng: Generator) -> Grey:
    rows = _PRINTED_PIXELS // page.shape[1]
    top = int(rng.uniform(0.1, 0.6) * max(len(page) - rows, 0))
    return page[top : top + rows].copy()


def _saved(page: Grey, rng: Generator) -> Grey:
    if len(np.unique(page[::7, ::7])) <= 2 or rng.random() < 0.5:
        return page
    _, data = cv2.imencode(".jpg", page, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 96))])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_GRAYSCALE))
