"""Links whose targets came, went or changed. Their text may stand anywhere in the document."""

import math
from collections.abc import Iterator

from scanproof.boxes import Fractions, overlap
from scanproof.documents.extras import Extras, Link
from scanproof.results import Finding
from scanproof.verdicts import Kind

_INSIDE_THE_MARGINS: Fractions = (0.05, 0.08, 0.95, 0.92)  # scanning apps link their own footer
_ROUNDING = 1e-3  # of the page; a file that is saved again has other last digits
_SHORTEST_TEXT = 3  # characters; a link's box may graze a few of its neighbours'


def link_changes(
    sent: dict[int, Extras], returned: dict[int, Extras], partners: dict[int, int]
) -> Iterator[tuple[int, Finding]]:
    """Each with its returned page. `partners` gives such a page's original."""
    sent_texts, returned_texts = _texts_by_target(sent), _texts_by_target(returned)
    replaced: set[str] = set()
    for index, partner in partners.items():
        before, now = sent[partner], returned[index]
        for link in now.links:
            if old := _replaced_by(link, before.links, sent_texts, returned_texts):
                replaced.add(old.target)
                message = f"A link leads to {link.target}, and in the original to {old.target}"
                yield index, _finding(Kind.REPLACED, message, link, old.target, link.target)
            elif link.target in sent_texts:
                continue
            elif before.is_born_digital and now.is_born_digital:
                message = f"A link to {link.target} is not in the original"
                yield index, _finding(Kind.ADDED, message, link, None, link.target)
            elif overlap(link.box, _INSIDE_THE_MARGINS):
                message = f"A link to {link.target} cannot be checked, since one page is a scan."
                yield index, _finding(Kind.UNCHECKED, message, link, None, link.target)
    kept = replaced.union(returned_texts)
    for index, partner in partners.items():
        if sent[partner].is_born_digital and returned[index].is_born_digital:
            gone = {own.target: own for own in sent[partner].links if own.target not in kept}
            for target, link in gone.items():
                message = f"The original's link to {target} is gone"
                yield index, _finding(Kind.REMOVED, message, link, target, "")


def _replaced_by(
    link: Link, before: tuple[Link, ...], sent: dict[str, str], returned: dict[str, str]
) -> Link | None:
    """The link that stood for this one's text or in its place, if that had another target."""
    in_place = [old for old in before if overlap(old.box, link.box)]
    if any(old.target == link.target for old in in_place):
        return None
    if link.target not in sent:
        lost = [old for old in before if old.target not in returned]
        alike = (old for old in before if old.text == link.text and (old.text or old in in_place))
        return next(alike, None) or next((old for old in lost if old in in_place), None)
    # The original has this target too, so two links may have been swapped.
    if len(link.text) < _SHORTEST_TEXT or link.text in sent[link.target]:
        return next((old for old in in_place if _is_same_place(old, link)), None)
    owners = (target for target, text in sent.items() if link.text in text)
    return next((Link(target, link.box, link.text) for target in owners), None)


def _is_same_place(a: Link, b: Link) -> bool:
    return a.text == b.text and math.dist(a.box, b.box) < _ROUNDING


def _texts_by_target(pages: dict[int, Extras]) -> dict[str, str]:
    """Joined, since a link that runs over two lines is stored as two."""
    texts: dict[str, str] = {}
    for link in (link for page in pages.values() for link in page.links):
        texts[link.target] = texts.get(link.target, "") + link.text
    return texts


def _finding(kind: Kind, message: str, link: Link, old: str | None, new: str) -> Finding:
    return Finding(
        kind=kind,
        score=1,
        message=message,
        box=link.box,
        original_box=link.box,
        original_text=old,
        value=new,
    )
