"""A finding says what the words were, what they are now, and in which clause."""

import numpy as np
import pytest
from paper import LEASE, LEASE_PDF, pages, reworded, scan, scans, sheet

from scanproof.comparison.clauses import Clauses
from scanproof.documents.pdf_content import Character
from scanproof.recognition.reader import is_known
from scanproof.simulation.demo import box_of

EDITS = [
    ("3,850", "3,650", "$3,850.00", "$3,650.00", "“$3,850.00” became “$3,650.00”"),
    ("30 June", "3 June", "30", "3", "“30” became “3”"),
    ("shall pay $", "shall not pay $", None, "not", "“not” was inserted after “shall”"),
    ("month, in advance", "month, advance", "in", "", "“in” was removed"),
    ("advance", "arrears", "advance,", "arrears,", "“advance,” became “arrears,”"),
]


@pytest.mark.sweep
@pytest.mark.parametrize("route", [lambda pdf: pdf, scans], ids=["digital", "scanned"])
@pytest.mark.parametrize(("old", "new", "was", "value", "message"), EDITS)
def test_an_edit_is_quoted_in_whole_words(compare, route, old, new, was, value, message):
    edited = LEASE.with_text(2, LEASE.clauses[2].text.replace(old, new)).typeset()
    (finding,) = compare(LEASE_PDF, route(edited)).findings
    assert (finding.original_text, finding.value, finding.message) == (was, value, message)
    assert finding.clause == "3"


def test_an_original_without_text_is_read_too(compare):
    (finding,) = compare(pages(LEASE_PDF)[0], scans(reworded(LEASE, "3,850", "3,650"))).findings
    assert (finding.original_text, finding.value, finding.clause) == (
        "$3,850.00",
        "$3,650.00",
        None,
    )


def test_what_cannot_be_read_has_no_value(compare):
    scrambled, box = sheet(), box_of(LEASE_PDF, "advance")
    scrambled[box.window] = np.roll(scrambled[box.window], box.height // 2, axis=0)
    result = compare(LEASE_PDF, scan(scrambled))
    assert (result.verdict, {finding.value for finding in result.findings}) == ("changed", {None})


def test_the_reader_knows_which_scripts_it_lacks():
    known = [is_known(word) for word in ("Mietverhältnis", "合同", "не", "عقد")]
    assert known == [True, True, False, False]


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("4. Rent", "4"),
        ("12.3 The Tenant", "12.3"),
        ("§ 7 Miete", "§ 7"),
        ("Article IV", "Article IV"),
        ("第三条 租金", "第三条"),
        ("30 days after", None),
        ("4.9 per cent", None),
        ("2031. The Tenant", None),
        ("Section 5 of the Act", None),
        ("12.", None),
    ],
)
def test_a_clause_begins_with_its_number(line, number):
    characters = [
        Character(letter, (at / 50, 0.1, (at + 1) / 50, 0.11), line[:at].count(" "), None)
        for at, letter in enumerate(line)
        if letter != " "
    ]
    assert Clauses(characters).at(None) == number
