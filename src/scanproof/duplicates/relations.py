"""From what their pages are to each other, to the relation of two documents."""

from collections.abc import Mapping

import numpy as np

from scanproof.duplicates.collection import Member, MemberPage
from scanproof.duplicates.matching import Pair, partners_among
from scanproof.duplicates.outcomes import MOSTLY, SAME_TEXT, PageMatch
from scanproof.pixels import Mask
from scanproof.results import DuplicatePair, PagePair
from scanproof.verdicts import Relation
from scanproof.wording import page_list

_DOUBTS = "Some places may differ, or may only have come out differently."
_TYPESET_AGAIN = "The text is laid out differently, so it was recognised but not compared."


def identical(a: Member, b: Member) -> DuplicatePair:
    numbers = range(1, len(a.pages) + 1)
    pages = tuple(PagePair(a=n, b=n, relation=Relation.IDENTICAL) for n in numbers)
    return _pair(a, b, Relation.IDENTICAL, 1, (1, 1), pages, [])


def related(a: Member, b: Member, matches: Mapping[Pair, PageMatch]) -> DuplicatePair | None:
    """None if they share no more than a passage."""
    laid = partners_among(matches)
    flowed = flowed_among(matches)
    held = [_held(side, laid, flowed) for side in (0, 1)]
    shares = _weighted(a, held[0]), _weighted(b, held[1])
    relation = _relation((a, b), laid, shares, held)
    if relation is None:
        return None
    chosen = sorted((laid | flowed).items(), key=lambda entry: [leaf.position for leaf in entry[0]])
    pages = tuple(
        PagePair(
            a=own.position + 1,
            b=other.position + 1,
            relation=match.relation or Relation.PARTIAL,
            differences=match.differences,
            unchecked=match.doubts,
        )
        for (own, other), match in chosen
    )
    likeness = [
        _weighted(member, held[side] | {p[side].position: m.similarity for p, m in laid.items()})
        for side, member in enumerate((a, b))
    ]
    found = _pair(a, b, relation, min(likeness), shares, pages, _obstacles(a, dict(chosen)))
    remarks = _by_page(a, [(own, match.note) for (own, _), match in chosen])
    return found.model_copy(update={"notes": (*found.notes, *remarks)})


def flowed_among(matches: Mapping[Pair, PageMatch]) -> dict[Pair, PageMatch]:
    """Pages that share text in another layout, and have no closer partner."""
    laid = partners_among(matches)
    taken = {leaf for pair in laid for leaf in pair}
    settled = {leaf for pair, m in laid.items() if m.relation is Relation.RESCAN for leaf in pair}
    return {
        pair: match
        for pair, match in matches.items()
        if not match.is_laid_out_alike and not taken.issuperset(pair) and settled.isdisjoint(pair)
    }


def _held(
    side: int, laid: dict[Pair, PageMatch], flowed: dict[Pair, PageMatch]
) -> dict[int, float]:
    """For one document's pages, the share that the other has too."""
    words: dict[int, list[Mask]] = {}
    for pair, match in flowed.items():
        words.setdefault(pair[side].position, []).append(match.words[side])
    by_text = {position: float(np.any(own, axis=0).mean()) for position, own in words.items()}
    return by_text | {pair[side].position: match.shares[side] for pair, match in laid.items()}


def _weighted(member: Member, shares: dict[int, float]) -> float:
    total = sum(member.weights.values())
    return sum(weight * shares.get(n, 0) for n, weight in member.weights.items()) / max(total, 1)


def _relation(
    members: tuple[Member, Member],
    laid: dict[Pair, PageMatch],
    shares: tuple[float, float],
    held: list[dict[int, float]],
) -> Relation | None:
    kinds = [match.relation for match in laid.values()]
    copies = [pair for pair, match in laid.items() if match.relation is not Relation.SAME_FORM]
    if len(copies) < len(laid):
        if len(copies) >= MOSTLY * len(laid):
            return Relation.VERSION
        # Two invoices share their page of terms. A receipt in two batches is another matter.
        has_a_copied_form = any(not pair[0].fingerprint.is_prose for pair in copies)
        return Relation.PARTIAL if has_a_copied_form else Relation.SAME_FORM
    counts = [len(member.weights) for member in members]
    if set(kinds) == {Relation.RESCAN} and counts == [len(laid)] * 2:
        return Relation.RESCAN
    if laid and Relation.VERSION not in kinds and len(laid) == min(counts):
        return Relation.PARTIAL
    if not laid and not any(own.is_prose for m in members for own in m.prints.values()):
        return None
    if min(shares) >= 0.9 * SAME_TEXT:
        return Relation.VERSION
    has_a_page = any(share >= MOSTLY for own in held for share in own.values())
    return Relation.PARTIAL if has_a_page or max(shares) >= SAME_TEXT else None


def _obstacles(a: Member, matches: dict[Pair, PageMatch]) -> list[str]:
    """Why some of what they share was not compared."""
    reasons = [
        (own, reason)
        for (own, _), match in matches.items()
        for reason in (
            match.obstacle,
            _DOUBTS * bool(match.doubts),
            _TYPESET_AGAIN * (not match.is_laid_out_alike),
        )
    ]
    return _by_page(a, reasons)


def _by_page(a: Member, remarks: list[tuple[MemberPage, str | None]]) -> list[str]:
    pages: dict[str, list[int]] = {}
    for own, remark in remarks:
        if remark:
            pages.setdefault(remark, []).append(own.position + 1)
    if len(a.pages) == 1:
        return list(pages)
    return [
        f"{page_list(sorted(set(n))).capitalize()} of {a.name}: {why}" for why, n in pages.items()
    ]


def _pair(
    a: Member,
    b: Member,
    relation: Relation,
    similarity: float,
    shares: tuple[float, float],
    pages: tuple[PagePair, ...],
    obstacles: list[str],
) -> DuplicatePair:
    return DuplicatePair(
        a=a.name,
        b=b.name,
        relation=relation,
        similarity=round(similarity, 3),
        checked=not obstacles,
        shares=(round(shares[0], 2), round(shares[1], 2)),
        pages=pages,
        a_sha256=a.sha256,
        b_sha256=b.sha256,
        b_is_archived=b.is_archived,
        notes=(*obstacles, *b.notes),
    )
