"""Made-up invoices from one template, which differ in nothing but their digits."""

import io

import numpy as np
from reportlab.lib.pagesizes import LETTER
from reportlab.pdfgen.canvas import Canvas

_ITEMS = ("Line rental", "Calls within the country", "Calls abroad", "Data allowance", "Equipment")
_TERMS = (
    "Payment is due within thirty days of the date above, without deduction.",
    "Please quote the invoice number with your transfer, so that we can find it.",
    "Objections must reach us in writing within eight weeks of this invoice.",
    "After that time the charges count as accepted, unless the law says otherwise.",
)


def invoice(number: int, *, fixed_charges: bool = False) -> bytes:
    """With `fixed_charges`, the number is all that tells it from the next."""
    cents = np.random.default_rng(0 if fixed_charges else number).integers(2000, 9999, len(_ITEMS))
    output = io.BytesIO()
    canvas = Canvas(output, LETTER, invariant=1)
    canvas.setFont("Helvetica-Bold", 20)
    canvas.drawString(72, 710, "Invoice (specimen)")
    canvas.setFont("Helvetica", 10)
    canvas.drawString(72, 680, f"Invoice number {number:06}")
    canvas.drawString(72, 666, "Billing period 1 to 31 March")
    rows = [*zip(_ITEMS, cents.tolist(), strict=True), ("Total to pay", int(cents.sum()))]
    for row, (item, amount) in enumerate(rows):
        canvas.drawString(72, 610 - 20 * row, item)
        canvas.drawRightString(540, 610 - 20 * row, f"${amount / 100:.2f}")
        canvas.line(72, 604 - 20 * row, 540, 604 - 20 * row)
    for row, line in enumerate(_TERMS):
        canvas.drawString(72, 450 - 14 * row, line)
    canvas.save()
    return output.getvalue()
