"""A watched folder, and the script for paperless-ngx."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from threading import Event, Timer

import pytest
from fastapi.testclient import TestClient
from paper import LEASE, LEASE_PDF, reworded
from test_containers import zipped

from scanproof import ScanproofError
from scanproof.web.app import make_app

EDITED = reworded(LEASE, "3,850", "8,850")


@pytest.fixture
def inbox(tmp_path, archive):
    archive.add(LEASE_PDF)
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def watched(archive, inbox, count):
    """Until there are so many results."""
    stop, lines = Event(), []
    (limit := Timer(90, stop.set)).start()
    for line in archive.watch(inbox, inbox / "out", settle=0.2, stop=stop):
        lines.append((line["file"].removeprefix(f"{inbox}{os.sep}"), line["verdict"]))
        assert (inbox / "out" / line["report"]).is_file()
        if len(lines) == count:
            stop.set()
    limit.cancel()
    return sorted(lines)


def test_each_file_is_done_once_across_restarts_and_stays_where_it_is(archive, inbox):
    files = {
        "a.pdf": LEASE_PDF,
        "bad.pdf": b"junk",
        "c.zip": zipped({"x.pdf": EDITED, "y.pdf": LEASE_PDF}),
    }
    for name, data in files.items():
        (inbox / name).write_bytes(data)
    assert watched(archive, inbox, 4) == [
        ("a.pdf", "match"),
        ("bad.pdf", "error"),
        ("c.zip/x.pdf", "changed"),
        ("c.zip/y.pdf", "match"),
    ]
    assert {name: (inbox / name).read_bytes() for name in files} == files
    (inbox / "c.zip").touch()
    (inbox / "a.pdf").write_bytes(EDITED)
    assert watched(archive, inbox, 1) == [("a.pdf", "changed")]
    assert len((inbox / "out" / "results.jsonl").read_text().splitlines()) == 5


def test_results_that_a_kill_cut_short_are_made_again(archive, inbox):
    (inbox / "c.zip").write_bytes(zipped({"x.pdf": LEASE_PDF, "y.pdf": LEASE_PDF}))
    first, journal = watched(archive, inbox, 2), inbox / "out" / "results.jsonl"
    journal.write_bytes(journal.read_bytes()[:-50])
    assert watched(archive, inbox, 2) == first
    assert len([json.loads(line) for line in journal.read_text().splitlines()]) == 2


def test_a_writer_may_pause(archive, inbox):
    (inbox / "slow.pdf").write_bytes(LEASE_PDF[:900])
    Timer(1, (inbox / "slow.pdf").write_bytes, [LEASE_PDF]).start()
    assert watched(archive, inbox, 1) == [("slow.pdf", "match")]


@pytest.mark.parametrize("text", ["my own notes", '{"mine": 1}', '{"mine": 1}\n'])
def test_another_programs_file_is_not_taken_for_the_journal(archive, inbox, text):
    (inbox / "out").mkdir()
    (inbox / "out" / "results.jsonl").write_text(text)
    with pytest.raises(ScanproofError, match="not written by a watcher"):
        watched(archive, inbox, 1)
    assert (inbox / "out" / "results.jsonl").read_text() == text


def test_the_server_lists_what_arrives_once(archive, inbox, workers, tmp_path):
    def checks_after(name, count):
        (inbox / name).write_bytes(EDITED)
        app = make_app(tmp_path / "data", workers, archive=archive.folder, watch=inbox, settle=0.2)
        with TestClient(app, "http://localhost") as client:
            for _ in range(600):
                journal = (tmp_path / "data" / "watched.jsonl").read_text()
                if len(journal.splitlines()) == count:
                    break
                time.sleep(0.1)
            return [(own["files"], own["outcome"]) for own in client.get("/api/checks").json()]

    assert checks_after("a.pdf", 1) == [(["a.pdf"], "changed")]
    assert checks_after("b.pdf", 2) == [(["b.pdf"], "changed"), (["a.pdf"], "changed")]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it is a shell script")
def test_the_manuals_script_for_paperless_writes_a_result(archive, inbox):
    manual = (Path(__file__).parents[1] / "docs" / "watch.md").read_text("utf-8")
    (script,) = re.findall(r"```sh\n(#!.*?)```", manual, re.DOTALL)
    (inbox / "0000042 lease.pdf").write_bytes(EDITED)
    variables = {
        "DOCUMENT_ID": "42",
        "DOCUMENT_SOURCE_PATH": str(inbox / "0000042 lease.pdf"),
        "SCANPROOF_ARCHIVE": str(archive.folder),
        "SCANPROOF_RESULTS": str(inbox),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    assert subprocess.run(["sh", "-c", script], env=os.environ | variables).returncode == 0
    assert json.loads((inbox / "42.json").read_text())["verdict"] == "changed"
    assert (inbox / "42.html").is_file()
