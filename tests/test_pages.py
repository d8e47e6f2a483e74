"""Pages are paired by content."""

import io

import numpy as np
import pikepdf
import pytest
from paper import LEASE, LEASE_PDF, LONG, LONG_PDF, reworded, rng, scan, scans

import scanproof

BLANK = scan(np.ones((3300, 2550), np.float32))


def joined(pdfs):
    whole, output = pikepdf.new(), io.BytesIO()
    parts = [pikepdf.open(io.BytesIO(pdf)) for pdf in pdfs]
    whole.pages.extend(part.pages[0] for part in parts)
    whole.save(output)
    return output.getvalue()


def partners(result):
    return [page.original and page.original.page for page in result.pages]


@pytest.mark.slow
def test_duplex_order_and_blank_backs_change_no_verdict(compare):
    first, second, third = scans(LONG_PDF)
    result = compare(LONG_PDF, [first, BLANK, third, np.rot90(second, 2)])
    assert (result.verdict, partners(result)) == ("match", [1, None, 3, 2])
    assert result.pages[1].verdict == "blank"
    assert any("another order" in note for note in result.notes)


def test_a_missing_page_is_a_change(compare):
    first, _, third = scans(LONG_PDF)
    result = compare(LONG_PDF, [first, third])
    assert (result.verdict, result.missing_pages, partners(result)) == ("changed", (2,), [1, 3])


@pytest.mark.slow
def test_a_cover_sheet_is_an_extra_page(compare):
    cover = np.full((3300, 2550), 255, np.uint8)
    cover[1200:1500] = scans(LEASE_PDF)[0][800:1100]
    result = compare(LONG_PDF, [cover, *scans(LONG_PDF)])
    assert (result.verdict, partners(result)) == ("changed", [None, 1, 2, 3])
    assert [(f.kind, f.original_box) for f in result.findings] == [("added", None)]


@pytest.mark.slow
def test_a_changed_page_out_of_order_finds_its_original(compare):
    first, second, third = scans(reworded(LONG, "hours of notice", "hours of notion"))
    result = compare(LONG_PDF, [third, first, second])
    assert (result.verdict, partners(result)) == ("changed", [3, 1, 2])
    assert len(result.findings) == 1


@pytest.mark.parametrize(
    ("original", "returned", "verdict"),
    [
        (BLANK, BLANK[::-1], "inconclusive"),
        (BLANK, LEASE_PDF, "changed"),
        (LEASE_PDF, BLANK, "changed"),
    ],
    ids=["both", "original", "scan"],
)
def test_blank_documents_never_match(compare, original, returned, verdict):
    assert compare(original, returned).verdict == verdict


@pytest.mark.slow
@pytest.mark.parametrize("order", [(3, 2, 1, 0), (0, 2, 3, 1), (0, 2, 3)])
def test_pages_from_one_template_find_their_own_originals(compare, order):
    versions = [reworded(LEASE, "3,850", amount) for amount in ("1,100", "2,200", "4,400", "7,700")]
    result = compare(joined(versions), joined([versions[index] for index in order]))
    assert (partners(result), result.findings) == ([index + 1 for index in order], [])
    assert result.missing_pages == (() if 1 in order else (2,))


@pytest.mark.slow
def test_many_pages_from_one_template_are_paired_in_any_order(compare):
    versions = [reworded(LEASE, "3,850", f"3,8{number}") for number in range(10, 36)]
    order = rng().permutation(len(versions)).tolist()
    result = compare(joined(versions), joined([versions[index] for index in order]))
    assert (result.verdict, partners(result)) == ("match", [index + 1 for index in order])


def test_chosen_pages_make_the_result_partial(compare):
    result = compare(LONG_PDF, scans(LONG_PDF), pages=[2])
    assert (result.partial, result.skipped_pages, partners(result)) == (True, (1, 3), [2])
    assert result.missing_pages == ()


@pytest.mark.slow
def test_findings_do_not_depend_on_the_number_of_jobs(compare):
    returned = scans(reworded(LONG, "hours of notice", "hours of notion"))[::-1]
    assert scanproof.compare(LONG_PDF, returned, jobs=1) == compare(LONG_PDF, returned)
