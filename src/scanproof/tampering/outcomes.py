"""What goes to workers and back. Plain data, so the parent need not import image libraries."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from scanproof.boxes import WHOLE_PAGE, Fractions, around, overlap
from scanproof.documents.source import Page, Source
from scanproof.verdicts import Kind

if TYPE_CHECKING:
    from scanproof.age.impressions import Impression


@dataclass(frozen=True)
class Engine:
    """How the network is run."""

    model: Path | None = None  # in place of the shipped one
    threads: int = 1


AS_SHIPPED = Engine()


@dataclass(frozen=True)
class Revisions:
    """The earlier states of a PDF."""

    files: tuple[tuple[Source, int], ...] = ()  # each with its number of pages; the oldest first
    unread: int = 0


@dataclass(frozen=True)
class Clue:
    """One place, with each kind of evidence there and its reason; the strongest first."""

    reasons: dict[Kind, str]
    score: float
    box: Fractions
    source_box: Fractions | None = None
    original_text: str | None = None
    value: str | None = None
    earlier: tuple[Page, Fractions] | None = None  # the same place in an earlier revision


@dataclass
class Examination:
    clues: list[Clue] = field(default_factory=list)
    score: float = 0  # of the most suspect place, also if that is no clue
    applied: list[Kind] = field(default_factory=list)
    not_applied: dict[Kind, str] = field(default_factory=dict)
    unchecked: list[tuple[Fractions, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    has_unread_content: bool = False  # so it is not blank, whatever it looks like
    is_blank: bool = False
    heat_map: bytes | None = None  # a PNG
    weights: set[str] = field(default_factory=set)  # the names of those that ran
    kept: dict[int, object] = field(default_factory=dict)  # by detector, for the whole document
    impression: Impression | None = None  # to hold against the other pages'

    def add(self, other: Examination) -> None:
        self.clues = merged([*self.clues, *other.clues])
        self.applied += other.applied
        self.not_applied = other.not_applied | self.not_applied
        self.unchecked += other.unchecked
        self.notes += other.notes
        self.weights |= other.weights


def merged(clues: list[Clue]) -> list[Clue]:
    """Clues at one place become one, named after the strongest."""
    kept: list[Clue] = []
    for clue in sorted(clues, key=lambda clue: -clue.score):
        same = (
            index
            for index, other in enumerate(kept)
            if overlap(clue.box, other.box) and WHOLE_PAGE not in (clue.box, other.box)
        )
        if (index := next(same, None)) is None:
            kept.append(clue)
            continue
        first = kept[index]
        kept[index] = replace(
            first,
            reasons=first.reasons
            | {k: v for k, v in clue.reasons.items() if k not in first.reasons},
            box=around([first.box, clue.box]),
            source_box=first.source_box or clue.source_box,
            original_text=first.original_text or clue.original_text,
            value=first.value or clue.value,
            earlier=first.earlier or clue.earlier,
        )
    return kept
