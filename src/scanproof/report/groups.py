"""The report of `duplicates`: each pair side by side, with the places where it differs."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from scanproof.documents.source import Page
from scanproof.outputs import replacing
from scanproof.report import pairs
from scanproof.report.pages import write_page
from scanproof.report.pictures import Drawn, Jpeg, draw
from scanproof.results import Discrepancy, DuplicatePair, Duplicates, PagePair
from scanproof.workers import Workers, in_turn

_THUMBNAIL_PX = 420
_MOST_PLACES = 6
Pages = tuple[Sequence[Page], Sequence[Page]]


@dataclass(frozen=True)
class _Shown:
    """Of a pair's pages, the two that differ most."""

    pair: DuplicatePair
    pages: PagePair
    places: list[tuple[str, Discrepancy]]
    sides: list[Drawn]


def write_groups(path: Path, result: Duplicates, pages: Sequence[Pages], workers: Workers) -> None:
    """`pages` has both documents' pages for each pair."""
    shown = _each_shown(result, pages, workers)
    with replacing(path) as temporary:
        if path.suffix.lower() == ".pdf":
            _write_pdf(temporary, result, shown)
        else:
            groups = zip(result.groups, groupby(shown, lambda own: own.pair.group), strict=True)
            write_page(temporary, "groups.html", result=result, groups=groups, pairs=pairs)


def _each_shown(result: Duplicates, pages: Sequence[Pages], workers: Workers) -> Iterator[_Shown]:
    def shown(entry: tuple[DuplicatePair, Pages]) -> _Shown:
        pair, (own, other) = entry
        chosen = max(pair.pages, key=lambda page: (len(page.differences), len(page.unchecked)))
        places = [("Differs", place) for place in chosen.differences]
        places = [*places, *(("May differ", place) for place in chosen.unchecked)][:_MOST_PLACES]
        sides = (
            (own[chosen.a - 1], [place.a for _, place in places]),
            (other[chosen.b - 1], [place.b for _, place in places]),
        )
        drawing = [workers.submit(draw, page, boxes, None, _THUMBNAIL_PX) for page, boxes in sides]
        failed = any(side.exception() for side in drawing)
        return _Shown(pair, chosen, places, [] if failed else [side.result() for side in drawing])

    entries = zip(result.pairs, pages, strict=True)
    return (running.result() for _, running in in_turn(shown, entries, workers.jobs))


def _write_pdf(path: Path, result: Duplicates, shown: Iterator[_Shown]) -> None:
    from reportlab.lib.pagesizes import A4
    from reportlab.platypus import Flowable, Image, KeepTogether, SimpleDocTemplate, Table

    from scanproof.report.pdf import paragraph

    def picture(jpeg: Jpeg, height: float) -> Flowable:
        return Image(io.BytesIO(jpeg.data), 210, height, kind="proportional")

    story = [paragraph(pairs.headline(result), "Heading1")]
    story += map(paragraph, (*result.errors, *result.notes, pairs.INNOCENT_EXPLANATION))
    for group, (_, members) in zip(
        result.groups, groupby(shown, lambda s: s.pair.group), strict=True
    ):
        parts = [paragraph(pairs.title(group), "Heading2")]
        for own in members:
            pair = own.pair
            parts.append(
                paragraph(
                    f"{pairs.label(pair)}: {pair.a} and {pairs.second_name(pair)}", "Heading4"
                )
            )
            parts += map(paragraph, pairs.statements(pair))
            rows = [[picture(side.page, 170) for side in own.sides]]
            rows += (
                [picture(c.image, 40) for c in crops]
                for crops in zip(*(s.crops for s in own.sides), strict=True)
            )
            story.append(KeepTogether(parts + ([Table(rows)] if own.sides else [])))
            parts = []
    story.append(paragraph("Record", "Heading2"))
    story += (paragraph(f"{name}: {value}") for name, value in pairs.record(result))
    SimpleDocTemplate(str(path), pagesize=A4).build(story)
