"""In a batch, the PDF that looks like several others but was not made as they were."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import accumulate, groupby
from statistics import median
from typing import NamedTuple

from scanproof.boxes import WHOLE_PAGE, around
from scanproof.documents import pdf
from scanproof.documents.formats import Format, format_of
from scanproof.documents.source import Source
from scanproof.tampering.outcomes import Clue, Examination
from scanproof.tampering.pdf_sheet import PdfSheet, quoted
from scanproof.tampering.protocol import Detector
from scanproof.tampering.structure.fonts import font_name, type_size
from scanproof.verdicts import Kind

_FEWEST_OTHERS, _MOST = 3, 0.75  # of the documents, which must agree
_FEWEST_WORDS, _MOST_WORDS = 6, 400  # of a template; of a page
_HEADING_WORDS = 5
_NEAR_PT, _EXACT_PT, _MOVED_PT = 30, 0.4, 1.2
_LINE_PT = 7  # a word that is lower by more was pushed down by another line
_SCORE = 0.85


class _Word(NamedTuple):
    left: float  # in points
    right: float
    bottom: float
    font: str
    size: float


@dataclass(frozen=True)
class _Make:
    """Of a first page."""

    heading: str
    words: dict[str, _Word]  # the first of each
    producer: str
    paper: str


class Issuers(Detector):
    def glance(self, source: Source) -> _Make | None:
        if format_of(source.path) is not Format.PDF:
            return None
        with pdf.opened(source) as document, closing(document[0]) as page:
            (width, height), letters = page.get_size(), PdfSheet(page, 0).letters
            numbered = zip(accumulate(own.follows_space for own in letters), letters, strict=True)
            words: dict[str, _Word] = {}
            for _, run in groupby(numbered, key=lambda own: own[0]):
                own = [letter for _, letter in run]
                if re.fullmatch(r"[^\W\d]{3,}\W?", text := quoted(own)) and text not in words:
                    left, _, right, bottom = around(letter.box for letter in own)
                    make = font_name(own[0].owner), type_size(own[0].owner)
                    words[text] = _Word(left * width, right * width, bottom * height, *make)
            producer = document.get_metadata_value("Producer")[:200]
        words = dict([*words.items()][:_MOST_WORDS])
        largest = max((word.size for word in words.values()), default=0)
        heading = sorted(text for text, word in words.items() if word.size > 0.9 * largest)
        paper = f"{width:.0f} × {height:.0f} pt"
        return _Make(" ".join(heading[:_HEADING_WORDS]), words, producer, paper)

    def on_batch(self, kept: Mapping[int, _Make]) -> dict[int, Examination]:
        alike: dict[str, dict[int, _Make]] = {}
        for number, make in kept.items():
            alike.setdefault(make.heading, {})[number] = make
        found = {}
        for group in (group for group in alike.values() if len(group) > _FEWEST_OTHERS):
            template = _template([*group.values()])
            members = {n: own for n, own in group.items() if _follows(own, template)}
            if len(template) < _FEWEST_WORDS or len(members) <= _FEWEST_OTHERS:
                continue
            usual = _Usual([*members.values()], template)
            for number, make in members.items():
                found[number] = Examination(applied=[Kind.ODD_DOCUMENT])
                if differences := "; ".join(usual.differences(make)):
                    reason = f"It is laid out like {len(members) - 1} others, but {differences}."
                    found[number].clues.append(
                        Clue({Kind.ODD_DOCUMENT: reason}, _SCORE, WHOLE_PAGE)
                    )
        return found


def _template(makes: Sequence[_Make]) -> dict[str, _Word]:
    """The words that most of them have in about one place, each at its middle place."""
    template = {}
    for text, count in Counter(text for make in makes for text in make.words).items():
        if count >= _MOST * len(makes):
            words = [make.words[text] for make in makes if text in make.words]
            left, right, bottom = map(median, zip(*(word[:3] for word in words), strict=True))
            middle = words[0]._replace(left=left, right=right, bottom=bottom)
            if sum(_is_near(word, middle) for word in words) >= _MOST * len(makes):
                template[text] = middle
    return template


def _is_near(word: _Word, other: _Word) -> bool:
    return max(_aside(word, other), abs(word.bottom - other.bottom)) < _NEAR_PT


def _follows(make: _Make, template: Mapping[str, _Word]) -> bool:
    """Under another name the words of its heading and its address differ, and it does not."""
    near = sum(
        text in make.words and _is_near(make.words[text], own) for text, own in template.items()
    )
    return near >= 0.85 * len(template)


def _aside(word: _Word, other: _Word) -> float:
    """However it is aligned."""
    left, right = word.left - other.left, word.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2)


class _Usual:
    def __init__(self, makes: Sequence[_Make], template: Mapping[str, _Word]) -> None:
        def fonts(make: _Make) -> str:
            return " and ".join(sorted({make.words[t].font for t in template if t in make.words}))

        traits: dict[str, Callable[[_Make], str]] = {
            "its fonts are {}, and theirs {}": fonts,
            # A program is updated now and then.
            "it was written by {}, and they by {}": lambda make: (
                re.sub(r"\s*v?\d[\w.-]*", "", make.producer).strip() or "an unnamed program"
            ),
            "its paper is {}, and theirs {}": lambda make: make.paper,
        }
        commonest = {said: Counter(map(of, makes)).most_common(1)[0] for said, of in traits.items()}
        least = max(_FEWEST_OTHERS, _MOST * len(makes))
        self._traits = [(s, traits[s], value) for s, (value, n) in commonest.items() if n >= least]
        self._fixed = {
            text: own
            for text, own in template.items()
            if sum(text in m.words and _shift(m.words[text], own) < _EXACT_PT for m in makes)
            >= least
        }

    def differences(self, make: _Make) -> Iterator[str]:
        yield from (
            said.format(of(make), usual) for said, of, usual in self._traits if of(make) != usual
        )
        shifts = {
            t: _shift(make.words[t], own) for t, own in self._fixed.items() if t in make.words
        }
        if len(moved := [text for text in shifts if shifts[text] > _MOVED_PT]) > max(
            len(shifts) / 4, 2
        ):
            text = max(moved, key=shifts.__getitem__)
            mm = shifts[text] * 25.4 / 72
            yield f"{len(moved)} words stand elsewhere, “{text}” by {mm:.1f} mm"


def _shift(word: _Word, other: _Word) -> float:
    lower = abs(word.bottom - other.bottom)
    return max(_aside(word, other), lower * (lower < _LINE_PT))
