"""One grey page, saved in the ways that devices and people do."""

import io

import cv2
import numpy as np
import pikepdf
from paper import LEASE, rng, saved
from pikepdf import Dictionary, Name
from PIL import Image

from scanproof.simulation.captures import as_pdf


def edited_pdf(pdf, edit=lambda document: None, **options):
    output = io.BytesIO()
    with pikepdf.open(io.BytesIO(pdf)) as document:
        edit(document)
        document.save(output, **options)
    return output.getvalue()


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return tags


def signed(pdf):
    def sign(document):
        field = Dictionary(Subtype=Name.Widget, FT=Name.Sig, T="Signature", Rect=[0, 0, 0, 0])
        field.V = Dictionary(Type=Name.Sig)
        document.pages[0].Annots = [document.make_indirect(field)]
        document.Root.AcroForm = Dictionary(Fields=list(document.pages[0].Annots))

    return edited_pdf(pdf, sign)


def with_ocr_layer(page):
    """Its words are not those of the page."""
    words = (
        " ".join(clause.text for clause in LEASE.clauses)[::-1].replace("(", "").replace(")", "")
    )
    lines = "".join(f"({words[at : at + 70]}) ' " for at in range(0, 1400, 70))
    layer = f"BT 3 Tr /F1 8 Tf 10 TL 40 480 Td {lines} ET".encode()
    return edited_pdf(as_pdf([page]), lambda document: document.pages[0].contents_add(layer))


def in_layers(page):
    """Mixed raster content: a coarse background, and the print as a sharp stencil."""

    def split(document):
        (picture,) = document.pages[0].Resources.XObject.values()
        ink = cv2.resize(page, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_CUBIC) > 150
        paper = cv2.dilate(page, np.ones((15, 15), np.uint8))[::4, ::4]
        picture.write(saved(paper, "JPEG"), filter=Name.DCTDecode)
        picture.Height, picture.Width = paper.shape
        stencil = document.make_stream(
            np.packbits(ink, axis=1).tobytes(), Subtype=Name.Image, ImageMask=True
        )
        stencil.Height, stencil.Width = ink.shape
        document.pages[0].Resources.XObject.Ink = stencil
        _, _, width, height = document.pages[0].MediaBox
        document.pages[0].contents_add(f"0 g {width} 0 0 {height} 0 0 cm /Ink Do".encode())

    return edited_pdf(as_pdf([page]), split)


def filed(page):
    """With punch holes, a staple, dust in the margin and the scanner's dark border."""
    marks = np.zeros_like(page)
    for y in (700, 1400):
        cv2.circle(marks, (90, y), 24, 235, -1, cv2.LINE_AA)
    cv2.line(marks, (60, 130), (125, 65), 190, 4, cv2.LINE_AA)
    for x, y in rng(4).integers((1560, 100), (1640, 2000), (8, 2)).tolist():
        cv2.circle(marks, (x, y), 1, 150, -1)
    marks[:, :22] = 235
    cover = cv2.GaussianBlur(marks, (0, 0), 0.8) / 255
    grain = rng(5).normal(0, 2, page.shape) * (cover > 0.1)
    return (page * (1 - cover) + grain).clip(0, 255).astype(np.uint8)


def on_other_paper(page):
    smaller = cv2.resize(page, None, fx=0.94, fy=0.94, interpolation=cv2.INTER_AREA)
    return np.pad(smaller, ((135, 135), (28, 28)), constant_values=255)


def fax(page):
    lines = cv2.resize(page, (1734, 1078), interpolation=cv2.INTER_AREA)
    return saved(lines > 170, "TIFF", compression="group3", dpi=(204, 98))


def bilevel(page):
    return cv2.resize(page, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_CUBIC) > 150


def ink_as_alpha(page):
    return np.dstack([np.zeros_like(page), 255 - page])


def rotated_pdf(page):
    return edited_pdf(as_pdf([np.rot90(page)]), lambda pdf: pdf.pages[0].rotate(90, relative=True))


def with_preview(page):
    return saved(page, "MPO", save_all=True, append_images=[Image.fromarray(page).reduce(8)])


FORMS = {
    "JPEG": lambda page: saved(page, "JPEG"),
    "WebP": lambda page: saved(page, "WEBP", method=0),
    "BMP": lambda page: saved(page, "BMP"),
    "JPEG 2000": lambda page: saved(page, "JPEG2000", quality_layers=[10]),
    "CMYK": lambda page: saved(Image.fromarray(page).convert("CMYK"), "JPEG"),
    "palette": lambda page: saved(Image.fromarray(page).quantize(16), "PNG"),
    "16-bit": lambda page: saved(page.astype(np.uint16) * 257, "TIFF"),
    "alpha": lambda page: saved(ink_as_alpha(page), "PNG"),
    "group 4": lambda page: saved(bilevel(page), "TIFF", compression="group4"),
    "fax": fax,
    "false dpi": lambda page: saved(page, "JPEG", dpi=(1, 1)),
    "orientation 0": lambda page: saved(page, "JPEG", exif=exif(0)),
    "orientation 6": lambda page: saved(np.rot90(page), "JPEG", exif=exif(6)),
    "MPO": with_preview,
    "a point a pixel": lambda page: saved(page, "PDF", resolution=72),
    "/Rotate": rotated_pdf,
    "CCITT in a PDF": lambda page: saved(bilevel(page), "PDF", resolution=300),
    "layers": in_layers,
    "false OCR": with_ocr_layer,
    "empty password": lambda page: edited_pdf(
        as_pdf([page]), encryption=pikepdf.Encryption(owner="owner")
    ),
    "filed": lambda page: saved(filed(page), "JPEG"),
    "on other paper": lambda page: saved(on_other_paper(page), "JPEG"),
    "Pillow image": Image.fromarray,
}
