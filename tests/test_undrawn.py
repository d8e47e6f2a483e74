"""What a file holds beyond the drawing of its pages is compared, or is `unchecked`."""

import io
import json
import zlib

import numpy as np
import pikepdf
import pytest
from forms import edited_pdf
from paper import LEASE_PDF, LONG_PDF, kinds, overlap, rng, saved, scans
from pikepdf import Array, Dictionary, Name
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import scanproof

PLACE = [320, 110, 520, 130]
BOX = (320 / 612, 662 / 792, 520 / 612, 682 / 792)
HELVETICA = {"Type": Name.Font, "Subtype": Name.Type1, "BaseFont": Name.Helvetica}
PRINTS, NO_VIEW = 4, 32  # annotation flags
GRAIN = rng().integers(0, 120, (400, 300), dtype=np.uint8)


def lease(edit, *details):
    return edited_pdf(LEASE_PDF, lambda document: edit(document, *details))


def saved_again(pdf):
    return edited_pdf(pdf, object_stream_mode=pikepdf.ObjectStreamMode.generate)


def typed(text):
    return f"BT /F1 11 Tf 330 115 Td ({text}) Tj ET".encode()


def xfa(document, text, is_dynamic=True):
    packets = ["template", document.make_stream(b"<template/>")]
    packets += ["datasets", document.make_stream(f"<rent>{text}</rent>".encode())]
    document.Root.AcroForm = Dictionary(Fields=[], XFA=packets)
    document.Root.NeedsRendering = is_dynamic


def hybrid_xfa(document, text):
    xfa(document, text, is_dynamic=False)


def attachment(document, text):
    document.attachments["annex.txt"] = text.encode()


def portfolio(document, text):
    attachment(document, text)
    document.Root.Collection = Dictionary(Type=Name.Collection)


def annotate(document, **entries):
    document.pages[0].Annots = [document.make_indirect(Dictionary(Rect=PLACE, **entries))]


def pinned_file(document, text):
    file = Dictionary(F="annex.txt", EF=Dictionary(F=document.make_stream(text.encode())))
    empty = Dictionary(N=document.make_stream(b"", BBox=PLACE))
    annotate(document, Subtype=Name.FileAttachment, FS=file, AP=empty, F=PRINTS)


def comment(document, text):
    empty = Dictionary(N=document.make_stream(b"", BBox=PLACE))
    annotate(document, Subtype=Name.Text, Contents=text, AP=empty, F=PRINTS)


def script(document, text):
    document.Root.OpenAction = Dictionary(S=Name.JavaScript, JS=f"rent = '{text}'")


def printing_annotation(document, text, flags=PRINTS | NO_VIEW):
    fonts = Dictionary(Font=Dictionary(F1=Dictionary(**HELVETICA)))
    looks = document.make_stream(typed(text), Subtype=Name.Form, BBox=PLACE, Resources=fonts)
    annotate(document, Subtype=Name.FreeText, F=flags, AP=Dictionary(N=looks))


def bare_annotation(document, text):
    annotate(document, Subtype=Name.Stamp, Contents=text, F=PRINTS)


def hidden_layer(document, text, **more):
    layer = document.make_indirect(Dictionary(Type=Name.OCG, Name="Terms", **more))
    document.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
    document.pages[0].Resources.Properties = Dictionary(Terms=layer)
    document.pages[0].contents_add(b"/OC /Terms BDC " + typed(text) + b" EMC")


def printing_layer(document, text):
    hidden_layer(document, text, Usage=Dictionary(Print=Dictionary(PrintState=Name.ON)))


def unknown_glyphs(document, text):
    """Devanagari digits, in a font that has none."""
    names = [ord("0"), *(Name(f"/uni{0x966 + digit:04X}") for digit in range(10))]
    font = Dictionary(**HELVETICA, Encoding=Dictionary(Differences=names))
    document.pages[0].Resources.Font.Digits = font
    document.pages[0].contents_add(typed(text.replace(",", "")).replace(b"/F1", b"/Digits"))


PRINT = [xfa, portfolio, printing_annotation, printing_layer, bare_annotation, unknown_glyphs]
BESIDE_THE_PRINT = [hybrid_xfa, attachment, pinned_file, comment, script, hidden_layer]


@pytest.mark.sweep
@pytest.mark.parametrize("edit", PRINT + BESIDE_THE_PRINT)
def test_what_is_not_drawn_matches_only_its_equal(compare, edit):
    sent = lease(edit, "1,800")
    for original, returned in ((LEASE_PDF, sent), (sent, lease(edit, "9,800"))):
        result = compare(original, returned)
        assert result.verdict in ("inconclusive", "changed")
        assert "unchecked" in kinds(result)
        assert "could not be read" not in result.model_dump_json()
    assert compare(sent, saved_again(sent)).verdict == "match"


@pytest.mark.slow
@pytest.mark.parametrize("edit", PRINT)
def test_print_that_is_not_drawn_is_unchecked_in_every_job(checker, archive, model, edit):
    file = lease(edit, "1,800")
    assert checker.compare(file, scans(LEASE_PDF)[0]).verdict == "inconclusive"
    archive.add(LEASE_PDF)
    for result in (archive.verify(file), checker.inspect(file), checker.decipher(file)):
        assert (result.verdict, kinds(result)) == ("inconclusive", ["unchecked"])
    dated = checker.estimate_age(scanproof.AgeModel.load(model), file)
    assert (dated.verdict, kinds(dated)) == ("inconclusive", ["unchecked"])
    (pair,) = checker.find_duplicates(LEASE_PDF, file).pairs
    assert not pair.checked


@pytest.mark.sweep
@pytest.mark.parametrize("edit", BESIDE_THE_PRINT)
def test_a_scan_need_not_show_what_lies_beside_the_print(checker, edit):
    file = lease(edit, "1,800")
    assert checker.compare(file, scans(LEASE_PDF)[0]).verdict == "match"
    result = checker.inspect(file)
    assert result.verdict == "nothing-found"
    assert len(result.notes) > len(checker.inspect(LEASE_PDF).notes)


@pytest.mark.parametrize("edit", [printing_annotation, printing_layer, unknown_glyphs])
def test_the_place_is_given_and_can_be_ignored(compare, edit):
    file = lease(edit, "9,800")
    (finding,) = compare(LEASE_PDF, file).findings
    assert overlap(finding.box, BOX) and finding.box[3] - finding.box[1] < 0.06
    region = scanproof.IgnoredRegion(box=(0.4, 0.75, 1, 0.95))
    assert compare(LEASE_PDF, file, ignore=[region]).verdict == "match"


def test_print_that_only_shows_on_screen_does_not_pass_for_the_original(compare):
    sent = lease(lambda document: document.pages[0].contents_add(typed("No pets")))
    assert compare(sent, lease(printing_annotation, "No pets", 0)).verdict not in (
        "match",
        "marked",
    )


def test_the_same_undrawn_print_on_another_page_is_unchecked(compare):
    def move(document):
        document.pages[1].Annots = document.pages[0].Annots
        del document.pages[0].Annots

    sent = edited_pdf(LONG_PDF, lambda document: bare_annotation(document, "Void"))
    verdicts = [page.verdict for page in compare(sent, edited_pdf(sent, move)).pages]
    assert verdicts == ["inconclusive", "inconclusive", "match"]


def test_a_lost_attachment_is_noted(compare):
    result = compare(lease(attachment, "1,800"), LEASE_PDF)
    assert result.verdict == "match"
    assert any("annex.txt" in note for note in result.notes)


@pytest.mark.slow
def test_advice_for_pdfiums_builders_is_not_shown(spawn, tmp_path):
    (tmp_path / "form.pdf").write_bytes(lease(xfa, "1,800"))
    done = spawn("compare", "lease.pdf", "form.pdf", "--json")
    assert (done.returncode, done.stderr) == (3, "")
    assert "XFA form" in json.loads(done.stdout)["pages"][0]["findings"][0]["message"]


def half(data):
    return data[: len(data) // 2]


DAMAGED = {
    "half a JPEG": (Name.DCTDecode, half(saved(GRAIN, "JPEG"))),
    "half a JPEG with an end": (Name.DCTDecode, half(saved(GRAIN, "JPEG")) + b"\xff\xd9"),
    "half a progressive JPEG": (Name.DCTDecode, half(saved(GRAIN, "JPEG", progressive=True))),
    "no JPEG": (Name.DCTDecode, bytes(500)),
    "half a JPEG 2000": (Name.JPXDecode, half(saved(GRAIN, "JPEG2000"))),
    "half the rows": (Name.FlateDecode, zlib.compress(half(GRAIN.tobytes()))),
    "no JBIG2": (Name.JBIG2Decode, b"x" * 500),
    "an unknown filter": (Name.Secret, b"x" * 500),
}


def with_picture(codec, data, *, on_a_page_more):
    def add(document):
        picture = document.make_stream(data, Subtype=Name.Image, Width=300, Height=400)
        picture.Filter, picture.ColorSpace = codec, Name.DeviceGray
        picture.BitsPerComponent = 1 if codec == Name.JBIG2Decode else 8
        page = document.add_blank_page() if on_a_page_more else document.pages[0]
        page.Resources.XObject = Dictionary(Picture=picture)
        size = b"612 0 0 792 0 0" if on_a_page_more else b"200 0 0 20 320 110"
        page.contents_add(b"q " + size + b" cm /Picture Do Q")

    return edited_pdf(LEASE_PDF, add, compress_streams=False)


@pytest.mark.slow
@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_picture_is_unchecked(checker, name):
    small, large = (with_picture(*DAMAGED[name], on_a_page_more=more) for more in (False, True))
    assert checker.compare(large, LEASE_PDF).verdict in ("inconclusive", "changed")
    for result in (
        checker.compare(LEASE_PDF, small),
        checker.compare(LEASE_PDF, large),
        checker.compare(small, LEASE_PDF),
        checker.inspect(large),
    ):
        assert result.verdict in ("inconclusive", "changed")
        assert sum("damaged or cut off" in finding.message for finding in result.findings) == 1


def test_a_jpeg_that_lacks_only_its_end_marker_is_whole(checker):
    file = with_picture(Name.DCTDecode, saved(GRAIN, "JPEG")[:-2], on_a_page_more=True)
    assert "damaged" not in checker.inspect(file).model_dump_json()


def test_a_page_whose_content_cannot_be_unpacked_is_not_blank(compare):
    def add(document):
        document.add_blank_page().Contents = document.make_stream(
            b"x" * 99, Filter=Name.FlateDecode
        )

    returned = edited_pdf(LEASE_PDF, add, compress_streams=False)
    assert compare(LEASE_PDF, returned).verdict == "inconclusive"


def test_a_page_that_the_count_hides_is_unchecked(checker):
    def add(document):
        document.add_blank_page().Contents = document.make_stream(b"100 100 300 300 re f")

    file = edited_pdf(LEASE_PDF, add).replace(b"/Count 2", b"/Count 1")
    for result in (checker.compare(LEASE_PDF, file), checker.inspect(file)):
        assert result.verdict == "inconclusive"
        assert "2 pages" in result.findings[0].message


def test_the_further_frames_of_an_animation_are_unchecked(compare):
    page = Image.fromarray(scans(LEASE_PDF)[0])
    file = saved(page, "PNG", save_all=True, append_images=[page.rotate(180)], compress_level=1)
    assert compare(LEASE_PDF, file).verdict == "inconclusive"


PAY, HELP, EVIL = "https://bank.example/pay", "https://bank.example/help", "https://evil.example/"


def linked(*targets, pdf=LEASE_PDF, pages=(0, 0)):
    def add(document):
        for line, (target, index) in enumerate(zip(targets, pages, strict=False)):
            page, y = document.pages[index], 70 + 15 * line
            page.contents_add(f"BT /F1 9 Tf 80 {y} Td ({('Pay', 'Help')[line]}) Tj ET".encode())
            link = Dictionary(Subtype=Name.Link, Rect=[78, y - 3, 110, y + 9], Border=[0, 0, 0])
            link.A = Dictionary(S=Name.URI, URI=target or "")
            page.Annots = Array([*page.obj.get("/Annots", []), *([link] if target else [])])

    return edited_pdf(pdf, add)


@pytest.mark.parametrize(
    ("targets", "changes"),
    [
        ((PAY, HELP), []),
        ((EVIL, HELP), [("replaced", PAY, EVIL)]),
        ((HELP, PAY), [("replaced", PAY, HELP), ("replaced", HELP, PAY)]),
        ((PAY, None), [("removed", HELP, "")]),
    ],
)
def test_a_link_with_another_target_is_a_change(compare, targets, changes):
    result = compare(linked(PAY, HELP), saved_again(linked(*targets)))
    assert [(f.kind, f.original_text, f.value) for f in result.findings] == changes
    assert result.verdict == ("changed" if changes else "match")


def test_an_added_link_is_a_change(checker):
    sent, returned = linked(PAY, None), linked(PAY, EVIL)
    assert [(f.kind, f.value) for f in checker.compare(sent, returned).findings] == [
        ("added", EVIL)
    ]
    assert not checker.find_duplicates(sent, returned).pairs[0].checked


def test_a_link_may_move_to_another_page(compare):
    sent, returned = (linked(PAY, HELP, pdf=LONG_PDF, pages=(0, index)) for index in (0, 1))
    assert not any("link" in finding.message for finding in compare(sent, returned).findings)


def test_a_scan_has_no_links(compare):
    sent = linked(PAY, HELP)
    assert compare(sent, saved(scans(sent)[0], "PDF", resolution=200)).verdict == "match"


def test_verify_picks_the_original_with_the_same_link(archive):
    archive.add(linked(EVIL, HELP), linked(PAY, HELP))
    for targets in ((EVIL, HELP), (PAY, HELP)):
        assert archive.verify(saved_again(linked(*targets))).verdict == "match"


def blank_pdf():
    canvas = Canvas(output := io.BytesIO())
    canvas.showPage()
    canvas.save()
    return output.getvalue()


@pytest.mark.parametrize(
    "file",
    [
        lease(xfa, "1,800"),
        blank_pdf(),
        saved(GRAIN, "PNG"),
        saved(scans(LEASE_PDF)[0][::5, ::5], "PNG"),
    ],
    ids=["XFA", "blank", "noise", "illegible"],
)
def test_a_file_matches_its_own_bytes(compare, archive, tmp_path, file):
    assert compare(file, file, report=tmp_path / "report.html").verdict == "match"
    archive.add(file, LEASE_PDF)
    result = archive.verify(file)
    assert (result.verdict, result.original.sha256) == ("match", result.sha256)
