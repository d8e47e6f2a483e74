"""The report of `duplicates`: each pair side by side, with the places where it differs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from scanproof.documents.source import Document, pages_of
from scanproof.report import UNREVIEWED, Review, pairs, replacing_report
from scanproof.report.pages import filled, write_page
from scanproof.report.pictures import Drawn, draw
from scanproof.results import Discrepancy, DuplicatePair, Duplicates, PagePair
from scanproof.workers import Workers, in_turn

_THUMBNAIL_PX = 420
_MOST_PLACES = 4
Sides = tuple[Sequence[Document], Sequence[Document]]  # the files of a pair's two documents


@dataclass(frozen=True)
class _Shown:
    """Of a pair's pages, the two that differ most."""

    number: int
    pair: DuplicatePair
    pages: PagePair
    places: list[tuple[str, Discrepancy]]
    sides: Sequence[Drawn] = ()


def write_groups(
    path: Path,
    result: Duplicates,
    sides: Sequence[Sides],
    workers: Workers,
    review: Review = UNREVIEWED,
) -> None:
    drawing = in_turn(lambda own: _drawn(own, sides, workers), _each_shown(result), workers.jobs)
    shown = (own.result() for _, own in drawing)
    with replacing_report(path, workers) as temporary:
        if path.suffix.lower() == ".pdf":
            _write_pdf(temporary, result, shown, review)
        else:
            write_page(temporary, _page(result, shown, review))


def outline(result: Duplicates, review: Review) -> str:
    """The report without its pictures."""
    return "".join(_page(result, iter(_each_shown(result)), review))


def one_pair(result: Duplicates, sides: Sequence[Sides], number: int, workers: Workers) -> str:
    """Counts from 1. Raises IndexError past the last."""
    shown = _drawn(_each_shown(result)[number - 1], sides, workers)
    return "".join(filled("pair.html", shown=shown, review=UNREVIEWED))


def _page(result: Duplicates, shown: Iterator[_Shown], review: Review) -> Iterator[str]:
    groups = zip(result.groups, groupby(shown, lambda own: own.pair.group), strict=True)
    return filled("groups.html", result=result, groups=groups, review=review)


def _each_shown(result: Duplicates) -> list[_Shown]:
    shown = []
    for number, pair in enumerate(result.pairs, 1):
        pages = max(pair.pages, key=lambda page: (len(page.differences), len(page.unchecked)))
        places = [("Differs", place) for place in pages.differences]
        places += [("May differ", place) for place in pages.unchecked]
        shown.append(_Shown(number, pair, pages, places[:_MOST_PLACES]))
    return shown


def _drawn(shown: _Shown, sides: Sequence[Sides], workers: Workers) -> _Shown:
    drawing = []
    for side, parts in zip("ab", sides[shown.number - 1], strict=True):
        page = pages_of(parts)[getattr(shown.pages, side) - 1]
        boxes = [getattr(place, side) for _, place in shown.places]
        drawing.append(workers.submit(draw, page, boxes, None, _THUMBNAIL_PX))
    has_failed = any(side.exception() for side in drawing)
    return shown if has_failed else replace(shown, sides=[side.result() for side in drawing])


def _write_pdf(path: Path, result: Duplicates, shown: Iterator[_Shown], review: Review) -> None:
    from scanproof.report.text_pdf import Cell, TextPdf

    text = TextPdf()
    text.heading(pairs.headline(result))
    text.paragraphs(*result.errors, *result.notes, pairs.INNOCENT_EXPLANATION)
    for group, (_, members) in zip(
        result.groups, groupby(shown, lambda s: s.pair.group), strict=True
    ):
        text.heading(pairs.title(group), 1)
        for own in members:
            pair = own.pair
            text.heading(f"{pairs.label(pair)}: {pair.a} and {pairs.second_name(pair)}", 2)
            text.paragraphs(*pairs.statements(pair), review.words(str(own.number)))
            if own.sides:
                text.row([Cell("", side.page) for side in own.sides], (0.5, 0.5), picture_pt=170)
            for crops in zip(*(side.crops for side in own.sides), strict=True):
                text.row([Cell("", crop) for crop in crops], (0.5, 0.5))
    text.heading("Record", 1)
    text.paragraphs(*(f"{name}: {value}" for name, value in pairs.record(result)))
    path.write_bytes(text.finished())
