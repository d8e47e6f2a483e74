"""What workers send back. These are plain data, so the parent need not import image libraries."""

from dataclasses import dataclass

from scanproof.boxes import Fractions
from scanproof.verdicts import Kind, Purpose, Verdict

MESH_SIDE = 33  # a mesh holds this many rows and columns of (x, y), as float32 fractions


@dataclass(frozen=True)
class Spot:
    """A finding before the other pages have had their say."""

    kind: Kind
    score: float
    message: str
    box: Fractions
    original_box: Fractions | None
    original_text: str | None = None
    value: str | None = None
    clause: str | None = None
    original_page: int | None = None  # from 1, if it is not the page's own


@dataclass(frozen=True)
class Stray:
    """A word of the original that left its page, or came from another."""

    original_index: int
    home: Fractions  # its box on that page of the original
    spot: Spot  # to be reported if the page on the other side does not confirm it


@dataclass(frozen=True)
class SigningPlace:
    """On a page of the original."""

    box: Fractions
    label: str
    purpose: Purpose | None  # None for a signer's name, title and the like
    label_box: Fractions
    party: str | None


@dataclass(frozen=True)
class SeenPlace:
    original_index: int
    place: SigningPlace
    box: Fractions  # on the scan
    is_filled: bool | None


@dataclass(frozen=True)
class PageOutcome:
    """One scanned page against one page of the original."""

    likeness: float  # the share of the original's print that is there
    agreement: float  # the share of its patches that were found in their place
    spots: tuple[Spot, ...] = ()
    absent: tuple[Stray, ...] = ()
    borrowed: tuple[Stray, ...] = ()
    notes: tuple[str, ...] = ()
    mesh: bytes | None = None
    has_flowed: bool = False
    thumbnail: bytes = b""  # of the original
    places: tuple[SeenPlace, ...] = ()

    @property
    def is_for_signing(self) -> bool:
        return any(own.place.purpose is Purpose.SIGNATURE for own in self.places)

    @property
    def change_count(self) -> int:
        """Of the original's print. What was only added says nothing about its typesetting."""
        return len(self.absent) + sum(
            spot.kind in (Kind.REPLACED, Kind.REMOVED) for spot in self.spots
        )

    @property
    def lacks_nothing(self) -> bool:
        gained = (Kind.MARK, Kind.FILLED, Kind.IMPRINT, Kind.ADDED)
        return not self.absent and all(spot.kind in gained for spot in self.spots)

    @property
    def is_intact(self) -> bool:
        """Then no other page of the original can suit the scan better."""
        return not self.absent and all(spot.kind.verdict is Verdict.MARKED for spot in self.spots)


@dataclass(frozen=True)
class Sketch:
    """Enough of a page to look for its partner."""

    is_blank: bool
    has_a_word: bool  # in its margin, though it is blank
    is_legible: bool
    descriptors: bytes
    digest: int  # of its pixels, which only the very same drawing shares
