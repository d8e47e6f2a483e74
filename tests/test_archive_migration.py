"""Archives of format 2, as release 0.1.0 stored them."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from paper import LEASE

import scanproof
from scanproof.archive import database, lookup
from scanproof.retrieval.tokens import tokens_of_text
from scanproof.simulation.invoices import invoice

WORDS = tokens_of_text(" ".join(clause.text for clause in LEASE.clauses))  # also the letter's


@pytest.fixture
def old(tmp_path, workers):
    shutil.unpack_archive(Path(__file__).parent / "released/0.1.0.tar.xz", tmp_path)
    return scanproof.Archive(tmp_path / "archive", workers=workers)


def rows(archive, query):
    with closing(sqlite3.connect(archive.folder / "archive.sqlite")) as connection, connection:
        return connection.execute(query).fetchall()


def found_by_words(archive):
    names = {record.sha256: record.file for record in archive.documents()}
    return {names[own.sha256] for own in lookup.sharing_a_passage(archive.folder, WORDS)}


def test_it_migrates_at_its_first_use_with_no_original_at_hand(old, tmp_path):
    before = rows(old, "SELECT * FROM postings")
    away = (old.folder / "originals").rename(tmp_path / "away")
    assert len(old.documents()) == 3
    away.rename(old.folder / "originals")
    assert rows(old, "PRAGMA user_version") == [(database.FORMAT,)]
    assert rows(old, "SELECT * FROM postings WHERE posting >= 0") == before
    assert old.check().problems == old.check("lease.pdf", "letter.docx").problems == ()
    assert found_by_words(old) == {"lease.pdf", "letter.docx"}
    for name in ("lease.pdf", "invoice.pdf", "letter.docx"):
        old.remove(name)
    assert rows(old, "SELECT * FROM postings") == []


def test_it_gets_the_tables_of_a_new_archive_and_reuses_no_id(old, tmp_path, workers):
    rows(old, "UPDATE sqlite_sequence SET seq = 70")
    new = scanproof.Archive(tmp_path / "new", workers=workers)
    for archive in (old, new):
        archive.add(invoice(2))
    columns = """SELECT m.type, m.name, c.name FROM sqlite_master m
        LEFT JOIN pragma_table_info(m.name) c ORDER BY m.name, cid"""
    assert rows(old, columns) == rows(new, columns)
    assert rows(old, "SELECT max(id) FROM pages") == [(71,)]


def test_on_read_only_media_it_is_searched_as_it_is(old):
    index = old.folder / "archive.sqlite"
    data = bytearray(index.read_bytes())
    data[18] = 3  # with this "write version" SQLite writes nothing, whoever runs it
    index.write_bytes(data)
    assert found_by_words(old) == {"lease.pdf", "letter.docx"}
    assert old.verify(invoice(1)).verdict == "superseded"
    (result,) = old.verify_each([old.folder.parent / "scan.jpg"], by_layout=True)
    assert (result.verdict, result.original.file) == ("changed", "lease.pdf")
    assert old.check("lease.pdf").problems == ()
    with pytest.raises(scanproof.ScanproofError, match="cannot be used"):
        old.withdraw("lease.pdf")
    assert index.read_bytes() == data


def test_one_that_is_too_damaged_to_migrate_is_rebuilt(old):
    rows(old, "UPDATE tokens SET words = x'ffff'")
    with pytest.raises(scanproof.ScanproofError, match="archive rebuild"):
        old.documents()
    assert (old.rebuild().documents, old.check().problems) == (3, ())


@pytest.mark.slow
@pytest.mark.parametrize("failure", ["kill", "full"])
def test_wherever_it_stops_the_next_use_completes_it(old, tmp_path, workers, failure):
    script, output = Path(__file__).with_name("crashing.py"), tmp_path / "stopped"
    arguments = [failure, "migrate", old.folder, tmp_path / "lease.pdf", output]
    subprocess.run([sys.executable, script, *arguments], check=True)
    stopped = [scanproof.Archive(folder, workers=workers) for folder in output.iterdir()]
    assert {rows(copy, "PRAGMA user_version")[0] for copy in stopped} == {(2,), (3,)}
    records, postings = old.documents(), rows(old, "SELECT * FROM postings")
    for copy in stopped:
        assert (copy.documents(), copy.check().problems) == (records, ())
        assert rows(copy, "SELECT * FROM postings") == postings
