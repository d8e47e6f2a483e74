"""A figure, or part of one, in a font that is foreign to its line and to the page."""

import ctypes
import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scanproof.boxes import Fractions, around, clipped
from scanproof.documents.pdf_objects import Painted
from scanproof.tampering.outcomes import Clue, Examination
from scanproof.tampering.structure.sheet import Letter, Sheet, quoted
from scanproof.verdicts import Kind

_FEW = 16  # characters in that font on the whole page
_FEWEST_ON_PAGE = 40
_FIGURE = re.compile(r"[^\w\s]?[\d.,/:' -]*\d[\d.,/:' -]*")
_SET_APART = re.compile(r"(?i:bold|black|heavy|demi|medi|ital|obli|slant|mono|cour|math|sym|ocr)")
# TeX takes the digits of a formula from fonts of their own, whatever the text is set in.
_OF_FORMULAS = re.compile(r"(CM|LM|EU|EC|SF|MS|[rn]?[tp]x|[A-Za-z]+\d{1,4}$)")
_INSIDE_A_WORD, _ALONE = 0.95, 0.85


@dataclass(frozen=True)
class _Font:
    address: int
    name: str
    is_embedded: bool

    @property
    def style(self) -> set[str]:
        return {trait.lower() for trait in _SET_APART.findall(self.name)}


def find(sheet: Sheet, found: Examination) -> None:
    letters = sheet.letters
    by_owner = {
        order: _font_of(p) for order, p in {x.owner.order: x.owner for x in letters}.items()
    }
    uses = Counter(by_owner[letter.owner.order] for letter in letters)
    if len(letters) < _FEWEST_ON_PAGE:
        return
    for font, grouped in groupby(letters, key=lambda letter: by_owner[letter.owner.order]):
        run = list(grouped)
        if uses[font] > _FEW or not font.name or _OF_FORMULAS.match(font.name):
            continue
        box, text = around(letter.box for letter in run), quoted(run)
        line = [x for x in letters if by_owner[x.owner.order] != font and _is_level(x.box, box)]
        if not line or not text.isascii():
            continue
        nearest = min(line, key=lambda x: _gap(x.box, box))
        usual = by_owner[nearest.owner.order]
        if uses[usual] <= _FEW or usual.style != font.style or not _is_as_large(nearest, run[0]):
            continue
        is_inside = _gap(nearest.box, box) < 0.25 * (box[3] - box[1]) and nearest.text.isalnum()
        is_figure = bool(_FIGURE.fullmatch(text))
        # A second copy of the line's own font is what editors embed for the letters they add.
        is_second_copy = usual.name == font.name and font.is_embedded != usual.is_embedded
        sets_figures = any(x.text.isdigit() and by_owner[x.owner.order] == usual for x in letters)
        if (is_figure and sets_figures) or (text.isalnum() and (is_inside or is_second_copy)):
            other = "another copy of it" if usual.name == font.name else font.name
            reason = f"Its line is set in {usual.name}, but “{text}” is in {other}."
            score = _INSIDE_A_WORD if is_inside else _ALONE
            found.clues.append(Clue({Kind.FOREIGN_FONT: reason}, score, clipped(box), value=text))


def _font_of(text: Painted) -> _Font:
    handle = raw.FPDFTextObj_GetFont(text.item)
    font = pdfium.PdfFont(handle)
    name = re.sub(r"^[A-Z]{6}\+", "", font.get_base_name(errors="replace"))  # a subset's tag
    return _Font(ctypes.addressof(handle.contents), name, font.is_embedded)


def _is_level(letter: Fractions, run: Fractions) -> bool:
    return abs(letter[3] - run[3]) < 0.3 * (run[3] - run[1])


def _gap(a: Fractions, b: Fractions) -> float:
    return max(a[0] - b[2], b[0] - a[2])


def _is_as_large(a: Letter, b: Letter) -> bool:
    def size(letter: Letter) -> float:
        matrix = letter.owner.item.get_matrix()
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5
        outer = abs(letter.owner.outer[0, 0] * letter.owner.outer[1, 1]) + abs(
            letter.owner.outer[0, 1] * letter.owner.outer[1, 0]
        )
        return float(letter.owner.item.get_font_size() * scale * outer**0.5)

    return 0.85 * size(a) < size(b) < 1.18 * size(a)
