import csv
import io
import json
from functools import cache

import cv2
import numpy as np
import pytest
from paper import LEASE_PDF, overlap, pages, rng, saved, scans
from PIL import Image, ImageDraw, ImageFont, ImageOps
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import scanproof
from scanproof.layout.word_boxes import find_print
from scanproof.pixels import Rect
from scanproof.tampering import heat
from scanproof.tampering.altered_text import crop_around, fused_image
from scanproof.tampering.traces import Traces


@cache
def receipt():
    """A part of a scan, still on the grid of the scanner's JPEG."""
    return scans(LEASE_PDF)[0][400:1400, 256:1456]


@cache
def word(number):
    words = [w for w in find_print(receipt()).words if 110 < w.width < 200 and w.right < 1100]
    return words[number].grown(3)


def place(number=3):
    return tuple(np.divide(word(number), (1200, 1000) * 2))


def retyped():
    image = Image.fromarray(receipt())
    draw = ImageDraw.Draw(image)
    draw.rectangle(word(3), int(np.median(receipt())))
    draw.text(word(3).centre, "9,850", 30, ImageFont.load_default(40), "mm")
    return image


def copied():
    page = receipt().copy()
    page[word(3).window] = page[Rect.sized(*word(9)[:2], word(3).width, word(3).height).window]
    return page


def evidence(finding):
    return {part.kind for part in finding.evidence}


@pytest.mark.sweep
@pytest.mark.parametrize("save", [("JPEG", {"quality": 92}), ("PNG", {})], ids=["JPEG", "PNG"])
def test_retyping_is_located_and_saving_again_is_not(checker, save):
    (finding,) = checker.inspect(saved(retyped(), save[0], **save[1])).findings
    assert overlap(finding.box, place())
    assert {"edited-pixels", "jpeg-history"} <= evidence(finding)
    assert checker.inspect(saved(receipt(), save[0], **save[1])).verdict == "nothing-found"


def test_an_edit_is_located_after_cropping_has_shifted_the_grid(checker):
    (finding,) = checker.inspect(saved(np.asarray(retyped())[3:, 5:], "JPEG", quality=95)).findings
    assert overlap(finding.box, place())
    assert "jpeg-history" in evidence(finding)


def test_a_copy_is_shown_with_its_source(checker, tmp_path):
    result = checker.inspect(saved(copied(), "JPEG", quality=90), report=tmp_path / "report.pdf")
    (finding,) = (finding for finding in result.findings if overlap(finding.box, place()))
    assert (finding.kind, overlap(finding.source_box, place(9))) == ("copy-move", True)


def test_the_repeated_letters_of_a_born_digital_page_are_not_copies(checker):
    (page,) = checker.inspect(pages(LEASE_PDF)[0][400:1600]).pages
    assert (page.verdict, "screenshot" in page.findings[0].message) == ("inconclusive", True)


@pytest.mark.sweep
@pytest.mark.parametrize("orientation", range(1, 9))
def test_boxes_and_masks_lie_on_the_page_as_it_is_shown(checker, tmp_path, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    file = saved(retyped(), "JPEG", quality=92, exif=exif)
    truth = Image.new("L", (1200, 1000))
    truth.paste(255, word(3))
    truth = (
        np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(saved(truth, "PNG", exif=exif)))))
        > 0
    )
    (page,) = checker.inspect(file, masks=tmp_path).pages
    mask = np.asarray(Image.open(page.mask)) > 127
    assert (mask & truth).sum() > 0.6 * (mask | truth).sum()
    mask[Rect.of(mask).part(page.findings[0].box).window] = False
    assert not mask.any()


def test_a_jpeg_in_a_pdf_is_examined_as_it_is_stored(checker, tmp_path):
    jpeg = saved(retyped(), "JPEG", quality=92)
    canvas = Canvas(pdf := io.BytesIO(), (600, 800))
    canvas.drawImage(ImageReader(io.BytesIO(jpeg)), 300, 0, 300, 400)
    canvas.save()
    (alone,), result = (
        checker.inspect(jpeg).findings,
        checker.inspect(pdf.getvalue(), masks=tmp_path),
    )
    assert result.findings[0].score == alone.score
    assert result.findings[0].box == pytest.approx([0.5 + edge / 2 for edge in alone.box], abs=1e-4)
    mask = np.asarray(Image.open(result.pages[0].mask))
    assert mask[Rect.of(mask).part(result.findings[0].box).window].mean() > 127


def test_what_could_not_be_checked_is_inconclusive(checker):
    for picture in (Image.fromarray(receipt() > 128), receipt()[200:260, :400]):
        result = checker.inspect(picture)
        assert (result.verdict, result.findings[0].kind) == ("inconclusive", "unchecked")
        assert {"edited-pixels", "copy-move"}.isdisjoint(result.pages[0].checked)
    blank = checker.inspect(np.full((900, 700), 250, np.uint8))
    assert (blank.verdict, blank.pages[0].verdict) == ("inconclusive", "blank")


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("L", {"qtables": [[255] * 64]}),
        ("RGB", {"progressive": True, "subsampling": 1}),
        ("RGB", {"keep_rgb": True}),
        ("CMYK", {}),
    ],
)
def test_every_kind_of_jpeg_is_read(checker, mode, options):
    file = saved(Image.fromarray(receipt()[:501, :643]).convert(mode), "JPEG", **options)
    assert "edited-pixels" in checker.inspect(file).pages[0].checked


def test_a_cut_off_jpeg_and_a_wrong_model_are_errors(checker, tmp_path):
    with pytest.raises(scanproof.ScanproofError, match="cut-off"):
        checker.inspect(saved(receipt(), "JPEG")[:30_000])
    (tmp_path / "model.onnx").write_bytes(b"not a network")
    with pytest.raises(scanproof.ScanproofError, match="not a forgery network"):
        checker.inspect(receipt(), model=tmp_path / "model.onnx")


def test_tiles_leave_no_seams_at_any_size():
    for height, width in [(1, 1), (63, 65), (513, 100), (96, 961)]:
        cells = heat.logits(Traces.of(rng().integers(0, 256, (height, width), np.uint8), None))
        assert heat.per_pixel(cells, (height, width)).shape == (height, width)
        assert np.isfinite(cells).all()
    steps = np.abs(
        np.diff(heat.logits(Traces.of(np.tile(receipt()[192:224, 96:128], (8, 40)), None)))
    )
    by_period = steps[16:-16, 24:-31].reshape(32, -1, 8).mean((0, 2))
    assert by_period.max() < 1.5 * by_period.min()


def test_the_classifier_takes_a_single_crop():
    typed, printed = (crop_around(np.asarray(page), word(3)) for page in (retyped(), receipt()))
    assert scanproof.altered_text_score(typed) > 0.5 > scanproof.altered_text_score(printed)


def test_the_fused_image_is_more_than_a_laplacian():
    crop = receipt()[200:264, 100:300]
    linear = cv2.convertScaleAbs(cv2.Laplacian(crop, cv2.CV_32F), alpha=0.5)
    assert cv2.absdiff(fused_image(crop), linear).mean() > 0.5


@pytest.mark.slow
def test_a_folder_is_sorted_by_its_evidence(run, tmp_path):
    (tmp_path / "claims").mkdir()
    (tmp_path / "claims/a.jpg").write_bytes(saved(receipt(), "JPEG", quality=92))
    (tmp_path / "claims/b.jpg").write_bytes(b"")
    (tmp_path / "=c<b>.jpg").write_bytes(saved(retyped(), "JPEG", quality=92))
    outputs = "--csv", "table.csv", "--report", "report.html", "--masks", "masks"
    done = run("inspect", "claims", "=c<b>.jpg", "--quiet", *outputs)
    assert done.returncode == 2
    assert [line.split()[1] for line in done.stdout.splitlines()] == [
        "suspect",
        "error",
        "nothing-found",
    ]
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        names = [row["file"] for row in csv.DictReader(file)]
    assert names == ["'=c<b>.jpg", "claims/b.jpg", "claims/a.jpg"]
    report = (tmp_path / "report.html").read_text()
    assert report.index("=c&lt;b&gt;.jpg") < report.index("claims/a.jpg")
    done = run("inspect", "=c<b>.jpg", "--json")
    assert (done.returncode, json.loads(done.stdout)["pages"][0]["mask"]) == (1, None)
    assert run("inspect", "claims", "--csv", "claims/a.jpg").returncode == 2
    assert Image.open(tmp_path / "claims/a.jpg").format == "JPEG"


@pytest.mark.slow
def test_in_a_large_photo_the_desk_is_skipped_and_the_sheet_is_not(checker):
    desk = rng().normal(70, 3, (4200, 4000)).astype(np.uint8)
    desk[800:3400, 800:3200] = scans(LEASE_PDF)[0][:2600, :2400]
    desk[1200:2200, 1056:2256] = retyped()
    result = checker.inspect(saved(desk, "JPEG", quality=90))
    edit = np.divide(word(3).shifted(1056, 1200), (4000, 4200) * 2)
    assert any(overlap(finding.box, edit) for finding in result.findings)
    assert any("desk" in note for note in result.pages[0].notes)


def test_a_punch_hole_is_no_edit_but_a_disc_in_the_text_is(checker):
    for x, verdict in ((80, "nothing-found"), (600, "suspect")):
        page = cv2.circle(receipt().copy(), (x, 560), 34, 20, -1, cv2.LINE_AA)
        assert checker.inspect(saved(page, "JPEG", quality=90)).verdict == verdict
