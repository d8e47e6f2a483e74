"""What differs on other systems, with stand-ins for those systems."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path, PureWindowsPath

import pillow_heif
import pytest
from fastapi.testclient import TestClient
from paper import LEASE, LEASE_PDF, LONG_PDF, reworded, scans
from test_born_digital import docx

import scanproof
from scanproof.archive import database
from scanproof.web.app import make_app

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="its stand-in needs POSIX")


@posix_only
@pytest.mark.parametrize("name", [r"\\server\share\a b#?%41ü.sqlite", r"C:\Users\a.sqlite"])
def test_sqlite_gets_a_windows_path_unchanged(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)  # here a backslash is a letter, so the path is one file's name
    with closing(sqlite3.connect(database.uri(PureWindowsPath(name), "rwc"), uri=True)) as own:
        own.execute("CREATE TABLE t (a)")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def refusing(monkeypatch, pattern, message):
    class Connection(sqlite3.Connection):
        def execute(self, sql, *values):
            if re.search(pattern, sql):
                error = sqlite3.OperationalError(message)
                error.sqlite_errorcode = sqlite3.SQLITE_ERROR
                raise error
            return super().execute(sql, *values)

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Connection))


def test_the_archive_needs_nothing_that_came_with_sqlite_3_35(archive, monkeypatch):
    refusing(monkeypatch, "RETURNING|ON CONFLICT DO UPDATE|MATERIALIZED", "syntax error")
    first, second = (addition.original.sha256 for addition in archive.add(LEASE_PDF, LONG_PDF))
    archive.withdraw(first)
    archive.remove(second)
    assert (archive.rebuild().documents, archive.check().problems) == (1, ())
    assert archive.documents()[0].withdrawn


@pytest.mark.parametrize("message", ['near "x": syntax error', "no such table: json_each"])
def test_what_sqlite_cannot_do_is_no_damage(archive, monkeypatch, message):
    archive.add(LEASE_PDF)
    refusing(monkeypatch, "SELECT record", message)
    with pytest.raises(scanproof.ScanproofError, match="cannot be used"):
        archive.rebuild()
    assert {path.name for path in archive.folder.iterdir()} == {"archive.sqlite", "originals"}


def test_a_lost_table_is_damage(archive):
    archive.add(LEASE_PDF)
    with closing(sqlite3.connect(archive.folder / "archive.sqlite")) as connection:
        connection.execute("DROP TABLE documents")
    with pytest.raises(scanproof.ScanproofError, match="is damaged"):
        archive.documents()
    assert archive.rebuild().documents == 1


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(
    ("variable", "below"),
    [
        ("PROGRAMFILES", "LibreOffice/program"),
        ("HOME", "Applications/LibreOffice.app/Contents/MacOS"),
    ],
)
def test_libreoffice_is_found_where_it_is_installed(spawn, tmp_path, variable, below):
    program = tmp_path / below / "soffice"
    program.parent.mkdir(parents=True)
    copy = f'{shutil.which("cp")} lease.pdf "${{document%.docx}}.pdf"'
    program.write_text(f"#!/bin/sh\nfor document; do :; done\n{copy}\n")
    program.chmod(0o755)
    (tmp_path / "lease.docx").write_bytes(docx("3,850"))
    done = spawn("add", "lease.docx", "--archive", "a", PATH="", **{variable: str(tmp_path)})
    (rendition,) = tmp_path.glob("a/originals/*/*.rendition.pdf")
    assert (done.returncode, rendition.read_bytes()) == (0, LEASE_PDF)


def test_no_stored_file_is_replaced_while_it_is_read(tmp_path, workers, monkeypatch):
    """Windows would refuse that, and the decision would be lost."""
    is_open, was_renamed = threading.Event(), threading.Event()
    read, rename = Path.read_bytes, Path.replace

    def read_slowly(path):
        if path.name == "decisions.json" and not is_open.is_set():
            is_open.set()
            clashes.append(was_renamed.wait(1))
        return read(path)

    def rename_and_tell(path, target):
        was_renamed.set()
        return rename(path, target)

    app = make_app(tmp_path, workers, archive=tmp_path / "a")
    with TestClient(app, "http://localhost") as client, ThreadPoolExecutor() as threads:
        files = {"original": ("a", LEASE_PDF), "files": ("b", reworded(LEASE, "3,850", "8,850"))}
        check = client.post("/api/jobs/compare?wait=120", files=files).headers["location"]
        monkeypatch.setattr(Path, "read_bytes", read_slowly)
        monkeypatch.setattr(Path, "replace", rename_and_tell)
        clashes, reading = [], threads.submit(client.get, check)
        assert is_open.wait(60)
        decided = client.put(f"{check}/decisions/1-1-1", json={"state": "confirmed"})
        assert (decided.status_code, reading.result().status_code, clashes) == (200, 200, [False])


@pytest.mark.slow
def test_numba_needs_no_writable_folder(desk, tmp_path):
    copy = tmp_path / "installed/scanproof"
    shutil.copytree(Path(scanproof.__file__).parent, copy, ignore=lambda *_: ["__pycache__"])
    for module in copy.rglob("__init__.py"):  # a file is in the way even of root
        module.with_name("__pycache__").touch()
    homes = ("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA", "NUMBA_CACHE_DIR")
    nowhere = dict.fromkeys(homes, str(tmp_path / "lease.pdf/cache"))
    sources = (path for path in copy.rglob("*.py") if "@compiled" in path.read_text("utf-8"))
    modules = [".".join(path.relative_to(copy.parent).with_suffix("").parts) for path in sources]
    # Each module looks for a folder as it is imported. To compile them all would take a minute.
    script = f"""if True:
        import numpy, {", ".join(modules)}
        from scanproof.layout import pieces
        page = numpy.full((200, 200), 255, numpy.uint8)
        page[20:30, 40:50] = 0
        print(pieces.__file__, pieces.components_of(page).pixels.sum())
    """
    environment = os.environ | nowhere | {"PYTHONPATH": str(copy.parent)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed == f"{copy / 'layout/pieces.py'} 100\n"


def test_heic_is_read_and_a_cut_off_one_is_refused(checker, tmp_path):
    page = scans(LEASE_PDF)[0][300:1300, 200:1800].copy()
    picture = pillow_heif.from_bytes("L", page.shape[::-1], page.tobytes())
    picture.save(path := tmp_path / "scan.heic", enc_params={"preset": "ultrafast"})
    assert "tenant" in checker.decipher(path, language="en").text
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(scanproof.ScanproofError, match=r"cut.off"):
        checker.decipher(path)
