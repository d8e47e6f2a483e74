"""PDF pages whose fonts are named but not embedded, so that each renderer draws its own."""

import io

import pikepdf
from numpy.random import Generator

from scanproof.simulation import typefaces
from scanproof.simulation.fields import pick

_SIDE_PT = 280
_STANDARD = (
    *("Helvetica", "Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Courier", "Courier-Bold"),
    *("Times-Roman", "Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic"),
)
# Each with an installed font of about its widths.
_NAMED = {
    "Arial": "LiberationSans-Regular*",
    "Arial,Bold": "LiberationSans-Bold.*",
    "ArialNarrow": "NimbusSansNarrow-Regular.otf",
    "TimesNewRomanPSMT": "LiberationSerif-Regular*",
    "Calibri": "Carlito-Regular*",
    "Calibri-Bold": "Carlito-Bold.*",
    "Cambria": "Caladea-Regular*",
    "Verdana": "DejaVuSans.*",
    "Tahoma": "OpenSans-Regular*",
    "Georgia": "CharisSIL-R*",
    "CenturyGothic": "URWGothic-Book.otf",
    "Garamond": "EBGaramond12-Regular*",
}
_SERIFED = ("Times", "Cambria", "Georgia", "Garamond")


def random_page(rng: Generator) -> bytes:
    document = pikepdf.new()
    page = document.add_blank_page(page_size=(_SIDE_PT, _SIDE_PT))
    steps, y = [], _SIDE_PT - 4.0
    while y > 20:
        font, size = page.add_resource(_font(rng), pikepdf.Name.Font), rng.triangular(6, 9, 15)
        for _ in range(rng.integers(2, 5)):
            y -= size * rng.uniform(1.15, 1.6)
            text = " ".join(typefaces.random_word(rng, typefaces.LATIN) for _ in range(20))
            steps.append(
                f"BT {font} {size:.1f} Tf 4 {y:.2f} Td <{text.encode('cp1252').hex()}> Tj ET"
            )
        steps.append(
            f"{rng.uniform(0, 1):.2f} w 0 {y - 3:.2f} m {rng.integers(_SIDE_PT)} {y - 3:.2f} l S"
        )
    page.contents_add("\n".join(steps).encode())
    document.save(output := io.BytesIO())
    return output.getvalue()


def _font(rng: Generator) -> pikepdf.Dictionary:
    font = {"/Type": pikepdf.Name.Font, "/Encoding": pikepdf.Name.WinAnsiEncoding}
    if rng.random() < 0.55:
        name = pikepdf.Name("/" + pick(rng, _STANDARD))
        return pikepdf.Dictionary(font | {"/Subtype": pikepdf.Name.Type1, "/BaseFont": name})
    family = pick(rng, list(_NAMED))
    like = typefaces.load(typefaces.styles(_NAMED[family])[0], 1000)
    widths = [round(like.getlength(c)) for c in bytes(range(32, 256)).decode("cp1252", "replace")]
    description = pikepdf.Dictionary(
        Type=pikepdf.Name.FontDescriptor,
        FontName=pikepdf.Name("/" + family),
        Flags=32 + 2 * family.startswith(_SERIFED),
        FontBBox=[-200, -250, 1100, 950],
        ItalicAngle=0,
        Ascent=900,
        Descent=-210,
        CapHeight=700,
        StemV=140 if "Bold" in family else 80,
    )
    return pikepdf.Dictionary(
        Type=font["/Type"],
        Encoding=font["/Encoding"],
        Subtype=pikepdf.Name.TrueType,
        BaseFont=description.FontName,
        FirstChar=32,
        LastChar=255,
        Widths=widths,
        FontDescriptor=description,
    )
