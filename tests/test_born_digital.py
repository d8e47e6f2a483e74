"""Returned PDFs that never were on paper, and originals from a word processor."""

import io
import zipfile

import pikepdf
import pytest
from forms import edited_pdf
from paper import LEASE, LEASE_PDF, kinds, reworded, scans
from pikepdf import Dictionary, Name
from reportlab.pdfbase.pdfmetrics import getFont
from reportlab.pdfgen.canvas import Canvas

import scanproof
from scanproof.documents.office import libreoffice
from scanproof.simulation import captures

FIELD = [320, 110, 520, 130]
needs_office = pytest.mark.skipif(not libreoffice(), reason="needs LibreOffice")


def with_changes(pdf, *, field=None, drawing=None, appearance=None):
    output = io.BytesIO()
    with pikepdf.open(io.BytesIO(pdf)) as document:
        page = document.pages[0]
        if drawing:
            page.contents_add(drawing)
        if field is not None:
            fonts = Dictionary(Font=page.Resources.Font)
            widget = Dictionary(Subtype=Name.Widget, Rect=FIELD, F=4, DA="/F1 11 Tf 0 g", **field)
            if appearance:
                box = {"Subtype": Name.Form, "BBox": [0, 0, 200, 20], "Resources": fonts}
                widget.AP = Dictionary(N=document.make_stream(appearance, **box))
            page.Annots = [document.make_indirect(widget)]
            document.Root.AcroForm = Dictionary(Fields=list(page.Annots), DR=fonts)
        document.save(output)
    return output.getvalue()


def form(value="", **more):
    return with_changes(LEASE_PDF, field={"FT": Name.Tx, "T": "Company", "V": value}, **more)


@pytest.mark.sweep
@pytest.mark.parametrize(
    "returned",
    [
        form("Acme Ltd"),
        form("Acme Ltd", appearance=b"BT /F1 11 Tf 2 6 Td (Acme Ltd) Tj ET"),
        with_changes(LEASE_PDF, drawing=b"BT /F1 11 Tf 322 116 Td (Acme Ltd) Tj ET"),
    ],
    ids=["no appearance", "appearance", "flattened"],
)
def test_a_form_entry_is_filled_and_quoted(compare, returned):
    result = compare(form(), returned)
    assert result.verdict == "marked"
    assert [(f.kind, f.value) for f in result.findings] == [("filled", "Acme Ltd")]


@pytest.mark.parametrize("value", ["1,300", "1,8000"])
def test_changing_a_value_that_the_sender_filled_in_is_a_change(compare, value):
    assert compare(form("1,800"), form(value)).verdict == "changed"


def test_ticking_a_shaded_check_box_fills_it(compare):
    def with_box(checked):
        canvas = Canvas(output := io.BytesIO())
        for row, clause in enumerate(LEASE.clauses):
            canvas.drawString(72, 700 - 20 * row, clause.text[:80])
        canvas.acroForm.checkbox(name="Agreed", x=72, y=500, size=14, checked=checked)
        canvas.drawString(92, 503, "I agree")
        canvas.save()
        return output.getvalue()

    assert kinds(compare(with_box(False), with_box(True))) == ["filled"]
    assert compare(with_box(True), with_box(False)).verdict == "changed"


def test_a_field_that_the_original_lacks_is_added_print(compare):
    assert kinds(compare(LEASE_PDF, form("Rent is waived"))) == ["added"]


def test_a_signature_appearance_is_a_mark(compare):
    field = {"FT": Name.Sig, "T": "Signature", "V": Dictionary(Type=Name.Sig)}
    signed = with_changes(
        LEASE_PDF, field=field, appearance=b"BT /F1 9 Tf 2 6 Td (Digitally signed) Tj ET"
    )
    result = compare(LEASE_PDF, signed)
    assert kinds(result) == ["mark"]


@pytest.mark.sweep
@pytest.mark.parametrize("value", [{}, {"V": Dictionary(Type=Name.Sig)}], ids=["empty", "signed"])
def test_the_returned_files_own_signature_field_excuses_no_clause_under_it(compare, value):
    clause = b"BT /F1 11 Tf 322 116 Td (No rent is due in winter.) Tj ET"
    returned = with_changes(LEASE_PDF, field={"FT": Name.Sig, "T": "Here", **value}, drawing=clause)
    assert kinds(compare(LEASE_PDF, returned)) == ["added"]


def test_a_font_that_both_files_lack_excuses_no_other_number(compare):
    def in_a_missing_font(number):
        def rename(document):
            for font in document.pages[0].Resources.Font.values():
                font.BaseFont, font.FirstChar, font.LastChar = Name("/Unheard-Of"), 32, 126
                font.Widths = getFont("Times-Roman").widths[32:127]

        return edited_pdf(reworded(LEASE, "3,850", number), rename)

    result = compare(in_a_missing_font("1,111"), in_a_missing_font("7,777"))
    assert (result.verdict, result.findings[0].original_text) == ("changed", "$1,111.00")


@pytest.mark.slow
def test_only_what_is_visible_counts(compare):
    hidden = with_changes(LEASE_PDF, drawing=b"BT 3 Tr /F1 11 Tf 90 116 Td (No rent) Tj ET")
    assert compare(LEASE_PDF, hidden).verdict == "match"
    covered = with_changes(LEASE_PDF, drawing=b"1 g 72 500 200 60 re f")
    assert compare(LEASE_PDF, covered).verdict == "changed"


def test_a_digit_changed_in_the_file_is_found(compare):
    result = compare(LEASE_PDF, reworded(LEASE, "2031", "2037"))
    assert [finding.original_text for finding in result.findings] == ["2031."]


def docx(rent, extra=""):
    texts = [clause.text.replace("3,850", rent) for clause in LEASE.clauses]
    font = '<w:rPr><w:rFonts w:ascii="Unheard Of"/></w:rPr>'
    body = "".join(f"<w:p><w:r>{font}<w:t>{text}</w:t></w:r></w:p>" for text in texts)
    schemas = "http://schemas.openxmlformats.org"
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types">'
        f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{schemas}/package/2006/relationships">'
        f'<Relationship Id="r" Type="{schemas}/officeDocument/2006/relationships/officeDocument" '
        'Target="word/document.xml"/></Relationships>',
        "word/document.xml": f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main">'
        f"<w:body>{body}{extra}</w:body></w:document>",
    }
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return output.getvalue()


@pytest.mark.slow
@needs_office
def test_a_word_original_is_converted_and_its_caveats_noted(compare):
    tracked = '<w:p><w:ins w:id="1" w:author="A"><w:r><w:t>Draft</w:t></w:r></w:ins></w:p>'
    result = compare(docx("3,850", tracked), docx("8,850", tracked))
    assert [finding.original_text for finding in result.findings] == ["$3,850.00"]
    assert any("tracked changes" in note for note in result.notes)
    assert any("Unheard Of" in note for note in result.notes)


@pytest.mark.slow
@needs_office
def test_an_odt_shows_what_it_stores_and_not_what_it_links_to(compare, tmp_path):
    (tmp_path / "linked.txt").write_text("A secret from another file")

    def odt(link):
        standard = "urn:oasis:names:tc:opendocument:xmlns"
        kind = "application/vnd.oasis.opendocument.text"
        text = "".join(f"<text:p>{clause.text}</text:p>" for clause in LEASE.clauses)
        with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
            archive.writestr("mimetype", kind)
            archive.writestr(
                "META-INF/manifest.xml",
                f'<m:manifest xmlns:m="{standard}:manifest:1.0">'
                f'<m:file-entry m:full-path="/" m:media-type="{kind}"/></m:manifest>',
            )
            archive.writestr(
                "content.xml",
                f'<office:document-content xmlns:office="{standard}:office:1.0" '
                f'xmlns:text="{standard}:text:1.0" xmlns:xlink="http://www.w3.org/1999/xlink">'
                f'<office:body><office:text><text:section text:name="s">{link}{text}'
                "</text:section></office:text></office:body></office:document-content>",
            )
        return output.getvalue()

    target = (tmp_path / "linked.txt").as_uri()
    link = f'<text:section-source xlink:href="{target}" text:filter-name="Text"/>'
    assert compare(odt(link), odt("")).verdict == "match"
    dated = "<text:p><text:date>3 March 2025</text:date></text:p>"
    assert compare(odt(dated), odt("<text:p>3 March 2025</text:p>")).verdict == "match"


@pytest.mark.slow
@needs_office
@pytest.mark.parametrize("instruction", ["DATE", "FILENAME \\p", "time"])
def test_a_field_keeps_its_stored_text(compare, instruction):
    stored = "<w:r><w:t>March 3, 2025</w:t></w:r>"
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{part}"/></w:r>' for part in ("begin", "separate", "end")
    )
    fields = (
        f'<w:p><w:fldSimple w:instr=" {instruction} ">{stored}</w:fldSimple></w:p>'
        f"<w:p>{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>"
        f"{separate}{stored}{end}</w:p>"
    )
    result = compare(docx("3,850", fields), docx("3,850", f"<w:p>{stored}</w:p>" * 2))
    assert result.verdict == "match"


@needs_office
def test_a_cut_off_word_file_is_named_as_such(compare):
    with pytest.raises(scanproof.ScanproofError, match="cut off"):
        compare(docx("3,850")[:-100], LEASE_PDF)


def test_without_libreoffice_the_message_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    if libreoffice():
        pytest.skip("LibreOffice is found without the PATH")
    with pytest.raises(scanproof.ScanproofError, match="Install LibreOffice, or export"):
        scanproof.compare(docx("3,850"), captures.as_pdf(scans(LEASE_PDF)))


@pytest.mark.slow
@pytest.mark.parametrize(
    "annotation",
    [
        {"Subtype": Name.Line, "L": FIELD},
        {"Subtype": Name.Stamp, "Name": Name.NotApproved},
        {"Subtype": Name.Widget, "FT": Name.Tx, "V": "No rent"},  # its form was lost in a merge
    ],
)
@pytest.mark.filterwarnings("ignore:This document has 1 form widget")
def test_an_annotation_that_is_not_drawn_is_not_checked(checker, annotation):
    def annotate(document):
        document.pages[0].Annots = [document.make_indirect(Dictionary(Rect=FIELD, **annotation))]

    returned = edited_pdf(LEASE_PDF, annotate)
    (finding,) = checker.compare(LEASE_PDF, returned).findings
    assert finding.kind == "unchecked"
    assert finding.box == pytest.approx((320 / 612, 662 / 792, 520 / 612, 682 / 792), abs=0.005)
    assert checker.compare(returned, returned).verdict == "match"
    assert checker.inspect(returned).verdict == "inconclusive"
    assert not checker.find_duplicates(LEASE_PDF, returned).pairs[0].checked
