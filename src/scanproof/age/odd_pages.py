"""Looking through a document for a page that was printed or scanned apart from the rest."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from scanproof.age import tasks
from scanproof.boxes import WHOLE_PAGE
from scanproof.comparison.tasks import sketch
from scanproof.documents.selection import Selection, heading
from scanproof.documents.source import Document, Page
from scanproof.documents.tasks import is_a_scan
from scanproof.errors import WorkerError
from scanproof.results import Evidence, InspectedPage, OddPages, Suspicion
from scanproof.verdicts import Kind, Verdict, worst
from scanproof.workers import Workers

if TYPE_CHECKING:
    from scanproof.age.impressions import Impression

FEWEST_PAGES = 4
_TOO_FEW = f"It takes {FEWEST_PAGES} scanned pages with print to tell which is odd."
_OWN_LETTERS = "Its paper was compared, but too few of its letters occur on the other pages."
_NO_LETTERS = "The page has too few letters to compare its print."
_NO_SCAN = "The page is no scan, so it has no paper or print to compare."


def odd_pages(
    workers: Workers,
    parts: Sequence[Document],
    selection: Selection,
    on_page_done: Callable[[int], None],
) -> OddPages:
    chosen = selection.chosen(parts)
    pages = list(examined(workers, chosen, on_page_done, {}).values())
    verdicts = {page.verdict for page in pages} - {Verdict.BLANK}
    return OddPages(
        **heading(parts, chosen),
        verdict=worst(verdicts or [Verdict.INCONCLUSIVE]),
        score=max(page.score for page in pages),
        pages=tuple(pages),
    )


def examined(
    workers: Workers,
    pages: Mapping[int, Page],
    on_page_done: Callable[[int], None],
    measured: Mapping[int, Impression],
) -> dict[int, InspectedPage]:
    """`measured` has the scans that need not be decoded again."""
    from scanproof.age.oddness import ODD, oddness

    rest = {index: page for index, page in pages.items() if index not in measured}
    kinds = {index: workers.submit(is_a_scan, page) for index, page in rest.items()}
    drawn = {index for index, kind in kinds.items() if not (kind.exception() or kind.result())}
    are_usual = 4 * len(drawn) > len(pages)
    results = {index: _unchecked(index, _NO_SCAN) for index in drawn if are_usual}
    running = {
        n: workers.submit(tasks.impression, page) for n, page in rest.items() if n not in results
    }
    impressions = dict(measured)
    for index, future in running.items():
        try:
            if (own := future.result()) is None:
                is_blank = workers.submit(sketch, pages[index]).result().is_blank
                blank = InspectedPage(number=index + 1, verdict=Verdict.BLANK)
                results[index] = blank if is_blank else _unchecked(index, _NO_LETTERS)
            elif index in drawn:
                results[index] = _page(index, 10, "The other pages are scans, and this one is not.")
            else:
                impressions[index] = own
        except WorkerError as error:
            results[index] = _unchecked(index, f"Not checked: {error}")
        on_page_done(index)
    if len(impressions) < FEWEST_PAGES:
        results |= {index: _unchecked(index, _TOO_FEW) for index in impressions}
    else:
        impressions = dict(sorted(impressions.items()))
        for index, found in zip(impressions, oddness(list(impressions.values())), strict=True):
            message = f"Beside the other pages, this one has {', '.join(found.reasons)}."
            page = _page(index, found.distance, message if found.distance >= ODD else None)
            results[index] = page.model_copy(
                update={"notes": (_OWN_LETTERS,) * (not found.has_known_letters)}
            )
    return dict(sorted(results.items()))


def _page(index: int, distance: float, message: str | None) -> InspectedPage:
    score = round(distance**2 / (1 + distance**2), 4)  # an order, and no probability
    findings = (
        Suspicion(
            kind=Kind.ODD_PAGE,
            score=score,
            message=message,
            box=WHOLE_PAGE,
            evidence=(Evidence(kind=Kind.ODD_PAGE, message=message),),
        )
        for message in filter(None, [message])
    )
    return InspectedPage(
        number=index + 1,
        verdict=Verdict.SUSPECT if message else Verdict.NOTHING_FOUND,
        findings=tuple(findings),
        score=score,
        distance=round(distance, 2),
        checked=(Kind.ODD_PAGE,),
    )


def _unchecked(index: int, why: str) -> InspectedPage:
    finding = Suspicion(kind=Kind.UNCHECKED, score=0, message=why, box=WHOLE_PAGE)
    return InspectedPage(number=index + 1, verdict=Verdict.INCONCLUSIVE, findings=(finding,))
