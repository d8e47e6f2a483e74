"""From a comparison to its redline. This runs in a worker, since it parses the original."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import docx
from docx.document import Document as WordFile
from rapidfuzz.distance import Indel

from scanproof.documents.source import Document
from scanproof.documents.words import is_unspaced
from scanproof.report.authorship import ZIP_COMMENT
from scanproof.report.redline.original_words import Word, gap_at, paragraphs_of, quoted, words_of
from scanproof.report.redline.tracking import TrackedText
from scanproof.report.review import Review
from scanproof.report.sheets import Subject
from scanproof.results import Finding
from scanproof.verdicts import Kind

_NO_TEXT = "The original has no text to mark. The comment lists what was found."
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class _Change(NamedTuple):
    span: range  # of letters; for an insertion, the one that it stands beside
    text: str
    kind: Kind | None  # None for a comment
    is_after: bool = True


def redline(subject: Subject, review: Review) -> bytes:
    """What is dismissed or cannot be a tracked change is a comment, so that nothing is left out."""
    original = subject.checked.original if subject.checked else None
    words = words_of(original) if original else []
    document = _word_file(original, words)
    text, remarks = TrackedText(document), []
    places = _letter_places(words, text.letters)
    changes: list[_Change] = []
    for sheet, card in ((own, card) for own in subject.sheets for card in own.cards):
        decided = review.words(card.key)
        said = f"{sheet.title}, {card.kind}: {card.messages[0]} {decided}".strip()
        number = card.before.page.index + 1 if card.before else 0
        free = (
            own
            for own in _ways_to_show(card.finding, said, words, number, places)
            if not any(_overlap(own.span, other.span) for other in changes)
            and not (own.kind and review.state(card.key) == "dismissed")
        )
        if change := next(free, None):
            changes.append(change)
        if not change or (change.kind and decided):
            remarks.append(said)
    for change in sorted(changes, key=lambda change: -change.span.start):
        _apply(text, change._replace(text=_NOT_XML.sub("", change.text)))
    heading = f"{subject.title}: {subject.verdict}. {subject.meaning}"
    lines = heading, review.closing_words(subject.number), *subject.statements, *remarks
    comment = _NOT_XML.sub("", "\n".join(filter(None, lines)))
    TrackedText(document).comment(range(1), comment)
    return _marked_as_ours(document)


def _word_file(original: Document | None, words: Sequence[Word]) -> WordFile:
    if original and original.docx:
        document = docx.Document(str(original.docx))
    else:
        document = docx.Document()
        document.core_properties.author = document.core_properties.comments = ""
        for paragraph in paragraphs_of(words):
            document.add_paragraph(_NOT_XML.sub("", paragraph))
    if not TrackedText(document).letters:
        document.add_paragraph(_NO_TEXT)
    return document


def _letter_places(words: Sequence[Word], letters: str) -> list[range | None]:
    """Where each word is among the file's letters. Headers and list numbers are not."""
    spelt = "".join(word.text for word in words)
    found = {
        block.a + step: block.b + step
        for block in Indel.opcodes(spelt, letters).as_matching_blocks()
        for step in range(block.size)
    }
    places: list[range | None] = []
    for word, end in zip(words, accumulate(len(word.text) for word in words), strict=True):
        start = found.get(end - len(word.text), -1)
        is_whole = start >= 0 and letters.startswith(word.text, start)
        places.append(range(start, start + len(word.text)) if is_whole else None)
    return places


def _ways_to_show(
    finding: Finding | None,
    said: str,
    words: Sequence[Word],
    page: int,
    places: Sequence[range | None],
) -> Iterator[_Change]:
    """The best first."""
    if not (finding and (box := finding.original_box)) or (gap := gap_at(words, page, box)) is None:
        return
    old, new = finding.original_text, finding.value
    is_read = new is not None and finding.kind in (Kind.ADDED, Kind.REMOVED, Kind.REPLACED)
    run = quoted(words, page, box, old) if old else None
    if run and (first := places[run[0]]) and (last := places[run[-1]]):
        span = range(first.start, last.stop)
        if is_read and len(span) == sum(len(words[index].text) for index in run):
            yield _Change(span, new or "", Kind.REPLACED)
        yield _Change(first, said, None)
    for index, is_after in ((gap - 1, True), (gap, False)):
        if 0 <= index < len(words) and (word := places[index]):
            letter = word[-1:] if is_after else word[:1]
            if is_read and new and not old:
                space = "" if is_unspaced(new[0]) else " "
                yield _Change(
                    letter, space + new if is_after else new + space, Kind.ADDED, is_after
                )
            yield _Change(letter, said, None)


def _apply(text: TrackedText, change: _Change) -> None:
    if change.kind is None:
        text.comment(change.span, change.text)
    elif change.kind is Kind.ADDED:
        text.insert(change.span.start, change.text, is_after=change.is_after)
    else:
        text.replace(change.span, change.text)


def _overlap(a: range, b: range) -> bool:
    return a.start < b.stop and b.start < a.stop


def _marked_as_ours(document: WordFile) -> bytes:
    document.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved, "a") as archive:
        archive.comment = ZIP_COMMENT
    return saved.getvalue()
