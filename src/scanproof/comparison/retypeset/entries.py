"""What stands at the original's places to sign, in a document that was typeset again."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from scanproof.boxes import Fractions, centre, grown, holds, overlap
from scanproof.comparison.machine_text import is_a_statement
from scanproof.comparison.outcomes import SeenPlace, SigningPlace
from scanproof.comparison.retypeset.alignment import Alignment, Placed
from scanproof.comparison.retypeset.edits import Edit
from scanproof.comparison.retypeset.text import PageText, TextLine
from scanproof.comparison.signing.outcome import signature_at
from scanproof.comparison.wording import entered
from scanproof.results import Finding, Signature
from scanproof.verdicts import Kind

_SLACK = 0.008  # of the page


class _Located(NamedTuple):
    place: SigningPlace
    original_index: int
    page: int
    box: Fractions | None  # None if its label was not found in the body of the text


class Entries:
    """Each place is taken to have moved as its label did."""

    def __init__(
        self, found: Alignment, original: Sequence[PageText], returned: Sequence[PageText]
    ) -> None:
        self.findings: list[tuple[int, Finding]] = []
        self._returned = returned
        pairs = [(found.old[old], found.new[new]) for new, old in found.partners.items()]
        pairs += ((found.old[old.start], found.new[new.start]) for new, old in found.displaced)
        self._places = [
            _located(place, index, pairs, len(returned))
            for index, page in enumerate(original)
            for place in page.places
        ]

    def without_typed_ones(self, edits: list[Edit]) -> list[Edit]:
        """Whole lines that were inserted at such places become `findings`."""
        others = []
        for edit in edits:
            lines = [line for line, _ in groupby(own.line for own in edit.new)]
            is_whole = not edit.old and len(edit.new) == sum(len(own.letters) for own in lines)
            places = [self._place_of(line) for line in lines] if is_whole else [None]
            if not all(places):
                others.append(edit)
                continue
            for line, own in zip(lines, filter(None, places), strict=True):
                self.findings.append((line.page, _entry(line, own)))
        return others

    def signatures(self, numbers: Sequence[int]) -> Iterator[Signature]:
        """`numbers` are those of the returned pages."""
        for place, index, page, box in (own for own in self._places if own.place.purpose):
            text = self._returned[page]
            ink = [*text.not_text, *((f.kind, f.box) for n, f in self.findings if n == page)]
            near = {kind for kind, own in ink if box and overlap(box, own)}
            here = {kind for kind, own in ink if box and holds(grown(box, _SLACK), centre(own))}
            is_filled = True if here - {Kind.UNCHECKED} else None if near or not box else False
            seen = SeenPlace(index, place, text.as_scanned(box or place.box), is_filled)
            yield signature_at(numbers[page], seen)

    def _place_of(self, line: TextLine) -> _Located | None:
        holding = (
            own
            for own in self._places
            if own.page == line.page and own.box and holds(grown(own.box, _SLACK), line.box)
        )
        return None if is_a_statement(line.spaced) else next(holding, None)


def _located(
    place: SigningPlace, index: int, pairs: list[tuple[Placed, Placed]], pages: int
) -> _Located:
    for old, new in pairs:
        if old.line.page == index and holds(place.label_box, centre(old.letter.box)):
            (x, y, *_), (to_x, to_y, *_) = centre(old.letter.box), centre(new.letter.box)
            left, top, right, bottom = place.box
            box = left + to_x - x, top + to_y - y, right + to_x - x, bottom + to_y - y
            return _Located(place, index, new.line.page, box)
    return _Located(place, index, min(index, pages - 1), None)


def _entry(line: TextLine, own: _Located) -> Finding:
    value = line.spaced if all(letter.is_sure for letter in line.letters) else None
    return Finding(
        kind=Kind.FILLED,
        score=1,
        message=entered(own.place.label, value),
        box=line.box,
        original_box=own.place.box,
        original_page=own.original_index + 1,
        value=value,
    )
