"""What a release stored must open whole in every later one. `released/make.py` made the files."""

import io
import json
import shutil
from pathlib import Path

import pikepdf
import pytest
from paper import LONG_PDF
from serving import serving

import scanproof
from scanproof import results


@pytest.fixture(
    params=sorted(Path(__file__).parent.glob("released/*.tar.xz")), ids=lambda p: p.name
)
def stored(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path / "stored")
    return tmp_path / "stored"


def printed(stored, name):
    return [json.loads(line) for line in (stored / f"json/{name}.json").read_bytes().splitlines()]


def known_part(new, old):
    """`new` without the fields that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: known_part(new[key], old[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(known_part, new, old, strict=False))
    return new


def assert_keeps(new, old):
    assert known_part(new, old) == old


@pytest.mark.parametrize("rebuilt", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_an_archive_lists_finds_and_takes_more(stored, workers, rebuilt):
    archive = scanproof.Archive(stored / "archive", workers=workers)
    if rebuilt:
        (stored / "archive/archive.sqlite").unlink()
        assert archive.rebuild().problems == ()
    records = sorted(archive.documents(), key=lambda record: record.file)
    listed = sorted(printed(stored, "list"), key=lambda record: record["file"])
    assert_keeps([record.model_dump(mode="json") for record in records], listed)
    for record in records:
        assert archive.stored_copy(record).read_bytes() == (stored / record.file).read_bytes()
    found = archive.verify(stored / "scan.jpg")
    assert (found.original.file, found.verdict) == ("lease.pdf", "changed")
    assert archive.verify(stored / "invoice.pdf").verdict == "superseded"
    pairs = scanproof.Checker(workers=workers).find_duplicates(
        stored / "scan.jpg", archive=archive.folder
    )
    assert "lease.pdf" in [pair.b for pair in pairs.pairs]
    added = archive.add(stored / "lease.pdf", LONG_PDF)
    assert [addition.outcome for addition in added] == ["present", "added"]
    assert (archive.check().documents, archive.check().problems) == (4, ())


def test_an_age_model_gives_the_estimate_that_it_gave(stored, checker):
    (old,) = printed(stored, "estimate")
    model = scanproof.AgeModel.load(stored / "age.model")
    assert_keeps(model.skill.model_dump(mode="json"), old["skill"])
    model.save(stored / "age.model")
    model = scanproof.AgeModel.load(stored / "age.model")
    (page,) = checker.estimate_age(model, stored / "old.png").pages
    assert page.year == pytest.approx(old["pages"][0]["year"], abs=8)  # the span of its period
    # It is the first reference. Measured in another way, it would lie over 0.1 from itself.
    assert (page.similar[0].file, page.similar[0].distance < 0.02) == ("0.img", True)


def test_letterforms_are_measured_as_in_stored_models(stored, checker):
    """A change needs a new format, with the old way kept for the old one."""
    (stored / "labels.csv").write_text("file,year\nold.png,1900\nscan.jpg,1950")
    checker.fit_age(stored / "labels.csv").save(stored / "new.model")
    new, old = (
        json.loads((stored / name).read_bytes())["references"][0]["traits"]
        for name in ("new.model", "age.model")
    )
    assert new == pytest.approx(old, abs=0.06)


@pytest.mark.slow
def test_checks_keep_their_results_decisions_and_reports(stored):
    checks = [printed(stored, path.stem)[0] for path in stored.glob("json/check-*.json")]
    with serving(stored) as server:
        assert len(server.client.get("/api/checks").json()) == len(checks) == 9
        for old in checks:
            url = f"/api/checks/{old['id']}"
            assert_keeps(server.client.get(url).json(), old)
            if old["job"] == "age-fit":
                assert server.client.get(f"{url}/model").json()["skill"] == old["results"][0]
            elif old["job"] not in ("add", "decipher"):
                html = server.client.get(f"{url}/report.html").raise_for_status().text
                assert "data:image/jpeg" in html
                assert all(own["note"] in html for own in old["decisions"].values())
                pdf = server.client.get(f"{url}/report.pdf").raise_for_status().content
                with pikepdf.open(io.BytesIO(pdf)) as report:
                    assert report.pages


def test_printed_json_is_read_with_every_field(stored):
    kinds = {
        "add": results.Addition,
        "list": results.Archived,
        "check": results.ArchiveCheck,
        "compare": scanproof.Comparison,
        "verify": scanproof.Verification,
        "inspect": scanproof.Inspection,
        "duplicates": results.DuplicatePair,
        "decipher": scanproof.Deciphered,
        "odd-pages": scanproof.OddPages,
        "fit": results.AgeSkill,
        "estimate": scanproof.AgeEstimate,
    }
    for name, kind in kinds.items():
        old = printed(stored, name)
        assert old
        assert_keeps([kind.model_validate(line).model_dump(mode="json") for line in old], old)


@pytest.mark.parametrize(
    "name",
    [
        "compare.html",
        "duplicates.html",
        "compare.pdf",
        "inspect.pdf",
        "odd-pages.pdf",
        "duplicates.pdf",
    ],
)
def test_a_report_still_counts_as_ours(stored, checker, name):
    report = stored / "outputs" / name
    old = report.read_bytes()
    list(checker.inspect_each([b"junk"], report=report))
    assert report.read_bytes() != old


@pytest.mark.parametrize("name", ["inspect.pdf", "duplicates.pdf"])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_report_that_was_filed_with_other_pages_does_not(stored, checker, name, is_first):
    bundle = stored / "bundle.pdf"
    with (
        pikepdf.open(stored / "outputs" / name) as pdf,
        pikepdf.open(stored / "lease.pdf") as lease,
    ):
        pdf.pages.insert(0 if is_first else len(pdf.pages), lease.pages[0])
        pdf.save(bundle)
    with pytest.raises(scanproof.ScanproofError, match="is no report to replace"):
        list(checker.inspect_each([b"junk"], report=bundle))


@pytest.mark.slow
def test_a_table_and_a_mask_still_count_as_ours(stored, checker):
    table, (mask,) = stored / "outputs/table.csv", stored.glob("outputs/masks/*")
    old = mask.read_bytes()
    scans = [stored / "scan.jpg", stored / "empty.pdf"]
    first, _ = checker.inspect_each(scans, csv=table, masks=mask.parent)
    assert (first.pages[0].mask, mask.read_bytes() != old) == (str(mask), True)
    assert "empty.pdf" in table.read_text("utf-8-sig")
