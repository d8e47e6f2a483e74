import json
from functools import cache

import cv2
import numpy as np
import pytest
from paper import LONG_PDF, pages, rng, saved
from periods import NEW, OLD, scanned, specimen, table
from skimage import data
from skimage.feature import local_binary_pattern

import scanproof
from scanproof import AgeModel, ScanproofError
from scanproof.age.impressions import impression
from scanproof.age.labels import read_labels
from scanproof.age.oddness import ODD, oddness
from scanproof.age.patterns import local_binary_patterns
from scanproof.simulation import captures
from scanproof.simulation.contracts import random_contract
from scanproof.simulation.invoices import invoice
from scanproof.simulation.printer import Printer
from scanproof.simulation.sensor import Sensor


@pytest.mark.parametrize("seed", range(4))
def test_the_patterns_are_those_of_scikit_image(seed):
    image = rng(seed).integers(
        0, [2, 4, 256, 256][seed], (37, 61 - 20 * seed), np.uint8
    ) * np.uint8(seed + 1)
    assert np.array_equal(local_binary_patterns(image), local_binary_pattern(image, 8, 1))


def test_unseen_pages_are_dated_whatever_their_resolution_and_turn(checker, model):
    new = specimen(NEW, 20)
    coarse = saved(cv2.resize(new, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA), "JPEG")
    blank = np.full((900, 700), 255, np.uint8)
    document = [specimen(OLD, 21), new, coarse, np.rot90(new), blank]
    result = checker.estimate_age(AgeModel.load(model), document)
    years = [page.year for page in result.pages]
    assert years[0] < 1920 < 1965 < min(years[1:4])
    assert (years[3], years[4]) == (years[1], None)
    assert result.pages[1].year_range[0] <= 1994 <= result.pages[1].year_range[1]
    assert all(similar.value >= 1980 for similar in result.pages[1].similar)
    assert result.skill.error_years["letterforms"] < 0.3 * result.skill.error_years["guessing"]


def test_a_page_unlike_the_model_gets_no_date(checker, model):
    (page,) = checker.estimate_age(AgeModel.load(model), specimen("Courier-BoldOblique", 3)).pages
    assert (page.is_unlike_the_model, page.year, page.year_range) == (True, None, None)


@pytest.mark.slow
def test_years_that_the_pages_do_not_show_give_no_date_and_a_wide_range(tmp_path):
    rows = [
        (saved(specimen(font, n), "PNG"), 1900 + 80 * (n % 2))
        for n, font in enumerate([OLD] * 5 + [NEW] * 5)
    ]
    rows[0], rows[7] = (rows[0][0], 1980), (rows[7][0], 1900)
    result = AgeModel.fit(table(tmp_path, "year", rows)).estimate(specimen(OLD, 21))
    (page,) = result.pages
    assert (result.skill.method, result.verdict, page.year) == ("guessing", "inconclusive", None)
    assert page.year_range[0] <= 1900 < 1980 <= page.year_range[1]


@pytest.mark.slow
def test_the_command_line_learns_labels(run, tmp_path):
    rows = [
        (saved(specimen(font, n), "PNG"), name)
        for font, name, first in ((OLD, "Old", 0), (NEW, "new", 5))
        for n in range(first, first + 5)
    ]
    done = run("age", "fit", table(tmp_path, "label", rows), "--model", "m")
    assert (
        done.returncode,
        "right for 100% of pages; guessing is right for 50%" in done.stdout,
    ) == (0, True)
    assert ["Old", "5", "0"] in [line.split() for line in done.stdout.splitlines()]
    done = run("age", "estimate", "same.jpg", "--model", "m", "--json", "--report", "r.html")
    assert (done.returncode, json.loads(done.stdout)["pages"][0]["label"]) == (0, "Old")
    assert "Page 1: Old." in (tmp_path / "r.html").read_text()
    assert (
        "is no model to replace" in run("age", "fit", "labels.csv", "--model", "lease.pdf").stderr
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffFile;Year;Source\r\n\r\na b.png; 1887 ;Times\r\n;;\r\n",
        'My scans\n\nsource\tYEAR\tfile\tremark\ntimes\t1887.0\t"a b.png"\tfaded',
        'sep=,\nfile,year,source,,\n"a b.png","1887,0",ＴIMES.,,\n',
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, text):
    (tmp_path / "labels.csv").write_bytes(text.encode())
    (row,) = read_labels(tmp_path / "labels.csv")
    assert (row.path, row.value, row.source) == (tmp_path / "a b.png", 1887, "times")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"file,year\na.png,c. 1880", "line 2 .* 'c. 1880' as its year"),
        (b"file,year\n\na.png,", "line 3 .* has no year"),
        (b"file,year\na,b.png,1880", "more cells"),
        (b"file,year,label\na.png,1880,old", "both a year and a label"),
        (b"a.png,1880", "no header row"),
        (b"file,year\n\xe4.png,1880", "Save it as CSV UTF-8"),
        (b"file,year\ngone.png,1880\nlost.png,1900", "gone.png does not exist"),
    ],
)
def test_a_wrong_table_gets_a_clear_error(tmp_path, text, message):
    (tmp_path / "labels.csv").write_bytes(text)
    with pytest.raises(ScanproofError, match=message):
        AgeModel.fit(tmp_path / "labels.csv")


def test_any_table_is_read_or_refused(tmp_path):
    bits = [
        "file",
        "year",
        "label",
        "source",
        ",",
        ";",
        "\n",
        "\r",
        '"',
        "1887",
        " ",
        "\\",
        "x" * 140_000,
        "\u2028",
    ]
    for seed in range(300):
        chosen = rng(seed).integers(len(bits), size=12)
        (tmp_path / "labels.csv").write_text(
            "file,year\n" * (seed % 2) + "".join(bits[n] for n in chosen)
        )
        try:
            assert all(row.name and row.value for row in read_labels(tmp_path / "labels.csv"))
        except ScanproofError as error:
            assert "labels.csv" in error.cause


def test_a_damaged_or_newer_model_is_refused(model, tmp_path):
    fields = json.loads(model.read_text())
    short = fields | {"references": [{**fields["references"][0], "traits": [1]}] * 2}
    for content, message in (
        (fields | {"format": 3}, "Upgrade"),
        (short, "damaged"),
        ([], "no age"),
    ):
        (tmp_path / "model").write_text(json.dumps(content))
        with pytest.raises(ScanproofError, match=message):
            AgeModel.load(tmp_path / "model")


@pytest.mark.parametrize("darker", [1, 20])
def test_the_shade_of_the_paper_does_not_move_a_page(checker, model, darker):
    page = specimen(OLD, 21)
    result = checker.estimate_age(AgeModel.load(model), [page, cv2.subtract(page, darker)])
    white, grey = (own.similar[0].distance for own in result.pages)
    assert grey == pytest.approx(white, rel=0.3)


@cache
def sheets():
    """The upper halves, with a table, a half-empty page and a page in another typeface."""
    files = LONG_PDF, random_contract(rng(4), 9, passages=2).typeset()
    return [page[:1650] for page in (*pages(files[0]), *pages(files[1]), pages(invoice(1))[0])]


@cache
def contract():
    return [scanned(page, n) for n, page in enumerate(sheets())]


def odd_among(document):
    """The reasons, by the page's index."""
    found = oddness([impression(page) for page in document])
    return {n: own.reasons for n, own in enumerate(found) if own.distance >= ODD}


def test_pages_from_one_printer_are_not_odd(checker):
    first, second, *rest, last_but_one, last = contract()
    turned = [first, np.rot90(second), *rest, np.rot90(last_but_one, 2), last]
    result = checker.odd_pages(turned)
    assert result.verdict == "nothing-found"
    assert max(page.distance for page in result.pages) < 1
    assert [bool(page.notes) for page in result.pages[:3]] == [False] * 3


@pytest.mark.parametrize(
    ("printer", "sensor", "reason"),
    [
        (Printer(spread_px=0.7), None, "thicker strokes"),
        (None, Sensor(mode="threshold", jpeg_quality=0), "black and white"),
    ],
)
def test_a_substituted_page_is_odd(checker, tmp_path, printer, sensor, reason):
    document = [contract()[0], scanned(sheets()[1], 9, printer, sensor), *contract()[2:]]
    result = checker.odd_pages(document, report=tmp_path / "r.html")
    assert [page.number for page in result.pages if page.verdict == "suspect"] == [2]
    assert reason in result.findings[0].message
    assert 'class="distances"' in (tmp_path / "r.html").read_text()


@cache
def headed(number, *, grey=0, printer=None):
    """A few lines of one page, below the same header."""
    page = np.full((800, 2550), 255, np.uint8)
    page[80:150] = sheets()[1][1200:1270]
    page[250:750] = np.maximum(sheets()[number % 2][300 + 120 * number :][:500], grey)
    return scanned(page, number, printer)


def test_grey_text_is_no_other_printer_but_pale_toner_is():
    black = [headed(n) for n in range(4)]
    assert odd_among([*black, headed(4, grey=60)]) == {}
    pale = odd_among([*black, headed(4, printer=Printer(density=0.72))])
    assert (list(pale), "paler ink" in pale[4]) == ([4], True)


def test_a_grey_scan_of_one_line_is_not_taken_for_black_and_white():
    page = np.full((3300, 2550), 255, np.uint8)
    page[300:370] = np.where(contract()[1][1200:1270] > 230, 255, contract()[1][1200:1270])
    bilevel = np.where(page > 140, 255, 0).astype(np.uint8)
    assert [impression(own).sheet[-1] for own in (page, bilevel)] == [0, 1]


def test_a_second_odd_page_does_not_hide_the_first():
    heavy = [headed(n, printer=Printer(spread_px=0.7)) for n in (4, 5)]
    assert list(odd_among([*(headed(n) for n in range(6)), *heavy])) == [6, 7]


def test_a_cover_with_a_picture_is_not_odd(checker):
    cover = sheets()[0].copy()
    cover[450:] = cv2.resize(data.gravel(), (2550, 1200))
    all_picture = cv2.resize(data.gravel(), (2550, 1650))
    result = checker.odd_pages([scanned(cover), all_picture, *contract()[:3]])
    assert [page.verdict for page in result.pages] == ["nothing-found"] * 5
    assert "too few of its letters" in result.pages[1].notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("in_a_pdf", [False, True])
def test_inspect_looks_for_odd_pages(checker, in_a_pdf):
    document = [*contract()[:4], scanned(sheets()[1], 9, Printer(density=0.7))]
    document = captures.as_pdf(document) if in_a_pdf else document
    inspected = checker.inspect(document).pages
    assert [page.number for page in inspected for f in page.findings if f.kind == "odd-page"] == [5]
    alone = [page.distance for page in checker.odd_pages(document).pages]
    assert [page.distance for page in inspected] == pytest.approx(alone, abs=0.1, rel=0.1)


def test_too_few_scans_are_inconclusive(checker):
    assert checker.odd_pages(contract()[:3]).verdict == "inconclusive"


@pytest.mark.slow
def test_a_file_with_no_scans_is_inconclusive(run):
    assert scanproof.odd_pages(contract()[:3]).verdict == "inconclusive"
    done = run("age", "odd-pages", "lease.pdf")
    assert (done.returncode, "is no scan" in done.stdout) == (3, True)


def test_a_black_page_is_not_passed_over(checker):
    result = checker.odd_pages([*contract()[:4], np.zeros((1650, 2550), np.uint8)])
    assert (result.verdict, result.pages[4].findings[0].kind) == ("inconclusive", "unchecked")
