"""`--report FILE.docx`: its changes lead from the original text to the returned one."""

import io

import docx
import pypdfium2
import pytest
from docx.oxml.ns import qn
from paper import LEASE, LEASE_PDF, LONG, LONG_PDF, pages, scans
from test_born_digital import needs_office

import scanproof

EDITED = LEASE.with_text(2, "The Tenant shall not pay $3,650.00 a month, until 30 June 2031.")


def text_of(path, *, accepted):
    dropped = qn("w:del" if accepted else "w:ins")
    return " ".join(
        "".join(
            piece.text or ""
            for piece in paragraph.iter(qn("w:t"), qn("w:delText"))
            if piece.getparent().getparent().tag != dropped
        )
        for paragraph in docx.Document(path).element.body.iter(qn("w:p"))
    )


def printed_text(pdf):
    return " ".join(pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range().split())


def comments(path):
    return [comment.text for comment in docx.Document(path).comments]


@pytest.mark.sweep
@pytest.mark.parametrize("route", [lambda pdf: pdf, scans], ids=["digital", "scanned"])
def test_the_changes_turn_one_text_into_the_other(checker, tmp_path, route):
    checker.compare(LEASE_PDF, route(EDITED.typeset()), report=(path := tmp_path / "r.docx"))
    assert text_of(path, accepted=False) == printed_text(LEASE_PDF)
    assert text_of(path, accepted=True) == printed_text(EDITED.typeset())


@pytest.mark.slow
@needs_office
def test_a_word_original_keeps_its_formatting(checker, tmp_path):
    def word_file(*runs):
        document = docx.Document()
        for clause in LEASE.clauses[3:]:
            document.add_paragraph(clause.text, "List Number")
        paragraph = document.add_paragraph()
        for index, text in enumerate(runs):
            paragraph.add_run(text).bold = index == 1
        document.save(saved := io.BytesIO())
        return saved.getvalue()

    sent = word_file("The deposit is ", "$4,8", "00 and is not returned.")
    returned = word_file("The whole deposit is ", "$4,3", "00 and is returned.")
    checker.compare(sent, returned, report=(path := tmp_path / "r.docx"))
    assert text_of(path, accepted=True).endswith("The whole deposit is $4,300 and is returned.")
    assert text_of(path, accepted=False).endswith("The deposit is $4,800 and is not returned.")
    redline = docx.Document(path)
    assert redline.paragraphs[0].style.name == "List Number"
    assert redline.element.xpath("//w:ins/w:r[w:rPr/w:b[not(@w:val)]]/w:t/text()") == ["$4,300"]


@pytest.mark.slow
def test_what_is_no_tracked_change_is_a_comment(checker, tmp_path):
    path = tmp_path / "r.docx"
    checker.compare(LONG_PDF, scans(LONG.typeset())[:1], report=path)
    assert "Missing: page" in comments(path)[0]
    checker.compare(pages(LEASE_PDF)[0], scans(EDITED.typeset()), report=path)
    assert "“$3,850.00” became “$3,650.00”" in comments(path)[0]


def test_a_redline_replaces_no_other_word_file(checker, tmp_path):
    checker.compare(LEASE_PDF, LEASE_PDF, report=(path := tmp_path / "r.docx"))
    docx.Document(path).save(path)
    with pytest.raises(scanproof.ScanproofError, match="is no report to replace"):
        checker.compare(LEASE_PDF, LEASE_PDF, report=path)


def test_only_one_comparison_has_a_redline(checker, tmp_path):
    with pytest.raises(scanproof.ScanproofError, match="one document against its original"):
        list(checker.compare_each(LEASE_PDF, [LEASE_PDF] * 2, report=tmp_path / "r.docx"))
    with pytest.raises(scanproof.ScanproofError, match="one document against its original"):
        checker.inspect(LEASE_PDF, report=tmp_path / "r.docx")
