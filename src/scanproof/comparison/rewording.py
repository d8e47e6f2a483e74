"""What a changed place said, and what it says now, in whole words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Postfix, Prefix

from scanproof.comparison.quoting import PlacedWord
from scanproof.difference.differences import Difference, Rewording
from scanproof.difference.phrases import PRINT
from scanproof.documents.words import as_typed, joined
from scanproof.pixels import Rect
from scanproof.recognition.reader import is_known
from scanproof.recognition.words import Line, confirmed_text_in, lines_at, text_in
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind

_MOSTLY = 80  # per cent alike
_MOST_LINES = 40  # of a page, at 20 ms each; one with more changes is no longer the same page


class _Span(NamedTuple):
    """A stretch of whole words on one line."""

    box: Rect
    had_ink: bool
    has_ink: bool
    context: Rect  # with a few of the original's words beside it


@dataclass
class Reworder:
    """Words of the text layers are in the overlay's frame, where the scan has them."""

    pair: Overlay
    expected: Sequence[PlacedWord]
    drawn: Sequence[PlacedWord]  # only those of a born-digital page are believed
    _lines_read: int = 0

    def reworded(self, differences: list[Difference]) -> list[Difference]:
        """Changes within the same words become one."""
        done: list[Difference] = []
        for new in differences:
            if new.kind in PRINT and not new.message:
                new = replace(new, rewording=self._rewording(new.box))
            if old := next((other for other in done if _say_the_same(other, new)), None):
                done.remove(old)
                kind = new.kind if new.kind is old.kind else Kind.REPLACED
                box, score = Rect.around([old.box, new.box]), max(old.score, new.score)
                new = replace(new, kind=kind, box=box, score=score)
            done.append(new)
        return done

    def _rewording(self, box: Rect) -> Rewording | None:
        if self._lines_read >= _MOST_LINES:
            return None
        spans = self._spans(box)
        self._lines_read += len(spans)
        texts = [self._texts(*span) for span in spans if self._lines_read <= _MOST_LINES]
        known = [own for own in texts if own]
        if not spans or len(known) < len(spans):
            return None
        old, new = (joined(side).split() for side in zip(*known, strict=True))
        # Words that only stood close to the change.
        start, end = Prefix.similarity(old, new), Postfix.similarity(old, new)
        end = min(end, len(old) - start, len(new) - start)
        first = spans[0].box
        shared = [word for word in self.expected if _within(first, [word.box])][:start]
        after = shared[-1] if shared else None if start else self._word_before(first)
        was, now = (" ".join(words[start : len(words) - end]) for words in (old, new))
        return Rewording(was, now, after, first) if as_typed(was) != as_typed(now) else None

    def _spans(self, box: Rect) -> list[_Span]:
        before, now = (list(lines_at(page, box)) for page in (self.pair.original, self.pair.scan))
        rows = now + [own for own in before if not any(_level(own.box, o.box) for o in now)]
        spans: list[_Span] = []
        for row in sorted(rows, key=lambda line: (line.box.top, line.box.left)):
            old, new = (_words_beside(row, lines) for lines in (before, now))
            words = old + new + [own for _, own in (*self.expected, *self.drawn)]
            words = [word for word in words if _level(word, row.box)]
            span = box.grown(-min(2, box.width // 3), 0).within(row.box.grown(row.box.height, 0))
            span = span._replace(top=row.box.top, bottom=row.box.bottom)
            if span.width < span.height / 2:  # a lone sign is read with the word beside it
                span = span.grown(span.height // 2, 0)
            while (wider := Rect.around([span, *_within(span, words)])) != span:
                span = wider
            if not any(span.overlaps(other) and _level(span, other) for other, *_ in spans):
                context = Rect.around([span, *_within(span.grown(3 * span.height, 0), old)])
                had_ink, has_ink = (bool(_within(span, own)) for own in (old, new))
                spans.append(_Span(span, had_ink, has_ink, context))
        return spans

    def _texts(
        self, span: Rect, had_ink: bool, has_ink: bool, context: Rect
    ) -> tuple[str, str] | None:
        quoted, drawn = _layer_text(self.expected, span), _layer_text(self.drawn, span)
        if quoted and drawn and drawn != quoted:
            return quoted, drawn
        read = text_in(self.pair.original, span) if had_ink else ""
        if quoted is None and read:
            # Words that flowed may overlap, and the original is then a patchwork that reads badly.
            layer = joined(word.text for word in self.expected if _within(span, [word.box]))
            quoted = layer if fuzz.ratio(layer, read) > _MOSTLY else None
        if (was := quoted or read) is None:
            return None
        if not has_ink or (drawn and drawn != was):
            return was, drawn or ""
        # A reader that takes one letter for another on the original would do so on the scan.
        texts = as_typed(was), as_typed(read or "")
        is_misread = len(texts[0]) == len(texts[1]) and texts[0] != texts[1]
        if is_misread or not self._is_in_a_known_script(was, context):
            return None
        now = confirmed_text_in(self.pair.scan, span)
        return None if now is None else (was, now)

    def _is_in_a_known_script(self, text: str, context: Rect) -> bool:
        """A short Cyrillic word can be read with confidence, as Latin letters."""
        if not self.expected:
            return text_in(self.pair.original, context) is not None
        near = (
            w.text for w in self.expected if w.box.overlaps(context.grown(0, 2 * context.height))
        )
        return is_known(text + "".join(near))

    def _word_before(self, span: Rect) -> PlacedWord | None:
        earlier = [
            word
            for word in self.expected
            if 0 <= span.centre[1] - word.box.bottom < 3 * span.height
            or (_level(word.box, span) and word.box < span)
        ]
        last = max(earlier, key=lambda word: word.box.centre[1], default=None)
        row = [word for word in earlier if last and _level(word.box, last.box)]
        return max(row, key=lambda word: word.box.left) if row else None


def _say_the_same(first: Difference, second: Difference) -> bool:
    a, b = first.rewording, second.rewording
    return bool(a and b and (a.old, a.new) == (b.old, b.new) and a.span.overlaps(b.span))


def _layer_text(words: Sequence[PlacedWord], span: Rect) -> str | None:
    """None where words lie on top of each other, since one of them is then covered."""
    own = [word for word in words if _within(span, [word.box])]
    boxes = sorted(word.box for word in own)
    if any(a.right - b.left > min(a.width, b.width) / 2 for a, b in pairwise(boxes)):
        return None
    return joined(word.text for word in own)


def _words_beside(row: Line, lines: list[Line]) -> list[Rect]:
    return [word for line in lines if _level(line.box, row.box) for word in line.words]


def _within(span: Rect, words: list[Rect]) -> list[Rect]:
    """Neighbours may lean a pixel or two into each other."""
    return [
        w for w in words if _level(w, span) and w.within(span).width >= min(3, w.width, span.width)
    ]


def _level(a: Rect, b: Rect) -> bool:
    return min(a.bottom, b.bottom) - max(a.top, b.top) > 0.5 * min(a.height, b.height)
