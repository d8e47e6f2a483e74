"""Tracked changes and comments in a DOCX, by the place of its characters (ECMA-376, 17.13.5)."""

from copy import deepcopy
from itertools import count
from typing import Any

from docx.document import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.text.run import Run

AUTHOR = "scanproof"
_FIRST_ID = 1_000_000  # beyond those that the file already has


class TrackedText:
    """`letters` is the body's text without its white space, and places count in that."""

    def __init__(self, document: Document) -> None:
        self._document, self._ids = document, count(_FIRST_ID)
        self._places = [
            (piece, at)
            for piece in document.element.body.iter(qn("w:t"))
            for at, letter in enumerate(piece.text or "")
            if not letter.isspace()
        ]
        self.letters = "".join(piece.text[at] for piece, at in self._places)

    def replace(self, span: range, text: str) -> None:
        """Changes must be made from the end backwards, since each makes later places stale."""
        deleted = [self._deleted(run) for run in self._runs(span, with_its_space=not text)]
        if text:
            deleted[-1].addnext(self._inserted(text, like=deleted[0][0]))

    def insert(self, place: int, text: str, *, is_after: bool) -> None:
        (run,) = self._runs(range(place, place + 1))
        (run.addnext if is_after else run.addprevious)(self._inserted(text, like=run))

    def comment(self, span: range, text: str) -> None:
        runs = [Run(run, self._document) for run in self._runs(span)]
        self._document.add_comment(runs, text, AUTHOR, initials=None)

    def _runs(self, span: range, *, with_its_space: bool = False) -> list[Any]:
        """Cut so that they hold just `span`."""
        (first, start), (last, end) = self._places[span[0]], self._places[span[-1]]
        if with_its_space and first.text[:start].endswith(" "):
            start -= 1
        elif with_its_space and last.text[end + 1 :].startswith(" "):
            end += 1
        _split(last, end + 1)
        opening = _split(first, start)
        pieces = list(self._document.element.body.iter(qn("w:t")))
        within = pieces[
            pieces.index(opening) : pieces.index(opening if last is first else last) + 1
        ]
        return list(dict.fromkeys(piece.getparent() for piece in within))

    def _deleted(self, run: Any) -> Any:
        run.addprevious(change := self._change("w:del"))
        change.append(run)
        for piece in run.findall(qn("w:t")):
            piece.tag = qn("w:delText")
        return change

    def _inserted(self, text: str, like: Any) -> Any:
        (change := self._change("w:ins")).append(run := _empty_copy(like))
        run.append(_piece(text))
        return change

    def _change(self, tag: str) -> Any:
        return OxmlElement(tag, {qn("w:id"): str(next(self._ids)), qn("w:author"): AUTHOR})


def _split(piece: Any, at: int) -> Any:
    """Ends its run before that character, and returns the piece that now begins with it."""
    run, rest = piece.getparent(), _piece(piece.text[at:])
    (following := _empty_copy(run)).extend([rest, *piece.itersiblings()])
    piece.text = piece.text[:at]
    piece.set(qn("xml:space"), "preserve")
    run.addnext(following)
    return rest


def _empty_copy(run: Any) -> Any:
    copy = OxmlElement("w:r")
    copy.extend(map(deepcopy, run.findall(qn("w:rPr"))))
    return copy


def _piece(text: str) -> Any:
    piece = OxmlElement("w:t", {qn("xml:space"): "preserve"})
    piece.text = text
    return piece
