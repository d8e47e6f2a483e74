"""Files that viewers show are read, and nothing in a file or a folder is passed over."""

import io
import struct
import zipfile

import numpy as np
import pikepdf
import pytest
from forms import edited_pdf
from paper import LEASE, LEASE_PDF, kinds, pages, reworded, saved, scans
from pdf_edits import revised_with_pypdf, with_a_field
from pikepdf import Dictionary, Name
from PIL import Image, PngImagePlugin, TiffImagePlugin

from scanproof import ScanproofError

SCAN = scans(LEASE_PDF)[0]
FORGED = scans(reworded(LEASE, "3,850", "8,850"))[0]
REDUCED = {254: 1}  # TIFF's NewSubfileType


def tiff(*frames):
    with TiffImagePlugin.AppendingTiffWriter(output := io.BytesIO()) as file:
        for pixels, tags in frames:
            Image.fromarray(pixels).save(file, "TIFF", tiffinfo=tags)
            file.newFrame()
    return output.getvalue()


def mistyped_exif():
    """Turned, with text where a resolution belongs."""
    tags = struct.pack("<HHII", 274, 3, 1, 6) + struct.pack("<HHI4s", 282, 2, 4, b"abc\0")
    return saved(np.rot90(SCAN), "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0\2\0" + tags + bytes(4))


def large_xmp():
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", "<x:xmpmeta>" + " " * 3_000_000, zip=True)
    return saved(SCAN, "PNG", pnginfo=chunks, compress_level=1)


def white_is_zero():
    file = saved((255 - SCAN).astype(np.uint16) * 257, "TIFF")
    return file.replace(*(struct.pack("<HHII", 262, 3, 1, value) for value in (1, 0)), 1)


def with_object_streams():
    return edited_pdf(LEASE_PDF, object_stream_mode=pikepdf.ObjectStreamMode.generate)


ORDINARY = {
    "NUL after the end": lambda: with_object_streams() + bytes(70_000),
    "HTML after the end": lambda: LEASE_PDF + b"<p>An object was not found</p>" * 300,
    "mistyped EXIF": mistyped_exif,
    "mistyped EXIF in Pillow": lambda: Image.open(io.BytesIO(mistyped_exif())),
    "broken EXIF": lambda: saved(SCAN, "PNG", exif=b"Exif\0\0nonsense", compress_level=1),
    "large XMP": large_xmp,
    "Lab": lambda: saved(Image.fromarray(SCAN).convert("RGB").convert("LAB"), "TIFF"),
    "white is zero": white_is_zero,
    "thumbnail first": lambda: tiff((SCAN[::12, ::12], REDUCED), (SCAN, {})),
    "thumbnail last": lambda: tiff((SCAN, {}), (SCAN[::12, ::12], REDUCED)),
}


@pytest.mark.sweep
@pytest.mark.parametrize("name", ORDINARY)
def test_what_viewers_show_is_read(checker, name):
    result = checker.compare(LEASE_PDF, ORDINARY[name]())
    assert (result.verdict, len(result.pages)) == ("match", 1)
    assert checker.inspect(ORDINARY[name]()).verdict == "nothing-found"


def test_a_padded_original_can_be_archived(archive):
    archive.add(ORDINARY["NUL after the end"]())
    assert archive.verify(SCAN).verdict == "match"


def test_padding_does_not_make_a_cut_off_revision_whole(compare):
    with pytest.raises(ScanproofError, match="cut-off"):
        compare(LEASE_PDF, revised_with_pypdf()[:-200] + bytes(9000))


def test_a_full_page_that_is_flagged_as_reduced_is_a_page(compare):
    result = compare(LEASE_PDF, tiff((SCAN, {}), (FORGED, REDUCED)))
    assert (result.verdict, len(result.pages)) == ("changed", 2)


def test_a_scan_in_a_form_xobject_is_a_scan(checker):
    def wrap(document):
        page = document.pages[0]
        (picture,) = page.Resources.XObject.values()
        form = document.make_stream(b"/Scan Do", Subtype=Name.Form, BBox=[0, 0, 1, 1])
        form.Resources = Dictionary(XObject=Dictionary(Scan=picture))
        page.Resources = Dictionary(XObject=Dictionary(Form=form))
        page.Contents = document.make_stream(b"612 0 0 792 0 0 cm /Form Do")

    plain = saved(SCAN, "PDF", resolution=SCAN.shape[1] / 8.5)
    wrapped = edited_pdf(plain, wrap)
    assert checker.compare(LEASE_PDF, wrapped).verdict == "match"
    assert checker.odd_pages([wrapped] * 4).verdict == "nothing-found"


@pytest.mark.parametrize("format", ["PNG", "PDF"])
@pytest.mark.parametrize("size", [(60_000, 1), (3, 5000), (100, 33_000)])
def test_a_sliver_is_refused_before_it_is_drawn(checker, size, format):
    file = saved(Image.new("L", size), format)
    results = *checker.compare_each(LEASE_PDF, file), *checker.inspect_each(file)
    assert all("times as long as it is wide" in result.error for result in results)


@pytest.mark.slow
def test_a_long_roll_is_read(checker):
    roll = saved(np.tile(SCAN[300:1400, 200:800], (31, 1)), "PNG", compress_level=1)
    (page,) = checker.compare(LEASE_PDF, roll).pages
    assert (page.verdict, page.original, kinds(page)) == ("changed", None, ["added"])
    read = checker.decipher(roll, language="en")
    assert (read.verdict, read.text.count("premises") >= 31) == ("deciphered", True)


@pytest.mark.parametrize(
    "wrapped",
    [
        lambda pdf: pdf.rstrip(),
        lambda pdf: b"X-Mail: filler\n" * 40 + pdf,
        lambda pdf: pdf + bytes(9000),
        lambda pdf: pdf.replace(b"%%EOF", b"     ", 1),
    ],
    ids=["no last newline", "bytes before the header", "padding", "first end erased"],
)
def test_a_revision_is_found_however_the_file_starts_and_ends(checker, wrapped):
    assert set(kinds(checker.inspect(wrapped(revised_with_pypdf())))) == {"revision"}


def test_an_attached_pdf_and_linearisation_are_no_revisions(checker):
    def attach(document):
        document.attachments["draft.pdf"] = reworded(LEASE, "3,850", "8,850")

    file = edited_pdf(LEASE_PDF, attach, compress_streams=False, linearize=True)
    assert checker.inspect(file).verdict == "nothing-found"


def test_revisions_past_the_limit_are_unchecked(checker):
    file = LEASE_PDF
    for count in range(26):
        file = with_a_field(file, "/Tx", str(count))
    result = checker.inspect(file)
    assert (result.verdict, kinds(result)) == ("inconclusive", ["unchecked"])


@pytest.mark.sweep
@pytest.mark.parametrize(("width", "quality"), [(1075, None), (1075, 80), (1400, 45)])
def test_a_screenshot_is_unchecked_also_when_resized_and_compressed(checker, width, quality):
    size = width, round(width * 11 / 8.5)
    shot = Image.fromarray(pages(LEASE_PDF)[0]).resize(size, Image.Resampling.LANCZOS)
    result = checker.inspect(saved(shot, "JPEG", quality=quality) if quality else shot)
    assert result.verdict == "inconclusive"
    assert "screenshot" in result.findings[0].message


def test_a_jpeg_is_inspected_alike_whatever_its_markers_and_name(checker, tmp_path):
    first = Image.open(io.BytesIO(saved(SCAN[:1200, :1200], "JPEG", quality=70)))
    plain = saved(first, "JPEG", quality=92)
    (path := tmp_path / "чек.jpg").write_bytes(plain[:2] + b"\xff\xe1\0\5abc" * 80 + plain[2:])
    assert checker.inspect(path).pages == checker.inspect(plain).pages


def test_a_jpeg_whose_coefficients_are_lost_says_so(checker):
    file = saved(Image.fromarray(SCAN[:800, :800]).convert("CMYK"), "JPEG")
    assert any("coefficients" in note for note in checker.inspect(file).pages[0].notes)


def test_linked_folders_are_read_once(checker, tmp_path):
    for name in ("in/own", "elsewhere"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "a.pdf").write_bytes(LEASE_PDF)
    for link, target in {"in/linked": "elsewhere", "in/again": "in/own", "in/own/up": "in"}.items():
        (tmp_path / link).symlink_to(tmp_path / target, target_is_directory=True)
    files = [result.file for result in checker.compare_each(LEASE_PDF, tmp_path / "in")]
    assert files == [str(tmp_path / "in" / name / "a.pdf") for name in ("linked", "own")]


def test_what_may_hold_a_document_is_checked_or_an_error(run, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.pdf").write_bytes(LEASE_PDF)
    for name in ("packed.zip", "packed"):
        with zipfile.ZipFile(folder / name, "w") as packed:
            packed.writestr("b.pdf", LEASE_PDF)
    (folder / "mail.eml").write_text("Subject: The lease")
    (folder / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    (folder / "share").symlink_to(tmp_path / "not mounted")
    (folder / "Thumbs.db").write_bytes(b"\xd0\xcf\x11\xe0")
    done = run("compare", "lease.pdf", "in")
    named = {path.name for path in folder.iterdir() if f"in/{path.name} " in done.stderr}
    assert (done.returncode, named) == (2, {"mail.eml", "old.doc", "share"})
    assert all(f"in/{name}/b.pdf: match" in done.stdout for name in ("packed.zip", "packed"))
