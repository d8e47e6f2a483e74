import hashlib
import io
import re

import pikepdf
import pypdfium2
import pytest
from paper import LEASE, LEASE_PDF, LONG_PDF, reworded, saved, scans

from scanproof import IgnoredRegion, ScanproofError

FORGED = saved(scans(reworded(LEASE, "3,850", "8,850"))[0], "JPEG")


def test_the_html_report_is_self_contained_and_can_be_filed(compare, tmp_path):
    name = tmp_path / "<img src=x onerror=alert(1)>.jpg"
    name.write_bytes(FORGED)
    region = IgnoredRegion(box=(0.1, 0.9, 0.3, 0.95))
    compare(LEASE_PDF, name, report=tmp_path / "report.html", ignore=[region])
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "<img src=x" not in html
    assert {source[:10] for source in re.findall(r'src="([^"]*)', html)} == {"data:image"}
    digests = [hashlib.sha256(data).hexdigest() for data in (LEASE_PDF, FORGED)]
    for expected in (
        "$3,850.00",
        "Another draft",
        "Ignored on request: 0.1,0.9,0.3,0.95",
        *digests,
    ):
        assert expected in html


@pytest.mark.slow
def test_the_html_report_shows_missing_extra_and_failed(checker, tmp_path):
    returned = [[scans(LONG_PDF)[0], scans(LONG_PDF)[0]], b"junk"]
    list(checker.compare_each(LONG_PDF, returned, report=tmp_path / "report.html"))
    html = (tmp_path / "report.html").read_text("utf-8")
    for expected in ("Page 3 of the original", "a second time", "is not a document"):
        assert expected in html


def test_the_pdf_report_has_a_summary_and_an_annotation_at_the_finding(compare, tmp_path):
    (finding,) = compare(LEASE_PDF, FORGED, report=tmp_path / "report.pdf").findings
    with pikepdf.open(tmp_path / "report.pdf") as report:
        _, page = report.pages
        (annotation,) = page.Annots
        width, height = map(float, list(page.MediaBox)[2:])
        left, bottom, right, top = map(float, annotation.Rect)
        assert (annotation.Subtype, "$3,850.00" in str(annotation.Contents)) == ("/Square", True)
    box = left / width, 1 - top / height, right / width, 1 - bottom / height
    assert box == pytest.approx(finding.box, abs=0.005)


def test_the_pdf_report_lists_each_change_with_both_crops_and_numbers_its_box(compare, tmp_path):
    (finding,) = compare(LEASE_PDF, FORGED, report=tmp_path / "report.pdf").findings
    table, scan = pypdfium2.PdfDocument(tmp_path / "report.pdf")
    words = " ".join(table.get_textpage().get_text_range().split())
    assert f"Before After 1 1 {finding.clause} $3,850.00 $8,850.00" in words
    assert len(list(table.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))) == 2
    number = scan.get_textpage()
    assert (number.get_text_range(), number.get_charbox(0)[2] < 0) == ("1", True)  # off the scan


@pytest.mark.parametrize("name", ["Dvořák", "договор", "合同", "<b>**a**</b>"])
def test_the_pdf_report_prints_every_script_as_itself(compare, tmp_path, name):
    scan = io.BytesIO(LEASE_PDF)
    scan.name = name
    compare(LEASE_PDF, scan, report=tmp_path / "report.pdf")
    words = pypdfium2.PdfDocument(tmp_path / "report.pdf")[0].get_textpage().get_text_range()
    if "no font for some letters" in words:
        pytest.skip("no installed font has this script")
    assert f"{name}: match" in words


@pytest.mark.parametrize("name", ["lease.pdf", "report.txt", "nowhere/report.html"])
def test_a_bad_report_path_is_refused_and_nothing_is_touched(compare, tmp_path, name):
    original = tmp_path / "lease.pdf"
    original.write_bytes(LEASE_PDF)
    with pytest.raises(ScanproofError):
        compare(original, FORGED, report=tmp_path / name)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [LEASE_PDF]


@pytest.mark.slow
def test_a_long_pdf_report_keeps_its_pages_in_order(checker, tmp_path):
    returned = [*[b"junk"] * 39, FORGED, b"junk"]
    list(checker.compare_each(LEASE_PDF, returned, report=tmp_path / "report.pdf"))
    with pikepdf.open(tmp_path / "report.pdf") as report:
        assert ["/Annots" in page for page in report.pages] == [False] * 40 + [True, False]
        assert report.pages[40].Resources.XObject.Scan.read_raw_bytes().startswith(b"\xff\xd8")
