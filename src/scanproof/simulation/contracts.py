"""Made-up leases, typeset as PDFs, for the demo, the tests and the benchmarks."""

import io
from dataclasses import dataclass, replace
from typing import Any
from xml.sax.saxutils import escape

from numpy.random import Generator
from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY, TA_LEFT
from reportlab.lib.pagesizes import LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    KeepTogether,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from scanproof.simulation.fields import pick

_MARGIN_PT = 72
_CLAUSES = {
    "Premises": "The Landlord lets to the Tenant unit {n} of the building, with {n} parking spaces "
    "and the fixtures listed in the inventory, for use as an office and for no other purpose.",
    "Term": "The lease runs for {n} months from the day on which the keys are handed over. It ends "
    "without notice unless both parties have agreed in writing to extend it.",
    "Rent": "The Tenant shall pay ${sum} a month, in advance and without deduction, into the "
    "account that the Landlord names. Rent that is {n} days late bears interest at {rate}% a year.",
    "Deposit": "On signing, the Tenant shall lodge ${sum} as security. The Landlord shall return "
    "it within {n} days of the end of the lease, less the cost of repairs that the Tenant owes.",
    "Repairs": "The Landlord shall keep the roof, the walls and the common parts in good order. "
    "The Tenant shall pay for minor repairs up to ${sum} a year, and report any defect promptly.",
    "Alterations": "The Tenant shall not alter the premises without written consent, which may "
    "not be withheld for more than {n} days without a reason. Fittings remain with the building.",
    "Insurance": "The Tenant shall hold liability cover of at least ${sum} for each event, and "
    "show the certificate within {n} days of being asked. The Landlord insures the structure.",
    "Access": "The Landlord may enter during business hours after giving {n} hours of notice, and "
    "at any time where fire, flood or a similar danger threatens people or property.",
    "Subletting": "No part of the premises may be sublet or shared for longer than {n} weeks. "
    "A transfer of the whole lease requires consent and a fee of ${sum}.",
    "Termination": "Either party may end the lease if the other is in material breach and has not "
    "put it right within {n} days of a written demand. Sums already due remain payable.",
}
_CHARGES = ("Heating and water", "Cleaning", "Security")


@dataclass(frozen=True)
class Clause:
    heading: str
    text: str


@dataclass(frozen=True)
class Contract:
    clauses: tuple[Clause, ...]
    charges: tuple[tuple[str, ...], ...]  # a table, which follows the fourth clause
    font: str = "Times-Roman"
    heading_font: str = "Times-Bold"
    size_pt: float = 11
    justified: bool = False
    columns: int = 1
    unspaced: bool = False  # lines may break after any character

    def with_text(self, index: int, text: str) -> Contract:
        changed = replace(self.clauses[index], text=text)
        return replace(self, clauses=(*self.clauses[:index], changed, *self.clauses[index + 1 :]))

    def typeset(self) -> bytes:
        output = io.BytesIO()
        width, height = (side - 2 * _MARGIN_PT for side in LETTER)
        step = (width + 18) / self.columns
        frames = [
            Frame(_MARGIN_PT + column * step, _MARGIN_PT, step - 18, height, 0, 0, 0, 0)
            for column in range(self.columns)
        ]
        template = PageTemplate(frames=frames, onPage=self._running_lines, pagesize=LETTER)
        document = BaseDocTemplate(output, pagesize=LETTER, pageTemplates=[template], invariant=1)
        document.build(self._story(step - 18))
        return output.getvalue()

    def _story(self, width: float) -> list[Flowable]:
        body = ParagraphStyle(
            "body",
            fontName=self.font,
            fontSize=self.size_pt,
            leading=1.32 * self.size_pt,
            spaceAfter=0.8 * self.size_pt,
            alignment=TA_JUSTIFY if self.justified else TA_LEFT,
            wordWrap="CJK" if self.unspaced else None,
        )
        heading = ParagraphStyle(
            "heading", body, fontName=self.heading_font, spaceAfter=2, keepWithNext=1
        )
        title = ParagraphStyle("title", heading, fontSize=17, leading=34, alignment=TA_CENTER)
        cells: list[Any] = [("FONT", (0, 0), (-1, -1), self.font, self.size_pt - 1)]
        story: list[Flowable] = [Paragraph("Commercial Lease", title)]
        for number, clause in enumerate(self.clauses, 1):
            story.append(Paragraph(f"{number}. {escape(clause.heading)}", heading))
            story.append(Paragraph(escape(clause.text), body))
            if number == 4 and self.charges:
                style: list[Any] = [
                    ("GRID", (0, 0), (-1, -1), 0.6, "black"),
                    ("BACKGROUND", (0, 0), (-1, 0), "#e4e4e4"),
                    ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
                ]
                widths = [0.5 * width, 0.25 * width, 0.25 * width]
                story += [Table(self.charges, widths, style=[*cells, *style]), Spacer(0, 12)]
        lines = [("LINEABOVE", (column, 0), (column, 0), 0.6, "black") for column in (0, 2)]
        widths = [0.42 * width, 0.16 * width, 0.42 * width]
        signatures = Table([("Landlord", "", "Tenant")], widths, style=cells + lines)
        return [*story, KeepTogether([Spacer(0, 44), signatures])]

    def _running_lines(self, canvas: Canvas, document: BaseDocTemplate) -> None:
        canvas.setFont(self.font, 9)
        canvas.drawString(_MARGIN_PT, LETTER[1] - 48, "Commercial Lease (specimen)")
        canvas.drawCentredString(LETTER[0] / 2, 42, f"Page {canvas.getPageNumber()}")


def random_contract(rng: Generator, clauses: int, *, passages: int = 1) -> Contract:
    """Each clause is made of `passages` stock passages, with figures of its own."""
    headings = list(_CLAUSES)

    def passage(heading: str) -> str:
        text = _CLAUSES[heading].replace("{sum}", f"{rng.integers(10, 96) * 100:,}")
        text = text.replace("{rate}", f"{rng.uniform(2, 9):.1f}")
        while "{n}" in text:
            text = text.replace("{n}", str(rng.integers(2, 60)), 1)
        return text

    chosen = [headings[index % len(headings)] for index in range(clauses)]
    texts = [
        " ".join([passage(own), *(passage(pick(rng, headings)) for _ in range(passages - 1))])
        for own in chosen
    ]
    monthly = rng.integers(20, 400, 3).tolist()
    rows = [
        (name, f"${m}.00", f"${12 * m:,}.00") for name, m in zip(_CHARGES, monthly, strict=True)
    ]
    return Contract(
        tuple(map(Clause, chosen, texts, strict=False)), (("Service", "Monthly", "Yearly"), *rows)
    )
