"""The report of `duplicates`: each pair page by page, with the places where it differs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from scanproof.documents.source import Document, pages_of
from scanproof.report import html, pairs, replacing_report
from scanproof.report.review import UNREVIEWED, Review, finding_key
from scanproof.report.sheets import Card, Excerpt, Pane, Sheet, Subject, with_pictures
from scanproof.results import DuplicatePair, Duplicates
from scanproof.verdicts import Relation, Verdict
from scanproof.workers import Workers, in_turn

Sides = tuple[Sequence[Document], Sequence[Document]]  # the files of a pair's two documents
_PAGES_LEFT_OUT = "Pages on which nothing differs are left out, but for the first."
_PLACES_LEFT_OUT = "Only its first page is shown, since the data on one form is meant to differ."


def subjects_of(
    result: Duplicates, sides: Sequence[Sides], program: str | None = None
) -> list[Subject]:
    """Each pair, and then the search as a whole."""
    groups = {group[0].group: pairs.title(group) for group in result.groups}
    subjects = [
        Subject(
            number,
            title=pairs.second_name(pair),
            verdict=pairs.label(pair),
            tone=pair.relation,
            meaning=f"Held against {pair.a}. The similarity is {pair.similarity:.2f}.",
            statements=[f"{groups[pair.group]}."],
            sheets=list(_sheets(number, pair, own)),
            original=pair.a,
            sha256=pair.b_sha256,
        )
        for number, (pair, own) in enumerate(zip(result.pairs, sides, strict=True), 1)
    ]
    verdict, tone = pairs.outcome(result)
    whole = Subject(
        len(subjects) + 1,
        title=pairs.files_searched(result),
        verdict=verdict,
        tone=tone,
        meaning=pairs.headline(result),
        statements=[*result.errors, *result.notes],
        record=pairs.record(result, program),
    )
    return [*subjects, whole]


def _sheets(number: int, pair: DuplicatePair, sides: Sides) -> Iterator[Sheet]:
    firsts, seconds = map(pages_of, sides)
    reasons = pairs.statements(pair), [pairs.INNOCENT_EXPLANATION]
    cards, numbers = [Card(str(number), 1, "pair", pair.relation, *reasons)], count(2)
    for position, pages in enumerate(pair.pages, 1):
        a, b = firsts[pages.a - 1], seconds[pages.b - 1]
        places = [("differs", Verdict.CHANGED, own) for own in pages.differences]
        places += [("may differ", Verdict.INCONCLUSIVE, own) for own in pages.unchecked]
        places.sort(key=lambda own: (own[1], own[2].b[1]))
        for rank, (kind, tone, place) in enumerate(places, 1):
            key = finding_key(number, position, rank)
            both = Excerpt("First", a, place.a), Excerpt("Second", b, place.b)
            cards.append(Card(key, next(numbers), kind, tone, (), (), *both))
        panes = Pane(f"First, page {pages.a}", a), Pane(f"Second, page {pages.b}", b)
        title = f"Page {pages.b}" + f", as page {pages.a} of the first" * (pages.a != pages.b)
        yield Sheet(str(pages.b), title, pages.relation, pages.relation, cards, *panes)
        cards = []


def write_groups(
    path: Path, subjects: Sequence[Subject], workers: Workers, review: Review = UNREVIEWED
) -> None:
    """The search as a whole comes first."""
    shown = [_abridged(own, review) for own in sorted(subjects, key=lambda own: bool(own.sheets))]
    with replacing_report(path, workers) as temporary:
        write = _write_pdf if path.suffix.lower() == ".pdf" else html.write_subjects
        write(temporary, shown, workers, review)


def _abridged(subject: Subject, review: Review) -> Subject:
    """A thousand invoices on one form, or two copies of a book, would fill gigabytes."""
    is_form = subject.tone == Relation.SAME_FORM
    sheets = [
        replace(
            own, cards=[c for c in own.cards if not (is_form and c.after) or review.words(c.key)]
        )
        for own in subject.sheets
    ]
    kept = [own for own in sheets if own.cards]
    if kept == list(subject.sheets):
        return subject
    remark = _PLACES_LEFT_OUT if is_form else _PAGES_LEFT_OUT
    return replace(subject, sheets=kept, statements=[*subject.statements, remark])


def _write_pdf(path: Path, subjects: Sequence[Subject], workers: Workers, review: Review) -> None:
    from scanproof.report.text_pdf import Cell, TextPdf

    text, halves = TextPdf(), (0.5, 0.5)
    for subject in subjects:
        text.heading(f"{subject.title}: {subject.verdict}", int(bool(subject.sheets)))
        text.paragraphs(review.closing_words(subject.number), subject.meaning, *subject.statements)
        drawing = in_turn(lambda own: with_pictures(own, workers), subject.sheets, workers.jobs)
        for sheet in (own.result() for _, own in drawing):
            pages = [Cell(own.caption, own.drawn.page) for own in sheet.panes if own.drawn]
            text.row(pages, halves, picture_pt=170)
            for card in sheet.cards:
                said = review.words(card.key)
                if card.after:
                    words = f"{card.number}. {card.kind.capitalize()}", said
                    crops = (own.crop for own in card.excerpts)
                    is_dismissed = review.state(card.key) == "dismissed"
                    text.row(
                        [*map(Cell, words, crops, strict=False)], halves, is_dismissed=is_dismissed
                    )
                else:
                    text.paragraphs(*card.messages, *card.innocent_explanations, said)
    if record := [row for subject in subjects for row in subject.record]:
        text.heading("Record", 1)
        text.paragraphs(*(f"{name}: {value}" for name, value in record))
    path.write_bytes(text.finished())
