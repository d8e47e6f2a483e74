"""No output replaces a file of the user's, and none is more open to others than it should be."""

import os
import stat
import sys
from pathlib import Path

import pikepdf
import pypdf
import pytest
from paper import LEASE_PDF, LONG_PDF, saved, scans
from pypdf.annotations import Text

import scanproof
from scanproof import ScanproofError

SCAN = saved(scans(LEASE_PDF)[0][300:800, 300:1100], "JPEG")
has_modes = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        ["inspect", "--report", "first.pdf", "lease.pdf"],
        ["compare", "--report", "first.pdf", "lease.pdf", "same.jpg"],
        ["verify", "--archive", "archive", "--report", "first.pdf", "same.jpg"],
        ["duplicates", "--report", "first.pdf", "lease.pdf", "same.jpg"],
        ["age", "odd-pages", "--report", "page.html", "same.jpg"],
        ["inspect", "--report", "empty.pdf", "lease.pdf"],
        ["inspect", "--csv", "labels.csv", "same.jpg"],
        ["age", "fit", "labels.csv", "--model", "labels.csv"],
    ],
    ids=" ".join,
)
def test_a_command_refuses_before_it_starts(run, tmp_path, archive, command):
    archive.add(LEASE_PDF)
    (tmp_path / "first.pdf").write_bytes(LONG_PDF)
    (tmp_path / "empty.pdf").touch()  # as a file looks that a cloud drive has not fetched
    (tmp_path / "page.html").write_text("<!doctype html><title>scanproof: my notes</title>")
    (tmp_path / "labels.csv").write_text("file,year\nsame.jpg,1990")
    before = contents(tmp_path)
    done = run(*command)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "exists and is no" in done.stderr
    assert contents(tmp_path) == before


@pytest.fixture(params=["r.html", "r.pdf", "pairs.pdf", "table.csv", "age.model", "mask"])
def output(request, tmp_path, checker):
    """A file that has been written once, and a function that writes it again."""
    path = tmp_path / request.param

    def write():
        match request.param:
            case "age.model":
                scanproof.AgeModel.load(request.getfixturevalue("model")).save(path)
            case "mask":
                return Path(checker.inspect(SCAN, masks=path).pages[0].mask)
            case "table.csv":
                list(checker.inspect_each([b"junk"], csv=path))
            case "pairs.pdf":
                checker.find_duplicates(b"junk", report=path)
            case _:
                list(checker.inspect_each([b"junk"], report=path))
        return path

    return write(), write


@has_modes
@pytest.mark.parametrize("chosen", [0o600, 0o664])
def test_our_own_file_is_replaced_and_keeps_its_mode(output, chosen):
    path, write = output
    path.chmod(chosen)
    old = path.stat().st_ino
    assert write() == path
    assert (path.stat().st_ino != old, mode(path)) == (True, chosen)
    assert list(path.parent.iterdir()) == [path]


def test_another_file_of_that_name_is_kept(output):
    path, write = output
    path.write_bytes(mine := saved(scans(LEASE_PDF)[0][:50, :50], "PNG", compress_level=6))
    with pytest.raises(ScanproofError, match="exists and is no"):
        write()
    assert path.read_bytes() == mine


@has_modes
def test_a_link_stays_a_link(output):
    path, write = output
    path.symlink_to(target := path.rename(path.with_name("elsewhere")))
    old = target.stat().st_ino
    write()
    assert (path.is_symlink(), target.stat().st_ino != old) == (True, True)


@pytest.mark.parametrize("incremental", [False, True])
def test_a_report_that_someone_worked_on_is_theirs(checker, tmp_path, incremental):
    report = tmp_path / "report.pdf"
    list(checker.inspect_each([b"junk"], report=report))
    with pikepdf.open(report, attempt_recovery=False) as pdf:
        assert pdf.get_warnings() == []
    writer = pypdf.PdfWriter(report, incremental=incremental)
    writer.add_annotation(0, Text(rect=(9, 9, 30, 30), text="Ask the tenant"))
    writer.write(report)
    with pytest.raises(ScanproofError, match="is no report to replace"):
        list(checker.inspect_each([b"junk"], report=report))


def test_a_file_that_appears_during_a_batch_is_kept(checker, tmp_path):
    batch = checker.inspect_each([b"junk"], report=tmp_path / "r.pdf")
    next(batch)
    (tmp_path / "r.pdf").write_bytes(LEASE_PDF)
    with pytest.raises(ScanproofError, match="is no report to replace"):
        next(batch)
    assert contents(tmp_path) == {tmp_path / "r.pdf": LEASE_PDF}


@pytest.mark.slow
def test_the_demo_takes_another_name(run, tmp_path):
    (tmp_path / "demo-lease.pdf").write_bytes(LONG_PDF)
    assert [run("demo", ".").returncode for _ in "12"] == [0, 0]
    assert (tmp_path / "demo-lease.pdf").read_bytes() == LONG_PDF
    names = {path.name for path in tmp_path.glob("demo-*.pdf")}
    assert names == {"demo-lease.pdf", "demo-lease-2.pdf", "demo-signed.pdf"}


@pytest.fixture
def open_umask():
    old = os.umask(0)
    yield
    os.umask(old)


@has_modes
@pytest.mark.parametrize("folder_exists", [False, True])
def test_an_archive_is_private_wherever_it_is_made(archive, open_umask, folder_exists):
    if folder_exists:
        archive.folder.mkdir()
    archive.add(LEASE_PDF)
    (archive.folder / "archive.sqlite").unlink()
    archive.rebuild()
    assert {(p.is_dir(), mode(p)) for p in archive.folder.rglob("*")} == {
        (True, 0o700),
        (False, 0o600),
    }
    assert mode(archive.folder) == (0o777 if folder_exists else 0o700)


@has_modes
def test_an_archive_that_was_shared_stays_shared(archive, open_umask):
    (first,) = archive.add(LEASE_PDF)
    for path in archive.folder.rglob("*"):
        path.chmod(0o770 if path.is_dir() else 0o660)
    (record,) = archive.folder.rglob("*.record.json")
    record.chmod(0o640)
    archive.withdraw(first.original.sha256)
    (archive.folder / "archive.sqlite").write_bytes(b"damaged" * 1000)
    archive.rebuild()
    archive.add(LONG_PDF)
    others = [path for path in archive.folder.rglob("*") if path != record]
    assert {(path.is_dir(), mode(path)) for path in others} == {(True, 0o770), (False, 0o660)}
    assert mode(record) == 0o640
