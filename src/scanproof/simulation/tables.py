"""A table of amounts set as a PDF, and the same with one amount changed."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from numpy.random import Generator
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from scanproof.simulation.fields import pick


class Amount(NamedTuple):
    cents: int


Line = Sequence[object]  # of texts and amounts
PAGE_BREAK: Line = ["\f"]
_TOP_PT = 720


@dataclass(frozen=True)
class Ledger:
    title: str
    edges: Sequence[int]  # of the columns, in points; negative for a right edge
    lines: Sequence[Line]
    marks: str = ",."  # between thousands, and before the cents
    money: str = "{}"
    plus: str = "{}"
    minus: str = "-{}"

    def shown(self, amount: Amount) -> str:
        digits = f"{abs(amount.cents) / 100:,.2f}".translate(str.maketrans(",.", self.marks))
        return (self.minus if amount.cents < 0 else self.plus).format(self.money.format(digits))

    def forged(self, rng: Generator) -> tuple[Self, str]:
        """With another digit in the whole part of any one amount, which is given too."""
        lines = [[*line] for line in self.lines]
        places = [
            (line, at, own)
            for line in lines
            for at, own in enumerate(line)
            if isinstance(own, Amount)
        ]
        line, at, old = pick(rng, places)
        digits = [*f"{abs(old.cents):03}"]
        place = int(rng.integers(len(digits) - 2))
        digits[place] = pick(rng, [own for own in "123456789" if own != digits[place]])
        line[at] = new = Amount(int("".join(digits)) * (-1 if old.cents < 0 else 1))
        return replace(self, lines=lines), self.shown(new)

    def typeset(
        self,
        font: str = "Helvetica",
        size: float = 9.5,
        *,
        ruled: bool = False,
        emphasised: Mapping[int, tuple[str, float]] | None = None,
    ) -> bytes:
        """`emphasised` gives some lines, by number, a font and size of their own."""
        output = io.BytesIO()
        canvas, y = Canvas(output, A4, invariant=1), 0.0
        for number, line in enumerate((PAGE_BREAK, *self.lines), -1):
            if line == PAGE_BREAK:
                if y:
                    canvas.showPage()
                self._head(canvas, font, size)
                y = _TOP_PT
                continue
            canvas.setFont(*(emphasised or {}).get(number, (font, size)))
            for edge, cell in zip(self.edges, line, strict=False):
                text = self.shown(cell) if isinstance(cell, Amount) else str(cell)
                (canvas.drawString if edge > 0 else canvas.drawRightString)(abs(edge), y, text)
            if ruled and line:
                canvas.line(45, y - 0.55 * size, 550, y - 0.55 * size)
            y -= 1.8 * size
        canvas.save()
        return output.getvalue()

    def _head(self, canvas: Canvas, font: str, size: float) -> None:
        canvas.setLineWidth(0.4)
        canvas.setFont(font, 18)
        canvas.drawString(50, 785, self.title)
        canvas.setFont(font, size)
        canvas.drawString(50, 765, "Specimen Trading Company, 14 Harbour Road, phone 020 7946 0018")
        canvas.drawString(50, 750, "Customer number 4410 2257, issued 30.06.2026")
        canvas.drawRightString(545, 40, f"Page {canvas.getPageNumber()}")
