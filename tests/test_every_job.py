"""What must hold whichever job is asked for."""

import io
import os
import resource
import signal
import struct
import subprocess
import sys
import time
import zlib

import numpy as np
import pikepdf
import pytest
from forms import fax
from paper import LEASE, LEASE_PDF, LONG_PDF, fractions_of, overlap, reworded, rng, saved, scans
from PIL import Image

import scanproof
from scanproof.simulation.captures import as_pdf
from scanproof.workers import Workers

FORGED = scans(reworded(LEASE, "3,850", "3,650"))[0]
COMMANDS = [
    ["compare", "lease.pdf"],
    ["add", "--archive", "a"],
    ["verify", "--archive", "a"],
    ["inspect"],
    ["duplicates"],
    ["age", "odd-pages"],
    ["decipher"],
]


def strange_picture(seed):
    random = rng(seed)
    height, width = [(1, 1), (2, 120), (3000, 50), (40, 40), (700, 500), (900, 1400)][seed % 6]
    y, x = np.indices((height, width))
    kinds = (
        random.integers(0, 256, y.shape),
        0 * y,
        255 * (random.random(y.shape) < 0.97),
        255 * ((x // 9 + y // 14) % 3 > 0),
        x * 255 // width,
    )
    return kinds[seed % 5].astype(np.uint8)


@pytest.mark.slow
def test_no_strange_picture_breaks_a_job(checker, archive, model):
    pictures = [strange_picture(seed) for seed in range(30)]
    found = checker.find_duplicates(
        *pictures, *(np.ascontiguousarray(p[::-1]) for p in pictures[3::6])
    )
    assert found.errors == ()
    assert [addition.error for addition in archive.add(*pictures)] == [None] * 30
    odd = checker.odd_pages(pictures)
    dated = checker.estimate_age_each(scanproof.AgeModel.load(model), pictures)
    assert (odd.verdict, len(odd.pages)) == ("suspect", 30)  # they are anything but alike
    unchecked = {own.message for own in odd.findings if own.kind == "unchecked"}
    assert unchecked == {"The page has too few letters to compare its print."}
    assert [(own.verdict, own.error) for own in dated] == [("inconclusive", None)] * 30
    read = list(checker.decipher_each(pictures, language="en"))
    assert [(own.error, len(own.pages)) for own in read] == [(None, 1)] * 30
    assert {own.verdict for own in read} == {"inconclusive"}


@pytest.fixture(scope="module")
def upright_box(checker):
    return checker.compare(LEASE_PDF, FORGED).findings[0].box


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_turn_or_a_container_changes_no_verdict_and_boxes_turn_with_the_page(
    checker, upright_box, seed
):
    turns, format = seed % 4, ["JPEG", "PNG", "TIFF", "PDF", "WEBP", "BMP"][seed]
    file = saved(np.rot90(FORGED, turns), format, **({"method": 0} if format == "WEBP" else {}))
    box = upright_box
    for _ in range(turns):
        box = box[1], 1 - box[2], box[3], 1 - box[0]
    (finding,) = checker.compare(LEASE_PDF, file).findings
    assert finding.box == pytest.approx(box, abs=0.003)
    assert overlap(finding.original_box, fractions_of("3,850"))
    (pair,) = checker.find_duplicates(LEASE_PDF, file).pairs
    assert (pair.relation, overlap(pair.pages[0].differences[0].b, box)) == ("version", True)


@pytest.mark.sweep
@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "PDF"])
def test_a_cut_off_file_is_never_taken_for_whole(checker, format):
    whole = saved(Image.fromarray(scans(LEASE_PDF)[0]).reduce(2), format)
    cut = [whole[: round(share * len(whole))] for share in rng(1).uniform(0.01, 0.99, 5)]
    results = *checker.compare_each(LEASE_PDF, cut), *checker.inspect_each(cut)
    assert {result.verdict for result in results} == {"error"}
    assert "nothing-found" not in {result.verdict for result in checker.odd_pages_each(cut)}
    found = checker.find_duplicates(whole, *cut)
    assert (found.pairs, len(found.errors)) == ((), 5)


@pytest.mark.slow
def test_the_number_of_processes_changes_nothing(spawn, tmp_path):
    (tmp_path / "long.pdf").write_bytes(LONG_PDF)
    (tmp_path / "scan.pdf").write_bytes(as_pdf([*scans(LONG_PDF)[::-1], FORGED]))
    for command in (
        ["compare", "long.pdf"],
        ["duplicates", "long.pdf", "lease.pdf"],
        ["age", "odd-pages"],
    ):
        one, three = (spawn(*command, "scan.pdf", "--json", "--jobs", jobs).stdout for jobs in "13")
        assert one == three != ""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_files_past_a_limit_are_refused_in_little_memory(tmp_path, model):
    png = bytearray(saved(FORGED[:99, :99], "PNG"))
    png[16:24] = struct.pack(">II", 60_000, 60_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "wide.png").write_bytes(png)
    (tmp_path / "lease.pdf").write_bytes(LEASE_PDF)
    with (tmp_path / "heavy.pdf").open("wb") as file:
        file.write(b"%PDF-1.7")
        file.truncate(3 * 1024**3)
    with pikepdf.new() as pdf:
        for _ in range(5001):
            pdf.add_blank_page()
        pdf.save(tmp_path / "long.pdf")
    for command in (*COMMANDS, ["age", "estimate", "--model", model]):
        done = subprocess.run(
            [
                sys.executable,
                "-m",
                "scanproof",
                *command,
                "wide.png",
                "heavy.pdf",
                "long.pdf",
                "--jobs",
                "2",
            ],
            cwd=tmp_path,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2 * 1024**3,) * 2),
        )
        causes = ["megapixels" in done.stderr, "2 GB" in done.stderr, "5000 pages" in done.stderr]
        assert (done.returncode, done.stderr.count("\n"), causes) == (2, 3, [True] * 3), command


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [["compare", "lease.pdf"], ["inspect"], ["duplicates", "lease.pdf"], ["age", "odd-pages"]],
)
def test_ctrl_c_leaves_nothing_behind(tmp_path, command):
    (scratch := tmp_path / "scratch").mkdir()
    (tmp_path / "lease.pdf").write_bytes(LEASE_PDF)
    with pikepdf.open(io.BytesIO(as_pdf([FORGED]))) as pdf:
        pdf.pages.extend([pdf.pages[0]] * 1500)
        pdf.save(tmp_path / "long.pdf")
    arguments = [sys.executable, "-m", "scanproof", *command, "long.pdf", "--report", "r.html"]
    with subprocess.Popen(
        arguments,
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        # Started in the background by a shell, the tests ignore the signal and pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not any(scratch.iterdir()):
            time.sleep(0.05)
        time.sleep(1.5)
        os.killpg(process.pid, signal.SIGINT)
        complaints = process.communicate(timeout=60)[1]
    assert (process.returncode, b"Traceback" in complaints) == (130, False)
    assert {path.name for path in tmp_path.rglob("*")} == {"scratch", "lease.pdf", "long.pdf"}


@pytest.mark.slow
def test_onnx_runtime_starts_no_telemetry(spawn, tmp_path):
    (home := tmp_path / "home").mkdir()
    places = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME"), str(home))
    assert spawn("inspect", "same.jpg", ORT_DISABLE_TELEMETRY="", **places).stdout
    assert [path for path in home.rglob("*") if path.name in (".ses", "deviceid")] == []


@pytest.mark.slow
def test_only_the_first_run_compiles(run, spawn, tmp_path):
    (tmp_path / "fax.tif").write_bytes(fax(FORGED))
    run("decipher", "same.jpg")
    log = spawn("decipher", "fax.tif", NUMBA_DEBUG_CACHE="1", PYTHONUNBUFFERED="1").stdout
    assert ("data loaded" in log, "data saved" in log) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize(
    "job",
    ["compare", "add", "verify", "inspect", "duplicates", "decipher", "odd-pages", "estimate"],
)
def test_a_file_that_crashes_its_process_costs_no_other(tmp_path, workers, model, job):
    class Fragile(Workers):
        """Any work on the pages of one file ends as it does when a native library crashes."""

        def _schedule(self, function, args, kwargs):
            is_fatal = "fatal.png" in repr(args) and function.__name__ != "open_document"
            return super()._schedule(
                *(os._exit, (139,), {}) if is_fatal else (function, args, kwargs)
            )

    files = [tmp_path / name for name in ("fatal.png", "sound.jpg")]
    for path, format in zip(files, ("PNG", "JPEG"), strict=True):
        path.write_bytes(saved(FORGED[300:1300], format))
    scanproof.Archive(tmp_path / "a", workers=workers).add(LEASE_PDF)
    with Fragile(1) as fragile:
        checker, archive = (
            scanproof.Checker(workers=fragile),
            scanproof.Archive(tmp_path / "a", workers=fragile),
        )
        if job == "duplicates":
            found = checker.find_duplicates(*files, LEASE_PDF)
            assert ("crashed" in found.errors[0], len(found.pairs)) == (True, 1)
            return
        fatal, sound = {
            "compare": lambda: checker.compare_each(LEASE_PDF, files),
            "add": lambda: archive.add(*files),
            "verify": lambda: archive.verify_each(files),
            "inspect": lambda: checker.inspect_each(files),
            "decipher": lambda: checker.decipher_each(files),
            "odd-pages": lambda: checker.odd_pages_each(files),
            "estimate": lambda: checker.estimate_age_each(scanproof.AgeModel.load(model), files),
        }[job]()
    assert ["crashed" in own.model_dump_json() for own in (fatal, sound)] == [True, False]
    assert getattr(fatal, "verdict", "error") in ("error", "inconclusive")
