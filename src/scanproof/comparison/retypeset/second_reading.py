"""Reading a few words of a scan again, with both readers, against what was expected there."""

from rapidfuzz.distance import Levenshtein

from scanproof.comparison.retypeset.pictures import unpacked
from scanproof.comparison.retypeset.text import Answer, Question
from scanproof.documents.words import as_typed, joined
from scanproof.recognition.quick_reader import read_quickly
from scanproof.recognition.reader import ReadLetter, is_known, read

_CLOSER = 1.3
_ANCHOR, _SEEN = 2, 5  # letters to each side that every text must fit, and that are in view


def answer(question: Question) -> Answer:
    line, span, expected = question
    assert line.strip
    text = line.text
    start, stop = max(span.start - _SEEN, 0), min(span.stop + _SEEN, len(text))
    left = line.letters[start].x if start else 0
    right = line.letters[stop].x if stop < len(text) else line.strip.width
    pixels = unpacked(line.strip)[:, left : max(right, left + 1)]
    close = read(pixels, _CLOSER)
    first = read(pixels) if line.is_foreign else read_quickly(pixels).reading
    inner = range(span.start - start, span.stop - start)
    second = _in_place_of(text[start:stop], inner, close.letters)
    before, after = text[: span.start][-_ANCHOR:], text[span.stop :][:_ANCHOR]
    goes_on = span.start > _ANCHOR, span.stop + _ANCHOR < len(text)
    said = text[span.start : span.stop]
    # A reader has no say on a text whose letters it lacks.
    able = [own for own in (first, close) if own.alphabet.has(expected + said)]
    fits = {
        own: [reader.log_likelihood(before + own + after, goes_on) for reader in able]
        for own in (expected, said, as_typed(second))
    }
    return Answer(fits if able and is_known(expected) else {}, second)


def _in_place_of(text: str, span: range, letters: list[ReadLetter]) -> str:
    """What another reading has for that span of the text."""
    steps = Levenshtein.editops(text, [as_typed(own.text) for own in letters])

    def moved(at: int) -> int:
        shifts = {"insert": 1, "delete": -1, "replace": 0}
        is_end = at == span.stop
        earlier = (s for s in steps if s.src_pos < at + (is_end and s.tag == "insert"))
        return at + sum(shifts[step.tag] for step in earlier)

    own = letters[moved(span.start) : moved(span.stop)]
    return joined("".join(" " * letter.begins_a_word + letter.text for letter in own).split())
