"""What a file holds beyond the drawing of its pages. Plain data, read by workers."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from scanproof.boxes import WHOLE_PAGE, Fractions


class Gap(Enum):
    """Why something was not drawn, as the user is told. {} is its name."""

    XFA = (
        "This is an XFA form, which only Adobe's viewers show; its pages are placeholders. "
        "Print it to PDF there, and check that."
    )
    PORTFOLIO = "This is a portfolio. Only its cover was drawn; save its files, and check those."
    PAGE_COUNT = (
        "The file miscounts its pages, and other viewers show {}. "
        "Print it to PDF in one of them, and check that."
    )
    FURTHER_PICTURES = "The file holds further pictures, and only the first was read."
    UNREAD = "The file's structure could not be read ({}), so some of it may not have been drawn."
    DAMAGED = "A picture or a part of the page is damaged or cut off. Ask for the file again."
    GLYPHS = (
        "The font {} is not embedded, and none that is installed has these characters. "
        "Install it, or export the file again with its fonts."
    )
    NO_APPEARANCE = (
        "An annotation or form entry does not say how it looks, so viewers differ on it. "
        "Print the file to PDF, and check that."
    )
    ONLY_PRINTED = (
        "An annotation or layer prints here and does not show on screen. "
        "Print the file to PDF, and check that."
    )
    ONLY_SHOWN = (
        "An annotation or layer shows here on screen and does not print. "
        "Print the file to PDF, and check that."
    )
    HIDDEN_LAYER = "A layer that is switched off has content here. Switch it on in a viewer."
    COMMENT = "A comment, which shows only when it is opened, says “{}”."
    ATTACHMENT = "The attachment {} was not checked. Save it, and check it by itself."
    XFA_DATA = (
        "The form also has XFA data, which Adobe's viewers show in place of its fields and which "
        "was not checked. Print it to PDF there, and check that."
    )
    SCRIPT = "The file has a script, which can change what it shows and which was not run."


_BESIDE_THE_PRINT = {
    Gap.ONLY_SHOWN,
    Gap.HIDDEN_LAYER,
    Gap.COMMENT,
    Gap.ATTACHMENT,
    Gap.XFA_DATA,
    Gap.SCRIPT,
}


@dataclass(frozen=True)
class Undrawn:
    gap: Gap
    digest: str  # of the content: the same in a copy that was saved again. "" equals nothing
    box: Fractions = WHOLE_PAGE
    name: str = ""

    @property
    def message(self) -> str:
        return self.gap.value.format(self.name[:200])

    @property
    def is_print(self) -> bool:
        """Whether a printout may show it. If not, it matters only where two files differ in it."""
        return self.gap not in _BESIDE_THE_PRINT


@dataclass(frozen=True)
class Link:
    """One that leads out of the document."""

    target: str
    box: Fractions
    text: str  # under it, without spaces


@dataclass(frozen=True)
class Extras:
    undrawn: tuple[Undrawn, ...] = ()  # on the page
    of_file: tuple[Undrawn, ...] = ()  # the same for each page of the file
    links: tuple[Link, ...] = ()
    is_born_digital: bool = False


def unread(cause: str) -> Extras:
    return Extras(of_file=(Undrawn(Gap.UNREAD, "", name=cause),))


def each_undrawn(extras: dict[int, Extras]) -> Iterator[tuple[int, Undrawn]]:
    """With its page. What belongs to a whole file comes once, with the first of its pages."""
    seen: set[Undrawn] = set()
    for key, own in extras.items():
        yield from ((key, each) for each in (*own.of_file, *own.undrawn) if each not in seen)
        seen.update(own.of_file)


def unshared(
    own: dict[int, Extras], other: dict[int, Extras], partners: dict[int, int]
) -> list[tuple[int, Undrawn]]:
    """What was not drawn of one document, unless the other has the very same.

    Print must also be on the page's partner, or failing one, on the page of the same number.
    """
    anywhere = {(each.gap, each.digest) for _, each in each_undrawn(other)}

    def is_shared(key: int, each: Undrawn) -> bool:
        if not each.is_print or each in own[key].of_file:
            return (each.gap, each.digest) in anywhere
        there = other.get(partners.get(key, key), Extras()).undrawn
        return any((each.gap, each.digest) == (twin.gap, twin.digest) for twin in there)

    return [(k, each) for k, each in each_undrawn(own) if not (each.digest and is_shared(k, each))]
