"""Paragraphs and tables on A4 pages, in any script that an installed font has."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from fpdf import FPDF

from scanproof.report import fonts
from scanproof.report.pictures import Crop, Jpeg

_MARGIN, _PADDING, _LEADING = 50, 4, 1.3  # points, and of the type's size
_BODY_PT, _CELL_PT, _HEADINGS_PT = 9, 8, (15, 12, 10)
_RED, _GREY = (200, 30, 30), (150, 150, 150)
_NO_FONT = "This machine has no font for some letters, which are shown as “?”."


@dataclass(frozen=True)
class Cell:
    text: str = ""
    picture: Jpeg | Crop | None = None


class TextPdf:
    def __init__(self) -> None:
        self._pdf = FPDF(unit="pt", format="A4")
        self._pdf.set_margin(_MARGIN)
        self._pdf.add_font("own", "", fonts.REGULAR)
        self._pdf.add_font("own", "B", fonts.BOLD)
        self._pdf.add_page()
        self._fallbacks: list[str] = []
        self._letters = set(fonts.letters_of(fonts.REGULAR)) | {"\n"}
        self._lacking: set[str] = set()

    def heading(self, words: str, level: int = 0) -> None:
        self._make_room(80)
        self._pdf.ln(8)
        self._pdf.set_font("own", "B", _HEADINGS_PT[level])
        self._write(words)

    def paragraphs(self, *each: str) -> None:
        self._pdf.set_font("own", "", _BODY_PT)
        for words in filter(None, each):
            self._write(words)

    def row(
        self,
        cells: Sequence[Cell],
        shares: Sequence[float],
        *,
        picture_pt: float = 42,
        below: str = "",
        is_bold: bool = False,
        is_dismissed: bool = False,
    ) -> None:
        """`shares` are of the page's width. The words `below` run under all but the first cell."""
        pdf = self._pdf
        pdf.set_font("own", "B" * is_bold, _CELL_PT)
        widths = [share * pdf.epw for share in shares]
        texts = [self._height(cell.text, width) for cell, width in zip(cells, widths, strict=True)]
        sizes = [_fitted(c.picture, w, picture_pt) for c, w in zip(cells, widths, strict=True)]
        height = max(texts) + max(size[1] for size in sizes) + 2 * _PADDING
        rest = self._height(below, pdf.epw - widths[0])
        self._make_room(height + rest + _PADDING)
        x, top = pdf.l_margin, pdf.y + _PADDING
        pdf.set_draw_color(*(_GREY if is_dismissed else _RED))
        for cell, width, size in zip(cells, widths, sizes, strict=True):
            pdf.set_xy(x, top)
            self._write(cell.text, width)
            if cell.picture:
                self._draw(cell.picture, x + _PADDING, top + max(texts) + 2, *size)
            x += width
        pdf.set_xy(pdf.l_margin + widths[0], top + height - _PADDING)
        if below:
            self._write(below)
        pdf.set_draw_color(190)
        pdf.line(pdf.l_margin, pdf.y, x, pdf.y)
        pdf.set_x(pdf.l_margin)

    def finished(self) -> bytes:
        self.paragraphs(_NO_FONT * bool(self._lacking))
        return bytes(self._pdf.output())

    def _make_room(self, height: float) -> None:
        if self._pdf.will_page_break(height):
            self._pdf.add_page()

    def _write(self, words: str, width: float = 0) -> None:
        pdf = self._pdf
        pdf.multi_cell(width, _LEADING * pdf.font_size, self._printable(words), align="L")
        pdf.ln(_PADDING)

    def _height(self, words: str, width: float) -> float:
        line, words = _LEADING * self._pdf.font_size, self._printable(words)
        lines = self._pdf.multi_cell(width, line, words, dry_run=True, output="LINES")
        return line * len(lines) if words else 0  # type: ignore[arg-type]

    def _printable(self, words: str) -> str:
        """Adds the fonts that it needs."""
        words = "".join(c if c.isprintable() or c == "\n" else " " for c in words)
        for path, _ in fonts.fonts_for(set(words) - self._letters - self._lacking):
            self._fallbacks.append(name := f"font{len(self._fallbacks)}")
            self._pdf.add_font(name, "", path)
            self._pdf.set_fallback_fonts(self._fallbacks, exact_match=False)
            self._letters |= fonts.letters_of(path)
        self._lacking |= set(words) - self._letters
        # Joining letters and ordering them from the right is slow, and Western text needs neither.
        self._pdf.set_text_shaping(not set(words) <= fonts.letters_of(fonts.REGULAR) | {"\n"})
        return words.translate(dict.fromkeys(map(ord, self._lacking), "?"))

    def _draw(self, picture: Jpeg | Crop, x: float, y: float, width: float, height: float) -> None:
        image = picture.image if isinstance(picture, Crop) else picture
        self._pdf.image(io.BytesIO(image.data), x, y, width, height)
        if isinstance(picture, Crop):
            left, top, right, bottom = picture.box
            size = (right - left) * width + 4, (bottom - top) * height + 4
            self._pdf.rect(x + left * width - 2, y + top * height - 2, *size)


def _fitted(picture: Jpeg | Crop | None, width: float, height: float) -> tuple[float, float]:
    if not picture:
        return 0, 0
    image = picture.image if isinstance(picture, Crop) else picture
    scale = min((width - 2 * _PADDING) / image.width, height / image.height)
    return scale * image.width, scale * image.height
