"""Where a page of the original is to be signed, initialled or dated, and by whom."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanproof.boxes import overlap
from scanproof.comparison.outcomes import SigningPlace
from scanproof.comparison.signing import labels
from scanproof.comparison.signing.blanks import ROOM_PX, Blank, Phrase, blanks_on, phrases_of
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.layout.sizing import sheet_sized
from scanproof.pixels import Grey, Rect
from scanproof.verdicts import Purpose

_CAPTION_PX, _HEADING_PX = 40, 260  # how far below a line, and above it
_BLOCK = 0.32  # of the page's height, from a signature to the last of its particulars
_WIDEST, _USUAL_WIDTH_PX = 0.6, 450  # of the page; a wider rule only parts two sections


def places_on(page: Page, image: Grey | None = None) -> list[SigningPlace]:
    """With the lines for a signer's name and the like, which have no purpose."""
    fields = [field for field in reading.content(page).fields if field.is_signature]
    is_labelled = labels.may_have_places(reading.texts(page.source, [page.index])[0])
    if not (fields or is_labelled):
        return []
    image = sheet_sized(reading.render(page)) if image is None else image
    frame = Rect.of(image)
    phrases = phrases_of(reading.characters(page), frame)
    found = list(_labelled(list(blanks_on(image, phrases)), phrases, frame))
    for field in fields:
        if not any(own.purpose and overlap(own.box, field.box) for own in found):
            party = labels.role_in(re.sub(r"[\W_]+", " ", field.name))
            found.append(SigningPlace(field.box, field.name, Purpose.SIGNATURE, field.box, party))
    signatures = [own for own in found if own.purpose is Purpose.SIGNATURE]
    in_blocks = (_in_its_block(own, signatures) for own in found)
    return sorted(filter(None, in_blocks), key=lambda own: (round(own.box[3], 2), own.box[0]))


def _labelled(blanks: list[Blank], phrases: list[Phrase], frame: Rect) -> Iterator[SigningPlace]:
    is_a_closing = any(labels.is_a_closing(phrase.text) for phrase in phrases)
    labelled = [(blank, _label_of(blank, phrases, is_a_closing)) for blank in blanks]
    used = {label for _, label in labelled}
    labelled += (
        (blank, phrase)
        for phrase in phrases
        if phrase not in used and (blank := _room_after(phrase, phrases, frame))
    )
    for blank, label in labelled:
        if not label or (blank.box.width > _WIDEST * frame.width and label.box > blank.box):
            continue
        text, purpose = label.text.strip(" :：/"), labels.purpose_of(label.text)
        is_a_caption = label.box.top >= blank.box.bottom
        if not purpose and not labels.is_a_particular(label.text):
            purpose = Purpose.SIGNATURE if is_a_caption or _is_only_a_role(label.text) else None
            if not purpose:
                continue
        party = labels.role_in(text) or (text if not labels.purpose_of(label.text) else None)
        if purpose is Purpose.SIGNATURE:
            party = party or _heading_of(blank.box, label.box, phrases)
        boxes = (frame.fractions(box) for box in (blank.box, label.box))
        yield SigningPlace(next(boxes), text, purpose, next(boxes), party)


def _label_of(blank: Blank, phrases: Sequence[Phrase], is_a_closing: bool) -> Phrase | None:
    """To its left, else under its line, else at the head of its column."""
    box = blank.box
    words = [own for own in phrases if any(map(str.isalpha, own.text))]
    row = box._replace(left=0, right=box.left + 12, top=box.bottom - min(box.height, 60))
    beside = [own for own in words if own.box.within(row).area > own.box.area / 2]
    # In a table, the cells between a blank and its row's label may be filled.
    known = [own for own in beside if _says_what(own.text)]
    left = max(known or beside, key=lambda own: own.box.right, default=None)
    caption = box._replace(top=box.bottom, bottom=box.bottom + _CAPTION_PX)
    below = min(
        (own for own in words if own.box.overlaps(caption) and own.box.left > box.left - 20),
        key=lambda own: own.box,
        default=None,
    )
    if left and _says_what(left.text):
        return left
    if blank.is_a_cell:
        column = box._replace(top=box.top - 3 * _HEADING_PX, bottom=box.top)
        heads = [own for own in words if own.box.within(column) == own.box]
        head = max(heads, key=lambda own: own.box.top, default=None)
        return head if head and labels.purpose_of(head.text) else None
    if below and box.height > ROOM_PX / 2 and below.box.width <= box.width:
        is_a_name = is_a_closing and labels.is_a_label(below.text) and below.text.istitle()
        is_a_party = (is_a_name or _is_only_a_role(below.text)) and not blank.opens_a_row
        if is_a_party or _says_what(below.text):
            return below
    is_by_a_role = left and _is_only_a_role(left.text) and box.left - left.box.right < ROOM_PX
    return left if is_by_a_role and is_a_closing else None


def _says_what(label: str) -> bool:
    return bool(labels.purpose_of(label)) or labels.is_a_particular(label)


def _is_only_a_role(label: str) -> bool:
    return bool(labels.role_in(label)) and len(label.split()) <= 3 and not label.endswith(".")


def _room_after(label: Phrase, phrases: Sequence[Phrase], frame: Rect) -> Blank | None:
    """For a label with a colon and no line."""
    if not (label.text.endswith((":", "：")) and labels.purpose_of(label.text)):
        return None
    _, top, left, bottom = label.box
    later = (own.box.left for own in phrases if own.box.overlaps(Rect(left, top, 10**6, bottom)))
    right = min([left + _USUAL_WIDTH_PX, frame.right, *later])
    return Blank(Rect(left, top - 20, right, bottom + 10)) if right - left > 150 else None


def _heading_of(blank: Rect, label: Rect, phrases: Sequence[Phrase]) -> str | None:
    """The party that is named above it: in its own column, or else in its label's."""
    reach = Rect(blank.left, blank.top - _HEADING_PX, blank.right, blank.top + 4)
    columns = reach, reach._replace(left=label.left, right=label.right)
    named = [
        (-round(own.box.bottom / 30), not labels.role_in(own.text), side, own.text)
        for side, column in enumerate(columns)
        for own in phrases
        if own.box.overlaps(column)
        and labels.is_a_label(own.text)
        and not (labels.purpose_of(own.text) or re.search(r"\d|\b[Dd]ate\b", own.text))
    ]
    heading = min(named)[-1] if named else None
    return heading and (labels.role_in(heading) or heading.rstrip(":："))


def _in_its_block(place: SigningPlace, signatures: Sequence[SigningPlace]) -> SigningPlace | None:
    """A date or a name counts only near a signature, whose party it shares."""
    if place.purpose in (Purpose.SIGNATURE, Purpose.INITIALS):
        return place

    def distance(signature: SigningPlace) -> float:
        down = place.box[3] - signature.box[3]
        return abs(place.box[0] - signature.box[0]) + (down if down > -0.01 else -3 * down)

    near = [own for own in signatures if abs(place.box[3] - own.box[3]) < _BLOCK]
    return replace(place, party=min(near, key=distance).party) if near else None
