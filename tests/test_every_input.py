"""Each job gives a file as people really save it the result that it gives a clean one."""

import io
import json
import os
import pty
import subprocess
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pikepdf
import pytest
import reportlab
from commands import SCANPROOF
from forms import FORMS, edited_pdf, signed, with_ocr_layer
from paper import LEASE, LEASE_PDF, LONG, LONG_PDF, fractions_of, overlap, reworded, saved, scans
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

import scanproof
from scanproof.simulation.captures import as_pdf

FORGED = cv2.resize(
    scans(reworded(LEASE, "3,850", "8,850"))[0], (1700, 2200), interpolation=cv2.INTER_AREA
)
SHARP = scans(LEASE_PDF)[0][:1500, :1700]  # letters in a reduced scan repeat as a screenshot's do
BLANK = np.full_like(FORGED, 255)
LOCKED = edited_pdf(LEASE_PDF, encryption=pikepdf.Encryption(user="sésame", owner="x"))
REDRAWN = ("fax", "group 4", "CCITT in a PDF", "layers", "on other paper")
COMMANDS = {
    "compare": ["compare", "lease.pdf"],
    "add": ["add", "--archive", "new"],
    "verify": ["verify", "--archive", "{archive}"],
    "inspect": ["inspect"],
    "duplicates": ["duplicates", "lease.pdf"],
    "decipher": ["decipher", "--language", "en"],
    "odd-pages": ["age", "odd-pages"],
    "estimate": ["age", "estimate", "--model", "{model}"],
}


@cache
def form(name):
    return FORMS[name](FORGED)


def given(name):
    return io.BytesIO(form("JPEG")) if name == "file object" else form(name)


every_form = pytest.mark.parametrize("name", [*FORMS, "file object"])


@pytest.fixture(scope="module")
def issued(tmp_path_factory, workers):
    archive = scanproof.Archive(tmp_path_factory.mktemp("issued"), workers=workers)
    archive.add(LEASE_PDF, LONG_PDF)
    return archive


@pytest.fixture(scope="module")
def clean(checker):
    return {
        "box": checker.compare(LEASE_PDF, FORGED).findings[0].box,
        "text": checker.decipher(FORGED, language="en").text,
    }


@pytest.fixture
def command(issued, model):
    return lambda job: [word.format(archive=issued.folder, model=model) for word in COMMANDS[job]]


@pytest.mark.sweep
@every_form
def test_compare_and_verify_show_the_digit(issued, clean, name):
    (page,) = issued.verify(given(name)).pages
    (finding,) = [max(page.findings, key=lambda f: f.score)] if name == "fax" else page.findings
    assert finding.original_text == "$3,850.00"
    if name not in ("filed", "on other paper"):
        assert finding.box == pytest.approx(clean["box"], abs=0.004)


@pytest.mark.sweep
@every_form
def test_an_added_original_is_found_again(archive, name):
    (addition,) = archive.add(given(name))
    assert archive.verify(FORGED).original.sha256 == addition.original.sha256


@pytest.mark.sweep
@every_form
def test_duplicates_shows_the_digit(checker, name):
    (pair,) = checker.find_duplicates(LEASE_PDF, given(name)).pairs
    places = pair.pages[0].differences + pair.pages[0].unchecked * (name == "fax")
    assert any(overlap(place.a, fractions_of("3,850")) for place in places)
    assert name == "fax" or (pair.relation, len(places)) == ("version", 1)


@pytest.mark.sweep
@every_form
def test_inspect_raises_no_alarm(checker, name):
    (page,) = checker.inspect(
        FORMS[name](SHARP) if name in FORMS else io.BytesIO(saved(SHARP, "JPEG"))
    ).pages
    has_no_grain = name in ("fax", "group 4", "CCITT in a PDF", "layers", "palette")
    assert page.verdict == ("inconclusive" if has_no_grain else "nothing-found")


@pytest.mark.sweep
@every_form
def test_decipher_reads_the_same_text(checker, clean, name):
    text = checker.decipher(given(name), language="en").text
    likeness = SequenceMatcher(None, text, clean["text"], autojunk=False).ratio()
    assert likeness > (0.6 if name == "fax" else 0.8)


@pytest.fixture(scope="module")
def lenient_model(model, tmp_path_factory):
    """Ten pages set the limit of likeness, and a clean scan already lies at two thirds of it."""
    fields, path = json.loads(model.read_text()), tmp_path_factory.mktemp("lenient") / "model"
    path.write_text(json.dumps(fields | {"farthest": 2 * fields["farthest"]}))
    return scanproof.AgeModel.load(path)


@pytest.mark.sweep
@every_form
def test_age_gives_the_same_period_or_none(checker, lenient_model, name):
    (page,) = checker.estimate_age(lenient_model, given(name)).pages
    # All its references are grey scans of one size, so it may decline what is printed otherwise.
    assert (page.year or 0) in range(1900, 1940) or (page.is_unlike_the_model and name in REDRAWN)


@pytest.mark.slow
def test_a_page_is_not_odd_for_how_it_was_stored(checker):
    names = [name for name in FORMS if name not in REDRAWN]
    result = checker.odd_pages([form(name) for name in names])
    assert {n: page.verdict for n, page in zip(names, result.pages, strict=True)} == dict.fromkeys(
        names, "nothing-found"
    )


@pytest.mark.slow
def test_duplex_order_with_blank_and_upside_down_backs(checker, issued):
    first, second, third = scans(LONG_PDF)
    blank = np.full_like(first, 255)
    fed = as_pdf([first, third, blank, np.rot90(second, 2)])
    assert issued.verify(fed).verdict == "match"
    (pair,) = checker.find_duplicates(LONG_PDF, fed).pairs
    assert [(page.a, page.b) for page in pair.pages] == [(1, 1), (2, 4), (3, 2)]
    for result in (checker.decipher(fed), checker.odd_pages(fed)):
        assert [page.verdict == "blank" for page in result.pages] == [False, False, True, False]


def test_a_blank_page_matches_nothing(checker, archive):
    archive.add(BLANK)
    assert archive.verify(FORGED).verdict == "unknown"
    assert checker.find_duplicates(BLANK, FORGED).pairs == ()
    assert checker.inspect(BLANK).verdict == "inconclusive"


@pytest.mark.slow
def test_an_archived_scan_is_known_by_its_print_and_not_by_its_ocr(checker, archive):
    archive.add(with_ocr_layer(scans(LONG_PDF)[0]))
    narrow = replace(LONG, font="Helvetica", columns=2).typeset()
    assert len(checker.find_duplicates(narrow, archive=archive.folder).pairs) == 1


@pytest.mark.parametrize("job", COMMANDS)
def test_a_folder_with_strays_bad_files_and_a_password(run, tmp_path, command, job):
    files = {
        "Thumbs.db": b"\xd0\xcf\x11\xe0",
        ".DS_Store": b"\0\0\0\1Bud1",
        "empty.pdf": b"",
        "cut.jpg": form("JPEG")[:50_000],
        "letter.png": b"Dear Sir",
        "договор 契約.TXT": edited_pdf(
            signed(as_pdf([FORGED])), encryption=pikepdf.Encryption(user="sésame", owner="x")
        ),
    }
    (folder := tmp_path / "in box").mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    done = run(*command(job), "in box", "--json", SCANPROOF_PASSWORD="sésame")
    named = [name for name in files if f"in box/{name} is " in done.stderr]
    assert (done.returncode, named) == (2, ["empty.pdf", "cut.jpg", "letter.png"])
    assert ("skipped 2 other files" in done.stderr, "Traceback" in done.stderr) == (True, False)
    good = json.loads(done.stdout.splitlines()[-1])
    assert (good.get("file") or good["b"], good.get("error")) == ("in box/договор 契約.TXT", None)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == files


@pytest.mark.slow
@pytest.mark.parametrize("job", [*COMMANDS, "fit"])
def test_a_terminal_is_asked_for_the_password(tmp_path, command, job):
    (tmp_path / "lease.pdf").write_bytes(LEASE_PDF)
    (tmp_path / "locked.pdf").write_bytes(LOCKED)
    (tmp_path / "labels.csv").write_text("file,year\nlocked.pdf,1990\nlease.pdf,2000")
    fit = ["age", "fit", "labels.csv", "--model", "m"]
    words = fit if job == "fit" else [*command(job), "locked.pdf"]
    shown = in_a_terminal(tmp_path, words, "sésame\n")
    assert ("Password for" in shown, "password" in shown, "sésame" in shown) == (True, False, False)


def in_a_terminal(folder, words, answer):
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    arguments = [*SCANPROOF, *words, "--quiet", "--jobs", "1"]
    with subprocess.Popen(arguments, cwd=folder, start_new_session=True, **streams):
        os.close(theirs)
        shown = b""
        with os.fdopen(ours, "r+b", 0) as terminal, suppress(OSError):  # Linux's way to say EOF
            while piece := terminal.read(4096):
                if (shown := shown + piece).endswith(b"': "):
                    terminal.write(answer.encode())
    return shown.decode()


@pytest.mark.slow
def test_letters_of_a_font_that_is_not_embedded_are_no_edits(checker, archive):
    font = Path(reportlab.__file__).with_name("fonts") / "VeraIt.ttf"
    pdfmetrics.registerFont(TTFont("Vera", font))
    embedded = replace(LEASE, font="Vera").typeset()

    def strip(document):
        for own in document.pages[0].Resources.Font.values():
            if "/FontDescriptor" in own:
                del own.FontDescriptor.FontFile2

    original, scan = edited_pdf(embedded, strip), scans(embedded)[0]
    archive.add(original)
    result = archive.verify(scan)
    assert result.verdict in ("match", "inconclusive")
    assert all("BitstreamVeraSans" in finding.message for finding in result.findings)
    (pair,) = checker.find_duplicates(original, scan).pairs
    assert (pair.relation, pair.checked) == ("rescan", False)
    assert any("BitstreamVeraSans" in note for note in pair.notes)


def test_a_sideways_page_of_a_black_and_white_scan_is_not_odd(checker):
    def turn(document):
        page = document.pages[0]
        (name,), (_, _, width, height) = page.Resources.XObject.keys(), page.MediaBox
        drawing = f"0 -{width} {height} 0 -0.0000053 {width} cm {name} Do"
        page.Contents, page.MediaBox = document.make_stream(drawing.encode()), [0, 0, height, width]

    upright = form("CCITT in a PDF")
    assert checker.odd_pages([*[upright] * 3, edited_pdf(upright, turn)]).verdict == "nothing-found"
