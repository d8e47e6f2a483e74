"""Makes VERSION.tar.xz: what the installed scanproof stores and prints, from made-up documents.

Run it once for a release, with that release installed; its file is never made again:

    PYTHONPATH=tests python tests/released/make.py
"""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path

import cv2
from paper import LEASE, LEASE_PDF, reworded, saved, scans
from periods import NEW, OLD, specimen, table
from serving import serving
from test_born_digital import docx

import scanproof
from scanproof.simulation.invoices import invoice

DECISION = {"state": "confirmed", "note": "The rent was lowered"}


def run(command):
    arguments = [sys.executable, "-m", "scanproof", *command.split()]
    return subprocess.run(arguments, capture_output=True).stdout


def write_documents():
    scan = scans(reworded(LEASE, "3,850", "3,650"))[0]
    files = {
        "lease.pdf": LEASE_PDF,
        "invoice.pdf": invoice(1),
        "letter.docx": docx("9,999"),
        "scan.jpg": saved(cv2.resize(scan, (1700, 2200), interpolation=cv2.INTER_AREA), "JPEG"),
        "old.png": saved(specimen(OLD, 0), "PNG"),
        "empty.pdf": b"",
    }
    for name, data in files.items():
        Path(name).write_bytes(data)
    rows = [(saved(specimen(OLD, n), "PNG"), 1900 + 2 * n) for n in range(5)]
    rows += [(saved(specimen(NEW, n), "PNG"), 1980 + 2 * n) for n in range(5, 10)]
    Path("dated").mkdir()
    table(Path("dated"), "year", rows)


def write_outputs():
    Path("json").mkdir()
    Path("outputs").mkdir()
    commands = {
        "add": "add lease.pdf invoice.pdf letter.docx --archive archive",
        "withdraw": "archive withdraw invoice.pdf --archive archive",
        "list": "archive list --archive archive",
        "check": "archive check --archive archive",
        "compare": "compare lease.pdf scan.jpg empty.pdf",
        "verify": "verify scan.jpg --archive archive",
        "inspect": "inspect scan.jpg --csv outputs/table.csv --masks outputs/masks",
        "duplicates": "duplicates lease.pdf scan.jpg --report outputs/duplicates.pdf",
        "decipher": "decipher scan.jpg",
        "odd-pages": "age odd-pages scan.jpg",
        "fit": "age fit dated/labels.csv --model age.model",
        "estimate": "age estimate old.png --model age.model",
    }
    for name, command in commands.items():
        if name == "withdraw":
            run(command)
        else:
            Path(f"json/{name}.json").write_bytes(run(f"{command} --json"))
    run("inspect invoice.pdf empty.pdf --report outputs/inspect.pdf")
    run("compare lease.pdf empty.pdf --report outputs/compare.pdf")
    run("age odd-pages empty.pdf --report outputs/odd-pages.pdf")
    run("compare lease.pdf empty.pdf --report outputs/compare.html")
    run("duplicates lease.pdf --report outputs/duplicates.html")
    shutil.rmtree("dated")


def write_checks():
    def upload(name):
        return name, Path(name).read_bytes()

    lease, scan = upload("lease.pdf"), upload("scan.jpg")
    labels = "labels.csv", b"file,year\nold.png,1900\nscan.jpg,1950"
    with serving(Path()) as server:
        for job, uploads, finding in (
            ("compare", {"original": lease, "files": scan}, "1-1-1"),
            ("verify", {"files": scan}, "1-1-1"),
            ("duplicates", {"files": [lease, scan]}, "1"),
            ("inspect", {"files": scan}, None),
            ("odd-pages", {"files": scan}, None),
            ("decipher", {"files": scan}, None),
            ("add", {"files": lease}, None),
            ("age-fit", {"files": [upload("old.png"), scan], "labels": labels}, None),
            ("age-estimate", {"files": scan, "model": upload("age.model")}, None),
        ):
            check = server.run(job, **uploads).headers["location"]
            if finding:
                server.client.put(f"{check}/decisions/{finding}", json=DECISION).raise_for_status()
            Path(f"json/check-{job}.json").write_bytes(server.client.get(check).content)


def anonymous(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


if __name__ == "__main__":
    target = Path(__file__).absolute().with_name(f"{scanproof.__version__}.tar.xz")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_documents()
        write_outputs()
        write_checks()
        with tarfile.open(target, "x:xz") as packed:
            for name in sorted(os.listdir()):  # noqa: PTH208
                packed.add(name, filter=anonymous)
