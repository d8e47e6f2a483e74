"""What a report shows of a document or a pair, and drawing the pictures for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scanproof.boxes import Fractions
from scanproof.documents.source import Page
from scanproof.report import Checked
from scanproof.report.pictures import PREVIEW_PX, Crop, Drawn, draw
from scanproof.results import Finding
from scanproof.workers import Workers

_PLAIN_PREVIEW_PX = 900  # for pages without findings, which nobody zooms into


@dataclass(frozen=True)
class Excerpt:
    caption: str
    page: Page
    box: Fractions
    crop: Crop | None = None


@dataclass(frozen=True)
class Card:
    """One thing for a reviewer to decide."""

    key: str
    number: int  # in its document, from 1
    kind: str
    tone: str  # a verdict or a relation, which gives it its colour
    messages: Sequence[str]
    innocent_explanations: Sequence[str] = ()
    before: Excerpt | None = None
    after: Excerpt | None = None
    finding: Finding | None = None

    @property
    def words(self) -> tuple[str | None, str | None]:
        """Before and after."""
        if not (own := self.finding):
            return None, None
        return own.original_text, "(nothing)" if own.value == "" else own.value

    @property
    def excerpts(self) -> list[Excerpt]:
        return [own for own in (self.before, self.after) if own]


class Label(NamedTuple):
    """A place on a page that is no finding."""

    box: Fractions
    tone: str
    text: str


@dataclass(frozen=True)
class Pane:
    caption: str
    page: Page
    labels: Sequence[Label] = ()
    mesh: bytes | None = None
    heat_map: bytes | None = None
    drawn: Drawn | None = None


@dataclass(frozen=True)
class Sheet:
    """A page, beside what it is held against."""

    name: str  # in the list of pages
    title: str
    verdict: str
    tone: str
    cards: Sequence[Card] = ()
    left: Pane | None = None
    right: Pane | None = None
    text: str = ""

    @property
    def panes(self) -> list[Pane]:
        return [own for own in (self.left, self.right) if own]

    def boxes_on(self, pane: Pane) -> list[tuple[Card, Fractions]]:
        return [(c, own.box) for c in self.cards for own in c.excerpts if own.page == pane.page]


@dataclass(frozen=True)
class Subject:
    """A document, a pair of duplicates, or a check that has neither."""

    number: int  # from 1
    title: str
    verdict: str  # as it is shown, with any reservation
    tone: str
    meaning: str = ""
    statements: Sequence[str] = ()
    sheets: Sequence[Sheet] = ()
    record: Sequence[tuple[str, str]] = ()
    original: str | None = None
    sha256: str | None = None
    checked: Checked | None = None

    @property
    def has_a_redline(self) -> bool:
        return bool(self.checked and self.checked.original)

    @property
    def cards(self) -> list[Card]:
        return [card for sheet in self.sheets for card in sheet.cards]


def with_pictures(sheet: Sheet, workers: Workers) -> Sheet:
    """Where a page cannot be drawn, a finding already says that it could not be read."""
    boxes: dict[Page, list[Fractions]] = {pane.page: [] for pane in sheet.panes}
    for excerpt in (own for card in sheet.cards for own in card.excerpts):
        boxes.setdefault(excerpt.page, []).append(excerpt.box)
    meshes = {pane.page: pane.mesh for pane in sheet.panes}
    size = PREVIEW_PX if sheet.cards else _PLAIN_PREVIEW_PX
    running = {p: workers.submit(draw, p, own, meshes.get(p), size) for p, own in boxes.items()}
    drawn = {page: future.result() for page, future in running.items() if not future.exception()}
    crops = {
        (page, box): crop
        for page, own in drawn.items()
        for box, crop in zip(boxes[page], own.crops, strict=True)
    }

    def cropped(excerpt: Excerpt | None) -> Excerpt | None:
        return excerpt and replace(excerpt, crop=crops.get((excerpt.page, excerpt.box)))

    def filled(pane: Pane | None) -> Pane | None:
        return pane and replace(pane, drawn=drawn.get(pane.page))

    cards = [replace(c, before=cropped(c.before), after=cropped(c.after)) for c in sheet.cards]
    return replace(sheet, cards=cards, left=filled(sheet.left), right=filled(sheet.right))
