"""What goes to workers and back. Plain data, so the parent need not import image libraries."""

from dataclasses import dataclass, field
from pathlib import Path

from scanproof.boxes import Fractions
from scanproof.documents.source import Page, Source
from scanproof.verdicts import Kind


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
    is_blank: bool = False
    heat_map: bytes | None = None  # a PNG
