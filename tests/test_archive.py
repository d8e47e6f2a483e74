import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pikepdf
import pytest
from paper import LEASE, LEASE_PDF, LONG, LONG_PDF, pages, reworded, rng, saved, scan, scans, sheet
from prose import LETTER, STORY

import scanproof
from scanproof import ScanproofError
from scanproof.archive import database, lookup, tables
from scanproof.archive.indexing import index_page
from scanproof.documents.source import Page, Source
from scanproof.retrieval.tokens import tokens_of_text
from scanproof.simulation import captures
from scanproof.simulation.contracts import random_contract
from scanproof.simulation.invoices import invoice

DRAFT_PDF = reworded(LEASE, "3,850", "3,350")


@pytest.fixture
def issued(tmp_path):
    folder = tmp_path / "issued"
    folder.mkdir()
    for name, pdf in {"draft": DRAFT_PDF, "lease": LEASE_PDF, "long": LONG_PDF}.items():
        (folder / f"{name}.pdf").write_bytes(pdf)
    return folder


@pytest.fixture
def filled(archive, issued):
    archive.add(issued)
    return archive


def name(result):
    return result.original.file.rsplit("/", 1)[-1]


def test_a_scan_finds_its_own_version_and_names_the_other(filled, issued):
    result = filled.verify(scans(LEASE_PDF)[0])
    assert (result.verdict, result.original.file) == ("match", str(issued / "lease.pdf"))
    assert result.versions[0].file == str(issued / "draft.pdf")
    assert name(filled.verify(scans(DRAFT_PDF)[0])) == "draft.pdf"


@pytest.mark.slow
def test_a_photo_is_held_against_the_twins_of_the_page_that_it_resembles(filled):
    for pdf, right in ((LEASE_PDF, "lease.pdf"), (DRAFT_PDF, "draft.pdf")):
        result = filled.verify(captures.photographed(sheet(pdf), rng()))
        assert (name(result), result.version_count) == (right, 1)


@pytest.mark.slow
def test_a_scan_that_differs_from_every_version_shows_the_closest(filled):
    result = filled.verify(scans(reworded(LEASE, "2031", "2037"))[0])
    assert (result.verdict, name(result)) == ("changed", "lease.pdf")
    assert [finding.original_text for finding in result.findings] == ["2031."]
    assert result.versions[0].verdict == "changed"


@pytest.mark.slow
@pytest.mark.parametrize(
    "capture",
    [
        lambda: np.rot90(scans(LONG_PDF)[1]),
        lambda: np.rot90(scans(LONG_PDF)[1], 2),
        lambda: captures.photographed(sheet(LONG_PDF, 1), rng()),
        lambda: scans(LONG_PDF)[1][:1650],
        lambda: scan(np.vstack([sheet(LONG_PDF, 1)[:900], sheet(LONG_PDF, 1)[1300:]])),
    ],
    ids=["sideways", "upside down", "photo", "half", "paragraph removed"],
)
def test_a_page_is_found_however_it_was_captured(filled, capture):
    result = filled.verify(capture())
    assert (name(result), result.pages[0].original.page) == ("long.pdf", 2)
    assert result.missing_pages == (1, 3)


@pytest.mark.slow
def test_strangers_and_blank_pages_are_unknown(filled, tmp_path):
    for stranger in (scans(invoice(1))[0], np.full((1100, 850), 255, np.uint8)):
        result = filled.verify(stranger, report=tmp_path / "report.html")
        assert (result.verdict, result.original) == ("unknown", None)
    assert "No original was found" in (tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_the_one_page_that_differs_settles_the_original(archive):
    last = len(LONG.clauses) - 1
    drafts = [LONG.with_text(last, f"The fee is ${n},000 a year.").typeset() for n in range(1, 8)]
    added = archive.add(*drafts)
    result = archive.verify(scans(drafts[5])[::-1])
    assert result.verdict != "changed"
    assert result.original.sha256 == added[5].original.sha256
    assert [page.original.page for page in result.pages] == [3, 2, 1]


@pytest.mark.slow
def test_one_of_many_invoices_is_picked_without_comparing_them_all(archive):
    added = archive.add(*(invoice(number, fixed_charges=True) for number in range(60)))
    result = archive.verify(scans(invoice(38, fixed_charges=True))[0])
    assert (result.verdict, result.original.sha256) == ("match", added[38].original.sha256)
    assert result.version_count == 59
    assert not any(version.verdict for version in result.versions)


@pytest.mark.slow
def test_a_page_of_another_original_is_extra_and_named(filled):
    filled.add(invoice(1))
    result = filled.verify([*scans(LONG_PDF), *scans(invoice(1))])
    assert (result.verdict, name(result)) == ("changed", "long.pdf")
    assert "Page 4 resembles page 1 of <bytes>" in result.notes[-1]


@pytest.mark.slow
def test_a_withdrawn_draft_is_superseded_until_it_is_reinstated(filled):
    filled.withdraw("draft.pdf")
    assert filled.verify(scans(DRAFT_PDF)[0]).verdict == "superseded"
    assert filled.verify(scans(LEASE_PDF)[0]).verdict == "match"
    filled.reinstate("draft.pdf")
    assert filled.verify(scans(DRAFT_PDF)[0]).verdict == "match"


def test_a_current_original_with_the_same_print_wins_over_a_withdrawn_one(archive):
    first, second = archive.add(LEASE_PDF, LEASE_PDF + b"\n")
    archive.withdraw(first.original.sha256[:8])
    result = archive.verify(scans(LEASE_PDF)[0])
    assert (result.verdict, result.original.sha256) == ("match", second.original.sha256)


def test_a_name_that_two_originals_have_is_refused(filled, issued):
    (issued / "lease.pdf").write_bytes(invoice(1))
    filled.add(issued)
    with pytest.raises(ScanproofError, match="2 originals are named"):
        filled.remove(issued / "lease.pdf")
    with pytest.raises(ScanproofError, match="not in the archive"):
        filled.withdraw("other.pdf")


def test_adding_skips_what_it_has_and_goes_on_past_a_bad_file(filled, issued):
    (issued / "broken.pdf").write_bytes(LEASE_PDF[:900])
    (issued / "new.png").write_bytes(saved(pages(invoice(2))[0], "PNG"))
    outcomes = [addition.outcome for addition in filled.add(issued.parent)]  # holds the archive too
    assert outcomes == ["error", "present", "present", "present", "added"]


@pytest.mark.slow
def test_it_can_be_moved_and_outlives_the_files(filled, issued, tmp_path, workers):
    shutil.rmtree(issued)
    moved = scanproof.Archive(filled.folder.rename(tmp_path / "a?b #ü"), workers=workers)
    assert moved.verify(scans(LEASE_PDF)[0], report=tmp_path / "report.pdf").verdict == "match"
    assert moved.stored_copy(moved.documents()[1]).read_bytes() == LEASE_PDF


def test_removing_deletes_the_copy_and_its_index(filled):
    record = filled.remove("lease.pdf")
    assert not list(filled.folder.rglob(f"{record.sha256}*"))
    assert filled.check().problems == ()
    assert name(filled.verify(scans(LEASE_PDF)[0])) == "draft.pdf"


def test_an_altered_copy_is_never_compared_and_adding_repairs_it(filled, issued):
    filled.stored_copy(filled.documents()[1]).write_bytes(DRAFT_PDF)
    assert "has been altered" in filled.check().problems[0]
    with pytest.raises(ScanproofError, match="has been altered"):
        filled.verify(scans(LEASE_PDF)[0])
    filled.add(issued)
    assert filled.check().problems == ()


def execute(archive, statement):
    with closing(sqlite3.connect(archive.folder / "archive.sqlite")) as connection, connection:
        connection.execute(statement)


@pytest.mark.sweep
@pytest.mark.parametrize("damage", ["deleted", "garbage", "rows lost"])
def test_the_index_is_rebuilt_from_the_stored_originals(filled, damage):
    filled.withdraw("draft.pdf")
    before, index = filled.documents(), filled.folder / "archive.sqlite"
    if damage == "rows lost":
        execute(filled, "DELETE FROM postings WHERE posting % 7 = 0")
        assert "archive rebuild" in filled.check().problems[0]
    else:
        index.unlink() if damage == "deleted" else index.write_bytes(b"garbage" * 999)
        for use in (lambda: filled.verify(LEASE_PDF), lambda: filled.add(LEASE_PDF)):
            with pytest.raises(ScanproofError, match="archive rebuild"):
                use()
    assert filled.rebuild().problems == filled.check().problems == ()
    assert set(filled.documents()) == set(before)
    assert filled.verify(scans(DRAFT_PDF)[0]).verdict == "superseded"


def test_a_newer_format_is_refused_and_left_alone(filled):
    execute(filled, "PRAGMA user_version = 99")
    before = (filled.folder / "archive.sqlite").read_bytes()
    for use in (filled.documents, filled.rebuild, lambda: filled.add(invoice(1))):
        with pytest.raises(ScanproofError, match=r"format 99.*Upgrade"):
            use()
    assert (filled.folder / "archive.sqlite").read_bytes() == before


def test_an_encrypted_original_stays_encrypted(archive, tmp_path):
    (tmp_path / "plain.pdf").write_bytes(LEASE_PDF)
    with pikepdf.open(tmp_path / "plain.pdf") as pdf:
        pdf.save(tmp_path / "locked.pdf", encryption=pikepdf.Encryption(user="pw", owner="pw"))
    assert archive.add(tmp_path / "locked.pdf", password="pw")[0].outcome == "added"
    archive.add(DRAFT_PDF)
    with pytest.raises(ScanproofError, match=r"locked\.pdf, which needs a password"):
        archive.verify(scans(LEASE_PDF)[0])
    assert archive.verify(scans(DRAFT_PDF)[0]).verdict == "match"
    assert "needs a password" in archive.rebuild().problems[0]
    assert archive.check().problems == ()
    assert archive.verify(scans(LEASE_PDF)[0], password="pw").verdict == "match"


def test_an_original_that_dropped_out_of_the_index_is_mentioned(filled):
    filled.stored_copy(filled.documents()[1]).unlink()
    assert "cannot be read" in filled.rebuild().problems[0]
    assert "not in its index" in filled.verify(scans(LEASE_PDF)[0]).notes[-1]


def test_the_very_file_is_preferred_and_a_withdrawn_one_is_named_when_added_again(archive):
    _, second = archive.add(LEASE_PDF, LEASE_PDF + b"\n")
    assert archive.verify(LEASE_PDF + b"\n").original.sha256 == second.original.sha256
    archive.withdraw(second.original.sha256)
    assert "--undo" in archive.add(LEASE_PDF + b"\n")[0].notes[0]


@pytest.mark.slow
def test_an_original_that_was_typeset_again_is_found_and_compared_by_its_wording(archive):
    archive.add(invoice(1), LONG_PDF, LETTER.typeset())
    again = replace(LETTER, font="Helvetica", size_pt=13)
    result = archive.verify(scans(reworded(again, "nobody", "everybody"))[0])
    assert (result.verdict, result.original.sha256) == ("changed", archive.documents()[2].sha256)
    assert [(f.original_text, f.value) for f in result.findings] == [("nobody", "everybody")]


@pytest.mark.slow
def test_paragraphs_alone_find_a_page_on_request(filled):
    (result,) = filled.verify_each([scans(LONG_PDF)[1]], by_layout=True)
    assert (name(result), result.pages[0].original.page) == ("long.pdf", 2)


def test_one_original_is_checked_by_its_own_entries(filled):
    execute(filled, "DELETE FROM postings WHERE posting % 7 = 0 AND posting >> 10 & 255 = 1")
    assert "has lost entries" in filled.check("draft.pdf").problems[0]
    result = filled.check("lease.pdf", "long.pdf")
    assert (result.documents, result.pages, result.problems) == (2, 4, ())


def test_no_query_for_one_document_reads_a_whole_table(filled, monkeypatch):
    def traced(*args, **kwargs):
        connection = connect(*args, **kwargs)
        connection.set_trace_callback(statements.append)
        return connection

    connect, statements = sqlite3.connect, []
    monkeypatch.setattr(sqlite3, "connect", traced)
    filled.check("long.pdf")
    filled.remove(filled.withdraw("issued/draft.pdf").sha256[:8])
    lookup.candidates(filled.folder, Page(Source("", filled.folder.parent / "issued/long.pdf"), 0))
    lookup.sharing_a_passage(filled.folder, tokens_of_text(STORY))
    with database.reading(filled.folder) as connection:
        tables.unindexed(connection)
        queries = {own for own in statements if own.startswith(("SELECT", "DELETE"))}
        steps = [s[3] for own in queries for s in connection.execute(f"EXPLAIN QUERY PLAN {own}")]
    assert any(step.startswith("SEARCH postings") for step in steps)
    large = r"SCAN (TABLE )?(postings|pages|documents|tokens|fine_print)"
    assert [step for step in steps if re.match(large, step)] == []


def test_the_stored_keys_stay_the_same():
    """Stored archives are searched with these. A change needs a new format and a migration."""
    blocks = rng(5).random((110, 85)) < 0.06
    page = 255 - np.kron(blocks, np.ones((10, 10))).astype(np.uint8) * 255
    keys = {posting >> 34 for posting in index_page(page).postings}
    assert len(keys & {210620610, 185406373, 437648907, 345061361, 216378261}) >= 4


@pytest.mark.slow
def test_the_command_line(run, tmp_path):
    (tmp_path / "other.pdf").write_bytes(random_contract(rng(7), 1).typeset())
    (tmp_path / "invoice.pdf").write_bytes(invoice(1))
    missing = run("verify", "same.jpg", "--archive", "none")
    assert (missing.returncode, "no archive in none" in missing.stderr) == (2, True)
    home = {"SCANPROOF_ARCHIVE": "", "XDG_DATA_HOME": str(tmp_path / "data")}
    added = run("add", "lease.pdf", "other.pdf", "gone.pdf", **home)
    assert (added.returncode, "Added 2 documents" in added.stdout) == (2, True)
    chosen = {"SCANPROOF_ARCHIVE": str(tmp_path / "data/scanproof/archive")}
    assert run("archive", "withdraw", "lease.pdf", **chosen).returncode == 0
    assert "lease.pdf  (withdrawn" in run("archive", "list", **chosen).stdout
    done = run("verify", "same.jpg", "invoice.pdf", "--json", **chosen)
    same, stranger = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, same["verdict"], stranger["verdict"]) == (1, "superseded", "unknown")
    assert same["pages"][0]["original"] == {"file": "lease.pdf", "page": 1}
    assert run("archive", "remove", "other.pdf", **chosen).returncode == 0
    assert run("archive", "check", **chosen).stdout == "1 document, 1 page, 0 problems.\n"
