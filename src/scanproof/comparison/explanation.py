"""What the PDFs' own text and form fields add to a difference that was seen in the pixels."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from scanproof.comparison.differences import Difference
from scanproof.documents import reading
from scanproof.documents.pdf_content import Character, FormField, is_standard_font
from scanproof.documents.source import Page
from scanproof.documents.words import joined
from scanproof.pixels import Rect
from scanproof.verdicts import Kind

_LONGEST_QUOTE = 120
_FEWEST_REPEATS = 3
_BESIDE_PX = 14  # about a letter


class Explainer:
    """`page` is where the original lies in the frame that boxes are given in."""

    def __init__(self, original: Page, page: Rect) -> None:
        self._original, self._page = original, page

    @cached_property
    def _characters(self) -> list[tuple[Rect, Character]]:
        return [(self._page.part(c.box), c) for c in reading.characters(self._original)]

    def quote(self, box: Rect, kind: Kind) -> str | None:
        """The original's words at a box; for an addition, the word that it touches."""
        if kind in (Kind.MARK, Kind.FILLED):
            return None
        found = self._at(box) or (
            self._at(box.grown(_BESIDE_PX, 0), touching=True) if kind is Kind.ADDED else []
        )
        words = {character.word: "" for character in found}
        for _, character in self._characters:
            if character.word in words:
                words[character.word] += character.text
        text = joined(words.values())
        return (text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…") or None

    def with_fields(self, differences: list[Difference], returned: Page) -> list[Difference]:
        """Print added inside a form field is an entry, and inside a signature field a mark."""
        filled = reading.content(returned).fields
        signatures = [field for field in filled if field.is_signature]
        for field in (*reading.content(self._original).fields, *signatures):
            area = self._page.part(field.box).grown(6)
            kinds = [Kind.ADDED, Kind.MARK] + [Kind.OVERWRITTEN, Kind.REPLACED] * field.is_tick_box
            entries = [
                d
                for d in differences
                if d.kind in kinds and d.box.within(area).area > 0.7 * d.box.area
            ]
            value = self._entry(field, filled, returned) if entries else None
            is_typed = value or any(entry.kind is not Kind.MARK for entry in entries)
            # More added to a value that the sender filled in changes that value.
            was_empty = field.is_signature or field.value in ("", "Off")
            if entries and is_typed and was_empty:
                box, score = Rect.around(e.box for e in entries), max(e.score for e in entries)
                entry = Difference(Kind.MARK, box, score, "A signature's appearance")
                if not field.is_signature:
                    message = f"Field “{field.name}” was filled in" + (
                        f": “{value}”" if value else ""
                    )
                    entry = Difference(Kind.FILLED, box, score, message, value=value)
                differences = [d for d in differences if d not in entries] + [entry]
        return differences

    def guessed_fonts(self, changes: Mapping[Difference, Rect]) -> dict[Difference, str]:
        """A letter that differs wherever it stands, in a font that we had to guess, is no edit.

        Takes changes with their boxes on the original. Gives the font for those that it explains.
        """
        touched = {d: self._at(box, touching=d.kind is Kind.ADDED) for d, box in changes.items()}
        differing = Counter(
            (c.substituted_font, c.text) for c in {c for found in touched.values() for c in found}
        )
        present = Counter((c.substituted_font, c.text) for _, c in self._characters)
        systematic = {
            letter
            for letter, count in differing.items()
            if letter[0] and count >= max(_FEWEST_REPEATS, 0.6 * present[letter])
        }
        unlike = {
            font
            for font, letters in Counter(font for font, _ in systematic).items()
            if font and (letters >= _FEWEST_REPEATS or not is_standard_font(font))
        }
        return {
            change: c.substituted_font
            for change, found in touched.items()
            for c in found or self._at(changes[change].grown(_BESIDE_PX, 0), touching=True)
            if c.substituted_font
            and (
                c.substituted_font in unlike
                or (len(found) == 1 and (c.substituted_font, c.text) in systematic)
            )
        }

    def _at(self, box: Rect, *, touching: bool = False) -> list[Character]:
        least = 0 if touching else 0.3
        return [
            character
            for rect, character in self._characters
            if rect.top < box.bottom
            and rect.bottom > box.top
            and rect.within(box).area > least * min(rect.area, box.area)
        ]

    def _entry(self, field: FormField, filled: tuple[FormField, ...], returned: Page) -> str | None:
        if twin := next((f for f in filled if f.name == field.name), None):
            return None if twin.value == "Off" else twin.value or None
        area = self._page.part(field.box)  # e-signing services flatten fields into page text
        words: dict[int, str] = {}
        for character in reading.characters(returned):
            if self._page.part(character.box).overlaps(area):
                words[character.word] = words.get(character.word, "") + character.text
        return joined(words.values()) or None
