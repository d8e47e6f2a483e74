"""A document's places to sign, from all copies of their pages, and what they mean for it."""

from collections.abc import Iterable

from scanproof.comparison.outcomes import SeenPlace
from scanproof.results import Comparison, Signature
from scanproof.verdicts import Purpose, Verdict

_NO_PLACE = "Signatures were required, but no place to sign was found in the original."
_BEST_FIRST = True, None, False


def signature_at(number: int, seen: SeenPlace) -> Signature:
    """`number` is the returned page's."""
    assert seen.place.purpose
    return Signature(
        page=number,
        box=seen.box,
        label=seen.place.label,
        signed=seen.is_filled,
        purpose=seen.place.purpose,
        party=seen.place.party,
        original_page=seen.original_index + 1,
        original_box=seen.place.box,
    )


def together(copies: Iterable[Signature]) -> tuple[Signature, ...]:
    """Of counterparts, the one that has each place signed."""
    best: dict[object, Signature] = {}
    for own in sorted(copies, key=lambda own: _BEST_FIRST.index(own.signed)):
        best.setdefault((own.original_page, own.original_box), own)
    return tuple(sorted(best.values(), key=_in_reading_order))


def _in_reading_order(own: Signature) -> tuple[float, ...]:
    return own.original_page, round(own.original_box[3], 2), own.original_box[0]


def with_signatures_required[C: Comparison](result: C) -> C:
    if result.verdict not in (Verdict.MATCH, Verdict.MARKED):
        return result
    states = {own.signed for own in result.signatures if own.purpose is not Purpose.DATE}
    if states == {True}:
        return result
    verdict = Verdict.UNSIGNED if False in states else Verdict.INCONCLUSIVE
    notes = result.notes if states else (*result.notes, _NO_PLACE)
    return result.model_copy(update={"verdict": verdict, "notes": notes})
