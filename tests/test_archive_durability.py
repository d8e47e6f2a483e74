import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from paper import LEASE_PDF, scans

import scanproof
from scanproof.simulation.invoices import invoice

pytestmark = pytest.mark.slow


def state(archive):
    return [(record.sha256, bool(record.withdrawn)) for record in archive.documents()]


@pytest.mark.parametrize("change", ["add", "withdraw", "remove"])
@pytest.mark.parametrize("failure", ["kill", "full"])
def test_a_change_is_whole_or_absent_wherever_it_stops(archive, tmp_path, workers, failure, change):
    file = tmp_path / "invoice.pdf"
    file.write_bytes(invoice(1))
    archive.add(LEASE_PDF, *[file] * (change != "add"))
    script = Path(__file__).with_name("crashing.py")
    output = tmp_path / "stopped"
    arguments = [failure, change, archive.folder, file, output]
    subprocess.run([sys.executable, script, *arguments], check=True)
    count = len(list(output.iterdir()))
    stopped = [scanproof.Archive(output / str(n), workers=workers) for n in range(count)]
    before, after = state(archive), state(stopped[-1])
    assert count > 3
    assert before != after
    for copy in stopped:
        assert state(copy) in (before, after)
        assert copy.check().problems == ()
    for copy in stopped[:: count // 6 + 1]:
        assert copy.add(file)[0].outcome != "error"
        result = copy.check()
        assert (result.documents, result.problems, result.notes) == (2, (), ())


def adding(folder, archive):
    command = [sys.executable, "-m", "scanproof", "add", folder, "--archive", archive.folder]
    return subprocess.Popen(
        [*command, "--json", "--jobs", "1"], stdout=subprocess.PIPE, start_new_session=True
    )


def invoices(folder, numbers):
    folder.mkdir()
    for number in numbers:
        (folder / f"{number}.pdf").write_bytes(invoice(number))
    return folder


def test_a_killed_run_keeps_what_it_reported_and_the_next_resumes(archive, tmp_path):
    folder = invoices(tmp_path / "issued", range(30))
    with adding(folder, archive) as process:
        for _ in range(5):
            process.stdout.readline()
        os.killpg(process.pid, signal.SIGKILL)
    outcomes = [addition.outcome for addition in archive.add(folder)]
    assert outcomes[:5] == ["present"] * 5
    assert (archive.check().documents, archive.check().problems) == (30, ())


def test_two_writers_and_a_reader_at_once(archive, tmp_path):
    archive.add(LEASE_PDF)
    first, second = invoices(tmp_path / "a", range(40)), invoices(tmp_path / "b", range(60, 20, -1))
    with adding(first, archive) as one, adding(second, archive) as other:
        one.stdout.readline()
        assert archive.verify(scans(LEASE_PDF)[0]).verdict == "match"
        for process in (one, other):
            process.communicate()
    assert (one.returncode, other.returncode) == (0, 0)
    result = archive.check()
    assert (result.documents, result.pages, result.problems) == (62, 62, ())
