"""A document's result as a report shows it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from scanproof.boxes import WHOLE_PAGE, Fractions
from scanproof.documents.source import Page, pages_of
from scanproof.report import Checked, signing, summary
from scanproof.report.review import finding_key
from scanproof.report.sheets import Card, Excerpt, Label, Pane, Sheet, Subject
from scanproof.results import (
    Comparison,
    DecipheredPage,
    Finding,
    InspectedPage,
    PageResult,
    Suspicion,
)
from scanproof.verdicts import Kind, Verdict
from scanproof.wording import page_list

_MISSING_PAGES_SHOWN = 20  # the last of these stands for the rest too
_MIDDLE = 0.3, 0.44, 0.7, 0.56  # of a page, where there is most likely print
_MISSING_INNOCENTLY = (
    "A feeder can pull two sheets at once, and signers often send only their page."
)


def subject_of(checked: Checked, number: int) -> Subject:
    result = checked.result
    original = result.original if isinstance(result, Comparison) else None
    return Subject(
        number,
        title=result.file,
        verdict=result.verdict + " (partial)" * result.partial,
        tone=_tone(result.verdict, result.partial),
        meaning=summary.meaning(result),
        statements=summary.statements(result),
        sheets=_Sheets(checked, number).each(),
        record=summary.record(result, checked.program),
        original=original.file if original else None,
        sha256=result.sha256,
        checked=checked,
    )


def _tone(verdict: Verdict, is_partial: bool) -> Verdict:
    """Green is for what was checked whole."""
    is_clear = verdict in (Verdict.MATCH, Verdict.NOTHING_FOUND)
    return Verdict.INCONCLUSIVE if is_clear and is_partial else verdict


class _Sheets:
    def __init__(self, checked: Checked, document: int) -> None:
        self._result, self._document, self._numbers = checked.result, document, count(1)
        self._scans = pages_of(checked.parts)
        self._originals = checked.original.pages if checked.original else []
        measured = [
            (own.distance, own.number)
            for own in self._result.pages
            if isinstance(own, InspectedPage) and own.distance is not None
        ]
        self._most_usual = min(measured)[1] if measured else None

    def each(self) -> list[Sheet]:
        return [*map(self._sheet, self._result.pages), *self._missing()]

    def _sheet(self, page: PageResult) -> Sheet:
        text = page.text if isinstance(page, DecipheredPage) else ""
        title = f"Page {page.number}"
        sheet = Sheet(str(page.number), title, page.verdict, page.verdict, text=text)
        if not self._scans:  # scanproof 0.1 did not keep what it deciphered
            return sheet
        caption = f"Scan, page {page.number}" if isinstance(self._result, Comparison) else title
        scan = Pane(caption, self._scans[page.number - 1], self._places_to_sign(page), page.mesh)
        cards = [self._card(page, *own) for own in enumerate(page.findings, 1)]
        return replace(sheet, cards=cards, left=self._beside(page), right=scan)

    def _beside(self, page: PageResult) -> Pane | None:
        if page.original and self._originals:
            return self._original(page.original.page)
        if self._most_usual and {own.kind for own in page.findings} == {Kind.ODD_PAGE}:
            return Pane(f"A usual page: {self._most_usual}", self._scans[self._most_usual - 1])
        if isinstance(page, InspectedPage) and page.heat_map:
            caption = "Heat map: red is reported, amber is only unusual"
            return Pane(caption, self._scans[page.number - 1], heat_map=page.heat_map)
        return None

    def _original(self, number: int) -> Pane:
        assert isinstance(self._result, Comparison)
        ignored = (own.box for own in self._result.ignored if own.page in (None, number))
        labels = [Label(box, Verdict.BLANK, "ignored") for box in ignored]
        return Pane(f"Original, page {number}", self._originals[number - 1], labels)

    def _places_to_sign(self, page: PageResult) -> list[Label]:
        places = self._result.signatures if isinstance(self._result, Comparison) else ()
        return [Label(own.box, *signing.status(own)) for own in places if own.page == page.number]

    def _card(self, page: PageResult, number: int, finding: Finding) -> Card:
        messages, innocent = zip(*summary.reasons(finding), strict=True)
        caption = "Scan" if isinstance(self._result, Comparison) else "As it is in the file"
        box = _MIDDLE if finding.kind is Kind.ODD_PAGE else finding.box
        return Card(
            finding_key(self._document, page.number, number),
            next(self._numbers),
            finding.kind,
            finding.kind.verdict,
            messages,
            innocent,
            before=self._held_against(page, finding),
            after=Excerpt(caption, self._scans[page.number - 1], box),
            finding=finding,
        )

    def _held_against(self, page: PageResult, finding: Finding) -> Excerpt | None:
        if finding.kind is Kind.ODD_PAGE and self._most_usual:
            usual = self._scans[self._most_usual - 1]
            return Excerpt(f"A usual page: {self._most_usual}", usual, _MIDDLE)
        if isinstance(finding, Suspicion) and finding.earlier:
            earlier: tuple[Page, Fractions] = finding.earlier
            return Excerpt("In the earlier revision", *earlier)
        if isinstance(finding, Suspicion) and finding.source_box:
            scan = self._scans[page.number - 1]
            return Excerpt("The part that it repeats", scan, finding.source_box)
        if not (page.original and self._originals and finding.original_box):
            return None
        other = finding.original_page
        original = self._originals[(other or page.original.page) - 1]
        caption = f"Original, page {other}" if other else "Original"
        return Excerpt(caption, original, finding.original_box)

    def _missing(self) -> Iterator[Sheet]:
        missing = self._result.missing_pages if isinstance(self._result, Comparison) else ()
        for rank, number in enumerate(missing[:_MISSING_PAGES_SHOWN], 1):
            numbers = missing[rank - 1 :] if rank == _MISSING_PAGES_SHOWN else [number]
            original = self._original(number)
            card = Card(
                finding_key(self._document, "missing", number),
                next(self._numbers),
                "missing page",
                Verdict.CHANGED,
                [f"The scan lacks {page_list(numbers)} of the original."],
                [_MISSING_INNOCENTLY],
                before=Excerpt("Original", original.page, WHOLE_PAGE),
            )
            title = f"Page {number} of the original"
            yield Sheet(f"−{number}", title, "missing", Verdict.CHANGED, [card], original)
