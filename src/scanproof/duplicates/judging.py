"""What two pages are to each other."""

from dataclasses import replace

import numpy as np

from scanproof.comparison.wording import JBIG2_NOTE, not_embedded
from scanproof.documents import reading
from scanproof.documents.source import Page
from scanproof.duplicates import links
from scanproof.duplicates.differences import Differences, differences
from scanproof.duplicates.fonts import guessed_font
from scanproof.duplicates.outcomes import MOSTLY, Fingerprint, PageMatch
from scanproof.duplicates.overlays import LAID_OUT_ALIKE, SizedPage, Superposed, laid_together
from scanproof.pixels import Rect
from scanproof.results import Discrepancy
from scanproof.verdicts import Relation

_INTACT = 0.6  # of the patches, found in their place
_PERHAPS_A_FOLD = 0.07  # of the letters, differing
_LEAST_PART = 0.1
_MOST_EDITS_ON_A_FORM = 2  # two receipts differ in their number, their time and more
_MANY_PLACES = 8
_SMALLEST_LETTER_PX = 10
_MOST_LISTED = 100
_PHOTO = "In a photo, a changed character can go unseen."
_POOR = "The print is too small or too poor to compare every character."


def judged(pages: tuple[Page, Page], prints: tuple[Fingerprint, Fingerprint]) -> PageMatch | None:
    by_text = links.text_match(*prints)
    sheets = [SizedPage.of(page, own.letter_px) for page, own in zip(pages, prints, strict=True)]
    # The smaller is the frame, since all of it can be found on the other.
    usual = -1 if sheets[1].image.size < 0.9 * sheets[0].image.size else 1
    # A desk that shows in the frame is never found on the other, so photos are tried both ways.
    for way in (usual, -usual) if any(sheet.is_a_photo for sheet in sheets) else (usual,):
        view, (first, second) = links.view_between(*prints[::way]), sheets[::way]
        guesses = view.homographies if view else []
        if (laid := laid_together(first, second, guesses)) and laid.agreement >= LAID_OUT_ALIKE:
            break
    else:
        return by_text
    in_other_fonts = first.has_stand_in_fonts != second.has_stand_in_fonts
    is_prose = any(own.is_prose for own in prints)
    found = differences(laid.pair, in_other_fonts=in_other_fonts)
    if not laid.pair.is_flat and found.sure and found.differing_letters < _PERHAPS_A_FOLD:
        laid = laid_together(first, second, guesses, unfold=True) or laid
        found = differences(laid.pair, in_other_fonts=in_other_fonts)
    guessed = len(found.sure) + len(found.doubtful) >= _MANY_PLACES and guessed_font(pages)
    # On a form it may as well be the data that differs, so there the font is only named.
    if guessed and is_prose and by_text and by_text.relation is Relation.VERSION:
        found = replace(found, sure=[], doubtful=found.sure + found.doubtful, differing_letters=0)
    relation = _relation(found, laid, by_text, is_prose)
    if relation is None:
        return by_text

    def located(box: Rect) -> Discrepancy:
        own, other = laid.corners(box)
        a, b = (first.fractions(own), second.fractions(other))[::way]
        return Discrepancy(a=a, b=b)

    is_legible = min(own.letter_px for own in prints) >= _SMALLEST_LETTER_PX
    is_whole = not found.sure or laid.agreement >= _INTACT
    obstacle = _PHOTO if not laid.pair.is_flat else None if is_legible else _POOR
    own, other = map(reading.content, pages)
    may_be_swapped = found.sure and (own.has_jbig2 or other.has_jbig2)
    return PageMatch(
        relation=relation,
        is_laid_out_alike=True,
        shares=(found.shares[::way][0], found.shares[::way][1]),
        words=by_text.words if by_text else (np.zeros(0, bool), np.zeros(0, bool)),
        similarity=min(found.shares) * (1 - found.differing_letters) * (is_whole or laid.agreement),
        differences=tuple(map(located, found.sure[:_MOST_LISTED])),
        doubts=tuple(map(located, found.doubtful[:_MOST_LISTED])),
        obstacle=not_embedded(guessed[1], guessed[0].source.name) if guessed else obstacle,
        note=JBIG2_NOTE if may_be_swapped else None,
    )


def _relation(
    found: Differences, laid: Superposed, by_text: PageMatch | None, is_prose: bool
) -> Relation | None:
    """None if their layout says less than their text."""
    are_few = len(found.sure) <= _MOST_EDITS_ON_A_FORM and found.differing_letters < 0.05
    if found.differing_letters and not is_prose:  # with no letter changed, no data differs
        are_few &= len(found.sure) + len(found.doubtful) <= 2 * _MOST_EDITS_ON_A_FORM
    if are_few and min(found.shares) < MOSTLY:
        return Relation.PARTIAL if min(found.shares) > _LEAST_PART else None
    if are_few:
        return Relation.VERSION if found.sure else Relation.RESCAN
    if not is_prose:
        return Relation.SAME_FORM
    is_same_text = by_text is not None and by_text.relation is not None
    if laid.agreement < _INTACT:
        return None
    # In prose, a template's fields cannot be told from a forger's edits, which must not be hidden.
    if not (is_same_text or found.differing_letters < 0.05):
        return Relation.SAME_FORM
    return Relation.VERSION if min(found.shares) >= MOSTLY else None
