"""The ways in which people edit a PDF, each with two libraries. All change a lease's rent."""

import ctypes
import io

import pikepdf
import pypdf
import pypdf.annotations
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from paper import LEASE_PDF, fractions_of
from PIL import Image
from reportlab.lib.pagesizes import LETTER
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

RENT = fractions_of("$3,850.00")
LEFT, RIGHT = (edge * LETTER[0] for edge in RENT[::2])
TOP, BOTTOM = ((1 - edge) * LETTER[1] for edge in RENT[1::2])
COVER = LEFT - 1, BOTTOM - 2, RIGHT - LEFT + 2, TOP - BOTTOM + 4
BASELINE = BOTTOM + 1.6
NEW = "$9,850.00"
PATCH = Image.effect_noise((120, 30), 60).convert("RGB")


def saved_by(save, **options):
    output = io.BytesIO()
    save(output, **options)
    return output.getvalue()


def stamped_with_pikepdf(pdf, *, cover=True, text=NEW, picture=None, at=(LEFT, BASELINE), mode=0):
    def draw(canvas):
        if cover == "stroke":
            canvas.setStrokeColor("white")
            canvas.setLineWidth(COVER[3])
            canvas.line(LEFT - 1, (TOP + BOTTOM) / 2, RIGHT + 1, (TOP + BOTTOM) / 2)
        elif cover:
            canvas.setFillGray(0.9 if cover == "grey" else 1)
            canvas.rect(*COVER, stroke=0, fill=1)
        if picture:
            canvas.drawImage(ImageReader(picture), *COVER)
        canvas.setFillColor("black")
        canvas.setFont("Times-Roman", 11)
        canvas.drawString(*at, text, mode=mode)

    return drawn_over(pdf, draw)


def drawn_over(pdf, draw):
    canvas = Canvas(stamp := io.BytesIO(), LETTER)
    draw(canvas)
    canvas.save()
    with pikepdf.open(io.BytesIO(pdf)) as document, pikepdf.open(stamp) as overlay:
        document.pages[0].add_overlay(overlay.pages[0])
        return saved_by(document.save)


def without_page(pdf, index):
    writer = pypdf.PdfWriter(io.BytesIO(pdf), incremental=True)
    writer.remove_page(index)
    return saved_by(writer.write)


def _wide(text):
    return ctypes.cast(ctypes.c_char_p((text + "\0").encode("utf-16-le")), raw.FPDF_WIDESTRING)


def _type(document, page, text, font, x, y):
    item = raw.FPDFPageObj_NewTextObj(document, font, 11)
    raw.FPDFText_SetText(item, _wide(text))
    raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, x, y)
    raw.FPDFPage_InsertObject(page, item)


def stamped_with_pdfium(pdf, *, cover=True, text=NEW, picture=None):
    document = pdfium.PdfDocument(pdf)
    page = document[0]
    if cover:
        box = raw.FPDFPageObj_CreateNewRect(*COVER)
        raw.FPDFPageObj_SetFillColor(box, 255, 255, 255, 255)
        raw.FPDFPath_SetDrawMode(box, raw.FPDF_FILLMODE_WINDING, False)
        raw.FPDFPage_InsertObject(page, box)
    if picture:
        image = pdfium.PdfImage.new(document)
        image.set_bitmap(pdfium.PdfBitmap.from_pil(picture))
        image.set_matrix(pdfium.PdfMatrix().scale(*COVER[2:]).translate(*COVER[:2]))
        page.insert_obj(image)
    if text:
        _type(document, page, text, b"Times-Roman", LEFT, BASELINE)
    page.gen_content()
    return saved_by(document.save)


def annotated_with_pypdf(pdf):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf))
    x, y, width, height = COVER
    box = pypdf.annotations.Rectangle((x, y, x + width, y + height), interior_color="ffffff")
    box[pypdf.generic.NameObject("/Border")] = pypdf.generic.ArrayObject(
        [pypdf.generic.NumberObject(0)] * 3
    )
    writer.add_annotation(0, box)
    return saved_by(writer.write)


def retyped_with_pikepdf(font="Helvetica"):
    with pikepdf.open(io.BytesIO(LEASE_PDF)) as document:
        page = document.pages[0]
        page.Resources.Font.New = pikepdf.Dictionary(
            Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name("/" + font)
        )
        edit = b"$) Tj q /New 11 Tf (9) Tj Q /F2 11 Tf (,850"
        page.Contents.write(page.Contents.read_bytes().replace(b"$3,850", edit))
        return saved_by(document.save)


def _rewritten_with_pdfium(new):
    document = pdfium.PdfDocument(LEASE_PDF)
    page = document[0]
    for item in page.get_objects([raw.FPDF_PAGEOBJ_TEXT], textpage=page.get_textpage()):
        if "$3,850.00" in (line := item.extract()):
            raw.FPDFText_SetText(item, _wide(line.replace("$3,850.00", new)))
    return document, page


def retyped_with_pdfium():
    document, page = _rewritten_with_pdfium(" " * 18)
    _type(document, page, NEW, b"Helvetica", LEFT, BASELINE)
    page.gen_content()
    return saved_by(document.save)


def revised_with_pdfium():
    document, page = _rewritten_with_pdfium(NEW)
    page.gen_content()
    return saved_by(document.save, flags=raw.FPDF_INCREMENTAL)


def revised_with_pypdf():
    writer = pypdf.PdfWriter(io.BytesIO(LEASE_PDF), incremental=True)
    contents = writer.pages[0].get_contents()
    contents.set_data(contents.get_data().replace(b"3,850", b"9,850"))
    writer.pages[0].replace_contents(contents)
    return saved_by(writer.write)


def with_a_field(pdf, kind, value, place=(80, 70, 200, 20)):
    """Saved incrementally, as by someone who fills in or signs a form."""
    canvas = Canvas(form := io.BytesIO(), LETTER)
    canvas.acroForm.textfield(
        value, name="entry", **dict(zip(("x", "y", "width", "height"), place, strict=True))
    )
    canvas.showPage()
    canvas.save()
    writer = pypdf.PdfWriter(io.BytesIO(pdf), incremental=True)
    reader, name = pypdf.PdfReader(form), pypdf.generic.NameObject
    fields = reader.trailer["/Root"]["/AcroForm"].clone(writer, ignore_fields=["/P"])
    fields["/Fields"][0].get_object()[name("/FT")] = name(kind)
    writer.root_object[name("/AcroForm")] = fields
    writer.pages[0][name("/Annots")] = fields["/Fields"]
    return saved_by(writer.write)
