"""What a check returns. These models are also the JSON schema and the reports' input."""

from datetime import datetime
from enum import StrEnum
from itertools import groupby
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, field_validator

from scanproof.boxes import Fractions
from scanproof.verdicts import Kind, Purpose, Relation, Verdict


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True, serialize_by_alias=True, validate_by_name=True)


class Finding(_Result):
    kind: Kind
    score: float
    message: str
    box: Fractions
    original_box: Fractions | None = None
    original_text: str | None = None
    value: str | None = None
    """What the returned page says there: "" if the words are gone, None if they were not read."""
    clause: str | None = None
    """The number, or else the heading, of the original's clause that it lies in."""
    original_page: int | None = None
    """Set where the text came from another page of the original than the scan's own."""


class OriginalPage(_Result):
    file: str
    page: int


class PageResult(_Result):
    number: int
    verdict: Verdict
    original: OriginalPage | None = None
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()
    mesh: bytes | None = Field(default=None, exclude=True, repr=False)
    """Where an even grid over the original lies on the scan, for a report's overlay.

    It is empty if the page was compared by its wording, and None if it was not compared.
    """


class InputFile(_Result):
    file: str
    sha256: str
    size: int
    pages: int


class IgnoredRegion(_Result):
    """A part of the original that may differ; on every page if `page` is None."""

    box: Fractions
    page: PositiveInt | None = None

    @field_validator("box")
    @classmethod
    def _lies_on_the_page(cls, box: Fractions) -> Fractions:
        left, top, right, bottom = box
        if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
            raise ValueError("a box is left, top, right and bottom, in fractions of the page")
        return box


class Signature(_Result):
    """A place to sign, initial or date. `page` and `box` are on the returned document."""

    page: int
    box: Fractions
    label: str
    signed: bool | None
    """None if that could not be checked. It does not say whose hand it is."""
    purpose: Purpose
    party: str | None
    original_page: int
    original_box: Fractions


class DigitalSignature(_Result):
    file: str
    field: str
    signer: str | None
    """As the certificate has it, which proves nothing unless it `is_trusted`."""
    is_intact: bool | None
    """None if it is of a kind that cannot be validated."""
    later_changes: str | None
    is_trusted: bool


class DocumentResult(_Result):
    """What every check says of one document."""

    schema_version: Literal[1] = Field(default=1, alias="schema")
    file: str
    sha256: str | None = None
    """Of `file`, which is the first when several were joined; `inputs` has them all."""
    verdict: Verdict
    error: str | None = None
    inputs: tuple[InputFile, ...] = ()
    partial: bool = False
    skipped_pages: tuple[int, ...] = ()
    pages: tuple[PageResult, ...] = ()
    notes: tuple[str, ...] = ()
    digital_signatures: tuple[DigitalSignature, ...] = ()

    @property
    def findings(self) -> list[Finding]:
        return [finding for page in self.pages for finding in page.findings]


class Comparison(DocumentResult):
    """One returned document, compared with its original."""

    original: InputFile | None = None
    ignored: tuple[IgnoredRegion, ...] = ()
    missing_pages: tuple[int, ...] = ()
    signatures: tuple[Signature, ...] = ()


class Version(_Result):
    """Another archived original that is nearly the same."""

    file: str
    sha256: str
    withdrawn: datetime | None
    verdict: Verdict | None
    """Of the scan against this one; None if it was not compared in full."""


class Verification(Comparison):
    """One scan, compared with the closest original in an archive."""

    withdrawn: datetime | None = None
    versions: tuple[Version, ...] = ()
    """The closest ten of `version_count`."""
    version_count: int = 0
    stack_pages: tuple[int, ...] = ()
    """Its pages in the file, if that was split into documents."""


class Evidence(_Result):
    kind: Kind
    message: str


class Suspicion(Finding):
    """A place that looks edited. `kind` and `message` are those of its strongest evidence."""

    evidence: tuple[Evidence, ...] = ()
    source_box: Fractions | None = None
    """The part of the page that it repeats."""
    earlier: Any = Field(default=None, exclude=True, repr=False)
    """The page and the box in an earlier revision, while a report is being written."""


class InspectedPage(PageResult):
    findings: tuple[Suspicion, ...] = ()
    score: float = 0
    """Of the most suspect place, also if that is too weak to be a finding."""
    checked: tuple[Kind, ...] = ()
    not_checked: tuple[Evidence, ...] = ()
    """The checks that could not apply, each with the reason."""
    distance: float | None = None
    """From the document's other pages in paper and print. From 1 on it is odd."""
    mask: str | None = None
    heat_map: bytes | None = Field(default=None, exclude=True, repr=False)


class Inspection(DocumentResult):
    """One document that has no original."""

    pages: tuple[InspectedPage, ...] = ()
    score: float = 0
    model: str | None = None
    """The forgery network, if it was not the shipped one."""
    weights: tuple[str, ...] = ()
    """The names of the shipped ones that ran."""


class OddPages(Inspection):
    """One document, inspected only for pages that differ from the rest."""


AgeMethod = Literal["letterforms", "texture", "guessing"]


class AgeSkill(_Result):
    """What was measured with whole sources held out. The figures are by method."""

    pages: int
    sources: int
    method: AgeMethod
    error_years: dict[str, float] | None
    reach_years: int | None
    """Of a 90% range, to either side."""
    accuracy: dict[str, float] | None
    confusion: dict[str, dict[str, int]] | None
    """By the true label, and then the answer."""
    block_accuracy: float
    """By the paper's protocol, which holds nothing out."""
    notes: tuple[str, ...] = ()


class SimilarPage(_Result):
    file: str
    page: int
    value: int | str
    distance: float


class DatedPage(PageResult):
    year: int | None = None
    year_range: tuple[int, int] | None = None
    label: str | None = None
    similar: tuple[SimilarPage, ...] = ()
    is_unlike_the_model: bool = False


class AgeEstimate(DocumentResult):
    pages: tuple[DatedPage, ...] = ()
    skill: AgeSkill | None = None


class DecipheredPage(PageResult):
    text: str
    """In lower case, without punctuation, and with # for each digit."""
    language: str | None
    known_words: float
    """Of its longer words, as first guessed. Below 0.2 the text is mostly wrong."""


class Deciphered(DocumentResult):
    pages: tuple[DecipheredPage, ...] = ()

    @property
    def text(self) -> str:
        return "\n\n".join(page.text for page in self.pages)


class Discrepancy(_Result):
    """One place, on either page."""

    a: Fractions
    b: Fractions


class PagePair(_Result):
    a: int
    b: int
    relation: Relation
    differences: tuple[Discrepancy, ...] = ()
    unchecked: tuple[Discrepancy, ...] = ()
    """Where print may differ, or may only have come out differently."""


class DuplicatePair(_Result):
    schema_version: Literal[1] = Field(default=1, alias="schema")
    a: str
    b: str
    relation: Relation
    similarity: float
    checked: bool
    """Whether all the print that they share was compared. If not, `notes` says why."""
    shares: tuple[float, float]
    """Of `a` that is in `b`, and of `b` that is in `a`."""
    pages: tuple[PagePair, ...]
    a_sha256: str
    b_sha256: str
    b_is_archived: bool = False
    group: int = 0
    """From 1. Pairs that have a document in common share it; `same-form` pairs count apart."""
    partial: bool = False
    notes: tuple[str, ...] = ()


class Duplicates(_Result):
    pairs: tuple[DuplicatePair, ...]
    inputs: tuple[InputFile, ...]
    errors: tuple[str, ...]
    """One for each file that could not be read."""
    notes: tuple[str, ...]
    partial: bool = False

    @property
    def groups(self) -> list[list[DuplicatePair]]:
        return [list(pairs) for _, pairs in groupby(self.pairs, lambda pair: pair.group)]


class Decision(_Result):
    """A reviewer's word on one finding. It changes no verdict."""

    state: Literal["confirmed", "dismissed", "open"]
    note: str = Field(default="", max_length=4000)


_Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Archived(_Result):
    """An original in an archive. This is also the record that is stored beside it."""

    format: int = 1
    file: str
    """The path as it was added."""
    sha256: _Sha256
    size: int
    pages: int
    added: datetime
    withdrawn: datetime | None = None
    suffix: str = Field(pattern=r"^(\.[a-z0-9]+)?$")
    """Of the stored copy."""
    rendition: _Sha256 | None = None
    """The SHA-256 of the PDF that a DOCX, ODT or JBIG2 file was turned into."""
    notes: tuple[str, ...] = ()


class Outcome(StrEnum):
    ADDED = "added"
    PRESENT = "present"
    ERROR = "error"


class Addition(_Result):
    schema_version: Literal[1] = Field(default=1, alias="schema")
    file: str
    outcome: Outcome
    original: Archived | None = None
    error: str | None = None
    notes: tuple[str, ...] = ()


class ArchiveCheck(_Result):
    schema_version: Literal[1] = Field(default=1, alias="schema")
    documents: int
    pages: int
    problems: tuple[str, ...]
    notes: tuple[str, ...]
