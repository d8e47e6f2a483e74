"""The `sh` and `python` examples of each page of the manual work, in their order, in one folder.

An example that reads a new file needs a sample of it below.
"""

import re
import shutil
from pathlib import Path

import pytest
from commands import lending
from manual import Shell
from paper import LEASE, LEASE_PDF, LONG_PDF, reworded, saved, scans
from test_digital_signatures import ROOT

import scanproof
from scanproof.simulation.captures import as_pdf

PROJECT = Path(__file__).parents[1]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
EDITED = reworded(LEASE, "3,850", "8,850")


def examples(page):
    blocks = FENCE.findall(page.read_text("utf-8"))
    return [(kind, code) for kind, code in blocks if kind in ("sh", "bash", "python")]


def part(format):
    return saved(scans(LEASE_PDF)[0][400:1400, 256:2300], format)


SAMPLES = {
    "lease.pdf form.pdf issued/lease.pdf scans/lease.pdf": lambda: LEASE_PDF,
    "signed.pdf scan.pdf returned/a.pdf inbox/a.pdf new/a.pdf scans/a.pdf": lambda: as_pdf(
        scans(EDITED)
    ),
    "contract.pdf": lambda: LONG_PDF,
    "page1.jpg": lambda: saved(scans(EDITED)[0], "JPEG"),
    "page2.jpg": lambda: saved(255 + 0 * scans(EDITED)[0], "JPEG"),
    "receipt.jpg claims/receipt.jpg": lambda: part("JPEG"),
    "letter.tif lettera.tif": lambda: part("TIFF"),
    "brief.pdf": lambda: part("PDF"),
    "total.png": lambda: saved(scans(LEASE_PDF)[0][592:660, 300:700], "PNG"),
    "italian-novel.txt": lambda: " ".join(own.text for own in LEASE.clauses).encode() * 100,
    "company-root.pem": lambda: ROOT,
    ".venv/bin/activate ARCHIVE/archive.sqlite": lambda: b"",
}


def lay_out(folder, code, request):
    """Those of the samples that `code` names."""
    for names, content in SAMPLES.items():
        for name in names.split():
            if name.split("/")[0] in code:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content())
    if "labels.csv" in code:
        shutil.copytree(request.getfixturevalue("dated").parent, folder, dirs_exist_ok=True)
    if re.search("originals|verify", code):
        scanproof.Archive(folder / "originals").add(LEASE_PDF)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    "document",
    [
        page
        for page in (PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md")))
        if examples(page)
    ],
    ids=lambda page: page.name,
)
def test_the_examples_work(document, tmp_path, workers, monkeypatch, request, capsys):
    monkeypatch.chdir(tmp_path)
    variables = {
        **dict.fromkeys(("HOME", "XDG_DATA_HOME", "SCANPROOF_RESULTS"), tmp_path),
        "SCANPROOF_ARCHIVE": tmp_path / "originals",
        "DOCUMENT_SOURCE_PATH": tmp_path / "inbox/a.pdf",  # as paperless-ngx sets them
        "DOCUMENT_ID": 42,
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    names = {}
    with lending(workers), Shell() as shell:
        lay_out(tmp_path, "".join(code for _, code in examples(document)), request)
        for kind, code in examples(document):
            if kind == "python":
                exec(compile(code, document.name, "exec"), names)
                # A batch does not raise for a file that it cannot read.
                assert "error" not in capsys.readouterr().out.split()
            else:
                monkeypatch.chdir(shell.run(code))


@pytest.mark.parametrize(
    "script",
    [
        "scanproof compare gone.pdf gone.pdf | cat",
        "scanproof train pair --gone",
        "cat gone.pdf\ntrue",
    ],
)
def test_a_shell_example_that_does_not_work_fails(tmp_path, workers, monkeypatch, script):
    monkeypatch.chdir(tmp_path)
    with lending(workers), Shell() as shell, pytest.raises(AssertionError, match="gone"):
        shell.run(script)
