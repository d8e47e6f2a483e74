"""What was entered where the original has a place for it."""

from collections.abc import Iterator
from functools import cache

import cv2

from scanproof.comparison.quoting import Quoter
from scanproof.comparison.wording import entered
from scanproof.difference.differences import Difference
from scanproof.difference.observation import Observation
from scanproof.documents import pdf, reading
from scanproof.documents.pdf_content import FormField
from scanproof.documents.source import Page
from scanproof.layout.ink import square
from scanproof.pixels import Grey, Rect
from scanproof.registration.overlay import Overlay
from scanproof.verdicts import Kind

_SLACK_PX = 6
_DUST_PIXELS = 20
_EMPTY = ("", "Off")
_SIGNATURE = "A signature's appearance"


def with_fields(
    differences: list[Difference], seen: Observation, original: Page, returned: Page
) -> list[Difference]:
    """Print added in an empty field is an entry, and in a signature field a mark."""
    pair, filled = seen.pair, reading.content(returned).fields
    words = cache(lambda: Quoter(reading.characters(returned), pair.page))
    made = []
    for field in (*reading.content(original).fields, *_own_signatures(pair, returned, filled)):
        area = pair.page.part(field.box).grown(_SLACK_PX)
        inside = [d for d in differences if d.box.within(area).area > 0.7 * d.box.area]
        differences = [d for d in differences if d not in inside]
        inside = [d for d in inside if not _is_an_unprinted_control(d, field, pair)]
        # More added to a value that the sender filled in changes that value.
        is_empty = field.value in _EMPTY
        entries = [d for d in inside if is_empty and (field.is_tick_box or only_adds(d, pair))]
        twin = next((own for own in filled if own.name == field.name), None)
        # E-signing services flatten fields into the page's text.
        value = twin.value if twin else words().text_in(area.grown(-_SLACK_PX)) if entries else ""
        if entries and (value not in _EMPTY or any(d.kind is not Kind.MARK for d in entries)):
            made.append(_entry(field, entries, None if value in _EMPTY else value))
            inside = [d for d in inside if d not in entries]
        differences += inside
    return made + [d for d in differences if not (made and _is_all_entries(d, made, seen))]


def _is_an_unprinted_control(difference: Difference, field: FormField, pair: Overlay) -> bool:
    """A button or a drop-down's arrow, which a viewer shows and paper does not."""
    if not field.screen_only or difference.kind is Kind.MARK:
        return False
    box, control = difference.box, pair.page.part(field.screen_only).grown(2 * _SLACK_PX)
    return box.within(control) == box and not _has_more_ink(pair.scan, pair.original, box)


def _is_all_entries(difference: Difference, entries: list[Difference], seen: Observation) -> bool:
    """One mark may span the entries of several fields."""
    if difference.kind is not Kind.MARK:
        return False
    ink = seen.new_ink(box := difference.box)
    for entry in entries:
        ink[entry.box.grown(_SLACK_PX).shifted(-box.left, -box.top).window] = False
    return bool(ink.sum() < _DUST_PIXELS) and any(box.overlaps(entry.box) for entry in entries)


def _own_signatures(
    pair: Overlay, returned: Page, fields: tuple[FormField, ...]
) -> Iterator[FormField]:
    """The returned file's own field counts only once it is signed, and not for the page below."""
    for field in (field for field in fields if field.is_signed):
        bare = cv2.resize(
            pdf.render_without_annotations(returned), (pair.page.width, pair.page.height)
        )
        if not _has_more_ink(bare, pair.original[pair.page.window], Rect.of(bare).part(field.box)):
            yield field


def only_adds(difference: Difference, pair: Overlay) -> bool:
    """An entry may touch the line that it is written on."""
    box = difference.box
    gains, loses = (
        _has_more_ink(pair.scan, pair.original, box),
        _has_more_ink(pair.original, pair.scan, box),
    )
    return difference.kind in (Kind.ADDED, Kind.MARK) or (gains and not loses)


def _has_more_ink(page: Grey, other: Grey, box: Rect) -> bool:
    known = cv2.erode(other[box.window], square(5))
    return bool(((page[box.window] < 128) & (known > 200)).sum() > _DUST_PIXELS // 4)


def _entry(field: FormField, parts: list[Difference], value: str | None) -> Difference:
    box, score = Rect.around(part.box for part in parts), max(part.score for part in parts)
    if field.is_signature:
        return Difference(Kind.MARK, box, score, _SIGNATURE)
    return Difference(Kind.FILLED, box, score, entered(field.name, value), value=value)
