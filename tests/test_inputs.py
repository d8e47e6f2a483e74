"""Reading files: pages, passwords, and a clear error for a bad one."""

import io
import os
import struct
import zlib

import cv2
import numpy as np
import pikepdf
import pytest
from forms import edited_pdf, fax
from paper import LEASE, LEASE_PDF, LONG_PDF, reworded, rng, saved, scans
from PIL import Image

from scanproof import ScanproofError
from scanproof.documents import heif

FORGED = scans(reworded(LEASE, "3,850", "8,850"))[0]
SMALL = Image.fromarray(cv2.resize(FORGED, (1700, 2200), interpolation=cv2.INTER_AREA))


def test_a_fax_is_stretched_back_and_shows_only_the_digit(compare):
    changes = [f for f in compare(LEASE_PDF, fax(FORGED)).findings if f.kind != "unchecked"]
    assert [finding.original_text for finding in changes] == ["$3,850.00"]


def test_a_rotated_original_is_quoted_where_it_is_shown(compare):
    turned = edited_pdf(LEASE_PDF, lambda document: document.pages[0].rotate(90, relative=True))
    assert [f.original_text for f in compare(turned, FORGED).findings] == ["$3,850.00"]


def test_a_tiff_has_pages_whatever_its_name(compare, tmp_path):
    first, *rest = map(Image.fromarray, scans(LONG_PDF))
    path = tmp_path / "договор 契約.JPG"
    path.write_bytes(saved(first, "TIFF", save_all=True, append_images=rest))
    result = compare(LONG_PDF, path)
    assert (result.verdict, len(result.pages), result.file) == ("match", 3, str(path))


def test_a_password_is_needed_and_used(compare):
    locked = edited_pdf(LEASE_PDF, encryption=pikepdf.Encryption(user="sésame", owner="x"))
    with pytest.raises(ScanproofError, match="needs a password"):
        compare(LEASE_PDF, locked)
    with pytest.raises(ScanproofError, match="does not open with that password"):
        compare(LEASE_PDF, locked, password="other")
    assert compare(LEASE_PDF, locked, password="sésame").verdict == "match"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "is empty"), (b"Dear Sir", "not a document"), (b"PK\3\4 and so on", "damaged")],
)
def test_what_is_no_document_is_named_as_such(compare, data, cause):
    with pytest.raises(ScanproofError, match=cause):
        compare(LEASE_PDF, data)


@pytest.mark.sweep
@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "PDF"])
def test_a_cut_off_file_is_an_error(compare, format):
    more = {"save_all": True, "append_images": [SMALL]} if format == "TIFF" else {}
    whole = saved(SMALL, format, **more)
    for share in (0.001, 0.3, 0.501, 0.97):
        with pytest.raises(ScanproofError, match="cut-off"):
            compare(LEASE_PDF, whole[: int(share * len(whole))])


@pytest.mark.slow
@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "PDF"])
def test_corrupted_files_give_a_verdict_or_an_error_but_no_match(checker, format):
    whole, random = saved(SMALL.reduce(6), format), rng(len(format))
    files = []
    for _ in range(6):
        data = bytearray(whole)
        for at in random.integers(0, 400, 3):
            data[at] = random.integers(256)
        files.append(bytes(data))
    verdicts = {result.verdict for result in checker.compare_each(LEASE_PDF, files)}
    assert verdicts <= {"error", "inconclusive", "changed"}


def test_an_enormous_image_is_refused_from_its_header(compare):
    png = bytearray(saved(SMALL, "PNG"))
    png[16:24] = struct.pack(">II", 60_000, 60_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(ScanproofError, match="megapixels"):
        compare(LEASE_PDF, bytes(png))


def test_a_poster_sized_page_is_drawn_within_the_budget(compare):
    def enlarge(document):
        page = document.pages[0]
        page.contents_add(b"18 0 0 18 0 0 cm\n", prepend=True)
        page.MediaBox = [0, 0, 612 * 18, 792 * 18]

    assert compare(edited_pdf(LEASE_PDF, enlarge), LEASE_PDF).verdict == "match"


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(1, 1), (80, 5000), (40, 40)])
def test_a_sliver_of_an_image_never_matches(compare, shape):
    sliver = rng().integers(0, 256, shape, dtype=np.uint8)
    assert compare(LEASE_PDF, sliver).verdict != "match"
    assert compare(sliver, LEASE_PDF).verdict != "match"


@pytest.mark.slow
def test_a_batch_takes_a_lone_input_for_one_and_not_for_its_letters(checker, archive, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.pdf").write_bytes(LEASE_PDF)
    for lone in (
        f"{tmp_path}/in/",
        tmp_path / "in/a.pdf",
        LEASE_PDF,
        io.BytesIO(LEASE_PDF),
        FORGED,
    ):
        (result,) = checker.compare_each(LEASE_PDF, lone)
        assert result.error is None
    assert [addition.outcome for addition in archive.add_each(f"{tmp_path}/in/")] == ["added"]
    assert len(checker.find_duplicates(FORGED, archive=archive).pairs) == 1


@pytest.mark.skipif(os.geteuid() == 0, reason="no folder is closed to root")
def test_a_closed_folder_is_an_error_and_is_not_passed_over(checker, tmp_path):
    (tmp_path / "closed").mkdir(0)
    (result,) = checker.inspect_each([tmp_path])
    assert "Permission denied" in result.error


def test_a_heic_is_whole_only_if_its_last_box_is(tmp_path):
    start = b"\0\0\0\x10ftypheic\0\0\0\0"
    for header in (b"\0\0\0\x6cmdat", b"\0\0\0\1mdat" + (116).to_bytes(8)):
        for size, rest in ((100, b""), (100, b"\xff" * 20), (99, b""), (0, b"")):
            (tmp_path / "a").write_bytes(start + header + bytes(size) + rest)
            assert heif.is_whole(tmp_path / "a") == (size == 100)
    for seed in range(300):
        (tmp_path / "a").write_bytes(start + bytes(rng(seed).choice([0, 0, 1, 9, 97], 60).tolist()))
        assert heif.is_whole(tmp_path / "a") in (True, False)
