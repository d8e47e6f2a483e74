"""The options that commands share, and reading the values of --pages and --ignore."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanproof import limits
from scanproof.errors import ScanproofError

if TYPE_CHECKING:
    from scanproof.results import IgnoredRegion

Json = Annotated[bool, typer.Option("--json", help="One JSON line a document.")]
Report = Annotated[Path | None, typer.Option(help="Write an .html or .pdf report.")]
OneDocument = Annotated[
    bool, typer.Option("--one-document", help="The files are the pages of one document.")
]
Pages = Annotated[str | None, typer.Option(help="Check only these pages of the scan, as in 1,3-5.")]
Ignore = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[PAGE:]L,T,R,B",
        help="A region of the original that may differ, in fractions of the page. Repeatable.",
    ),
]
Password = Annotated[
    str | None, typer.Option(envvar="SCANPROOF_PASSWORD", help="For encrypted PDFs.")
]
Jobs = Annotated[int | None, typer.Option(min=1, max=256, help="Processes; by default one a core.")]
Quiet = Annotated[bool, typer.Option("--quiet", help="No progress, and only the outcome.")]
ArchiveFolder = Annotated[
    Path | None,
    typer.Option(
        "--archive",
        metavar="DIR",
        help="By default $SCANPROOF_ARCHIVE, else one in your user data folder.",
    ),
]

_RANGE = re.compile(r"([0-9]{1,9})\s*(?:([-–])\s*([0-9]{1,9})?)?")
_REGION = re.compile(r"(?:([0-9]{1,9})\s*:)?(.*)", re.DOTALL)


def page_numbers(text: str | None) -> set[int] | None:
    """From a list such as "1,3-5,9-"."""
    if text is None:
        return None
    numbers: set[int] = set()
    for part in re.split("[,;]", text.strip(" ,;")):
        found = _RANGE.fullmatch(part.strip())
        first = int(found[1]) if found else 0
        last = int(found[3] or limits.MAX_PAGES) if found and found[2] else first
        if not 1 <= first <= min(last, limits.MAX_PAGES):
            cause = f"--pages {text} is not a list of pages"
            raise ScanproofError(cause, "Count from 1 and write it like 1,3-5,9-")
        numbers.update(range(first, min(last, limits.MAX_PAGES) + 1))
    return numbers


def region(text: str) -> "IgnoredRegion":
    """From "[PAGE:]LEFT,TOP,RIGHT,BOTTOM". A box copied from the JSON may keep its brackets."""
    from scanproof.results import IgnoredRegion

    page, edges = _REGION.findall(text.strip())[0]
    try:
        return IgnoredRegion.model_validate(
            {"box": [float(edge) for edge in edges.strip(" []()").split(",")], "page": page or None}
        )
    except ValueError as error:
        raise ScanproofError(
            f"--ignore {text} is not a region",
            "Give left, top, right and bottom in fractions of the page, like 2:0.6,0.1,0.9,0.15",
        ) from error
