"""A figure, or part of one, in a font that is foreign to its line and to the page."""

import ctypes
import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, partial
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scanproof.boxes import Fractions, around, clipped, overlap
from scanproof.documents.pdf_objects import Painted
from scanproof.tampering.outcomes import Clue, Examination
from scanproof.tampering.pdf_sheet import Letter, PdfSheet, quoted
from scanproof.tampering.protocol import PdfDetector
from scanproof.tampering.view import View
from scanproof.verdicts import Kind

_FEW = 16  # characters in that font on the whole page
_FEWEST_ON_PAGE = 40
_FIGURE = re.compile(r"[^\w\s]?[0-9.,/:' -]*[0-9][0-9.,/:' -]*")
_LIST_NUMBER = re.compile(r"\(?\d{1,2}(\.\d{1,2})*(?P<mark>[.)])?")
_PART_OF_A_WORD = re.compile(r"(?!f[fil])[A-Za-z]{1,3}")  # but no ligature
_SET_APART = re.compile(r"(?i:bold|black|heavy|demi|medi|ital|obli|slant|mono|cour|consol|ocr)")
# Icons, other scripts, and formulas, which TeX sets in fonts of their own.
_NOT_FOR_TEXT = re.compile(
    r"^(CM|LM|EU|EC|SF|MS|MT|[rt]1?[tp]?x)|\d$|(?i:math|cjk|sym|ding|awesome)"
)
_BODY = (0, 0.08, 1, 0.92)  # page numbers and running heads have styles of their own
_PAGES_AROUND = 3
_INSIDE_A_WORD, _ALONE = 0.95, 0.85


@dataclass(frozen=True)
class _Font:
    address: int
    name: str

    @property
    def style(self) -> set[str]:
        return {trait.lower() for trait in _SET_APART.findall(self.name)}

    def is_related_to(self, other: _Font) -> bool:
        """Small capitals, old-style figures and the like come as further fonts of a family."""
        shared = SequenceMatcher(None, self.name.split("-")[0], other.name.split("-")[0])
        return shared.ratio() == 1 or shared.find_longest_match().size >= 8


class ForeignFonts(PdfDetector):
    kinds = (Kind.FOREIGN_FONT,)

    def on_page(self, view: View, found: Examination) -> None:
        _find(view.sheet, found)


def _find(sheet: PdfSheet, found: Examination) -> None:
    if len(letters := sheet.letters) < _FEWEST_ON_PAGE:
        return
    fonts, is_used_nearby = _fonts(sheet), cache(partial(_is_used_nearby, sheet))
    uses = Counter(fonts[letter.owner] for letter in letters)
    for font, grouped in groupby(letters, key=lambda letter: fonts[letter.owner]):
        if uses[font] > _FEW or not font.name or _NOT_FOR_TEXT.search(font.name):
            continue
        run = list(grouped)
        box, text = around(letter.box for letter in run), quoted(run)
        line = [x for x in letters if fonts[x.owner] != font and _is_level(x.box, box)]
        if not (line and overlap(box, _BODY)):
            continue
        nearest = min(line, key=lambda x: _gap(x.box, box))
        usual = fonts[nearest.owner]
        if uses[usual] <= _FEW or usual.style != font.style or not _is_as_large(nearest, run[0]):
            continue
        touching = "".join(x.text for x in line if _gap(x.box, box) < 0.25 * (box[3] - box[1]))
        is_figure = bool(_FIGURE.fullmatch(text))
        if is_in_number := is_figure and re.search("[0-9$€£¥]", touching):
            # Here even a second copy of the line's font counts: editors embed one for new digits.
            score = _INSIDE_A_WORD
        elif usual.is_related_to(font) or _numbers_a_list(run, line, uses[font]):
            continue
        elif is_figure and any(x.text.isdigit() and fonts[x.owner] == usual for x in letters):
            score = _ALONE
        elif _PART_OF_A_WORD.fullmatch(text) and re.search("[A-Za-z]", touching):
            score = _INSIDE_A_WORD
        else:
            continue
        if not is_in_number and is_used_nearby(font):
            continue
        other = "another copy of it" if usual.name == font.name else font.name
        reason = f"Its line is set in {usual.name}, but “{text}” is in {other}."
        found.clues.append(Clue({Kind.FOREIGN_FONT: reason}, score, clipped(box), value=text))


def _numbers_a_list(run: list[Letter], line: list[Letter], uses: int) -> bool:
    """A word processor gives the numbers of a list a style of their own."""
    number = _LIST_NUMBER.fullmatch(quoted(run))
    is_first = all(letter.box[0] > run[0].box[0] for letter in line)
    return bool(number and is_first and (number["mark"] or uses > len(run)))


def _fonts(sheet: PdfSheet) -> dict[Painted, _Font]:
    return {owner: _font_of(owner) for owner in {letter.owner for letter in sheet.letters}}


def _is_used_nearby(sheet: PdfSheet, font: _Font) -> bool:
    """Then it is one of the document's own."""
    document, index = sheet.page.pdf, sheet.index
    for other in range(len(document))[max(index - _PAGES_AROUND, 0) : index + _PAGES_AROUND + 1]:
        if other != index:
            with closing(document[other]) as page:
                fonts = _fonts(near := PdfSheet(page, other))
                if sum(fonts[letter.owner].name == font.name for letter in near.letters) > _FEW:
                    return True
    return False


def _font_of(text: Painted) -> _Font:
    return _Font(ctypes.addressof(raw.FPDFTextObj_GetFont(text.item).contents), font_name(text))


def font_name(text: Painted) -> str:
    font = pdfium.PdfFont(raw.FPDFTextObj_GetFont(text.item))
    return re.sub(r"^[A-Z]{6}\+", "", font.get_base_name(errors="replace"))  # a subset's tag


def type_size(text: Painted) -> float:
    """As a share of the page's size."""
    matrix = text.item.get_matrix()
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5
    outer = abs(text.outer[0, 0] * text.outer[1, 1]) + abs(text.outer[0, 1] * text.outer[1, 0])
    return float(text.item.get_font_size() * scale * outer**0.5)


def _is_level(letter: Fractions, run: Fractions) -> bool:
    return abs(letter[3] - run[3]) < 0.3 * (run[3] - run[1])


def _gap(a: Fractions, b: Fractions) -> float:
    return max(a[0] - b[2], b[0] - a[2])


def _is_as_large(a: Letter, b: Letter) -> bool:
    return 0.85 * type_size(a.owner) < type_size(b.owner) < 1.18 * type_size(a.owner)
