"""The original's words in reading order, and which of them a finding is about."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from scanproof.boxes import Fractions, around
from scanproof.documents import reading
from scanproof.documents.source import Document
from scanproof.documents.words import joined

_PARAGRAPH_GAP = 0.012  # of the page's height, between two lines
_FULL_LINE = 0.85  # of the page's longest


class Word(NamedTuple):
    text: str
    page: int  # from 1
    box: Fractions


def words_of(original: Document) -> list[Word]:
    words = []
    for number, page in enumerate(original.pages, 1):
        for _, group in groupby(reading.characters(page), lambda character: character.word):
            own = list(group)
            words.append(Word("".join(c.text for c in own), number, around(c.box for c in own)))
    return words


def paragraphs_of(words: Sequence[Word]) -> Iterator[str]:
    """A short line or a gap ends one."""
    for _, on_a_page in groupby(words, lambda word: word.page):
        own, start = list(on_a_page), 0
        margin = _FULL_LINE * max(word.box[2] for word in own)
        for index, (a, b) in enumerate(pairwise(word.box for word in own), 1):
            is_a_new_line = b[0] < a[0] or b[1] > a[3]
            if is_a_new_line and (a[2] < margin or b[3] <= a[1] or b[1] - a[3] > _PARAGRAPH_GAP):
                yield joined(word.text for word in own[start:index])
                start = index
        yield joined(word.text for word in own[start:])


def quoted(words: Sequence[Word], page: int, box: Fractions, text: str) -> range | None:
    """The words nearest to `box` that spell `text`."""
    wanted, runs = "".join(text.split()), []
    for start in (index for index, word in enumerate(words) if word.page == page):
        spelt, end = "", start
        while end < len(words) and len(spelt) < len(wanted) and wanted.startswith(spelt):
            spelt, end = spelt + words[end].text, end + 1
        runs += [range(start, end)] * (spelt == wanted)
    return min(runs, key=lambda run: min(_distance(words[n].box, box) for n in run), default=None)


def gap_at(words: Sequence[Word], page: int, box: Fractions) -> int | None:
    """The number of words before `box`."""
    on_the_page = (index for index, word in enumerate(words) if word.page == page)
    nearest = min(on_the_page, key=lambda index: _distance(words[index].box, box), default=None)
    if nearest is None:
        return None
    left, top, right, bottom = words[nearest].box
    is_after = box[1] > bottom or (box[3] > top and box[0] + box[2] > left + right)
    return nearest + is_after


def _distance(a: Fractions, b: Fractions) -> float:
    return max(a[0] - b[2], b[0] - a[2], 0) + 4 * max(a[1] - b[3], b[1] - a[3], 0)
