import json
import shutil
from dataclasses import replace
from functools import cache

import cv2
import jbig2_files
import numpy as np
import pypdf
import pytest
from paper import (
    LEASE,
    LEASE_PDF,
    LONG,
    LONG_PDF,
    fractions_of,
    overlap,
    pages,
    reworded,
    rng,
    saved,
    scans,
    sheet,
)
from prose import LETTER, STORY

import scanproof
from scanproof.simulation import captures
from scanproof.simulation.demo import box_of
from scanproof.simulation.invoices import invoice
from scanproof.simulation.sensor import Sensor

FAX = Sensor((200, 200), mode="threshold", jpeg_quality=0)


@pytest.fixture(scope="module")
def find(checker):
    return checker.find_duplicates


@cache
def scanned(pdf, seed=0):
    return captures.scanned(captures.printed(pages(pdf)[0], rng(seed)), rng(seed))


def only_pair(result):
    assert not result.errors
    (pair,) = result.pairs
    return pair


@pytest.mark.slow
@pytest.mark.parametrize("turns", [0, 1, 2])
def test_a_fax_of_a_scan_is_a_rescan_however_it_lies(find, turns):
    fax = np.rot90(captures.scanned(sheet(), rng(5), FAX), turns)
    pair = only_pair(find(scans(LEASE_PDF)[0], fax, scanned(invoice(1))))
    assert (pair.relation, pair.pages[0].differences) == ("rescan", ())
    assert pair.similarity > 0.95


@pytest.mark.slow
def test_a_clean_rescan_is_checked_and_a_photo_is_not(find):
    assert only_pair(find(scanned(invoice(1)), scanned(invoice(1), 1))).checked
    photo = captures.photographed(sheet(invoice(1)), rng(2))
    pair = only_pair(find(scanned(invoice(1)), photo))
    assert (pair.relation, pair.checked) == ("rescan", False)
    assert "photo" in pair.notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("other", [100_738, 100_133, 700_138])
def test_invoices_that_differ_in_one_digit_are_versions(find, other):
    a, b = (invoice(number, fixed_charges=True) for number in (100_138, other))
    pair = only_pair(find(scanned(a), scanned(b, 1)))
    (place,) = pair.pages[0].differences
    assert pair.relation == "version"
    assert 0.12 < place.a[1] < place.a[3] < 0.16


def test_the_place_of_an_edit_is_given_on_both_pages(find):
    edited = reworded(LEASE, "3,850", "3,650")
    pair = only_pair(find(LEASE_PDF, np.rot90(pages(edited)[0], 2)))
    (place,) = pair.pages[0].differences
    left, top, right, bottom = box = fractions_of("3,850")
    assert overlap(place.a, box)
    assert overlap(place.b, (1 - right, 1 - bottom, 1 - left, 1 - top))


def signature(page):
    along = np.linspace(0, 30, 400)
    stroke = np.column_stack([500 + 14 * along + 40 * np.cos(along), 2300 + 30 * np.sin(along)])
    cv2.polylines(page, [stroke.astype(np.int32)], False, 0.15, 5)


PEN_AND_STAMPS = {
    "signature": signature,
    "strike": lambda page: cv2.line(page, (400, 1411), (1100, 1413), 0.1, 4),
    "tick": lambda page: cv2.polylines(
        page, [np.array([(320, 1900), (335, 1920), (365, 1870)])], False, 0.1, 4
    ),
    "stamp": lambda page: cv2.circle(page, (1300, 2400), 200, 0.1, 30),
    "blackout": lambda page: cv2.rectangle(page, (2090, 715), (2260, 770), 0.05, -1),
}


@pytest.mark.slow
@pytest.mark.parametrize("mark", PEN_AND_STAMPS)
def test_a_marked_copy_is_no_rescan(find, mark):
    PEN_AND_STAMPS[mark](marked := sheet(invoice(1)))
    copies = scanned(invoice(1)), captures.scanned(marked, rng(4))
    assert [only_pair(find(*copies[::way])).relation for way in (1, -1)] == ["version"] * 2


@pytest.mark.slow
def test_a_copy_whose_letters_filled_in_is_a_rescan_that_was_not_fully_checked(find):
    blotted = sheet()
    for word in ("3,850", "advance", "June", "Tenant", "month"):
        cv2.circle(blotted, tuple(map(int, box_of(LEASE_PDF, word).centre)), 14, 0.1, cv2.FILLED)
    pair = only_pair(find(scans(LEASE_PDF)[0], captures.scanned(blotted, rng(4))))
    assert (pair.relation, pair.checked) == ("rescan", False)


@pytest.mark.slow
def test_white_print_on_a_dark_band_is_compared(find):
    def banded(total):
        page = pages(invoice(1))[0].copy()
        page[150:260, 300:2200] = 25
        cv2.putText(page, f"Total due {total} now", (340, 222), 0, 1.4, 255, 3)
        return captures.scanned(captures.printed(page, rng(total)), rng(total))

    assert only_pair(find(banded(3850), banded(3150))).relation == "version"


def test_punch_holes_and_a_dark_border_are_no_difference_and_a_list_is_searched(find):
    filed = scanned(invoice(1), 1).copy()
    filed[:, :45] = 20
    for y in (1100, 2100):
        cv2.circle(filed, (160, y), 35, 15, -1)
    assert only_pair(find([scanned(invoice(1)), filed])).relation == "rescan"


@pytest.mark.slow
def test_the_one_repeat_among_many_invoices_from_a_template_is_found(find, tmp_path):
    for number in range(14):
        (tmp_path / f"{number}.pdf").write_bytes(invoice(number))
    (tmp_path / "again.png").write_bytes(saved(scanned(invoice(9)), "PNG"))
    result = find(tmp_path)
    first, *others = result.pairs
    assert (first.a, first.relation, first.group) == (str(tmp_path / "9.pdf"), "rescan", 1)
    assert {pair.relation for pair in others} == {"same-form"}
    assert len(others) < 3 * 15


@pytest.mark.slow
@pytest.mark.parametrize("edits", [0, 1])
def test_text_that_was_typeset_again_is_a_version_and_its_words_are_compared(find, edits):
    text = STORY.replace("nobody", "everybody", edits)
    again = replace(LETTER.with_text(0, text), font="Helvetica", size_pt=12).typeset()
    pair = only_pair(find(scanned(LETTER.typeset()), scanned(again), LEASE_PDF))
    assert (pair.relation, sum(len(page.differences) for page in pair.pages)) == ("version", edits)
    assert "compared by its wording" in pair.notes[0]


@pytest.mark.slow
def test_part_of_a_page_and_part_of_a_document(find):
    half = only_pair(find(scans(LEASE_PDF)[0][:1500], LEASE_PDF))
    assert half.relation == "partial"
    assert half.shares[0] > 0.9 > 0.7 > half.shares[1]
    page = only_pair(find(LONG_PDF, scans(LONG_PDF)[1]))
    assert (page.relation, [(p.a, p.b) for p in page.pages]) == ("partial", [(2, 1)])


@pytest.mark.slow
def test_a_document_is_a_rescan_only_if_every_page_is(find):
    blank = np.full((3300, 2550), 255, np.uint8)
    shuffled = [*scans(LONG_PDF)[::-1], blank]
    assert only_pair(find(LONG_PDF, shuffled)).relation == "rescan"
    last = LONG.clauses[-1].text
    edited = LONG.with_text(len(LONG.clauses) - 1, last.replace("shall", "might", 1)).typeset()
    pair = only_pair(find(LONG_PDF, edited))
    assert pair.relation == "version"
    assert [page.relation for page in pair.pages[:2]] == ["rescan", "rescan"]


@pytest.mark.slow
def test_a_receipt_that_two_batches_share_is_not_lost_among_their_forms(find):
    pair = only_pair(find([invoice(n) for n in (1, 2, 3)], [invoice(n) for n in (4, 5, 2)]))
    assert pair.relation == "partial"
    assert [(page.a, page.b) for page in pair.pages if page.relation == "rescan"] == [(2, 3)]


def test_a_file_is_no_copy_of_itself_and_blank_pages_are_no_copies(find, tmp_path):
    (tmp_path / "lease.pdf").write_bytes(LEASE_PDF)
    (tmp_path / "link.pdf").symlink_to(tmp_path / "lease.pdf")
    blanks = [np.full((900, 700), grey, np.uint8) for grey in (255, 250)]
    result = find(tmp_path, tmp_path / "lease.pdf", *blanks)
    assert result.pairs == ()
    assert ["too little print" in note for note in result.notes] == [True, True]


@pytest.mark.slow
def test_new_files_are_looked_for_in_an_archive(find, archive):
    archive.add(LETTER.typeset(), LONG_PDF, scanned(invoice(3)))
    narrow = replace(LETTER, font="Helvetica", columns=2, size_pt=12).typeset()
    new = scanned(narrow), scans(LONG_PDF)[1], invoice(3), LETTER.typeset()
    result = find(*new, archive=archive.folder)
    stored = [record.sha256 for record in archive.documents()]
    found = {(stored.index(p.b_sha256), p.relation) for p in result.pairs if p.b_is_archived}
    assert found == {(0, "version"), (0, "identical"), (1, "partial"), (2, "rescan")}
    with pytest.raises(scanproof.ScanproofError, match="no archive"):
        find(LEASE_PDF, archive=archive.folder / "nowhere")


@pytest.mark.slow
def test_the_command_line_and_its_reports(run, tmp_path):
    shutil.copy(tmp_path / "lease.pdf", tmp_path / "<b>copy.pdf")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "same.jpg").read_bytes()[:90_000])
    done = run("duplicates", ".", "--json", "--report", "report.html")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["a"], line["b"], line["relation"]) for line in lines] == [
        ("<b>copy.pdf", "lease.pdf", "identical"),
        ("<b>copy.pdf", "same.jpg", "rescan"),
    ]
    assert (done.returncode, "cut.jpg is a damaged" in done.stderr) == (2, True)
    report = (tmp_path / "report.html").read_text()
    assert ("<b>copy" in report, report.count("data:image/jpeg") >= 4) == (False, True)
    done = run("duplicates", "lease.pdf", "same.jpg", "--report", "report.pdf")
    assert (done.returncode, "Group 1: 2 documents" in done.stdout) == (1, True)
    assert len(pypdf.PdfReader(tmp_path / "report.pdf").pages[0].images) >= 2
    assert run("duplicates", "lease.pdf").returncode == 0


@pytest.mark.slow
def test_a_jbig2_page_that_differs_gets_a_note(find):
    first, second = (scanned(pdf) < 150 for pdf in (LEASE_PDF, reworded(LEASE, "3,850", "8,850")))
    pair = only_pair(find(~first, jbig2_files.of_page(second)))
    assert (pair.relation, any("swap look-alike" in note for note in pair.notes)) == (
        "version",
        True,
    )
