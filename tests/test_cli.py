import json
import subprocess
import sys

import pytest
from paper import LEASE, LEASE_PDF, LONG_PDF, reworded, rng, saved, scans

from scanproof import ScanproofError
from scanproof.api import choices


def test_the_demo_finds_the_digit_and_the_signature(run, tmp_path):
    done = run("demo")
    assert done.returncode == 0
    assert "$4,800" in done.stdout
    assert "1 replaced, 1 mark." in done.stdout
    assert (tmp_path / "scanproof-demo/demo-report.html").stat().st_size > 100_000


def test_a_match_exits_0_and_says_that_nothing_is_signed(run):
    done = run("compare", "lease.pdf", "same.jpg")
    assert (done.returncode, done.stderr) == (0, "")
    assert "No page carries a signature" in done.stdout


def test_a_batch_goes_on_past_a_bad_file(run, tmp_path):
    (tmp_path / "forged.pdf").write_bytes(reworded(LEASE, "3,850", "8,850"))
    done = run("compare", "lease.pdf", "gone\x1b[2J.pdf", "./forged.pdf", "same.jpg", "--json")
    error, forged, same = map(json.loads, done.stdout.splitlines())
    assert [r["verdict"] for r in (error, forged, same)] == ["error", "changed", "match"]
    assert (forged["schema"], forged["file"], forged["missing_pages"]) == (1, "./forged.pdf", [])
    assert forged["pages"][0]["original"] == {"file": "lease.pdf", "page": 1}
    assert done.returncode == 2
    assert done.stderr == "scanproof: gone\\x1b[2J.pdf does not exist. Check the path.\n"


@pytest.mark.slow
def test_a_folder_of_pages_is_one_document_and_strays_are_counted(run, tmp_path):
    (tmp_path / "long.pdf").write_bytes(LONG_PDF)
    (tmp_path / "in").mkdir()
    for number, page in zip((1, 2, 10), scans(LONG_PDF), strict=True):
        (tmp_path / f"in/page {number}").write_bytes(saved(page, "JPEG"))
    for stray in ("Thumbs.db", ".DS_Store", "._page 1.jpg"):
        (tmp_path / "in" / stray).write_bytes(b"\0\5\x16\7")
    done = run("compare", "long.pdf", "in", "--one-document", "--json")
    assert [page["original"]["page"] for page in json.loads(done.stdout)["pages"]] == [1, 2, 3]
    assert (done.returncode, "skipped 3" in done.stderr) == (0, True)


def test_a_report_never_replaces_a_scan_in_a_folder(run, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("a.pdf", "b.pdf"):
        (tmp_path / "in" / name).write_bytes(LEASE_PDF)
    done = run("compare", "lease.pdf", "in", "--report", "in/a.pdf")
    assert (done.returncode, (tmp_path / "in/a.pdf").read_bytes()) == (2, LEASE_PDF)


def test_a_quiet_result_still_says_that_it_is_partial(run):
    done = run("compare", "lease.pdf", "same.jpg", "--quiet", "--ignore", "0,0,0.5,0.1")
    assert done.stdout == "same.jpg: match (partial)\n"


@pytest.mark.slow
def test_a_script_needs_no_main_guard(desk, tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import scanproof\nprint(scanproof.compare('lease.pdf', 'same.jpg').verdict)")
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True) == "match\n"


def test_pages_and_regions_as_people_type_them():
    assert choices.page_numbers(" 1, 3 – 5;7,") == {1, 3, 4, 5, 7}
    assert min(choices.page_numbers("9-")) == 9
    region = choices.region("2: [0.6, .1, 0.9, 0.15]")
    assert (region.page, region.box) == (2, (0.6, 0.1, 0.9, 0.15))


@pytest.mark.parametrize(
    "text", ["", "0", "5-3", "a", "1,,2", "0:0,0,1,1", "0,0,nan,1", "10,10,90,20.5"]
)
def test_bad_pages_and_regions_are_refused(text):
    for parse in (choices.page_numbers, choices.region):
        with pytest.raises(ScanproofError):
            parse(text)


@pytest.mark.parametrize("parse", [choices.page_numbers, choices.region])
def test_random_option_values_are_understood_or_refused(parse):
    random = rng()
    for _ in range(2000):
        text = "".join(random.choice(list("0119.,,-:; [e²\n"), random.integers(12)))
        try:
            assert parse(text)
        except ScanproofError as error:
            assert error.remedy
