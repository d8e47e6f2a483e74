"""Setting aside what a fax or a signing service added, before the texts are aligned."""

from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process

from scanproof.boxes import WHOLE_PAGE, around, centre, holds
from scanproof.comparison import machine_text
from scanproof.comparison.retypeset.text import PageText, TextLine
from scanproof.comparison.wording import EXTRA_PAGE, IMPRINT
from scanproof.results import Finding
from scanproof.verdicts import Kind

_ITS_OWN = 75  # per cent alike; the original's own reference number may have been changed
_SAME_ROW = 0.006  # of the page


def without_additions(
    returned: list[PageText], original: Sequence[PageText]
) -> tuple[list[PageText], list[list[Finding]]]:
    """With each page's findings. A cover or a certificate is left as an extra page."""
    known = [line.text for page in original for line in page.lines]
    has_its_own = bool(list(_covers_and_certificates(original)))
    extra = [] if has_its_own else list(_covers_and_certificates(returned))
    texts, findings = [], []
    for index, page in enumerate(returned):
        own: list[Finding] = []
        if index in extra:
            own.append(Finding(kind=Kind.ADDED, score=1, message=EXTRA_PAGE, box=WHOLE_PAGE))
            page = PageText([], [], [])
        for row in _rows_in_the_margins(page.lines):
            text, box = " ".join(line.spaced for line in row), around(line.box for line in row)
            is_known = any(
                process.extractOne(line.text, known, scorer=fuzz.ratio, score_cutoff=_ITS_OWN)
                for line in row
            )
            if machine_text.is_an_imprint(text) and not is_known:
                message = IMPRINT.format(text)
                own.append(
                    Finding(kind=Kind.IMPRINT, score=1, message=message, box=box, value=text)
                )
                # A fax's type is easily taken for pen. A text layer's doubts must stand.
                ink = [n for n in page.not_text if not (page.to_scan and holds(box, centre(n.box)))]
                page = page._replace(lines=[n for n in page.lines if n not in row], not_text=ink)
        texts.append(page)
        findings.append(own)
    return texts, findings


def _covers_and_certificates(pages: Sequence[PageText]) -> Iterator[int]:
    def lines(index: int) -> list[str]:
        return [line.spaced for line in pages[index].lines]

    if len(pages) > 1 and machine_text.is_a_fax_cover(lines(0)):
        yield 0
    first = (n for n in range(1, len(pages)) if machine_text.is_a_certificate(lines(n)))
    for index in range(next(first, len(pages)), len(pages)):
        if machine_text.is_a_certificate(lines(index), goes_on=True):
            yield index


def _rows_in_the_margins(lines: list[TextLine]) -> Iterator[list[TextLine]]:
    margin = machine_text.MARGIN
    outside = sorted(
        (line for line in lines if line.box[3] < margin or line.box[1] > 1 - margin),
        key=lambda line: centre(line.box)[1],
    )
    rows: list[list[TextLine]] = []
    for line in outside:
        if not rows or centre(line.box)[1] - centre(rows[-1][-1].box)[1] > _SAME_ROW:
            rows.append([])
        rows[-1].append(line)
    return (sorted(row, key=lambda line: line.box[0]) for row in rows)
